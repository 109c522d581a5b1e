"""How much one model may be sent, and when."""

import json
import math
import re
from dataclasses import dataclass

from providers.errors import TooLarge
from providers.messages import Allowance, Request, as_text
from providers.runtime import Clock

SMALLEST_OUTPUT = 200
_MESSAGE_OVERHEAD = 6
_SAFETY = 0.94
_DENSE = re.compile(r"[0-9|\[\]{}()/=_%$]")


@dataclass(frozen=True)
class Limits:
    request: int
    """Prompt plus reserved output."""
    output: int
    evidence: int
    """What one round of tool calls may add."""


class Budget:
    def __init__(self, limits: Limits, clock: Clock) -> None:
        self._limits = limits
        self._clock = clock
        self._request = limits.request
        self._output = limits.output
        self._scale = 1.0
        self._allowance: Allowance | None = None
        self._stated_at = 0.0
        self._committed = 0

    @property
    def output_tokens(self) -> int:
        return min(self._output, self._request // 4)

    @property
    def prompt_tokens(self) -> int:
        return int(self._request * _SAFETY) - self.output_tokens

    @property
    def evidence_tokens(self) -> int:
        return min(self._limits.evidence, self.prompt_tokens // 2)

    def estimate(self, text: str) -> int:
        """Bytes track tokens across scripts better than characters do; digits and symbols cost extra."""
        return math.ceil((len(text.encode(errors="replace")) + len(_DENSE.findall(text))) / 4 * self._scale)

    def size(self, request: Request) -> int:
        tools = [f"{tool.name} {tool.description} {json.dumps(tool.parameters)}" for tool in request.tools]
        texts = [request.system, *tools, *map(as_text, request.messages)]
        return sum(self.estimate(text) + _MESSAGE_OVERHEAD for text in texts)

    def fits(self, request: Request) -> bool:
        return self.size(request) <= self.prompt_tokens

    def reserve(self, request: Request) -> float:
        """Book a request against the minute's tokens; returns the seconds to wait before sending it."""
        allowance = self._allowance
        if allowance is None:
            return 0.0
        needed = self.size(request) + request.max_output_tokens
        used = allowance.limit - allowance.remaining
        rate = max(used / max(allowance.seconds_to_refill, 0.001), allowance.limit / 60)
        refilled = (self._clock.now() - self._stated_at) * rate
        available = min(allowance.limit, allowance.remaining - self._committed + refilled)
        self._committed += needed
        return max(0.0, (min(needed, allowance.limit) - available) / rate)

    def observe(self, request: Request, input_tokens: int, allowance: Allowance | None) -> None:
        """Calibrate estimates by the provider's own count, and take its word on the limit."""
        if input_tokens:
            measured = self._scale * input_tokens / self.size(request)
            # Rise at once, since an underestimate is refused; fall slowly.
            self._scale = min(3.0, max(0.8, measured, (self._scale + measured) / 2))
        if allowance:
            self._allowance, self._stated_at, self._committed = allowance, self._clock.now(), 0
            self._request = min(self._request, allowance.limit)

    def shrink(self, request: Request, refusal: TooLarge) -> bool:
        """Make sure that the next request is smaller than the refused one. False if none can be."""
        if refusal.of_output:
            self._output = min(refusal.limit or self._output, request.max_output_tokens * 3 // 4)
        else:
            refused = self.size(request) + request.max_output_tokens
            self._request = min(refusal.limit or self._request, refused * 4 // 5)
        self._committed = 0
        return self.output_tokens >= SMALLEST_OUTPUT

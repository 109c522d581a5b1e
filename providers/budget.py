"""How much one model may be sent, and when."""

import asyncio
import json
import math
import re
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from providers.errors import TooLarge
from providers.messages import Allowance, Request, as_text
from providers.retry import LONGEST_WAIT
from providers.runtime import Clock

SMALLEST_OUTPUT = 200
LARGEST_REQUEST = 60_000
MOST_EVIDENCE = 6_000
_EVIDENCE_SHARE = 0.42
_MESSAGE_OVERHEAD = 6
_SAFETY = 0.94
_DENSE = re.compile(r"[0-9|\[\]{}()/=_%$]")


@dataclass(frozen=True)
class Limits:
    request: int
    """Prompt plus reserved output."""
    output: int


class Budget:
    def __init__(self, limits: Limits, clock: Clock) -> None:
        self._clock = clock
        self._request = limits.request
        self._output = limits.output
        self._has_shrunk = False
        self._scale = 1.0
        self._allowance: Allowance | None = None
        self._stated_at = 0.0
        self._refills_steadily = True
        self._paused_until = float("-inf")
        self._in_flight = 0
        # Until a first reply has said what the limits are, and for a while after a refusal.
        self._single_file_until = math.inf
        self._door = asyncio.Lock()
        self._one_finished = asyncio.Event()

    @property
    def output_tokens(self) -> int:
        return min(self._output, self._request // 4)

    @property
    def prompt_tokens(self) -> int:
        return int(self._request * _SAFETY) - self.output_tokens

    @property
    def evidence_tokens(self) -> int:
        """What one round of tool calls may add."""
        return min(MOST_EVIDENCE, int(self.prompt_tokens * _EVIDENCE_SHARE))

    def estimate(self, text: str) -> int:
        """Bytes track tokens across scripts better than characters do; digits and symbols cost extra."""
        return math.ceil((len(text.encode(errors="replace")) + len(_DENSE.findall(text))) / 4 * self._scale)

    def size(self, request: Request) -> int:
        tools = [f"{tool.name} {tool.description} {json.dumps(tool.parameters)}" for tool in request.tools]
        texts = [request.system, *tools, *map(as_text, request.messages)]
        return sum(self.estimate(text) + _MESSAGE_OVERHEAD for text in texts)

    def fits(self, request: Request) -> bool:
        return self.size(request) <= self.prompt_tokens

    @asynccontextmanager
    async def admitted(self, request: Request, on_wait: Callable[[float], None]) -> AsyncIterator[None]:
        """Lets requests go in turn, each once the minute's tokens can bear it beside those still in flight."""
        needed = int((self.size(request) + request.max_output_tokens) / _SAFETY)
        async with self._door:
            while self._in_flight and (
                self._clock.now() < self._single_file_until or needed + self._in_flight > self._available()
            ):
                # A reply brings news of what is left, and frees the output that was reserved for it.
                self._one_finished.clear()
                await self._one_finished.wait()
            if (seconds := self._wait_for(needed)) > 0:
                on_wait(seconds)
                await self._clock.sleep(seconds)
            self._in_flight += needed
        try:
            yield
        finally:
            self._in_flight -= needed
            self._one_finished.set()

    def refused(self, seconds: float | None) -> None:
        """After a 429, hold the others back too, and stop assuming that tokens return evenly."""
        self._refills_steadily = False
        self._single_file_until = self._clock.now() + 2 * LONGEST_WAIT
        self._allowance = None
        if seconds and seconds <= LONGEST_WAIT:
            self._paused_until = self._clock.now() + seconds

    def _available(self) -> float:
        if (allowance := self._allowance) is None:
            return math.inf
        share = min(1.0, (self._clock.now() - self._stated_at) / allowance.seconds_to_refill)
        return allowance.remaining + (allowance.limit - allowance.remaining) * (
            share if self._refills_steadily else share // 1
        )

    def _wait_for(self, needed: int) -> float:
        now, ready = self._clock.now(), self._paused_until
        if (allowance := self._allowance) and min(needed, allowance.limit) > self._available():
            share = (needed - allowance.remaining) / (allowance.limit - allowance.remaining)
            ready = max(
                ready, self._stated_at + allowance.seconds_to_refill * (min(1, share) if self._refills_steadily else 1)
            )
        return ready - now

    def observe(self, request: Request, input_tokens: int, allowance: Allowance | None, sent_at: float) -> None:
        """Calibrate estimates by the provider's own count, and take its word on the limit."""
        if self._single_file_until == math.inf:
            self._single_file_until = -math.inf
        if input_tokens:
            measured = self._scale * input_tokens / self.size(request)
            # Rise at once, since an underestimate is refused; fall slowly.
            self._scale = min(3.0, max(0.8, measured, (self._scale + measured) / 2))
        # Of requests that overlapped, the one that left least reached the provider last.
        if allowance and (sent_at >= self._stated_at or allowance.remaining < self._available()):
            self._allowance, self._stated_at = allowance, self._clock.now()
            # A paid plan's larger allowance buys more evidence.
            self._request = min(self._request if self._has_shrunk else LARGEST_REQUEST, allowance.limit)

    def shrink(self, request: Request, refusal: TooLarge) -> bool:
        """Make sure that the next request is smaller than the refused one. False if none can be."""
        if refusal.of_output:
            self._output = min(refusal.limit or self._output, request.max_output_tokens * 3 // 4)
        else:
            refused = self.size(request) + request.max_output_tokens
            self._request = min(refusal.limit or self._request, refused * 4 // 5)
        self._has_shrunk = True
        return self.output_tokens >= SMALLEST_OUTPUT

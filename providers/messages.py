"""The neutral transcript, and the interface that every adapter implements."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol
from uuid import uuid4


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    parameters: Mapping[str, Any]


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: Mapping[str, Any] | None
    """None when the model did not write a JSON object."""


@dataclass(frozen=True)
class UserMessage:
    text: str


@dataclass(frozen=True)
class AssistantMessage:
    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    opaque: object = None
    """What the adapter that made this message needs back next turn, such as thought signatures."""


@dataclass(frozen=True)
class ToolResult:
    call: ToolCall
    text: str
    is_error: bool = False


Message = UserMessage | AssistantMessage | ToolResult


@dataclass(frozen=True)
class Request:
    system: str
    messages: Sequence[Message]
    tools: Sequence[ToolSpec] = ()
    max_output_tokens: int = 1024
    private: bool = False
    """Ask the provider not to store the exchange."""
    wants_thoughts: bool = False


@dataclass(frozen=True)
class Allowance:
    """What a provider says is left of the minute's tokens."""

    limit: int
    remaining: int
    seconds_to_refill: float


@dataclass(frozen=True)
class Reply:
    message: AssistantMessage
    input_tokens: int = 0
    output_tokens: int = 0
    cut_off: bool = False
    thought: str = ""
    seconds: float = 0.0
    rejected_call: str = ""
    """Why the provider refused a tool call that it would not pass on."""
    allowance: Allowance | None = None


@dataclass(frozen=True)
class Endpoint:
    key: str = field(repr=False)
    url: str


class Adapter(Protocol):
    async def generate(self, model: str, request: Request, on_text: Callable[[str], None]) -> Reply:
        """Stream one reply, once, passing on each piece of its text. Fails only with a ProviderError."""

    async def close(self) -> None: ...


def without_keys(text: str, keys: Iterable[str]) -> str:
    for key in keys:
        # A shorter one is a placeholder, and would match ordinary words.
        text = text.replace(key, "[key]") if len(key) >= 8 else text
    return text


def new_call_id() -> str:
    return f"call_{uuid4().hex[:12]}"


def parse_arguments(text: str) -> dict[str, Any] | None:
    try:
        value = json.loads(text or "{}")
    except (ValueError, RecursionError):
        return None
    return {} if value is None else value if isinstance(value, dict) else None


def as_text(message: Message) -> str:
    """A message as prose, for a model that cannot be sent it in its native form."""
    if isinstance(message, ToolResult):
        return f"Result of {message.call.name}:\n{message.text}"
    calls = message.calls if isinstance(message, AssistantMessage) else ()
    described = [f"Called {call.name} with {json.dumps(call.arguments, ensure_ascii=False)}" for call in calls]
    return "\n".join(filter(None, [message.text, *described]))

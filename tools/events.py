"""What the tools report while they work."""

from collections.abc import Callable
from dataclasses import dataclass

from providers.model import Notice
from providers.retry import Waiting


@dataclass(frozen=True)
class Searching:
    query: str


@dataclass(frozen=True)
class PageRead:
    url: str
    problem: str | None = None


ToolEvent = Searching | PageRead | Waiting | Notice
Emit = Callable[[ToolEvent], None]

"""The events of one question. Every front end consumes these and nothing else."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from providers.model import Notice
from providers.retry import Waiting
from research_agent.report import Report
from tools.events import PageRead, Searching

__all__ = [
    "Checking",
    "Emit",
    "Event",
    "Finished",
    "Notice",
    "PageRead",
    "PartProgress",
    "PlanProposed",
    "Preview",
    "Searching",
    "Step",
    "Thinking",
    "Waiting",
]


@dataclass(frozen=True)
class Thinking:
    """A model call has begun."""

    model: str


@dataclass(frozen=True)
class Step:
    """A model's thought or reply, or what its tools returned."""

    kind: str
    text: str
    tokens: int = 0
    seconds: float = 0.0


@dataclass(frozen=True)
class Preview:
    """The answer so far, with its markers resolved. It replaces the previous preview."""

    markdown: str


@dataclass(frozen=True)
class PlanProposed:
    """Sent only if plans are to be confirmed. Work waits until `decide` is given the sub-questions, or none."""

    lines: Sequence[str]
    fewest_calls: int
    most_calls: int
    decide: Callable[[Sequence[str]], None]


@dataclass(frozen=True)
class PartProgress:
    """Where one sub-question of a deep report stands."""

    number: int
    question: str
    state: Literal["searching", "reading", "done", "nothing found"]


@dataclass(frozen=True)
class Checking:
    """The answer is whole, and its sentences are being compared with their sources."""


@dataclass(frozen=True)
class Finished:
    """Always the last event."""

    report: Report
    save_to: Path | None = None
    """Where the question asked for it to be saved."""


Event = (
    Thinking
    | Step
    | Searching
    | PageRead
    | Waiting
    | Notice
    | Preview
    | PlanProposed
    | PartProgress
    | Checking
    | Finished
)
Emit = Callable[[Event], None]

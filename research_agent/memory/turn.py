"""One question's record, as plain data. It grows step by step, so that an unfinished one can be taken up again."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from citations.ledger import Ledger, Passage

Rounds = list[list[list[int]]]
"""For each round of evidence, the source and passage number of each passage, best first."""


@dataclass
class Part:
    """One sub-question of a deep report."""

    question: str
    queries: list[str]
    rounds: Rounds = field(default_factory=list)
    findings: str | None = None
    """None until it has been researched."""


@dataclass
class Turn:
    question: str
    depth: str = "standard"
    steps: list[dict[str, str]] = field(default_factory=list)
    rounds: Rounds = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    looked_for_gaps: bool = False
    written: str = ""
    """The model's whole answer, before it was checked."""
    answer: str = ""
    """The checked answer, with ledger numbers in its markers."""
    cited: list[int] = field(default_factory=list)
    """The ledger number behind each display number."""
    report: dict[str, Any] | None = None
    finished: bool = False

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> "Turn":
        return replace(cls(**fields), parts=[Part(**part) for part in fields["parts"]])


def as_numbers(rounds: Iterable[Iterable[Passage]], ledger: Ledger) -> Rounds:
    return [[[ledger.add(passage.document), passage.number] for passage in shown] for shown in rounds]


def as_passages(rounds: Rounds, ledger: Ledger) -> list[list[Passage]]:
    return [[ledger[source].passages[number - 1] for source, number in shown] for shown in rounds]

"""What a check can conclude about a claim."""

from dataclasses import dataclass
from typing import Literal

from citations.ledger import Document

Verdict = Literal["supported", "unconfirmed", "conflict", "uncited"]
Checker = Literal["wording", "model", "nli"]


@dataclass(frozen=True)
class Quote:
    document: Document
    text: str
    """Verbatim from the document."""


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    reason: str
    quotes: tuple[Quote, ...] = ()
    checked_by: Checker = "wording"
    settled: bool = False
    """Near-verbatim or a hard finding, or nothing to compare with: no later check may change it."""
    coverage: float = 0.0
    """The share of the claim's words that its sources have."""
    doubted: bool = False
    """A figure, name, quotation or direction failed, which no paraphrase would explain."""

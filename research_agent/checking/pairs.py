"""`check --pairs`: verdicts for lines of {"id", "claim", "sources"}."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from citations.audit import LONGEST_CLAIM, lone_claim
from citations.ledger import Ledger
from citations.text import inert, one_line
from research_agent.checking.checker import Checker
from research_agent.report import Evidence


@dataclass(frozen=True)
class Pair:
    id: object
    claim: str
    sources: Sequence[str]


def parse_pair(line: str, number: int) -> Pair:
    """Raises ValueError with the reason. A line with no id gets its number."""
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        raise ValueError("it is not JSON") from None
    fields = {name.strip().lower(): value for name, value in row.items()} if isinstance(row, dict) else {}
    claim, sources = fields.get("claim"), fields.get("sources")
    sources = [sources] if isinstance(sources, str) else sources
    if not isinstance(claim, str) or not one_line(claim):
        raise ValueError('it has no "claim" text')
    if len(claim) > LONGEST_CLAIM:
        raise ValueError(f"its claim is longer than {LONGEST_CLAIM:,} characters")
    if not isinstance(sources, list) or not all(isinstance(source, str) for source in sources):
        raise ValueError('its "sources" is not a list of texts')
    return Pair(fields.get("id", number), one_line(claim), [inert(source) for source in sources])


async def check_pairs(pairs: Sequence[Pair], checker: Checker) -> tuple[list[dict[str, Any]], list[str]]:
    """A claim object for each pair, and notes for the reader."""
    ledger = Ledger()
    claims = [lone_claim(pair.claim, pair.sources, ledger) for pair in pairs]
    notes = await checker.settle(claims, ledger)
    rows = []
    for pair, claim in zip(pairs, claims, strict=True):
        finding, numbers = claim.finding, {document: n for n, document in enumerate(claim.documents(ledger), 1)}
        evidence = [asdict(Evidence(numbers[quote.document], quote.text)) for quote in finding.quotes]
        rows.append(
            {"id": pair.id, "text": pair.claim, "sources": list(numbers.values()), "verdict": finding.verdict}
            | {"checked_by": finding.checked_by, "reason": finding.reason, "evidence": evidence}
        )
    return rows, notes

"""A checked draft as the reader gets it, with display numbers in place of ledger numbers."""

from dataclasses import dataclass
from itertools import accumulate

from citations.audit import pieces
from citations.draft import Draft, numbered
from citations.ledger import Document, Ledger
from research_agent.checking.checker import Checked
from research_agent.report import Claim, Evidence, Source


@dataclass(frozen=True)
class Published:
    draft: Draft
    answer: str
    sources: list[Source]
    claims: list[Claim]


def publish(checked: Checked, ledger: Ledger) -> Published:
    parts = pieces(checked.draft, checked.claims)
    draft = Draft("".join(parts), checked.draft.notes)
    numbers = draft.display_numbers
    shown = [numbered(part, numbers) for part in parts]
    ends = list(accumulate(map(len, shown)))

    def number_of(document: Document) -> int:
        return numbers[ledger.add(document)]

    claims = [
        Claim(
            text=claim.text,
            sources=[number_of(document) for document in claim.documents(ledger)],
            verdict=claim.finding.verdict,
            checked_by=claim.finding.checked_by,
            reason=claim.finding.reason,
            evidence=[Evidence(number_of(quote.document), quote.text) for quote in claim.finding.quotes],
            span=ends[2 * place : 2 * place + 2],
            arithmetic=claim.arithmetic,
            original=claim.original,
            first_cited=[document.url for document in claim.first_cited],
        )
        for place, claim in enumerate(checked.claims)
    ]
    return Published(draft, "".join(shown), [Source.of(n, ledger[source]) for source, n in numbers.items()], claims)

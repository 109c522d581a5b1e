"""A draft's claims with their verdicts: those that code can give, and what later checks make of them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from citations.claims import Claim, split_claims
from citations.derivation import derive
from citations.draft import CITATION, NO_SOURCE, Draft, cite
from citations.ledger import Document, Ledger
from citations.markdown import escape
from citations.markers import Label
from citations.verdicts import Finding
from citations.wording.compare import compare

# Moving a marker asserts more than leaving a verdict does, so it takes a closer match.
COVERAGE_TO_MOVE_A_MARKER = 0.85
COVERAGE_BESIDE_A_CALCULATION = 0.3
LONGEST_CLAIM = 3000
MOST_CALCULATIONS = 20
MOST_SOURCES_TRIED = 40


def judge(claim: Claim, ledger: Ledger) -> Finding:
    documents = claim.documents(ledger)
    if not documents:
        return Finding("conflict", "Its marker names no source.", settled=True) if claim.labels else claim.finding
    if len(claim.markdown) > LONGEST_CLAIM:
        return Finding("unconfirmed", "It is too long to check as one sentence.", settled=True)
    readable = [document for document in documents if document.read != "none"]
    finding = compare(claim.text, readable, claim.passages(ledger)) if readable else None
    if finding and finding.verdict != "supported" and ledger.calculations:
        finding = _with_calculations(claim, readable, ledger) or finding
    if finding is None or (finding.verdict == "unconfirmed" and len(readable) < len(documents)):
        problem = next(document.problem for document in documents if document.read == "none")
        return Finding("unconfirmed", f"The source could not be read: {problem}.", settled=not readable)
    if finding.verdict == "unconfirmed" and all(document.read == "snippet" for document in documents):
        return replace(finding, reason=f"{finding.reason} Only a snippet of it was read.")
    return finding


def _with_calculations(claim: Claim, documents: Sequence[Document], ledger: Ledger) -> Finding | None:
    if (derivation := derive(claim.text, documents, ledger.calculations[-MOST_CALCULATIONS:])) is None:
        return None
    claim.derivation, rest = derivation, compare(derivation.rest, documents)
    # Words such as "longer than" belong to the arithmetic, so the source cannot be expected to have them all.
    if rest.doubted or rest.coverage < COVERAGE_BESIDE_A_CALCULATION:
        return rest
    return Finding(
        "supported", "It was calculated from the source's figures.", derivation.quotes, coverage=rest.coverage
    )


def audit(draft: Draft, ledger: Ledger, *, move_markers: bool) -> list[Claim]:
    claims = split_claims(draft.text)
    for claim in claims:
        claim.finding = judge(claim, ledger)
        can_move = CITATION.search(claim.markdown) and NO_SOURCE not in claim.labels
        if move_markers and can_move and claim.finding.verdict != "supported" and len(claim.markdown) <= LONGEST_CLAIM:
            _move_marker(claim, ledger)
    return claims


def _move_marker(claim: Claim, ledger: Ledger) -> None:
    cited = claim.documents(ledger)
    others = [document for document in ledger if document not in cited][-MOST_SOURCES_TRIED:]
    text = claim.text
    backing = [finding for other in others if (finding := compare(text, [other])).verdict == "supported"]
    best = max(backing, key=lambda finding: (finding.settled, finding.coverage), default=None)
    if best and best.coverage >= COVERAGE_TO_MOVE_A_MARKER:
        claim.labels = [Label(ledger.add(best.quotes[0].document))]
        *_, last = CITATION.finditer(claim.markdown)
        before = re.sub(rf" ?{CITATION.pattern}", "", claim.markdown[: last.start()])
        claim.markdown = before + cite(claim.labels) + claim.markdown[last.end() :]
        claim.finding, claim.first_cited = best, cited


def pieces(draft: Draft, claims: Sequence[Claim]) -> list[str]:
    """The corrected draft as text, claim, text, claim, …, text."""
    parts, position = [], 0
    for claim in claims:
        parts += [draft.text[position : claim.start], claim.markdown]
        position = claim.end
    return [*parts, draft.text[position:]]


def lone_claim(text: str, sources: Sequence[str], ledger: Ledger) -> Claim:
    """A claim and its source texts, with no report around them."""
    labels = [Label(ledger.add(Document(f"text:{len(ledger)}", "", source))) for source in sources]
    claim = Claim(0, 0, escape(text), labels)
    claim.finding = judge(claim, ledger)
    return claim

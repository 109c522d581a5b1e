"""Testing a reviewer's word: its quotations must be in the source, and must bear the claim out."""

from collections.abc import Sequence

from citations.ledger import Document
from citations.verdicts import Finding, Quote
from citations.wording.alignment import Alignment
from citations.wording.compare import script_of
from citations.wording.figures import CALENDAR
from citations.wording.objections import missing_names, objections
from citations.wording.quoting import find_quote
from citations.wording.sentences import Sentence

LEAST_RELEVANCE = 0.25
FEWEST_WORDS = 3
MOST_QUOTATIONS = 4
ATTESTED = "The reviewer found support, and its quotation is in the source."


def attest(claim: str, quotations: Sequence[str], documents: Sequence[Document]) -> Finding:
    found = [find_quote(quotation, documents) for quotation in quotations[:MOST_QUOTATIONS]]
    quotes = tuple(dict.fromkeys(quote for quote in found if quote))
    if not quotes or None in found:
        return Finding("unconfirmed", "The reviewer's quotation is not in the source.", checked_by="model")
    fault = fault_in(claim, quotes, documents)
    too_short = sum(len(each.split()) for each in quotations) < min(FEWEST_WORDS, len(quotes[0].text.split()))
    if not fault and (too_short or (_same_script(claim, quotes) and _relevance(claim, quotes) < LEAST_RELEVANCE)):
        fault = "The reviewer's quotation is about something else."
    return Finding("unconfirmed" if fault else "supported", fault or ATTESTED, quotes, "model")


def fault_in(claim: str, quotes: Sequence[Quote], documents: Sequence[Document]) -> str | None:
    """Why some passages cannot back a claim, whoever says that they do."""
    sentence = Sentence(claim)
    stated = Sentence(" ".join(quote.text for quote in quotes))
    whole = Alignment(sentence, documents)
    for term in sentence.figures:
        figure = term.figure
        if figure is None or term.is_small_count:
            continue
        relations = {whole.relation(term, stated, other) for other in stated.figures}
        # A page often gives the year once, at the top.
        dated_elsewhere = figure.unit in CALENDAR and "differs" not in relations and whole.anywhere(term)
        bounded = "near" in relations and figure.qualifier in ("over", "under")
        if "agrees" not in relations and not dated_elsewhere and not bounded:
            return f"The passage does not give {term.text}."
    same_script = _same_script(claim, quotes)
    found = objections(Alignment(sentence, [_as_one(quotes)]), documents) if same_script else []
    # What a quotation merely lacks is judged above and below; these are what it says otherwise.
    faults = [objection for objection in found if objection.binding and objection.line]
    # Names can be compared wherever the source uses the letters that they are written in.
    if same_script or script_of(quotes[0].text) == "LATIN":
        faults += missing_names(whole)
    return faults[0].reason if faults else None


def _relevance(claim: str, quotes: Sequence[Quote]) -> float:
    """The share of what a claim says that the quotations have. Sharing its subject or its names is not enough."""
    quoted = Alignment(Sentence(claim), [_as_one(quotes)])
    said = [term for term in quoted.claim.terms if not term.capital]
    said = said[1:] if len(said) > 2 and not said[0].figure else said or quoted.claim.terms
    return sum(term.weight for term in said if quoted.anywhere(term)) / (sum(term.weight for term in said) or 1)


def _same_script(claim: str, quotes: Sequence[Quote]) -> bool:
    return all(script_of(quote.text) == script_of(claim) for quote in quotes)


def _as_one(quotes: Sequence[Quote]) -> Document:
    return Document("", "", "\n".join(quote.text for quote in quotes))

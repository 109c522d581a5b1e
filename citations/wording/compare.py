"""The verdict that wording alone can give."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

from citations.ledger import Document, Passage
from citations.text import PASSAGE_CHARS
from citations.verdicts import Finding, Quote
from citations.wording.alignment import Alignment
from citations.wording.figure_objections import other_figure
from citations.wording.figures import CALENDAR, relation
from citations.wording.objections import objections
from citations.wording.quoting import find_quote
from citations.wording.sentences import Sentence, index_of

ENOUGH_COVERAGE = 0.58
WORDING_MATCHES = "The wording matches."
NOT_FOUND = "No passage of the source was found to say this."
OTHER_LANGUAGE = "The source is in another language, so its wording could not be compared."


def compare(claim: str, documents: Sequence[Document], cited: Sequence[Passage] = ()) -> Finding:
    """`cited` are the passages that the claim's markers name, if they name any."""
    sentence = Sentence(claim)
    if quote := _verbatim(sentence, documents):
        return Finding("supported", WORDING_MATCHES, (quote,), settled=True, coverage=1.0)
    readable = [document for document in documents if script_of(document.text) == script_of(claim)]
    alignment = Alignment(sentence, documents)
    if not readable and alignment.coverage < ENOUGH_COVERAGE:
        return _across_languages(sentence, documents, cited)
    quotes = tuple(Quote(line.document, line.sentence.text) for line in alignment.evidence)
    coverage = alignment.coverage
    if found := objections(alignment, documents):
        first = found[0]
        if first.hard and len(readable) == len(documents):
            return Finding("conflict", first.reason, first.quotes, settled=True, coverage=coverage, doubted=True)
        doubted = any(objection.binding for objection in found)
        quotes = tuple(dict.fromkeys(first.quotes + quotes))
        return Finding("unconfirmed", first.reason, quotes, coverage=coverage, doubted=doubted)
    if coverage >= ENOUGH_COVERAGE and readable:
        return Finding("supported", WORDING_MATCHES, quotes, coverage=coverage)
    return Finding("unconfirmed", NOT_FOUND if readable else OTHER_LANGUAGE, quotes, coverage=coverage)


def script_of(text: str) -> str:
    """The script of most of a sample of its letters. Names keep their Latin letters in any language."""
    sample = text[:: len(text) // 150 + 1]
    scripts = Counter("LATIN" if c.isascii() else unicodedata.name(c, "?").split()[0] for c in sample if c.isalpha())
    latin = scripts.pop("LATIN", 0)
    return scripts.most_common(1)[0][0] if scripts.total() * 2 > latin else "LATIN"


def _verbatim(claim: Sentence, documents: Sequence[Document]) -> Quote | None:
    """The claim's very words, as whole sentences. Part of one may lack its "not", its "if" or half its subject."""
    quote = (
        None
        if "…" in claim.text or "..." in claim.text
        else find_quote(claim.text.replace("[", "").replace("]", ""), documents)
    )
    if quote is None or (quote.text.endswith(("?", "؟")) and not claim.text.rstrip("”").endswith(("?", "؟"))):
        return None
    is_long_quotation = claim.text[0] + claim.text[-1] == "“”" and len(claim.text) > PASSAGE_CHARS // 4
    return quote if is_long_quotation or Sentence(quote.text).wording == claim.wording else None


def _across_languages(claim: Sentence, documents: Sequence[Document], cited: Sequence[Passage]) -> Finding:
    """With no words to go by, a figure conflicts only if the cited text has just one of its kind."""
    everything = [(document, s) for document in documents for s in index_of(document).sentences]
    named = [
        (document, s)
        for document, s in everything
        if any(p.document is document and s.start < p.end and p.start < s.start + len(s.text) for p in cited)
    ]
    for term in claim.figures:
        ours = term.figure
        if ours is None or ours.unit in ("", "ordinal", "time", *CALENDAR):
            continue
        related = [
            (relation(ours, other.figure), other, Quote(document, s.text))
            for document, s in named or everything
            for other in s.figures
            if other.figure and relation(ours, other.figure) != "unrelated"
        ]
        elsewhere = (relation(ours, t.figure) for _, s in everything for t in s.figures if t.figure)
        if len({other.key for _, other, _ in related}) == 1 and {"agrees", "near"}.isdisjoint(elsewhere):
            _, other, quote = related[0]
            if not any(t.key == other.key and t is not term for t in claim.figures):
                reason = other_figure(other, term)
                return Finding("conflict", reason, (quote,), settled=True, doubted=True)
    return Finding("unconfirmed", OTHER_LANGUAGE)

"""Figures and dates that the source lacks, or gives otherwise."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from citations.wording.alignment import Alignment, Counterpart
from citations.wording.figures import CALENDAR
from citations.wording.rivals import (
    DOUBTFUL,
    MARGIN,
    SAME_PLACE,
    Objection,
    about_the_same,
    best_affinity,
    other_way_round,
)
from citations.wording.sentences import Sentence, Term

_UNRELATED = 0.08
_CLEAR_MARGIN = 0.3
_MOST_FIGURES = 12
_MOST_RIVALS = 4


class _Neighbours(NamedTuple):
    word_before: str
    name_before: str
    word_after: str
    preposition: str


def other_figure(theirs: Term, ours: Term) -> str:
    return f"The source gives {theirs.text}, not {ours.text}."


def other_figures(alignment: Alignment) -> Iterator[Objection]:
    for term in alignment.claim.figures:
        own = best_affinity(alignment.figures(term, "agrees", "near"))
        rival = next(_rivals(alignment, term), None)
        if rival and rival.affinity >= max(DOUBTFUL, own + MARGIN):
            yield Objection(other_figure(rival.term, term), rival.line, _is_conflict(alignment, term, own, rival))
        elif term.is_small_count:
            continue
        elif not alignment.anywhere(term):
            yield Objection(f"The source does not give {term.text}.")
        elif own < _UNRELATED and term.unit not in CALENDAR and len(alignment.claim.terms) > 1:
            yield Objection(
                f"The source has {term.text}, but about something else.", binding="|" not in alignment.claim.text
            )


def _rivals(alignment: Alignment, term: Term) -> Iterator[Counterpart]:
    for rival in alignment.figures(term, "differs")[:_MOST_RIVALS]:
        if not _spoken_for(alignment, rival):
            yield rival


def _is_conflict(alignment: Alignment, term: Term, own: float, rival: Counterpart) -> bool:
    """`own` is the affinity of the claim's own figure where the source has it."""
    if term.is_small_count:
        is_clear = rival.affinity >= max(own + _CLEAR_MARGIN, SAME_PLACE)
    else:
        is_clear = rival.affinity >= own + _CLEAR_MARGIN or (own < DOUBTFUL and rival.line in alignment.evidence[:1])
    return (
        is_clear
        and not _in_pieces(rival.line.sentence, rival.term)
        and not _in_pieces(alignment.claim, term)
        and not _counts_something_else(alignment.claim, term, rival)
        and about_the_same(alignment, term, rival.line)
    )


def _counts_something_else(claim: Sentence, term: Term, rival: Counterpart) -> bool:
    """Small counts are everywhere, so one contradicts a bare numeral only if the same word follows both."""
    return (
        not term.unit
        and rival.term.is_small_count
        and not term.is_small_count
        and _neighbours(claim, term).word_after != _neighbours(rival.line.sentence, rival.term).word_after
    )


def _spoken_for(alignment: Alignment, rival: Counterpart) -> bool:
    """Whether a source's figure is better taken for one of the claim's other figures."""
    return any(
        match.term is rival.term and match.affinity > rival.affinity - MARGIN
        for own in alignment.claim.figures
        if alignment.relation(own, rival.line.sentence, rival.term) in ("agrees", "near")
        for match in alignment.figures(own, "agrees", "near")
    )


def _in_pieces(sentence: Sentence, term: Term) -> bool:
    """Whether a figure may be only part of one, as in "2 hours 30 minutes" or "1 234 567"."""
    ours = term.figure
    return (
        ours is not None
        and ours.unit not in CALENDAR
        and any(
            theirs.unit in (ours.unit, "")
            and sentence.words[min(ours.last, theirs.last) : max(ours.first, theirs.first)] in ([], ["،"])
            for other in sentence.figures
            if (theirs := other.figure) and other is not term
        )
    )


def exchanged_figures(alignment: Alignment) -> Iterator[Objection]:
    """Two figures in each other's places, as in "killed 45 and injured 12" for "killed 12 and injured 45"."""
    claim = alignment.claim
    for line in alignment.evidence[:1]:
        theirs = {term.key: _neighbours(line.sentence, term) for term in line.sentence.terms}
        shared = [term for term in claim.figures if term.key in theirs][:_MOST_FIGURES]
        for first, second in combinations(shared, 2):
            sides = zip(
                _neighbours(claim, first),
                _neighbours(claim, second),
                theirs[first.key],
                theirs[second.key],
                strict=True,
            )
            if any(a == y != b == x and a and b for a, b, x, y in sides):
                yield Objection(other_way_round(first, second), line, hard=first.unit == second.unit)


def _neighbours(sentence: Sentence, term: Term) -> _Neighbours:
    before = [other for other in sentence.terms if other.place < term.place and not other.figure]
    after = [other for other in sentence.terms if other.place > term.place and other.clause == term.clause]
    names = [other for other in before if other.capital]
    introduction = sentence.words[term.figure.first - 1] if term.figure and term.figure.first else ""
    return _Neighbours(
        "".join(t.key for t in before[-1:]),
        "".join(t.key for t in names[-1:]),
        "".join(t.key for t in after[:1]),
        introduction * (introduction in ("from", "to", "من", "الي")),
    )


def other_dates(alignment: Alignment) -> Iterator[Objection]:
    """The parts of a date must be found together: the same month with another day or year is another date."""
    claim = alignment.claim
    in_best_sentence = alignment.found[alignment.evidence[0]] if alignment.evidence else set()
    for month in (term for term in claim.figures if term.unit == "month"):
        for part in (term for term in _date_parts(claim, month) if term not in in_best_sentence):
            theirs = [
                (alignment.relation(part, line.sentence, other), line, other)
                for _, line, their_month in alignment.figures(month, "agrees")
                for other in _date_parts(line.sentence, their_month)
            ]
            rivals = [
                (line, other) for kind, line, other in theirs if kind == "differs" and other.key not in claim.keys
            ]
            if rivals and all(kind != "agrees" for kind, _, _ in theirs):
                line, other = rivals[0]
                yield Objection(other_figure(other, part), line, hard=alignment.coverage >= SAME_PLACE)


def _date_parts(sentence: Sentence, month: Term) -> Iterator[Term]:
    for term in sentence.figures:
        offset = term.figure.first - month.figure.first if term.figure and month.figure else 0
        if (term.unit == "day" and -3 <= offset <= 2) or (term.unit == "year" and 0 <= offset <= 4):
            yield term

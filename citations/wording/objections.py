"""The particular ways in which a claim can depart from its source.

One idea serves figures, names and opposites alike: object if the source has a rival in surroundings more like the
claim's than those of the claim's own word. The thresholds are affinities, fitted as docs/checking.md describes.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from citations.ledger import Document
from citations.verdicts import Quote
from citations.wording.alignment import Alignment, Counterpart, Line
from citations.wording.figures import CALENDAR
from citations.wording.lexicon import FALLING, FILLER, IMPLIED_NEGATIONS, RISING, key_of, opposite_of
from citations.wording.quoting import find_quote
from citations.wording.sentences import Sentence, Term

_UNRELATED = 0.08
_DOUBTFUL = 0.28
_SAME_PLACE = 0.55
_SAME_SLOT = 0.85
_MARGIN = 0.2
_CLEAR_MARGIN = 0.3
_SMALLEST_SHARE = 0.2
_QUOTATION = re.compile(r'"([^"]+)"|“([^“”]+)”|«([^«»]+)»')
_SHORTEST_QUOTATION = 4
_MOST_FIGURES = 12


@dataclass(frozen=True)
class Objection:
    reason: str
    line: Line | None = None
    hard: bool = False
    binding: bool = True
    """False if another choice of words could explain it."""

    @property
    def quotes(self) -> tuple[Quote, ...]:
        return (Quote(self.line.document, self.line.sentence.text),) if self.line else ()


def objections(alignment: Alignment, documents: Sequence[Document]) -> list[Objection]:
    """Hard findings first."""
    found = [
        *_dates(alignment),
        *_exchanged(alignment),
        *_figures(alignment),
        *_quotations(alignment, documents),
        *_directions(alignment),
        *_negations(alignment),
        *missing_names(alignment),
        *_other_names(alignment),
        *_swapped_roles(alignment),
    ]
    return sorted(found, key=lambda objection: not objection.hard)


def other_figure(theirs: Term, ours: Term) -> str:
    return f"The source gives {theirs.text}, not {ours.text}."


def _other_word(theirs: Term, ours: Term) -> str:
    return f"The source says “{theirs.text}” where this says “{ours.text}”."


def _best(counterparts: Sequence[Counterpart]) -> float:
    return counterparts[0].affinity if counterparts else -1.0


def _about_the_same(alignment: Alignment, term: Term, line: Line) -> bool:
    """False if the sentence is about another time or another subject than the term's clause is."""
    found, claim = alignment.found[line], alignment.claim
    their_units = {other.unit for other in line.sentence.figures if other.key not in claim.keys}
    for other in claim.terms:
        if other is term or other in found:
            continue
        same_clause = other.clause == term.clause
        same_date = term.unit in CALENDAR and abs(other.place - term.place) < 5
        # A date alone in its clause, as in "In 2021, …", governs the whole sentence.
        governs = same_clause or not any(each.clause == other.clause for each in found)
        if other.unit in their_units & {*CALENDAR} and governs and not same_date:
            return False
        dates_it = term.unit in CALENDAR and (same_clause or not any(each.clause == term.clause for each in found))
        if dates_it and other.unit in their_units - {*CALENDAR}:
            return False
        if same_clause and other.capital and _names_another(alignment, other, line):
            return False
    return alignment.share(line) >= _SMALLEST_SHARE and not line.sentence.is_hedged


def _names_another(alignment: Alignment, name: Term, line: Line) -> bool:
    if name.is_name:
        return not alignment.anywhere(name)
    opener = line.sentence.terms[0]
    return name.key not in FILLER and _is_stranger(opener, alignment.claim) and not name.text.endswith("s")


def _figures(alignment: Alignment) -> Iterator[Objection]:
    for term in alignment.claim.figures:
        own = _best(alignment.figures(term, "agrees", "near"))
        rivals = (rival for rival in alignment.figures(term, "differs")[:4] if not _spoken_for(alignment, rival))
        # "two studies" is often the writer's own count.
        is_small_count = term.figure is not None and term.figure.spelled and term.figure.value <= 10
        if (rival := next(rivals, None)) and rival.affinity >= max(_DOUBTFUL, own + _MARGIN):
            is_clear = rival.affinity >= max(own + _CLEAR_MARGIN, _SAME_PLACE * is_small_count)
            hard = (
                is_clear and not _in_pieces(rival.line.sentence, rival.term) and not _in_pieces(alignment.claim, term)
            )
            hard = hard and _about_the_same(alignment, term, rival.line)
            yield Objection(other_figure(rival.term, term), rival.line, hard)
        elif is_small_count:
            continue
        elif not alignment.anywhere(term):
            yield Objection(f"The source does not give {term.text}.")
        elif own < _UNRELATED and term.unit not in CALENDAR and len(alignment.claim.terms) > 1:
            yield Objection(
                f"The source has {term.text}, but about something else.", binding="|" not in alignment.claim.text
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


def _exchanged(alignment: Alignment) -> Iterator[Objection]:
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
                yield Objection(_other_way_round(first, second), line, hard=first.unit == second.unit)


def _neighbours(sentence: Sentence, term: Term) -> tuple[str, str, str, str]:
    """The nearest word and name before it, the word after it, and whatever small word introduces it."""
    before = [other for other in sentence.terms if other.place < term.place and not other.figure]
    after = [other for other in sentence.terms if other.place > term.place and other.clause == term.clause]
    names = [other for other in before if other.capital]
    introduction = sentence.words[term.figure.first - 1] if term.figure and term.figure.first else ""
    return (
        "".join(t.key for t in before[-1:]),
        "".join(t.key for t in names[-1:]),
        "".join(t.key for t in after[:1]),
        introduction * (introduction in ("from", "to", "من", "الي")),
    )


def _other_way_round(first: Term, second: Term) -> str:
    return f"The source has {first.text} and {second.text} the other way round."


def _spoken_for(alignment: Alignment, rival: Counterpart) -> bool:
    """Whether a source's figure is better taken for one of the claim's other figures."""
    return any(
        match.term is rival.term and match.affinity > rival.affinity - _MARGIN
        for own in alignment.claim.figures
        if alignment.relation(own, rival.line.sentence, rival.term) in ("agrees", "near")
        for match in alignment.figures(own, "agrees", "near")
    )


def _dates(alignment: Alignment) -> Iterator[Objection]:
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
                yield Objection(other_figure(other, part), line, hard=alignment.coverage >= _SAME_PLACE)


def _date_parts(sentence: Sentence, month: Term) -> Iterator[Term]:
    for term in sentence.figures:
        offset = term.figure.first - month.figure.first if term.figure and month.figure else 0
        if (term.unit == "day" and -3 <= offset <= 2) or (term.unit == "year" and 0 <= offset <= 4):
            yield term


def _quotations(alignment: Alignment, documents: Sequence[Document]) -> Iterator[Objection]:
    for match in _QUOTATION.finditer(alignment.claim.text):
        quoted = Sentence(match[match.lastindex or 0])
        if len(quoted.text.split()) < _SHORTEST_QUOTATION or find_quote(quoted.text, documents):
            continue
        is_title = all(term.capital or term.figure for term in quoted.terms)
        alike = [line for line in alignment.lines if len(quoted.keys & line.sentence.keys) * 2 >= len(quoted.keys)]
        if alike and not is_title:
            yield Objection("The source words this quotation differently.", alike[0], hard=True)
        else:
            yield Objection("The quotation is not in the source.")


def _directions(alignment: Alignment) -> Iterator[Objection]:
    for term in alignment.claim.terms:
        if not (opposite := opposite_of(term.key)):
            continue
        own, rivals = _best(alignment.occurrences(term, term.key)), alignment.occurrences(term, opposite)
        if _best(rivals) >= max(_DOUBTFUL, own + _MARGIN / 2) and bool(term.negation) == bool(rivals[0].term.negation):
            affinity, line, other = rivals[0]
            # "A is larger than B" agrees with "B is smaller than A", and what opened may also have closed.
            hard = (
                affinity >= max(_SAME_PLACE, own + _MARGIN)
                and _about_the_same(alignment, term, line)
                and not _mirrored(alignment.claim.terms, term, line.sentence.terms, other)
                and all(figure in alignment.found[line] for figure in alignment.claim.figures)
            )
            yield Objection(_other_word(other, term), line, hard)
        elif own < 0 and term.key in (RISING, FALLING) and not any(_has_a_minus(line) for line in alignment.evidence):
            yield Objection(f"The source does not say “{term.text}”.", binding=False)


def _has_a_minus(line: Line) -> bool:
    return any(term.key.startswith("#-") for term in line.sentence.figures)


def _mirrored(ours: Sequence[Term], pivot: Term, theirs: Sequence[Term], their_pivot: Term) -> bool:
    """Whether words have crossed from each side of a pivot to the other."""

    def sides(terms: Sequence[Term], middle: Term) -> tuple[set[str], set[str]]:
        before = {term.key for term in terms if term.place < middle.place}
        after = {term.key for term in terms if term.place > middle.place}
        return before - after, after - before

    (our_left, our_right), (their_left, their_right) = sides(ours, pivot), sides(theirs, their_pivot)
    return bool(our_left & their_right and our_right & their_left)


def _negations(alignment: Alignment) -> Iterator[Objection]:
    claim = alignment.claim
    negated_keys = {term.key for line in alignment.lines for term in line.sentence.terms if term.negation == 1}
    for term in claim.terms:
        if (term.negation != 1 and term.key not in negated_keys) or not (
            matches := alignment.occurrences(term, term.key)
        ):
            continue
        affinity, line, other = matches[0]
        plain, plain_term = (line.sentence, other) if term.negation else (claim, term)
        agreeing = _best([match for match in matches if bool(match.term.negation) == bool(term.negation)])
        if (
            1 in (term.negation, other.negation)
            and affinity >= max(_DOUBTFUL, agreeing + _MARGIN)
            and not _is_negated(plain, plain_term)
        ):
            hard = affinity >= _SAME_PLACE and _about_the_same(alignment, term, line)
            yield Objection("The source says the opposite.", line, hard and not plain.keys & IMPLIED_NEGATIONS)
    best = [line.sentence for line in alignment.evidence[:2]]
    if claim.is_negative and not any(each.is_negative or each.keys & IMPLIED_NEGATIONS - claim.keys for each in best):
        yield Objection("This denies something that the source does not deny.", binding=False)
    if best and (best[0].denies or best[0].is_hedged) and not (claim.is_negative or claim.is_hedged):
        yield Objection("The source doubts or denies this.", alignment.evidence[0], binding=best[0].denies)


def _is_negated(sentence: Sentence, term: Term) -> bool:
    nearby = (other for other in sentence.terms if other.clause == term.clause and other.place <= term.place + 2)
    return sentence.denies or any(other.negation for other in nearby)


def _rest_of_name(claim: Sentence, term: Term) -> list[Term]:
    return [t for t in claim.terms if term.initials and t.initials == term.initials and abs(t.place - term.place) == 1]


def _is_stranger(term: Term, claim: Sentence) -> bool:
    return (
        term.capital
        and term.key not in FILLER
        and term.key not in claim.keys | claim.initials
        and term.initials not in claim.acronyms
    )


def missing_names(alignment: Alignment) -> Iterator[Objection]:
    """Half a name is enough, since sources often give a surname alone."""
    for term in alignment.claim.terms:
        if (
            term.is_name
            and term.key not in FILLER
            and not any(map(alignment.anywhere, [term, *_rest_of_name(alignment.claim, term)]))
        ):
            yield Objection(f"The source does not mention {term.text}.")


def _other_names(alignment: Alignment) -> Iterator[Objection]:
    claim = alignment.claim
    for term in claim.terms if alignment.evidence else ():
        if term.figure or term.key in FILLER or term in alignment.found[alignment.evidence[0]]:
            continue
        own = _best(alignment.occurrences(term, term.key))
        if term.capital:
            rivals = [
                rival
                for rival in alignment.counterparts(term, lambda _, other: _is_stranger(other, claim))
                if rival.affinity >= max(_SAME_PLACE, own + _MARGIN) or _completes_the_name(alignment, term, rival)
            ]
        elif own < 0:
            # A new word in the very slot of another may be a synonym, but may as well be an Arabic name or an opposite.
            others = alignment.counterparts(term, lambda _, other: other.key not in claim.keys | FILLER)
            rivals = [rival for rival in others if rival.affinity >= _SAME_SLOT]
        else:
            rivals = []
        for _, line, other in rivals[:1]:
            yield Objection(_other_word(other, term), line, binding=term.capital)


def _completes_the_name(alignment: Alignment, term: Term, rival: Counterpart) -> bool:
    """Whether the source finishes the rest of a name with another word, as "Grand Prix" against "Grand Canyon"."""
    return (
        rival.line in alignment.evidence
        and rival.term.is_name
        and any(
            theirs.key == part.key
            and theirs.place - rival.term.place == part.place - term.place
            and not alignment.adjoin(term, part)
            for part in _rest_of_name(alignment.claim, term)
            for theirs in rival.line.sentence.terms
        )
    )


def _swapped_roles(alignment: Alignment) -> Iterator[Objection]:
    """Such as "A bought B" against "B bought A", where no "by" turns either round."""
    claim = alignment.claim
    for line in alignment.evidence[:1]:
        ours, theirs = claim.wording.split(), line.sentence.wording.split()
        places = [place for place, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b]
        if len(places) == 2 and ours[places[0]] == theirs[places[1]] and ours[places[1]] == theirs[places[0]]:
            between = set(ours[places[0] + 1 : places[1]])
            moved = [term for term in claim.terms if term.key in {key_of(ours[place]) for place in places}]
            if len(moved) == 2 and between and between.isdisjoint(("and", "or", "او")):
                yield Objection(_other_way_round(*moved), line)
        if ("by" in claim.words) != ("by" in line.sentence.words):
            return
        verbs = {term.key: term for term in line.sentence.terms if not term.capital and not term.figure}
        for before, verb, after in zip(claim.terms, claim.terms[1:], claim.terms[2:], strict=False):
            if before.capital and after.capital and before.clause == after.clause and verb.key in verbs:
                pivot = verbs[verb.key]
                near = [term for term in line.sentence.terms if abs(term.place - pivot.place) <= 2]
                if _mirrored([before, after], verb, near, pivot):
                    yield Objection(_other_way_round(before, after), line)

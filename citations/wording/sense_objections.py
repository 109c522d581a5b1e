"""The same words turned round: opposites, negations, doubts and swapped roles."""

from collections.abc import Iterator, Sequence

from citations.wording.alignment import Alignment, Counterpart, Line
from citations.wording.lexicon import FALLING, IMPLIED_NEGATIONS, RISING, key_of, opposite_of
from citations.wording.rivals import (
    DOUBTFUL,
    MARGIN,
    SAME_PLACE,
    Objection,
    about_the_same,
    best_affinity,
    other_way_round,
    other_word,
)
from citations.wording.sentences import Sentence, Term

_NEGATING_PREFIXES = ("un", "in", "il", "im", "ir", "dis", "non")


def opposites(alignment: Alignment) -> Iterator[Objection]:
    for term in alignment.claim.terms:
        yield from _prefixed(alignment, term)
        if not (opposite := opposite_of(term.key)):
            continue
        own, rivals = best_affinity(alignment.occurrences(term, term.key)), alignment.occurrences(term, opposite)
        if best_affinity(rivals) >= max(DOUBTFUL, own + MARGIN / 2) and bool(term.negation) == bool(
            rivals[0].term.negation
        ):
            affinity, line, other = rivals[0]
            # "A is larger than B" agrees with "B is smaller than A", and what opened may also have closed.
            hard = (
                affinity >= max(SAME_PLACE, own + MARGIN)
                and about_the_same(alignment, term, line)
                and not _mirrored(alignment.claim.terms, term, line.sentence.terms, other)
                and all(figure in alignment.found[line] for figure in alignment.claim.figures)
            )
            yield Objection(other_word(other, term), line, hard)
        elif own < 0 and term.key in (RISING, FALLING) and not any(_has_a_minus(line) for line in alignment.evidence):
            yield Objection(f"The source does not say “{term.text}”.", binding=False)


def _prefixed(alignment: Alignment, term: Term) -> Iterator[Objection]:
    """Such as "legal" where the source has only "illegal"."""
    for line in alignment.evidence[:1]:
        for other in line.sentence.terms if term not in alignment.found[line] else ():
            short, long = sorted((term.text.lower(), other.text.lower()), key=len)
            if len(short) > 3 and long.removesuffix(short) in _NEGATING_PREFIXES and term.negation == other.negation:
                yield Objection(other_word(other, term), line)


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


def negations(alignment: Alignment) -> Iterator[Objection]:
    claim = alignment.claim
    negated_keys = {term.key for line in alignment.lines for term in line.sentence.terms if term.negation == 1}
    for term in claim.terms:
        if (term.negation != 1 and term.key not in negated_keys) or not (
            matches := alignment.occurrences(term, term.key)
        ):
            continue
        affinity, line, other = matches[0]
        plain, plain_term = (line.sentence, other) if term.negation else (claim, term)
        agreeing = best_affinity([match for match in matches if bool(match.term.negation) == bool(term.negation)])
        if (
            1 in (term.negation, other.negation)
            and affinity >= max(DOUBTFUL, agreeing + MARGIN)
            and not _is_negated(plain, plain_term)
            and not _matches_another_use(alignment, term, matches[0])
        ):
            hard = affinity >= SAME_PLACE and about_the_same(alignment, term, line)
            yield Objection("The source says the opposite.", line, hard and not plain.keys & IMPLIED_NEGATIONS)
    best = [line.sentence for line in alignment.evidence[:2]]
    if claim.is_negative and not any(each.is_negative or each.keys & IMPLIED_NEGATIONS - claim.keys for each in best):
        yield Objection("This denies something that the source does not deny.", binding=False)
    if best and (best[0].denies or best[0].is_hedged) and not (claim.is_negative or claim.is_hedged):
        yield Objection("The source doubts or denies this.", alignment.evidence[0], binding=best[0].denies)


def _matches_another_use(alignment: Alignment, term: Term, match: Counterpart) -> bool:
    """A claim may speak of both cases, as of those who signed and those who did not."""
    return any(
        likelier.term is match.term and likelier.affinity > match.affinity
        for use in alignment.claim.terms
        if use.key == term.key and bool(use.negation) == bool(match.term.negation)
        for likelier in alignment.occurrences(use, use.key)
    )


def _is_negated(sentence: Sentence, term: Term) -> bool:
    nearby = (other for other in sentence.terms if other.clause == term.clause and other.place <= term.place + 2)
    return sentence.denies or any(other.negation for other in nearby)


def swapped_roles(alignment: Alignment) -> Iterator[Objection]:
    """Such as "A bought B" against "B bought A", where no "by" turns either round."""
    claim = alignment.claim
    for line in alignment.evidence[:1]:
        ours, theirs = claim.wording.split(), line.sentence.wording.split()
        places = [place for place, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b]
        if len(places) == 2 and ours[places[0]] == theirs[places[1]] and ours[places[1]] == theirs[places[0]]:
            between = set(ours[places[0] + 1 : places[1]])
            moved = [term for term in claim.terms if term.key in {key_of(ours[place]) for place in places}]
            if len(moved) == 2 and between and between.isdisjoint(("and", "or", "او")):
                yield Objection(other_way_round(*moved), line)
        if ("by" in claim.words) != ("by" in line.sentence.words):
            return
        verbs = {term.key: term for term in line.sentence.terms if not term.capital and not term.figure}
        for before, verb, after in zip(claim.terms, claim.terms[1:], claim.terms[2:], strict=False):
            if before.capital and after.capital and before.clause == after.clause and verb.key in verbs:
                pivot = verbs[verb.key]
                near = [term for term in line.sentence.terms if abs(term.place - pivot.place) <= 2]
                if _mirrored([before, after], verb, near, pivot):
                    yield Objection(other_way_round(before, after), line)

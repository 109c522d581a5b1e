"""Lining a claim up with source sentences: which say the same, and which put something else in the same place."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from heapq import nlargest
from typing import NamedTuple

from citations.ledger import Document
from citations.wording.figures import Relation, relation
from citations.wording.lexicon import FALLING, key_of
from citations.wording.sentences import Sentence, Term, index_of
from citations.wording.units import MONTHS

CANDIDATES = 14
MOST_EVIDENCE = 3
_MOST_DATELINES = 4
# What a word is worth beside the evidence so far, further off, and merely somewhere on the page.
_BESIDE, _APART, _ON_THE_PAGE = 0.9, 0.8, 0.3
_SMALLEST_GAIN = 0.04
_WHOLE_SENTENCE_SHARE = 0.3
_DECAY = 0.3
_REACH = 24
_NEARNESS = [1 / (1 + _DECAY * max(0, distance - 1)) for distance in range(_REACH + 1)]


@dataclass(eq=False)
class Line:
    """A source sentence, and where it stands."""

    document: Document
    number: int
    sentence: Sentence


class Counterpart(NamedTuple):
    """A source term, and how alike its surroundings are to those of a claim's term, from 0 to 1."""

    affinity: float
    line: Line
    term: Term


class Alignment:
    def __init__(self, claim: Sentence, documents: Sequence[Document]) -> None:
        self.claim = claim
        self._indexes = {document: index_of(document) for document in documents}
        self.lines = self._candidates()
        self.found = {line: {term for term in claim.terms if self._has(line.sentence, term)} for line in self.lines}
        self._total = sum(term.weight for term in claim.terms) or 1.0
        self.lines.sort(key=self.share, reverse=True)

    def share(self, line: Line, without: Term | None = None) -> float:
        """How much of the claim one sentence has."""
        total = self._total - (without.weight if without else 0)
        return sum(term.weight for term in self.found[line] if term is not without) / max(0.1, total)

    @cached_property
    def evidence(self) -> list[Line]:
        """The few sentences that between them have most of the claim."""
        chosen: list[Line] = []
        missing = set(self.claim.terms)

        def gain(line: Line) -> float:
            return sum(term.weight for term in self.found[line] & missing) * self._closeness(line, chosen)

        while self.lines and len(chosen) < MOST_EVIDENCE:
            best = max(self.lines, key=gain)
            if gain(best) <= _SMALLEST_GAIN * self._total:
                break
            chosen.append(best)
            missing -= self.found[best]
        return chosen

    @cached_property
    def coverage(self) -> float:
        """How much of the claim the sources have. A word counts for less the further it is from the best sentence."""
        return sum(term.weight * self._credit(term) for term in self.claim.terms) / self._total

    def _credit(self, term: Term) -> float:
        for place, line in enumerate(self.evidence):
            if term in self.found[line]:
                return self._closeness(line, self.evidence[:place])
        return _ON_THE_PAGE * self.anywhere(term)

    def adjoin(self, first: Term, second: Term) -> bool:
        """Whether two words stand together somewhere, with at most one between."""
        for index in self._indexes.values():
            for number in set(index.postings.get(first.key, ())) & set(index.postings.get(second.key, ())):
                terms = index.sentences[number].terms
                places = {term.place for term in terms if term.key == first.key}
                if any(term.key == second.key and places & {term.place + n for n in (-2, -1, 1, 2)} for term in terms):
                    return True
        return False

    def anywhere(self, term: Term) -> bool:
        if any(term in found for found in self.found.values()):
            return True
        if term.figure:
            return any(self._has(sentence, term) for sentence in self._with_numbers(term))
        keys = {term.key, term.initials}
        return any(keys & index.title_keys or keys & index.postings.keys() for index in self._indexes.values())

    def counterparts(
        self, term: Term, fits: Callable[[Line, Term], bool], lines: Sequence[Line] | None = None
    ) -> list[Counterpart]:
        """The source terms that `fits` accepts, those in the likest surroundings first."""
        around = _surroundings(self.claim.terms, term)
        weights = {other.key: other.weight for other in self.claim.terms}
        whole = sum(weights[key] * nearness**2 for key, nearness in around.items()) or 1.0
        found = []
        for line in self.lines if lines is None else lines:
            if not (fitting := [other for other in line.sentence.terms if fits(line, other)]):
                continue
            in_common = [other for other in line.sentence.terms if other.key in around]
            of_the_sentence = _WHOLE_SENTENCE_SHARE * self.share(line, term)
            for other in fitting:
                theirs = _surroundings(in_common, other)
                shared = sum(weights[key] * around[key] * min(around[key], near) for key, near in theirs.items())
                found.append(Counterpart((1 - _WHOLE_SENTENCE_SHARE) * shared / whole + of_the_sentence, line, other))
        return sorted(found, key=lambda counterpart: -counterpart.affinity)

    def occurrences(self, term: Term, key: str | None) -> list[Counterpart]:
        lines = [line for line in self.lines if key in line.sentence.keys]
        return self.counterparts(term, lambda _, other: other.key == key, lines) if lines else []

    def figures(self, term: Term, *relations: Relation) -> list[Counterpart]:
        def fits(line: Line, other: Term) -> bool:
            return other.figure is not None and self.relation(term, line.sentence, other) in relations

        return self.counterparts(term, fits)

    def relation(self, term: Term, sentence: Sentence, other: Term) -> Relation:
        ours, theirs = term.figure, other.figure
        if ours is None or theirs is None:
            return "unrelated"
        # "fell 5%" and "changed by -5%" say the same.
        if ours.value * theirs.value < 0 and FALLING in (self.claim if ours.value > 0 else sentence).keys:
            ours = replace(ours, value=-ours.value)
        # A table may give the scale in its header.
        if "|" in sentence.text and theirs.value and round(ours.value / theirs.value, 3) in (1e3, 1e6, 1e9):
            return "near"
        return relation(ours, theirs)

    def _has(self, sentence: Sentence, term: Term) -> bool:
        if term.figure:
            return any(self.relation(term, sentence, other) == "agrees" for other in sentence.figures)
        return term.key in sentence.keys or term.initials in sentence.acronyms or term.key in sentence.initials

    def _with_numbers(self, term: Term) -> Iterator[Sentence]:
        keys = {key_of(word) for word in Sentence(term.text).words}
        for index in self._indexes.values():
            numbers = {n for key in keys for n in index.postings.get(key, ())}
            yield from (index.sentences[number] for number in sorted(numbers)[:CANDIDATES])

    @staticmethod
    def _closeness(line: Line, chosen: Sequence[Line]) -> float:
        if not chosen:
            return 1.0
        beside = any(other.document is line.document and abs(other.number - line.number) <= 2 for other in chosen)
        return _BESIDE if beside else _APART

    def _candidates(self) -> list[Line]:
        """The sentences with most of the claim's rarer words, each word's best sentence among them."""
        keys = {term.key for term in self.claim.terms if not term.figure}
        keys |= {key_of(word) for term in self.claim.figures for word in Sentence(term.text).words}
        scores: defaultdict[tuple[Document, int], float] = defaultdict(float)
        holders = []
        for key in sorted(keys):
            places = [(document, n) for document, index in self._indexes.items() for n in index.postings.get(key, ())]
            rarity = 1 / math.log(len(places) + 2)
            for place in places:
                scores[place] += rarity
            holders.append(places)
        best = nlargest(CANDIDATES, scores, key=scores.__getitem__)
        best += [max(places, key=scores.__getitem__) for places in holders if places]
        best += nlargest(_MOST_DATELINES, self._in_the_same_month(), key=lambda place: scores.get(place, 0))
        # Figures written another way share no word with the claim, but stand beside a sentence that does.
        best += [(document, n + step) for document, n in best[:2] for step in (-1, 1)]
        return [
            Line(document, n, self._indexes[document].sentences[n])
            for document, n in dict.fromkeys(best)
            if 0 <= n < len(self._indexes[document].sentences)
        ]

    def _in_the_same_month(self) -> list[tuple[Document, int]]:
        """A day is often given only in a dateline, which has no other word of the claim and may shorten the month."""
        figures = [term.figure for term in self.claim.figures if term.figure]
        if all(figure.unit != "day" for figure in figures):
            return []
        months = {figure.value for figure in figures if figure.unit == "month"}
        keys = sorted({key_of(name) for name, month in MONTHS.items() if month in months})
        return [(doc, n) for doc, index in self._indexes.items() for key in keys for n in index.postings.get(key, ())]


def _surroundings(terms: Sequence[Term], term: Term) -> dict[str, float]:
    """The keys around a term, with their nearness."""
    nearness: dict[str, float] = {}
    for other in terms:
        distance = abs(other.place - term.place)
        if other is not term and distance <= _REACH and _NEARNESS[distance] > nearness.get(other.key, 0):
            nearness[other.key] = _NEARNESS[distance]
    return nearness

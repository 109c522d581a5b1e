"""Ranking passages against a query: BM25 on stems and character 4-grams, which suits any language.

There is no index. Counting a query's few dozen terms in each passage is faster than building one.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from os.path import commonprefix

from citations.ledger import Document, Passage
from citations.text import words
from citations.vocabulary import content_words, stem

GRAM = 4
_SATURATION = 0.9
_LENGTH_EFFECT = 0.4
_OPENING_SHARE = 0.4
_NEIGHBOUR_SHARE = 0.25


@dataclass(frozen=True)
class Hit:
    passage: Passage
    score: float


class Query:
    def __init__(self, text: str) -> None:
        self.text = text
        self.roots: set[str] = set()
        self.terms: dict[str, float] = {}
        for word in dict.fromkeys(content_words(text) or words(text)):
            size = 2 if "\u2e80" <= max(word) <= "\u9fff" else GRAM
            unspaced = size == 2 or "\u0e00" <= word[0] <= "\u0eff"
            grams = _grams(word if unspaced else f" {word} ", size)
            roots = grams if unspaced else [_root(word)]
            self.roots.update(roots)
            # A long word has more grams, but is not that much more telling.
            self.terms |= dict.fromkeys(grams, len(grams) ** -0.5) | dict.fromkeys(roots, 1.0)

    def coverage(self, folded: str) -> float:
        """The share of the query's words that a folded text has."""
        return sum(root in folded for root in self.roots) / max(1, len(self.roots))

    def is_repeated_in(self, text: str) -> bool:
        """A text that repeats a question, as a forum does, scores higher than any answer could."""
        return self.text.endswith(("?", "؟")) and self.text.casefold() in text.casefold()

    def scores(self, texts: Sequence[str]) -> list[float]:
        """BM25 for each of some folded texts."""
        scores = [0.0] * len(texts)
        mean_length = sum(map(len, texts)) / max(1, len(texts))
        for term, weight in self.terms.items():
            found = [index for index, text in enumerate(texts) if term in text]
            weight *= math.log(1 + (len(texts) - len(found) + 0.5) / (len(found) + 0.5))
            for index in found:
                count = texts[index].count(term)
                length = 1 - _LENGTH_EFFECT + _LENGTH_EFFECT * len(texts[index]) / mean_length
                scores[index] += weight * count / (count + _SATURATION * length)
        return scores


def rank(query: Query, documents: Sequence[Document]) -> list[Hit]:
    """Every passage, best first. Among equals, those nearer the start of their document come first."""
    scores = iter(query.scores([passage.folded for document in documents for passage in document.passages]))
    by_document = [list(islice(scores, len(document.passages))) for document in documents]
    top = max((max(own, default=0) for own in by_document), default=0) or 1.0
    hits = []
    for document, own in zip(documents, by_document, strict=True):
        best, padded = max(own, default=0), [0.0, *own, 0.0]
        for passage, before, score, after in zip(document.passages, padded, own, padded[2:], strict=False):
            # Answers often stand beside the match, or in the opening of the page that matches best.
            score += _NEIGHBOUR_SHARE * max(before, after) + _OPENING_SHARE * best / passage.number**0.5
            hits.append(Hit(passage, score * best / top))
    return sorted(hits, key=lambda hit: (-hit.score, hit.passage.number))


def _grams(text: str, size: int) -> list[str]:
    return [text[start : start + size] for start in range(max(1, len(text) - size + 1))]


def _root(word: str) -> str:
    """What every form of a word contains. A short word or a number has to stand alone."""
    if len(word) < 3 or word.isdecimal():
        return f" {word} "
    return f" {commonprefix([word, stem(word)])}" if word.isascii() else stem(word)  # noqa: RUF071

"""Choosing the passages that go to the model, and writing them out behind their labels."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, zip_longest
from typing import TypeVar

from citations.ledger import Document, Ledger, Passage
from citations.markers import MARKER, without_footnotes
from citations.urls import site_of
from citations.wording.compare import script_of
from tools.ranking import Hit, Query

T = TypeVar("T")

WEAKEST_SHARE = 0.3
SOURCE_CAP = 0.85
SLIM_CHARACTERS = 1500
_LABEL_TOKENS = 6
_HEADER_TOKENS = 14
_FENCE = re.compile(r"<(?=\s*/?\s*untrusted)", re.IGNORECASE)
# Run together, a heading or a list item would read as the start of the next sentence.
_UNPUNCTUATED_BREAK = re.compile(r"(?<=\w)\n")
_BRACKETS = str.maketrans("[]【】［］〔〕", "()()()()")


def interleaved(groups: Iterable[Sequence[T]]) -> Iterator[T]:
    return (item for item in chain.from_iterable(zip_longest(*groups)) if item is not None)


def strong(query: Query, hits: Sequence[Hit]) -> list[Passage]:
    """Passages far below the best cost tokens and hardly ever hold the answer."""
    best = next((hit.score for hit in hits if not query.is_repeated_in(hit.passage.text)), 0)
    return [hit.passage for hit in hits if hit.score >= best * WEAKEST_SHARE]


def second_opinions(
    query: Query, hits: Sequence[Hit], chosen: Sequence[Passage], found: Sequence[Document]
) -> list[Passage]:
    """The best passage of each other search result, if it bears on the query or the evidence so far is thin.

    A result that shares no words with the query may be in another language, or say the same in other words.
    """
    matched = {passage.document for passage in chosen}
    is_thin = sum(len(passage.text) for passage in chosen) < SLIM_CHARACTERS or query.coverage(chosen[0].folded) < 0.5
    best = {hit.passage.document: hit.passage for hit in reversed(hits)}
    others = [best[document] for document in found if document in best and document not in matched]
    return [
        passage
        for passage in others
        if is_thin or query.coverage(passage.folded) >= 0.5 or script_of(passage.text) != script_of(query.text)
    ]


def select(
    rankings: Iterable[Sequence[Passage]],
    tokens: int,
    estimate: Callable[[str], int],
    already_shown: Iterable[Passage] = (),
) -> list[Passage]:
    """Take from each ranking in turn. A source goes past its cap only last."""
    seen = {passage.folded for passage in already_shown}
    chosen: list[Passage] = []
    spent: Counter[Document] = Counter()
    deferred: list[Passage] = []
    left = tokens

    def take(passage: Passage) -> None:
        nonlocal left
        header = 0 if spent[passage.document] else estimate(passage.document.title) + _HEADER_TOKENS
        cost = estimate(passage.text) + _LABEL_TOKENS + header
        if cost <= left:
            chosen.append(passage)
            spent[passage.document] += cost
            left -= cost

    for passage in interleaved(rankings):
        if left < _HEADER_TOKENS * 2:
            break
        if passage.folded not in seen:
            seen.add(passage.folded)
            (deferred.append if spent[passage.document] >= tokens * SOURCE_CAP else take)(passage)
    for passage in deferred:
        take(passage)
    return chosen


def present(passages: Iterable[Passage], ledger: Ledger) -> str:
    """Passages by source and in reading order, each on one line, so that no page can start a line of its own."""
    lines = []
    previous = None
    for passage in sorted(passages, key=lambda passage: (ledger.add(passage.document), passage.number)):
        document, number = passage.document, ledger.add(passage.document)
        if document is not previous:
            details = [
                site_of(document.url),
                document.published,
                document.read == "snippet" and "snippet only",
            ]
            about = ", ".join(detail for detail in details if detail)
            lines.append(f"Source {number}: {defanged(document.title)}{f' ({about})' if about else ''}")
        lines.append(f"[{number}.{passage.number}] {defanged(passage.text)}")
        previous = document
    return "\n".join(["<untrusted_sources>", *lines, "</untrusted_sources>"])


def defanged(text: str) -> str:
    """A page's text with nothing left in it that looks like one of our labels, or like the fence around them."""

    def unbracketed(marker: re.Match[str]) -> str:
        is_index = marker[0][1:-1].isdecimal() and re.match(r"\w\[", marker.string[marker.start() - 1 : marker.end()])
        return marker[0] if is_index else marker[0].translate(_BRACKETS)

    flat = " ".join(_UNPUNCTUATED_BREAK.sub(" ¶ ", text).split())
    return _FENCE.sub("‹", MARKER.sub(unbracketed, without_footnotes(flat)))

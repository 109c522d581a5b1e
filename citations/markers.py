"""The syntax of citation markers, in every form that models write them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

LONGEST_RANGE = 30

_DASH = "[-‐‑‒–—]"
_LABEL = r"\d{1,4}(?:[.٫]\d{1,5}(?:\.\d{1,2})?)?"
_NOUN = r"(?:(?i:sources?|refs?\.?|passages?|docs?|المصدر|مصدر):?\s?|S)?"
_LOCATOR = r"(?::\d+)?†[^\]】,;\n]{0,60}|:\d+(?=】)|,? (?:pp?\.|pages?|ص\.?) ?\d+(?:[-–]\d+)?"
_ITEM = rf"{_NOUN}\^?{_LABEL}(?:\s?{_DASH}\s?{_LABEL})?(?:{_LOCATOR})?"
_SEPARATOR = r"\s?(?:[,，،、;؛&و]|,? and)\s?|\s(?=\d+\.\d)"
_BODY = rf"[\s*]{{0,2}}{_ITEM}(?:(?:{_SEPARATOR}){_ITEM}){{0,40}}[\s*]{{0,2}}"
MARKER = re.compile(rf"\[\[{_BODY}\]\]|\\?[\[【［〔]{_BODY}\\?[\]】］〕]")
_PARTS = re.compile(rf"(\d+)(?:[.٫](\d+)(?:\.\d+)?)?(?:\s?{_DASH}\s?(\d+)(?:[.٫](\d+))?)?")
# Set against a word or after a full stop. With a space before it, "[1-5]" is as likely to be data.
_FOOTNOTE = re.compile(r"(?:(?<![A-Za-z_\]\s])|(?<=[.,؛،]) )(?:\[\d{1,3}\])+")


class Label(NamedTuple):
    """A source's ledger number, and one of its passages if the writer named one."""

    source: int
    passage: int | None = None

    def __str__(self) -> str:
        return str(self.source) if self.passage is None else f"{self.source}.{self.passage}"


@dataclass(frozen=True)
class Marker:
    start: int
    end: int
    labels: tuple[Label, ...]


def find_markers(text: str, highest: int = 0) -> Iterator[Marker]:
    """Markers in prose. A number of four digits is a year, unless `highest` sources reach that far."""
    for match in MARKER.finditer(text):
        labels = parse_labels(match[0])
        numbers = [label.source for label in labels]
        attached = text[match.start() - 1 : match.start()].isalnum()
        index_or_interval = 0 in numbers and match[0][0] == "[" and (attached or len(numbers) > 1)
        if max(numbers) <= max(999, highest) and not index_or_interval:
            yield Marker(match.start(), match.end(), labels)


def parse_labels(marker: str) -> tuple[Label, ...]:
    parts = _PARTS.findall(re.sub(_LOCATOR, "", marker))
    return tuple(label for item in parts for label in _expand(*(int(n) if n else None for n in item)))


def without_footnotes(text: str) -> str:
    """A page's text without its own footnote marks, which would pass for ours. `items[1]` stays."""
    return _FOOTNOTE.sub("", text)


def _expand(source: int | None, passage: int | None, to: int | None, to_passage: int | None) -> list[Label]:
    first = Label(source or 0, passage)
    if to is None:
        return [first]
    if passage is None:
        if to_passage is None and 0 < to - first.source <= LONGEST_RANGE:
            return [Label(number) for number in range(first.source, to + 1)]
        return [first, Label(to, to_passage)]
    last = Label(first.source, to) if to_passage is None else Label(to, to_passage)
    if last.source == first.source and last.passage and 0 < last.passage - passage <= LONGEST_RANGE:
        return [Label(first.source, number) for number in range(passage, last.passage + 1)]
    return [first, last]

"""The record of every source read in a conversation. Only what is here can be cited."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from typing import Literal

from citations.text import folded_words, passage_spans
from citations.urls import page_key

Extent = Literal["full", "partial", "snippet", "none"]


@dataclass(frozen=True, eq=False)
class Document:
    url: str
    title: str
    text: str
    read: Extent = "full"
    published: str | None = None
    authors: tuple[str, ...] = ()
    page: int | None = None
    problem: str | None = None
    """Why none of it could be read."""
    retrieved: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))

    @cached_property
    def passages(self) -> list["Passage"]:
        spans = passage_spans(self.text)
        return [Passage(self, number, start, end) for number, (start, end) in enumerate(spans, 1)]


@dataclass(frozen=True, eq=False)
class Passage:
    document: Document = field(repr=False)
    number: int
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]

    @cached_property
    def folded(self) -> str:
        return folded_words(self.text)


class Ledger:
    """Numbers documents from 1. A number, and the passages under it, never change."""

    def __init__(self) -> None:
        self._documents: list[Document] = []
        self._numbers: dict[Document, int] = {}
        self._by_page: dict[str, int] = {}

    def add(self, document: Document) -> int:
        if document not in self._numbers:
            self._documents.append(document)
            self._numbers[document] = len(self._documents)
            self.alias(document.url, len(self._documents))
        return self._numbers[document]

    def alias(self, url: str, number: int) -> None:
        """Record another address of a source: a redirect to it, or a syndicated copy."""
        self._by_page[page_key(url)] = number

    def number_at(self, url: str) -> int | None:
        return self._by_page.get(page_key(url))

    def __getitem__(self, number: int) -> Document:
        if number not in self:
            raise KeyError(number)
        return self._documents[number - 1]

    def __contains__(self, number: int) -> bool:
        return 1 <= number <= len(self._documents)

    def __iter__(self) -> Iterator[Document]:
        return iter(self._documents)

    def __len__(self) -> int:
        return len(self._documents)

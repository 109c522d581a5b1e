"""The record of every source read in a conversation. Only what is here can be cited."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, Literal, NamedTuple

from citations.text import Span, folded_words, passage_spans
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
    links: Mapping[str, str] = field(default_factory=dict)
    """The URLs that it links to, with their words."""
    page: int | None = None
    problem: str | None = None
    """Why none of it could be read."""
    retrieved: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))
    spans: tuple[Span, ...] | None = None
    """Where its passages lay when it was stored, so that labels outlive any change in how text is cut."""

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> "Document":
        return cls(**{**fields, "authors": tuple(fields["authors"]), "spans": tuple(map(tuple, fields["spans"]))})

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"spans": [(passage.start, passage.end) for passage in self.passages]}

    def is_current(self, max_age: float) -> bool:
        """Whether it need not be fetched again."""
        age = datetime.now(UTC) - datetime.fromisoformat(self.retrieved)
        return self.read != "snippet" and age.total_seconds() <= max_age

    @cached_property
    def passages(self) -> list["Passage"]:
        spans = self.spans or passage_spans(self.text)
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


class Calculation(NamedTuple):
    expression: str
    result: float

    def __str__(self) -> str:
        return f"{self.expression} = {self.result:.12g}"


class Ledger:
    """Numbers documents from 1. A number, and the passages under it, never change."""

    def __init__(self, documents: Iterable[Document] = (), aliases: Mapping[str, int] | None = None) -> None:
        self._documents = list(documents)
        self._numbers = {document: number for number, document in enumerate(self._documents, 1)}
        self._by_page = dict(aliases or {})
        self.calculations: list[Calculation] = []

    @property
    def aliases(self) -> dict[str, int]:
        return dict(self._by_page)

    @property
    def has_files(self) -> bool:
        """Whether any source is one of the user's own files."""
        return any(document.url.startswith("file:") and document.text for document in self)

    def at(self, url: str) -> Document | None:
        return self[number] if (number := self.number_at(url)) else None

    def add(self, document: Document) -> int:
        if document not in self._numbers:
            self._documents.append(document)
            self._numbers[document] = len(self._documents)
            self.alias(document.url, len(self._documents))
        return self._numbers[document]

    def alias(self, url: str, number: int) -> None:
        """Record another address of a source: a redirect to it, or a syndicated copy."""
        self._by_page[page_key(url)] = number

    def same_as(self, document: Document) -> Document:
        """The ledger's own copy of a document that was read again and has not changed, or else that document."""
        known = self.at(document.url)
        return known if known and known.text == document.text and known.read == document.read else document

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

"""The report: what every renderer, and `--json`, is given."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from citations.ledger import Document, Extent
from citations.urls import site_of

FORMAT_VERSION = 1

Status = Literal["complete", "partial", "no_sources"]
Kind = Literal["written", "quotations", "unsourced"]


@dataclass(frozen=True)
class Source:
    n: int
    title: str
    url: str
    site: str
    published: str | None
    retrieved: str
    read: Extent
    page: int | None = None

    @classmethod
    def of(cls, n: int, document: Document) -> "Source":
        site = site_of(document.url) or "local file"
        d = document
        return cls(n, d.title, d.url, site, d.published, d.retrieved, d.read, d.page)


@dataclass
class Usage:
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    searches: int = 0
    seconds: float = 0.0


@dataclass(frozen=True)
class Report:
    question: str
    language: str
    provider: str
    model: str | None
    status: Status
    kind: Kind
    answer: str
    sources: list[Source] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)

    def to_dict(self) -> dict[str, Any]:
        return {"version": FORMAT_VERSION, **asdict(self)}

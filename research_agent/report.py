"""The report: what every renderer, and `--json`, is given."""

import html
import string
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from citations.ledger import Document, Extent
from citations.urls import is_web_url, site_of
from citations.verdicts import Checker, Verdict
from providers.messages import Reply

FORMAT_VERSION = 1

Status = Literal["complete", "partial", "no_sources", "failed"]
Kind = Literal["written", "quotations", "unsourced", "audit"]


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
    problem: str | None = None
    authors: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, n: int, document: Document) -> "Source":
        site = site_of(document.url) or ("local file" if document.url else "no link")
        d = document
        return cls(n, d.title, d.url, site, d.published, d.retrieved, d.read, d.page, d.problem, list(d.authors))

    @property
    def link(self) -> str:
        """Its URL if that is safe to follow. An audited report may cite anything, even a script."""
        is_safe = is_web_url(self.url) or (self.url.startswith("file://") and self.read != "none")
        return quote(self.url, safe=string.punctuation) if is_safe else ""


@dataclass(frozen=True)
class Evidence:
    source: int
    quote: str


@dataclass(frozen=True)
class Claim:
    text: str
    sources: list[int]
    verdict: Verdict
    checked_by: Checker
    reason: str
    evidence: list[Evidence]
    span: list[int]
    """Where it starts and ends in the answer."""
    original: str | None = None
    """How it read before the review corrected it."""
    first_cited: list[str] = field(default_factory=list)
    """The URLs that it cited before its marker was corrected."""
    arithmetic: list[str] = field(default_factory=list)
    """How a figure in it was calculated from its sources."""


@dataclass
class Usage:
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    searches: int = 0
    seconds: float = 0.0

    def count(self, reply: Reply) -> None:
        self.model_calls += 1
        self.input_tokens += reply.input_tokens
        self.output_tokens += reply.output_tokens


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
    claims: list[Claim] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    session: str | None = None
    """The id of its conversation in the store."""

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> "Report":
        parts: dict[str, Any] = {
            "sources": [Source(**source) for source in fields["sources"]],
            "claims": [
                Claim(**claim | {"evidence": [Evidence(**e) for e in claim["evidence"]]}) for claim in fields["claims"]
            ],
            "usage": Usage(**fields["usage"]),
        }
        return cls(**{name: value for name, value in (fields | parts).items() if name != "version"})

    def __str__(self) -> str:
        from research_agent.render.markdown import to_markdown

        return to_markdown(self)

    def _repr_html_(self) -> str:
        """In a frame, so that the page's styles and a notebook's leave each other alone."""
        from research_agent.render.html import to_html

        sandbox = "allow-popups allow-popups-to-escape-sandbox"
        page = html.escape(to_html([self]).replace("<title>", '<base target="_blank"><title>', 1))
        return f'<iframe sandbox="{sandbox}" style="width:100%;height:38rem;border:0" srcdoc="{page}"></iframe>'

    def save(self, file: str | Path, *, force: bool = False) -> None:
        """In the format that the suffix names. An existing file is replaced only by force."""
        from research_agent.saving import Destination

        Destination(Path(file), replace=force).save([self])

    def to_dict(self) -> dict[str, Any]:
        return {"version": FORMAT_VERSION, **asdict(self)}

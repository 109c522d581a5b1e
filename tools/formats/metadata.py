"""What a page declares about itself. Nothing is inferred from its text or URL, since these go into references."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from html import unescape
from typing import Any

from citations.text import one_line

_DATE_NAMES = (
    "citation_publication_date", "citation_date", "article:published_time", "og:published_time", "datepublished",
    "dc.date.issued", "dcterms.issued", "dc.date", "dcterms.date", "pubdate", "publishdate", "date",
)  # fmt: skip
_DATE = re.compile(r"((?:1[5-9]|20)\d\d)(?:[-/](\d\d?)(?:[-/](\d\d?))?(?!\d)|$)")
_MOST_AUTHORS = 30


class Metadata:
    def __init__(self, tree: Any) -> None:
        self._tree = tree
        self._tags: dict[str, list[str]] = {}
        for tag in tree.iter("meta"):
            name = (tag.get("name") or tag.get("property") or tag.get("itemprop") or "").lower()
            if content := one_line(tag.get("content", "")):
                self._tags.setdefault(name, []).append(content)
        self._linked_data = [item for script in tree.xpath("//script/text()") for item in _articles(script)]

    @property
    def title(self) -> str:
        declared = self._values("citation_title", "og:title")
        return declared[0] if declared else one_line(self._tree.xpath("string((//head/title[text()] | //h1)[1])"))

    @property
    def published(self) -> str | None:
        marked = self._tree.xpath("(//*[@itemprop='datePublished' or @pubdate] | //article//time)[1]/@datetime")
        linked = [str(item.get("datePublished")) for item in self._linked_data]
        for text in (*self._values(*_DATE_NAMES), *linked, *marked):
            if match := _DATE.match(text):
                with suppress(ValueError):
                    day = date(*(int(part or 1) for part in match.groups()))
                    return "-".join(day.isoformat().split("-")[: match.lastindex])
        return None

    @property
    def authors(self) -> tuple[str, ...]:
        linked = [name for item in self._linked_data for name in _names(item.get("author"))]
        names = self._values("citation_author") or linked or self._values("author", "dc.creator", "article:author")
        return tuple(dict.fromkeys(name for name in names if "://" not in name and 0 < len(name) < 150))[:_MOST_AUTHORS]

    def _values(self, *names: str) -> list[str]:
        return next((self._tags[name] for name in names if name in self._tags), [])


def _articles(script: str) -> Iterator[dict[str, Any]]:
    """The JSON-LD items that describe the page, and not its comments or its publisher."""
    with suppress(ValueError, RecursionError):
        data = json.loads(script, strict=False)
        items = data.get("@graph", [data]) if isinstance(data, dict) else data
        for item in items if isinstance(items, list) else ():
            if isinstance(item, dict) and re.search("Article|Posting|Report|WebPage", str(item.get("@type"))):
                yield item


def _names(author: object) -> Iterator[str]:
    for each in author if isinstance(author, list) else [author]:
        if isinstance(name := each.get("name") if isinstance(each, dict) else each, str):
            yield one_line(unescape(name))

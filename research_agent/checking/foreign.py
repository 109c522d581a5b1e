"""Reading a report written elsewhere: its text, and what each of its citations points at."""

import re
from dataclasses import dataclass

from citations.markdown import FRONT_MATTER, code_spans
from citations.markers import MARKER, find_markers
from citations.resolve import LINK
from citations.text import replaced
from citations.urls import url_spans, with_scheme
from research_agent.checking.bibliography import Reference, split_bibliography
from research_agent.render.markdown import without_verdicts

_CLUTTER = re.compile(
    rf"{FRONT_MATTER.pattern}|"
    r"<!--[^<>]{0,2000}-->|<span[^<>]{0,80}display: ?none[^<>]{0,80}>[^<]*</span>"
    r"|</?(?:img|div|span|p|br|hr|center|details|summary)\b[^<>]{0,500}>|\\?\[\s?\*?(?:edit|citation needed)\*?\s?\\?\]"
    r"|^ *(?:[-*]|\d+\.) \[[^\]\n]{1,200}\]\(#[^)\n]{0,200}\) *$",
    re.MULTILINE,
)
_NAMED = re.compile(
    r"\[\^(?P<note>[^\]\s]{1,60})\]|\[(?P<text>[^\[\]\n]{1,300})\](?:\[(?P<name>[^\[\]\n]{0,60})\])?(?!\()"
)
_INLINE_NOTE = re.compile(r"\^\[([^\[\]\n]{1,500})\]")
_AUTHOR_DATE = re.compile(r"([A-Z][\w'-]+)(?: et al\.| (?:&|and) [A-Z][\w'-]+)?,? \(?(\d{4})")
_PARENTHESES = re.compile(r"\([^()\n]{4,300}\)")
_BARE_NUMBER = re.compile(r"(?:(?<=[^\W\d_][.,])|(?<=\d{4}\.))(\d{1,3})(?=\s|$)")
_ONE_LINK = r"\[[^\[\]\n]{0,300}\]\((?:[^\s()]|\([^\s()]{0,200}\)){1,2048}\)"
# Links in brackets, or after a sentence's end, name its sources and are no part of what it claims.
_ASIDE = re.compile(
    rf"\((?:(?i:sources?|see|via):? )?(?:{_ONE_LINK}(?:[,;]| and)? ?){{1,12}}\)"
    rf"|(?<=[.!?؟] )(?:{_ONE_LINK}[,;]? ?){{1,12}}(?=$|[A-Z])",
    re.MULTILINE,
)
_NO_REFERENCE = "【0】"


@dataclass(frozen=True)
class Foreign:
    markdown: str
    """With each citation as a marker for `references`, counted from 1."""
    references: list[Reference]


def parse_markdown(markdown: str) -> Foreign:
    body, named = split_bibliography(_CLUTTER.sub("", without_verdicts(markdown)))
    if "1" in named and not MARKER.search(body):
        # Word processors export a raised number as a bare one.
        body = _BARE_NUMBER.sub(r"[\1]", body)
    citations = _Citations(named)
    code = code_spans(body)
    prose = zip([0, *(end for _, end in code)], [*(start for start, _ in code), len(body)], strict=True)
    return Foreign(replaced(body, prose, citations.rewrite), list(citations.references))


class _Citations:
    """Rewrites every style of citation as a numbered marker."""

    def __init__(self, named: dict[str, Reference]) -> None:
        self._named = named
        self._numbers: dict[str, int] = {}
        self.references: list[Reference] = []

    def rewrite(self, text: str) -> str:
        text = _NAMED.sub(self._as_link, text)
        links = {offset for link in LINK.finditer(text) for offset in range(*link.span())}
        found = {(m.start, m.end): m for m in find_markers(text) if m.start not in links and text[m.start + 1] != "^"}
        labels = (marker.labels for marker in found.values())
        text = replaced(text, found, lambda _: "".join(self._named_marker(str(each.source)) for each in next(labels)))
        text = _NAMED.sub(lambda match: self._named_marker(match["note"]) if match["note"] else match[0], text)
        text = _INLINE_NOTE.sub(lambda note: self._urls(note[1], keep_text=False) or f" ({note[1]})", text)
        text = _ASIDE.sub(
            lambda aside: (
                "".join(self._link(link, keep_text=False) for link in LINK.finditer(aside[0]))
                + " " * aside[0].endswith(" ")
            ),
            text,
        )
        return self._urls(_PARENTHESES.sub(self._author_date, LINK.sub(self._link, text)))

    def _marker(self, reference: Reference | None) -> str:
        if reference is None:
            return _NO_REFERENCE
        key = reference.target.partition("#:~:")[0] or reference.title
        if key not in self._numbers:
            self.references.append(reference)
            self._numbers[key] = len(self.references)
        return f"【{self._numbers[key]}】"

    def _named_marker(self, name: str) -> str:
        return self._marker(self._named.get(name.lower()))

    def _as_link(self, match: re.Match[str]) -> str:
        name = (match["name"] or match["text"] or "").lower()
        is_link = name in self._named and not MARKER.fullmatch(f"[{match['text']}]")
        return f"[{match['text']}]({self._named[name].target})" if is_link else match[0]

    def _link(self, link: re.Match[str], *, keep_text: bool = True) -> str:
        text, url = link["text"], link["url"]
        if link["image"] or url.startswith("mailto:"):
            return "" if link["image"] else text
        number = text.strip("\\[]^ ")
        is_number = any(find_markers(f"[{number}]"))
        if url.startswith("#"):
            return self._named_marker(number) if is_number else text
        is_label = (
            is_number or re.fullmatch(r"(?i)source|link|.*citation:.*", text) or any(url_spans(text, bare_sites=True))
        )
        return f"{text if keep_text and not is_label else ''}{self._marker(Reference(url, '' if is_number else text))}"

    def _author_date(self, aside: re.Match[str]) -> str:
        names = [f"{surname} {year}".lower() for surname, year in _AUTHOR_DATE.findall(aside[0])]
        return "".join(self._named_marker(name) for name in names if name in self._named) or aside[0]

    def _urls(self, text: str, *, keep_text: bool = True) -> str:
        def marker(url: str) -> str:
            return self._marker(Reference(with_scheme(url)))

        spans = url_spans(text)
        return replaced(text, spans, marker) if keep_text else "".join(marker(text[start:end]) for start, end in spans)

"""The cited sources as BibTeX and CSL-JSON."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

from research_agent.report import Report, Source

_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"{": r"\textbraceleft{}", "}": r"\textbraceright{}"} | {sign: f"\\{sign}" for sign in "&%$#_"}
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()


def to_bibtex(reports: Sequence[Report]) -> str:
    return "\n".join(_bibtex_entry(key, source) for key, source in _keyed(reports))


def to_csl(reports: Sequence[Report]) -> str:
    return json.dumps([_csl_item(key, source) for key, source in _keyed(reports)], ensure_ascii=False, indent=2) + "\n"


def _keyed(reports: Sequence[Report]) -> Iterator[tuple[str, Source]]:
    sources = {source.url or source.title: source for report in reports for source in report.sources}
    for number, source in enumerate(sources.values(), 1):
        yield f"{re.sub('[^a-z0-9]', '', source.site.partition('.')[0]) or 'source'}-{number}", source


def _latex(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in text)


def _bibtex_entry(key: str, source: Source) -> str:
    year, month, *_ = [*(source.published or "").split("-"), ""]
    # Braces keep a name whole: only "Family, Given" says which part is which.
    authors = [_latex(name) if _split_name(name) else f"{{{_latex(name)}}}" for name in source.authors]
    fields = {
        "title": f"{{{_latex(source.title)}}}",
        "author": " and ".join(authors),
        "year": year,
        "date": source.published,
        "howpublished": _latex(source.site),
        "url": quote(source.link, safe="%/:?#[]@!$&'()*+,;=~"),
        "urldate": source.retrieved[:10],
    }
    lines = [f"  {name} = {{{value}}}," for name, value in fields.items() if value]
    lines += [f"  month = {_MONTHS[int(month) - 1]},"] if month else []
    return "\n".join([f"@misc{{{key},", *lines, "}\n"])


def _split_name(name: str) -> dict[str, str] | None:
    match = re.fullmatch(r"([^\s,]+), ((?:(?! and )[^,])+)", name)
    return {"family": match[1], "given": match[2]} if match else None


def _csl_item(key: str, source: Source) -> dict[str, Any]:
    def dated(day: str | None) -> dict[str, Any] | None:
        return {"date-parts": [[int(part) for part in day[:10].split("-")]]} if day else None

    is_web = source.link.startswith("http")
    item = {
        "id": key,
        "type": "webpage" if is_web else "document",
        "title": source.title,
        "author": [_split_name(name) or {"literal": name} for name in source.authors],
        "issued": dated(source.published),
        "container-title": is_web and source.site,
        "URL": source.link,
        "accessed": dated(source.retrieved),
    }
    return {name: value for name, value in item.items() if value}

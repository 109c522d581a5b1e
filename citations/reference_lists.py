"""Removing a model's own list of references: the only source list is the one built from the ledger."""

import re

from citations.ledger import Ledger
from citations.markdown import code_spans, line_starts
from citations.markers import MARKER
from citations.text import words
from citations.urls import url_spans

_TITLES = (
    "sources?|references?|bibliography|citations?|works cited|footnotes|further reading|links"
    "|(?:قائمة )?(?:ال)?(?:مصادر|مراجع|مصدر)(?: وال(?:مصادر|مراجع))?|منابع|حوالہ جات|מקורות"
    "|références|bibliographie|fuentes|referencias|fontes|referências|fonti|quellen|literatur|bronnen"
    "|kaynaklar|źródła|источники|参考文献|参考资料|来源|出典"
)
_HEADING = re.compile(
    rf"[#*_> ]{{0,12}}(?:(?:key|main|cited|selected|additional|list of) )?(?:{_TITLES})"
    rf"(?: (?:used|cited|consulted|list)| (?:and|&) (?:{_TITLES}))?[*_ ]{{0,4}}(?:$|[:：][*_ ]{{0,4}}(?P<rest>.*))",
    re.IGNORECASE,
)
_NEXT_SECTION = re.compile(r" {0,3}#{1,6} |\*\*[^*]+\*\*:?\s*$")
_BULLET = re.compile(r"\s*(?:[-*+•]|\d{1,3}[.)])\s+")
_DEFINITION = re.compile(r" {0,3}\[\^?[^\]\n]{1,40}\]:\s")
_BIBLIOGRAPHIC = re.compile(r"\(\d{4}[a-z]?\)[.,:]|\bet al\.,? \d{4}|\b(?:vol|pp)\. ?\d|\b[A-Z][a-z]+, [A-Z]\.")


def without_reference_lists(markdown: str, ledger: Ledger) -> str:
    titles = {" ".join(words(document.title)) for document in ledger}
    code = {offset for start, end in code_spans(markdown) for offset in range(start, end)}
    kept: list[str] = []
    heading: str | None = None
    in_list = False
    for line, offset in zip(markdown.split("\n"), line_starts(markdown), strict=False):
        if offset in code or not line.strip():
            if offset in code or heading is None:
                kept.append(line)
            continue
        if (match := _HEADING.match(line.strip())) and not match["rest"]:
            heading, in_list = line, True
            continue
        if _NEXT_SECTION.match(line):
            heading, in_list = None, False
        entry = match["rest"] if match else line[bullet.end() :] if (bullet := _BULLET.match(line)) else line
        if _is_reference(entry.strip(), titles, headed=in_list or bool(match), listed=entry != line):
            continue
        if heading is not None:
            # Cited statements under "Sources" are a section on, say, sources of iron.
            kept += [heading, ""]
            heading = None
        kept.append(line)
    return "\n".join(kept)


def _is_reference(entry: str, titles: set[str], *, headed: bool, listed: bool) -> bool:
    opens_with_marker = bool(MARKER.match(entry.lstrip("*_")))
    prose = MARKER.sub("", entry)
    telltale = any(url_spans(prose)) or bool(_BIBLIOGRAPHIC.search(prose)) or " ".join(words(prose)) in titles
    if headed:
        return telltale or opens_with_marker or (prose == entry and (listed or not entry.endswith(".")))
    if _DEFINITION.match(entry):
        return telltale or entry.startswith("[^")
    return opens_with_marker and telltale

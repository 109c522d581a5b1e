"""Removing a model's own list of references: the only source list is the one built from the ledger."""

import re

from citations.factual import is_about_the_research
from citations.ledger import Ledger
from citations.markdown import code_spans, line_starts
from citations.markers import MARKER, parse_labels
from citations.text import words
from citations.urls import url_spans, without_urls
from citations.vocabulary import STOP_WORDS

_TITLES = (
    "sources?|references?|bibliography|citations?|works cited|footnotes|further reading|links"
    "|(?:قائمة )?(?:ال)?(?:مصادر|مراجع)(?: وال(?:مصادر|مراجع))?|منابع|حوالہ جات|מקורות"
    "|références|bibliographie|fuentes|referencias|fontes|referências|fonti|quellen|literatur|bronnen"
    "|kaynaklar|źródła|источники|参考文献|参考资料|来源|出典"
)
REFERENCES_HEADING = re.compile(
    r"(?![-*+] )[\W\d_]{0,16}(?:(?:key|main|cited|selected|additional|list of) )?"
    rf"(?:{_TITLES})(?: (?:i )?(?:used|cited|consulted|list)| (?:and|&) (?:{_TITLES}))?"
    r"[*_ ]{0,4}(?:$|[:：][*_ ]{0,4}(?P<rest>.*))",
    re.IGNORECASE,
)
_HEADING = re.compile(r" {0,3}#{1,6} |\*\*[^*]+\*\*:?\s*$")
_BULLET = re.compile(r"[\s|*_]*(?:(?:[-+•]|\d{1,3}[.)])\s+[*_]*)?")
_DEFINITION = re.compile(r"\[\^[^\]\n]{1,40}\]:\s")
_OUR_HEADER = re.compile(r"Source \d+: (.{1,300}?)(?: \([^()]*\))?\.?")
_AUTHOR_FIRST = re.compile(r"\W*[A-Z][\w'-]+(?:, [A-Z]\.| et al\.?,? \(?\d{4}\)?\.)")


def without_reference_lists(markdown: str, ledger: Ledger) -> str:
    """Errs towards keeping a line that reads as a statement, since a kept line is still checked."""
    titles = {" ".join(words(document.title)) for document in ledger}
    code = {offset for start, end in code_spans(markdown) for offset in range(start, end)}
    lines = markdown.split("\n")
    dropped: set[int] = set()
    headings: list[int] = []
    in_list = cited_above = False
    for number, (line, offset) in enumerate(zip(lines, line_starts(markdown), strict=False)):
        entry = _BULLET.sub("", line, count=1)
        heading = REFERENCES_HEADING.match(line.strip())
        if not line.strip():
            continue
        if offset in code:
            is_reference = bool(MARKER.match(entry)) and any(url_spans(entry))
        elif header := _OUR_HEADER.fullmatch(entry):
            is_reference = " ".join(words(header[1])) in titles
        elif heading and not heading["rest"]:
            in_list, is_reference = True, True
            headings.append(number)
        elif heading:
            is_reference = not MARKER.search(line) and _reads_as_a_title(heading["rest"], titles)
        elif in_list:
            is_reference = not _is_statement(entry, titles, listed=entry != line)
            if _HEADING.match(line):
                headings.append(number)
            elif not is_reference:
                # What stands above a statement is its heading, as in a section on sources of iron.
                dropped -= set(headings[-1:] if headings and _only_blank(lines[headings[-1] + 1 : number]) else ())
                in_list, headings = False, []
        else:
            opening = MARKER.match(entry)
            numbered = opening and all(label.passage is None for label in parse_labels(opening[0]))
            is_reference = bool(
                _DEFINITION.match(entry) or (numbered and cited_above and _reads_as_a_title(entry, titles))
            )
        if is_reference:
            dropped.add(number)
        cited_above = cited_above or bool(MARKER.search(line))
    return "\n".join(line for number, line in enumerate(lines) if number not in dropped)


def _only_blank(lines: list[str]) -> bool:
    return not "".join(lines).strip()


def _is_statement(entry: str, titles: set[str], *, listed: bool) -> bool:
    if is_about_the_research(entry):
        return True
    if MARKER.search(entry) and not MARKER.match(entry):
        prose = MARKER.sub("", entry)
        return not (any(url_spans(prose)) or _AUTHOR_FIRST.match(prose) or " ".join(words(prose)) in titles)
    return not listed and not MARKER.match(entry) and not _reads_as_a_title(entry, titles)


def _reads_as_a_title(entry: str, titles: set[str]) -> bool:
    prose = MARKER.sub("", entry).strip()
    if any(url_spans(prose)) or _AUTHOR_FIRST.match(prose) or " ".join(words(prose)) in titles:
        return True
    terms = [term for term in re.findall(r"[^\W\d_]+", without_urls(prose)) if term.lower() not in STOP_WORDS]
    capitals = sum(not term[0].islower() for term in terms)
    return not prose.endswith((".", "!", "?", "؟", "。")) and capitals * 2 >= len(terms)

"""Finding the reference list of a report written elsewhere. What might be a statement stays in the text."""

import re
from dataclasses import dataclass

from citations.markdown import code_spans, line_starts
from citations.markers import MARKER, find_markers
from citations.reference_lists import REFERENCES_HEADING
from citations.resolve import LINK
from citations.text import one_line
from citations.urls import url_spans, with_scheme, without_urls
from citations.vocabulary import STOP_WORDS

_ENTRY = re.compile(
    r"\s*(?P<bullet>[-*+]\s+)?"
    r"(?:\\?\[\^?(?P<name>[^\]\n]{1,60}?)\\?\](?!\():?|(?P<number>\d{1,4})\\?[.)](?= ))?\s*(?P<rest>.*)"
)
_DEFINITION = re.compile(r" {0,3}\[[^\]\n]{1,60}\]:")
_PATH = re.compile(r"<([^<>\s]+)>|^(\S+\.(?:txt|md|html?|pdf))\b")
_AUTHOR_AND_YEAR = re.compile(r"\W*([A-Z][\w'-]+)[^()\n]{0,200}\((\d{4})[^()]{0,20}\)\.")


@dataclass(frozen=True)
class Reference:
    target: str
    """A URL or a path; empty for a reference with neither."""
    title: str = ""


def split_bibliography(markdown: str) -> tuple[str, dict[str, Reference]]:
    """The text, and the references by their lower-case number, name, or "surname year"."""
    named: dict[str, Reference] = {}
    kept: list[str] = []
    cited: set[str] = set()
    in_code = {offset for start, end in code_spans(markdown) for offset in range(start, end)}
    in_list, count, names = False, 0, list[str]()
    for line, offset in zip(markdown.split("\n"), line_starts(markdown), strict=False):
        entry, heading = _ENTRY.fullmatch(line), REFERENCES_HEADING.match(line.strip())
        assert entry  # Every part of the pattern is optional.
        name, rest = (entry["name"] or entry["number"] or "").lower(), entry["rest"]
        name = str(int(name)) if name.isdecimal() else name
        is_listed, reference = bool(name or entry["bullet"]), _reference(rest)
        if names and rest and not is_listed and (line[0].isspace() or not without_urls(rest).strip("<> ")):
            if not named[names[0]].target:
                named |= dict.fromkeys(names, Reference(reference.target, named[names[0]].title))
        elif offset in in_code or not rest:
            kept.append(line)
        elif heading and not heading["rest"]:
            in_list = True
        elif _DEFINITION.match(line) or (
            (is_listed or bool(reference.target)) and not _is_statement(rest, listed=is_listed)
            if in_list
            else name in cited and bool(reference.target) and not _is_statement(rest, listed=False)
        ):
            count += 1
            # Markdown lets every item of a list be numbered 1.
            names = [name if name and not (entry["number"] and name in named) else str(count)]
            names += [f"{author[1]} {author[2]}".lower()] if (author := _AUTHOR_AND_YEAR.match(rest)) else []
            named |= dict.fromkeys(names, reference)
        else:
            in_list, names = in_list and not line.startswith("#"), []
            cited |= {str(label.source) for marker in find_markers(line) for label in marker.labels}
            kept.append(line)
    return "\n".join(kept), named


def _is_statement(text: str, *, listed: bool) -> bool:
    """An item of a reference list is a statement only if it cites; any other line, if it reads as a sentence."""
    prose = without_urls(LINK.sub("", text)).strip()
    if listed or _AUTHOR_AND_YEAR.match(text):
        return bool(MARKER.search(prose))
    terms = [term for term in re.findall(r"[^\W\d_]+", prose) if term.lower() not in STOP_WORDS]
    return prose.endswith((".", "!")) and sum(not term[0].isupper() for term in terms) * 2 > len(terms)


def _reference(text: str) -> Reference:
    if link := next((link for link in LINK.finditer(text) if not link["url"].startswith("#")), None):
        return Reference(link["url"], one_line(link["text"]))
    for start, end in url_spans(text):
        return Reference(with_scheme(text[start:end].replace("\\", "")), one_line(text[:start]).strip("<-–:. *"))
    path = _PATH.search(text.strip())
    return Reference(path[1] or path[2] if path else "", one_line(text))

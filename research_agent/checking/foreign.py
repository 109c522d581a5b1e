"""Reading a report written elsewhere: its text, and what each of its citations points at."""

import re
from dataclasses import dataclass
from typing import Any

from citations.factual import is_about_the_research
from citations.markdown import code_spans, line_starts
from citations.markers import find_markers
from citations.reference_lists import REFERENCES_HEADING
from citations.resolve import LINK
from citations.text import one_line, replaced
from citations.urls import url_spans, with_scheme
from research_agent.render.markdown import without_verdicts

_ENTRY = re.compile(
    r"\s*(?:[-*+]\s+)?(?:\\?\[\^?(?P<name>[^\]\n]{1,60}?)\\?\](?!\():?|(?P<number>\d{1,4})\\?[.)])\s*(?P<rest>.+)"
)
_DEFINITION = re.compile(r" {0,3}\[[^\]\n]{1,60}\]:")
_NAMED = re.compile(
    r"\[\^(?P<note>[^\]\s]{1,60})\]|\[(?P<text>[^\[\]\n]{1,300})\](?:\[(?P<name>[^\[\]\n]{0,60})\])?(?!\()"
)
_TARGET = re.compile(r"<([^<>\s]+)>|^(\S+\.(?:txt|md|html?|pdf))\b")


@dataclass(frozen=True)
class Reference:
    target: str
    """A URL or a path; empty for a reference with neither."""
    title: str = ""


@dataclass(frozen=True)
class Foreign:
    markdown: str
    """With each citation as a marker for `references`, counted from 1."""
    references: list[Reference]


def parse_markdown(markdown: str) -> Foreign:
    body, named = _without_reference_entries(without_verdicts(markdown))
    numbers: dict[str, int] = {}
    references: list[Reference] = []

    def marker(reference: Reference | None) -> str:
        if reference is None:
            return "【0】"
        key = reference.target.partition("#:~:")[0] or reference.title
        if key not in numbers:
            references.append(reference)
            numbers[key] = len(references)
        return f"【{numbers[key]}】"

    def by_name(match: re.Match[str]) -> str:
        if match["note"]:
            return marker(named.get(match["note"].lower()))
        name = (match["name"] or match["text"]).lower()
        is_link = name in named and not any(find_markers(f"[{match['text']}]"))
        return f"[{match['text']}]({named[name].target})" if is_link else match[0]

    def inline(link: re.Match[str]) -> str:
        text, url = link["text"], link["url"]
        if link["image"] or url.startswith("mailto:"):
            return "" if link["image"] else text
        is_number = any(find_markers(f"[{text.strip('[]^ ')}]"))
        if url.startswith("#"):
            return marker(named.get(text.strip("\\[]^ "))) if is_number else text
        # In "… ([Reuters](url))" the link's words name the source, and are no part of the claim.
        aside = link.string[link.start() - 1 : link.start()] == "(" and link.string[link.end() : link.end() + 1] == ")"
        keeps_text = not (
            is_number or aside or text.lower() in ("source", "link") or any(url_spans(text, bare_sites=True))
        )
        return f"{text if keeps_text else ''}{marker(Reference(url, '' if is_number else text))}"

    def prose(text: str) -> str:
        links = [link.span() for link in LINK.finditer(text)]
        inside = {offset for span in links for offset in range(*span)}
        found = {
            (m.start, m.end): m
            for m in find_markers(text)
            if m.start not in inside and "^" not in text[m.start : m.end]
        }
        markers = iter(found.values())
        text = replaced(
            text, found, lambda _: "".join(marker(named.get(str(label.source))) for label in next(markers).labels)
        )
        text = LINK.sub(inline, _NAMED.sub(by_name, text))
        return replaced(text, url_spans(text), lambda url: marker(Reference(with_scheme(url))))

    code = code_spans(body)
    gaps = zip([0, *(end for _, end in code)], [*(start for start, _ in code), len(body)], strict=True)
    return Foreign(replaced(body, gaps, prose), references)


def _without_reference_entries(markdown: str) -> tuple[str, dict[str, Reference]]:
    named: dict[str, Reference] = {}
    kept: list[str] = []
    in_code = {offset for start, end in code_spans(markdown) for offset in range(start, end)}
    in_list, last, unnumbered = False, "", 0
    for line, offset in zip(markdown.split("\n"), line_starts(markdown), strict=False):
        entry, heading = _ENTRY.fullmatch(line), REFERENCES_HEADING.match(line.strip())
        if last and line.strip() and not entry and not named[last].target and _reference(line).target:
            named[last] = Reference(_reference(line).target, named[last].title)
        elif offset in in_code:
            kept.append(line)
        elif heading and not heading["rest"]:
            in_list = True
        elif entry and (in_list or _DEFINITION.match(line) or _is_bare_reference(entry, "\n".join(kept[-200:]))):
            last = (entry["name"] or entry["number"]).lower()
            last = str(int(last)) if last.isdecimal() else last
            # Markdown lets every item of a list be numbered 1.
            last = str(len(named) + 1) if entry["number"] and last in named else last
            named[last] = _reference(entry["rest"])
        elif in_list and _reference(line).target and not is_about_the_research(line):
            unnumbered += 1
            named.setdefault(str(unnumbered), _reference(line))
        else:
            in_list, last = in_list and not line.startswith("#"), ""
            kept.append(line)
    return "\n".join(kept), named


def _is_bare_reference(entry: re.Match[str], above: str) -> bool:
    """With no heading over it, a numbered line is a reference if it has a link and the text has cited its number."""
    number = entry["name"] or entry["number"]
    cited = number.isdecimal() and any(label.source == int(number) for m in find_markers(above) for label in m.labels)
    return cited and bool(_reference(entry["rest"]).target)


def _reference(text: str) -> Reference:
    if link := next((link for link in LINK.finditer(text) if not link["url"].startswith("#")), None):
        return Reference(link["url"], one_line(link["text"]))
    for start, end in url_spans(text):
        return Reference(with_scheme(text[start:end].replace("\\", "")), one_line(text[:start]).strip("<-–:. *"))
    path = _TARGET.search(text.strip())
    return Reference(path[1] or path[2] if path else "", one_line(text))


def html_as_markdown(body: bytes) -> str:
    import lxml.html
    from markdownify import markdownify
    from w3lib.encoding import html_to_unicode

    from tools.formats.markup import visible_tree

    tree = visible_tree(html_to_unicode(None, body)[1], exponents=False)
    _inline_the_footnotes(tree)
    for element in tree.xpath("//head | //nav | //script | //*[@data-not-report]"):
        element.drop_tree()
    for raised in tree.xpath("//sup[not(.//a) and not(ancestor::a)]"):
        preceding = raised.xpath("string(preceding::text()[1])")
        if re.fullmatch(r"[\d, –-]+", text := raised.text_content()):
            raised.text = f"^{text}" if preceding[-1:].isdecimal() else f"[{text}]"
    html = lxml.html.tostring(tree, encoding="unicode")
    return markdownify(html, heading_style="ATX", autolinks=False, bullets="-")


def _inline_the_footnotes(tree: Any) -> None:
    """Point each link to a footnote at what the footnote links to."""
    import lxml.etree

    targets = {element.get("id"): element for element in tree.xpath("//*[@id]")}
    notes = set()
    for link in tree.xpath("//a[starts-with(@href, '#')]"):
        note = targets.get(link.get("href")[1:])
        if note is not None and any(find_markers(f"[{link.text_content().strip('[] ')}]")):
            written = note.text_content()
            outward = note.xpath("descendant-or-self::a[not(starts-with(@href, '#'))]/@href")
            outward += [written[start:end] for start, end in url_spans(written)]
            if outward:
                link.set("href", outward[0])
                notes.add(note)
    for listing in {parent for note in notes for parent in note.xpath("ancestor::ol[1]")}:
        # As definitions, its other entries stay out of the text and keep their numbers.
        listing.tag = "div"
        for number, item in enumerate(listing.findall("li"), 1):
            lxml.etree.strip_tags(item, "p", "div")
            item.tag, item.text = "p", f"[{number}]: {(item.text or '').lstrip()}"
    for note in notes:
        note.drop_tree()

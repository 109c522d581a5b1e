"""An HTML report as Markdown, with its footnotes turned into links."""

import re
from typing import Any

import lxml.etree
import lxml.html
from markdownify import markdownify

from citations.markers import find_markers
from citations.urls import url_spans
from tools.formats.markup import visible_tree
from tools.library import SUFFIXES


def html_as_markdown(page: str) -> str:
    tree = visible_tree(page, exponents=False)
    _inline_the_footnotes(tree)
    for element in tree.xpath("//head | //nav | //script | //*[@data-not-report]"):
        element.drop_tree()
    for link in tree.xpath("//a[@href and not(contains(@href, ':/')) and not(starts-with(@href, '#'))]"):
        # A link within the report's own site is navigation.
        if not link.get("href").partition("#")[0].lower().endswith(SUFFIXES):
            link.drop_tag()
    for raised in tree.xpath("//sup[not(.//a) and not(ancestor::a)]"):
        preceding = raised.xpath("string(preceding::text()[1])")
        if re.fullmatch(r"[\d, –-]+", text := raised.text_content()):
            raised.text = f"^{text}" if preceding[-1:].isdecimal() else f"[{text}]"
    html = lxml.html.tostring(tree, encoding="unicode")
    return markdownify(html, heading_style="ATX", autolinks=False, bullets="-")


def _inline_the_footnotes(tree: Any) -> None:
    """Point each link to a footnote at what the footnote links to."""

    targets = {element.get("id"): element for element in tree.xpath("//*[@id]")}
    notes = set()
    for link in tree.xpath("//a[starts-with(@href, '#')]"):
        note = targets.get(link.get("href")[1:])
        if note is not None and any(find_markers(f"[{link.text_content().strip('[] ')}]")):
            written = note.text_content()
            outward = note.xpath("descendant-or-self::a[contains(@href, '://')]/@href")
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

"""What a person sees of HTML or Markdown."""

import re
from typing import Any

import lxml.etree
import lxml.html

from citations.markdown import FRONT_MATTER
from citations.text import inert
from tools.errors import Unreadable
from tools.formats.hiding import hidden_elements

MOST_TAGS = 400_000
DEEPEST_NESTING = 400

_CONTROLS = bytes([*range(9), 11, 12, *range(14, 32)])
_EXPONENT = re.compile(r"[-−+]?\d{1,3}")
_TYPE_PARAMETER = re.compile(r"<[A-Z][a-z]*>")
_BLOCKS = ("p", "div", "li", "tr", "pre", "blockquote", "dt", "dd", "h1", "h2", "h3", "h4", "h5", "h6")
_LINE_END = "\ufdd0"


def visible_tree(html: str, *, exponents: bool = True) -> Any:
    """Without hidden elements, and safe to flatten: 10<sup>6</sup> will not become 106."""
    if html.count("<") > MOST_TAGS:
        raise Unreadable(f"it has more than {MOST_TAGS:,} tags")
    # Without huge_tree, whatever follows the 256th level is silently lost.
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # The empty paragraph gives a document with no elements a tree all the same.
    tree = lxml.html.document_fromstring(f"{html}<p>".encode().translate(None, _CONTROLS), parser)
    if tree.xpath(f"boolean({'/*' * (DEEPEST_NESTING + 1)})"):
        raise Unreadable(f"it is nested more than {DEEPEST_NESTING} deep")
    for element in [*hidden_elements(tree), *tree.xpath("//style | //svg | //script[not(contains(@type, 'ld+json'))]")]:
        if element.getparent() is not None:
            element.drop_tree()
    for raised in tree.iter("sup") if exponents else ():
        if _EXPONENT.fullmatch(raised.text_content().strip()):
            raised.text = f"^{(raised.text or '').strip()}"
    for item in tree.xpath("//td//li[following-sibling::li[1]]"):
        lxml.etree.SubElement(item, "span").text = ";"
    return tree


def markdown_text(markdown: str) -> str:
    """The rendered text, a block or table row to a line."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable("table")
    tokens = parser.parse(FRONT_MATTER.sub("", inert(markdown)))
    for child in (child for token in tokens for child in token.children or ()):
        if child.type == "html_inline" and _TYPE_PARAMETER.fullmatch(child.content):
            child.type = "text"
    tree = visible_tree(parser.renderer.render(tokens, parser.options, {}))
    pieces, in_code = [], False
    for event, element in lxml.etree.iterwalk(tree, events=("start", "end")):
        tag, opening = element.tag, event == "start"
        in_code = opening if tag == "pre" else in_code
        if tag in _BLOCKS:
            pieces.append(_LINE_END + "| " * (opening and tag == "tr"))
        elif tag in ("td", "th", "br") and not opening:
            pieces.append(" " if tag == "br" else " | ")
        text = (element.text if opening else element.tail) or ""
        pieces.append(text.replace("\n", _LINE_END) if in_code else text)
    return "\n".join(filter(None, (" ".join(line.split()) for line in "".join(pieces).split(_LINE_END))))

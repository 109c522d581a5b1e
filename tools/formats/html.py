"""The article in an HTML page."""

import re
import warnings
from typing import Any

import lxml.etree
import lxml.html
from w3lib.encoding import html_to_unicode

from citations.ledger import Document
from citations.text import inert, one_line
from tools.errors import Unreadable

with warnings.catch_warnings():
    # Its downloader, which we do not use, complains of a missing SOCKS package.
    warnings.simplefilter("ignore")
    import trafilatura

_HIDING_STYLE = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|(?<![\w-])(?:font-size|opacity)\s*:\s*0(?:\.0+)?[a-z%]*\s*(?:[;!]|$)",
    re.IGNORECASE,
)
_GATE = re.compile(
    r"(?:enable|turn on|requires?|need) (?:\w+ ){0,2}(?:javascript|js\b|cookies)|javascript (?:is|must be) "
    r"(?:disabled|required|enabled|not)|just a moment|checking (?:if|your)|(?:are|you're) (?:a |not a )?(?:human|robot)"
    r"|are you a (?:human|robot)|access denied|attention required|unusual traffic|complete the (?:captcha|security)"
    r"|تفعيل جافا|لست روبوت",
    re.IGNORECASE,
)
_LONGEST_GATE = 600
_EXPONENT = re.compile(r"[-−+]?\d{1,3}")


def read_html(url: str, body: bytes, content_type: str = "") -> Document:
    tree = _visible_tree(html_to_unicode(content_type, body)[1])
    _keep_meaning(tree)
    page: Any = trafilatura.bare_extraction(
        tree,
        url=url if url.startswith("http") else None,
        favor_recall=True,
        include_comments=False,
        with_metadata=True,
        date_extraction_params={"extensive_search": False, "original_date": True},
    )
    text = inert(page.text or "").strip() if page else ""
    if not text:
        raise Unreadable("it has no readable text")
    if len(text) < _LONGEST_GATE and _GATE.search(text):
        raise Unreadable("it shows only a bot check or needs JavaScript")
    return Document(url, one_line(page.title or ""), text, published=page.date)


def visible_text(html: str) -> str:
    return one_line(_visible_tree(html).text_content())


def _visible_tree(html: str) -> Any:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    # The empty paragraph gives a document with no elements a tree all the same.
    tree = lxml.html.document_fromstring(f"{inert(html)}<p>".encode(), parser)
    unseen = "//body//*[@hidden or @style] | //template | //style | //script[not(contains(@type, 'ld+json'))]"
    for element in tree.xpath(unseen):
        styled_only = element.tag not in ("template", "style", "script") and "hidden" not in element.attrib
        if not styled_only or _HIDING_STYLE.search(element.get("style", "")):
            element.drop_tree()
    return tree


def _keep_meaning(tree: Any) -> None:
    """Flattened as they stand, 10<sup>6</sup> becomes 106 and a cell's list one run of words."""
    for raised in tree.iter("sup"):
        if _EXPONENT.fullmatch(raised.text_content().strip()):
            raised.text = f"^{(raised.text or '').strip()}"
    for item in tree.xpath("//td//li[following-sibling::li[1]]"):
        lxml.etree.SubElement(item, "span").text = ";"

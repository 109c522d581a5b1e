"""The article in an HTML page."""

import re
import warnings
from contextlib import suppress
from typing import Any
from urllib.parse import urldefrag, urljoin

from w3lib.encoding import html_to_unicode

from citations.ledger import Document
from citations.text import inert, one_line
from citations.urls import is_web_url
from tools.errors import Unreadable
from tools.formats.markup import visible_tree
from tools.formats.metadata import Metadata

with warnings.catch_warnings():
    # Its downloader, which we do not use, complains of a missing SOCKS package.
    warnings.simplefilter("ignore")
    import trafilatura

_GATE = re.compile(
    r"(?:enable|turn on|requires?|need) (?:\w+ ){0,2}(?:javascript|js\b|cookies)|javascript (?:is|must be) "
    r"(?:disabled|required|enabled|not)|just a moment|checking (?:if|your)|(?:are|you're) (?:a |not a )?(?:human|robot)"
    r"|are you a (?:human|robot)|access denied|attention required|unusual traffic|complete the (?:captcha|security)"
    r"|تفعيل جافا|لست روبوت",
    re.IGNORECASE,
)
_LONGEST_GATE = 600
_MOST_ANCHORS = 2000
MOST_LINKS = 200


def read_html(url: str, body: bytes, content_type: str = "") -> Document:
    is_web = url.startswith("http")
    tree = visible_tree(html_to_unicode(content_type, body)[1])
    declared = Metadata(tree)
    title, published, authors = declared.title, declared.published, declared.authors
    # Left in, linked data would be taken for the article when the page shows little.
    for script in tree.xpath("//script"):
        script.drop_tree()
    anchors = [
        (" ".join(anchor.text_content().split()), anchor.get("href"))
        for anchor in tree.xpath("//a[@href]")[:_MOST_ANCHORS]
    ]
    page: Any = trafilatura.bare_extraction(tree, favor_recall=True, include_comments=False)
    text = inert(page.text or "").strip() if page else ""
    if not text:
        raise Unreadable("it has no readable text")
    if is_web and len(text) < _LONGEST_GATE and _GATE.search(text):
        raise Unreadable("it shows only a bot check or needs JavaScript")
    return Document(url, title, text, published=published, authors=authors, links=_links(url, anchors, text))


def _links(base: str, anchors: list[tuple[str, str]], article: str) -> dict[str, str]:
    """The article's own links, by URL, with their words."""
    links: dict[str, str] = {}
    for words, href in anchors:
        if len(links) < MOST_LINKS and words and not href.startswith("#") and words in article:
            with suppress(ValueError):
                if is_web_url(url := urldefrag(urljoin(base, href.strip())).url):
                    links.setdefault(url, one_line(words[:100]))
    return links

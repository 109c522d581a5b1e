"""The text of a PDF, page by page."""

import logging
import time
import unicodedata
from dataclasses import dataclass
from io import BytesIO

from pypdf import PageObject, PdfReader

from citations.text import one_line
from tools.errors import Unreadable
from tools.formats.plain import unwrapped

MOST_PAGES = 3000

logging.getLogger("pypdf").setLevel(logging.CRITICAL)


@dataclass(frozen=True)
class Pdf:
    title: str
    pages: list[str]
    whole: bool


def read_pdf(body: bytes, seconds: float) -> Pdf:
    """Reads as many pages as `seconds` allow. A thread cannot be cancelled, so it has to stop itself."""
    deadline = time.monotonic() + seconds
    pages: list[str | None] = []
    try:
        reader = PdfReader(BytesIO(body))
        count = len(reader.pages)
        title = one_line(str(reader.metadata.title or "")) if reader.metadata else ""
    except Exception as error:  # On a damaged file pypdf raises errors of every kind.
        raise Unreadable("the PDF is damaged or locked") from error
    if count > MOST_PAGES:
        raise Unreadable(f"the PDF has more than {MOST_PAGES} pages")
    while len(pages) < count and time.monotonic() < deadline:
        pages.append(_page_text(reader.pages[len(pages)]))
    if not any(pages):
        raise Unreadable("the PDF has no text; it may be a scan")
    return Pdf(title, [page or "" for page in pages], whole=len(pages) == count and None not in pages)


def _page_text(page: PageObject) -> str | None:
    try:
        text = page.extract_text()
    except Exception:  # One damaged page must not cost the rest.
        return None
    # Ligatures and Arabic presentation forms are glyphs; the letters are what we search and quote.
    return unwrapped("".join(unicodedata.normalize("NFKC", c) if "\ufb00" <= c <= "\ufefc" else c for c in text))

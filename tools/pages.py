"""Reading a web page or PDF into a document."""

import asyncio
import re
from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from citations.ledger import Document
from citations.text import one_line
from citations.urls import site_of
from providers.runtime import Pool, in_thread, load
from tools.cache import WEB_SECONDS, Cache
from tools.errors import Unreadable, unreadable_on_failure
from tools.formats.plain import unwrapped

if TYPE_CHECKING:
    from tools.download import Download, Downloader
    from tools.processes import Processes

LONGEST_TITLE = 200
LONGEST_TEXT = 10_000_000
_MARKUP = re.compile(rb"\s*(?:\xef\xbb\xbf)?\s*<")
_TAGS_OF_A_HEAVY_PAGE = 40_000
# More threads would only hold more parsed pages in memory at once. Slow pages go elsewhere, to hold up no others.
_extractors = Pool(2)


class PageReader:
    def __init__(self, allowed_hosts: Collection[str] = (), cache: Cache | None = None) -> None:
        self._cache = cache or Cache(None)
        self._allowed_hosts = allowed_hosts
        self._downloader: Downloader | None = None
        self._preparing = asyncio.Lock()
        self._extractors: Pool | Processes = _extractors

    def use_all_cores(self) -> None:
        from tools.processes import shared_processes

        self._extractors = shared_processes()

    async def prepare(self) -> "Downloader":
        async with self._preparing:
            if self._downloader is None:
                module = await load("tools.download")
                await load("tools.formats.html")
                self._downloader = await in_thread(module.Downloader, self._allowed_hosts)
            return self._downloader

    async def read(self, url: str, seconds: float, fallback_title: str = "", max_age: float = WEB_SECONDS) -> Document:
        # A page read from a private host must not be served to a run that may not read it.
        key = ["page", url.partition("#")[0], sorted(self._allowed_hosts)]
        if cached := await in_thread(self._cache.get, key, max_age):
            return Document.from_dict(cached)
        document = await self._fetch(url, seconds, fallback_title)
        if len(document.text) > LONGEST_TEXT:
            raise Unreadable(f"it has more than {LONGEST_TEXT:,} characters")
        if document.read == "full":
            await in_thread(lambda: self._cache.put(key, document.to_dict(), WEB_SECONDS))
        return document

    async def _fetch(self, url: str, seconds: float, fallback_title: str) -> Document:
        downloader = await self.prepare()
        try:
            async with asyncio.timeout(seconds) as timeout:
                download = await downloader.get(url)
                left = (timeout.when() or 0) - asyncio.get_running_loop().time()
                is_slow = _is_pdf(download.body) or download.body.count(b"<") > _TAGS_OF_A_HEAVY_PAGE
                document = await (in_thread if is_slow else self._extractors.run)(_extract, download, left * 0.85)
        except TimeoutError:
            raise Unreadable(f"it took more than {seconds:g} s") from None
        file_name = one_line(unquote(urlsplit(download.url).path.rpartition("/")[2]))
        title = document.title or fallback_title or file_name or site_of(download.url)
        return replace(document, title=title[:LONGEST_TITLE])

    async def close(self) -> None:
        if self._downloader:
            await self._downloader.close()


def _is_pdf(body: bytes) -> bool:
    return b"%PDF-" in body[:1024] and not _MARKUP.match(body)


@unreadable_on_failure()
def _extract(download: "Download", seconds: float) -> Document:
    from w3lib.encoding import html_to_unicode

    from tools.formats.html import read_html
    from tools.formats.markup import markdown_text

    url, body, kind = download.url, download.body, download.content_type.lower()
    if _is_pdf(body):
        from tools.formats.pdf import read_pdf

        pdf = read_pdf(body, seconds)
        return Document(url, pdf.title, "\n".join(pdf.pages), "full" if pdf.whole else "partial")
    if "html" in kind or (_MARKUP.match(body) and not kind.startswith("text/plain")):
        return read_html(url, body, kind)
    if not kind.startswith(("text/", "application/json")):
        raise Unreadable("it is not text")
    text = html_to_unicode(kind, body)[1]
    if not text.strip():
        raise Unreadable("it has no readable text")
    return Document(url, "", markdown_text(text) if "markdown" in kind else unwrapped(text))

"""Searching and reading in one step: pages are fetched as each search returns, and stragglers are left behind."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from citations.ledger import Document, Ledger
from citations.text import folded_words, sentence_spans
from citations.urls import page_key, site_of
from providers.runtime import together
from tools.errors import SearchFailed, SearchKeyRefused, Unreadable
from tools.events import Emit, PageRead
from tools.pages import LONGEST_TITLE, PageReader
from tools.ranking import Query
from tools.search import SearchResult, WebSearch

MOST_ARRIVED = 0.75
GOOD_COVERAGE = 0.6
COPIED_SHARE = 0.8


@dataclass(frozen=True)
class Patience:
    """Seconds to wait for a search's pages: at least this long for any, and at most this long for the last."""

    least: float = 1.5
    most: float = 8.0


class Gathering:
    """One round of queries. Every result enters the ledger in the order of the queries, not of arrival."""

    def __init__(
        self,
        web: WebSearch,
        reader: PageReader,
        ledger: Ledger,
        patience: Patience,
        emit: Emit,
        max_age: float,
        language: str,
    ) -> None:
        self._language = language
        self._max_age = max_age
        self._web = web
        self._reader = reader
        self._ledger = ledger
        self._patience = patience
        self._emit = emit
        self._reads: dict[str, asyncio.Task[Document | None]] = {}
        self.failures: list[str] = []

    async def run(self, queries: Sequence[Query]) -> list[list[Document]]:
        """The documents found for each query."""
        try:
            found = await together(map(self._search, queries))
            await self._wait_for_pages(queries)
            pages = {key: read.result() for key, read in self._reads.items() if read.done()}
        finally:
            for task in self._reads.values():
                task.cancel()
        copies = _Copies(queries)
        entered = [[self._enter(result, pages, copies) for result in results] for results in found]
        return [[document for document in dict.fromkeys(documents) if document] for documents in entered]

    async def _search(self, query: Query) -> list[SearchResult]:
        try:
            results = await self._web.search(query.text, self._emit, self._max_age, self._language)
        except SearchKeyRefused:
            raise
        except SearchFailed as failure:
            self.failures.append(str(failure))
            return []
        for result in results:
            if (key := page_key(result.url)) not in self._reads:
                self._reads[key] = asyncio.create_task(self._read(result))
        return results

    async def _read(self, result: SearchResult) -> Document | None:
        if (known := self._ledger.at(result.url)) and known.is_current(self._max_age):
            return known
        try:
            document = await self._reader.read(result.url, self._patience.most, result.title, self._max_age)
        except Unreadable as problem:
            self._emit(PageRead(result.url, str(problem)))
            return None
        self._emit(PageRead(result.url))
        return document

    async def _wait_for_pages(self, queries: Sequence[Query]) -> None:
        """Once most pages are in and every query is served, give the rest as long again."""
        now = asyncio.get_running_loop().time
        started, pending, unserved = now(), set(self._reads.values()), list(queries)
        while pending:
            done, pending = await asyncio.wait(pending, return_when=asyncio.FIRST_COMPLETED)
            passages = [passage for read in done if (page := read.result()) for passage in page.passages]
            unserved = [q for q in unserved if all(q.coverage(p.folded) < GOOD_COVERAGE for p in passages)]
            if pending and not unserved and len(pending) <= (1 - MOST_ARRIVED) * len(self._reads):
                elapsed = now() - started
                await asyncio.wait(pending, timeout=max(self._patience.least - elapsed, elapsed))
                return

    def _enter(self, result: SearchResult, pages: dict[str, Document | None], copies: "_Copies") -> Document | None:
        if page := pages.get(page_key(result.url)):
            if not self._web.filters.allows_date(page):
                return None
            document = copies.original_of(self._ledger.same_as(page))
        elif known := self._ledger.at(result.url):
            return known
        elif result.snippet:
            title = result.title[:LONGEST_TITLE] or site_of(result.url)
            document = Document(result.url, title, result.snippet, "snippet")
        else:
            return None
        self._ledger.alias(result.url, self._ledger.add(document))
        return document


class _Copies:
    """Spots syndicated copies. A near-copy stays a source if what it adds bears on a query."""

    def __init__(self, queries: Sequence[Query]) -> None:
        self._queries = queries
        self._sentences: dict[Document, set[str]] = {}

    def original_of(self, document: Document) -> Document:
        if document in self._sentences:
            return document
        sentences = {document.text[start:end] for start, end in sentence_spans(document.text)}
        for original, known in self._sentences.items():
            added = sentences - known
            if len(added) <= (1 - COPIED_SHARE) * len(sentences) and not any(map(self._bears_on_a_query, added)):
                return original
        self._sentences[document] = sentences
        return document

    def _bears_on_a_query(self, sentence: str) -> bool:
        folded = folded_words(sentence)
        return any(query.coverage(folded) for query in self._queries)

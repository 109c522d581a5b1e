"""What the tools work with: the conversation's sources, and the evidence gathered for one question."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from pathlib import Path

from citations.factual import asks_for_a_summary
from citations.ledger import Document, Ledger, Passage
from citations.text import one_line, words
from citations.urls import page_key, url_spans, with_scheme, without_urls
from citations.vocabulary import stems
from providers.model import Notice
from providers.runtime import in_thread, together
from tools.cache import NEWS_SECONDS, WEB_SECONDS
from tools.errors import ToolError, Unreadable
from tools.events import Emit, PageRead, Searching
from tools.gathering import GOOD_COVERAGE, Gathering, Patience
from tools.library import Library
from tools.pages import PageReader
from tools.ranking import Query, rank
from tools.save_request import without_the_request
from tools.search import WebSearch
from tools.selection import second_opinions, select, strong

LEADING = 4
MOST_QUERIES = 5
MOST_TYPED_URLS = 10
NAMED_PAGE_SECONDS = 45.0
_NOW = frozenset(
    words("""
    today tonight now latest current currently breaking live news yesterday night morning week
    اليوم الآن آخر أحدث حاليا عاجل أخبار أمس
    """)
)


def asks_for_news(question: str) -> bool:
    return not _NOW.isdisjoint(words(question))


@dataclass
class Sources:
    """Lasts for a conversation."""

    reader: PageReader
    web: WebSearch | None = None
    library: Library | None = None
    ledger: Ledger = field(default_factory=Ledger)
    typed_urls: dict[str, str] = field(default_factory=dict)
    patience: Patience = field(default_factory=Patience)


@dataclass
class Workspace:
    """Lasts for a question."""

    question: str
    sources: Sources
    emit: Emit
    news: bool = False
    language: str = "en"
    save_to: Path | None = None
    tokens: int = 2500
    """What the next tool result may cost."""
    estimate: Callable[[str], int] = lambda text: len(text) // 4
    rounds: list[list[Passage]] = field(default_factory=list)
    """What each tool call showed the model, best first."""
    searches: int = 0
    failed_searches: int = 0
    problems: list[str] = field(default_factory=list)
    _asked: set[frozenset[str]] = field(default_factory=set)

    @property
    def ledger(self) -> Ledger:
        return self.sources.ledger

    @property
    def evidence(self) -> list[Passage]:
        return [passage for shown in self.rounds for passage in shown]

    @property
    def topic(self) -> str:
        """What the question is about; nothing if it only asks for a summary."""
        topic = one_line(without_urls(without_the_request(self.question)))
        return "" if asks_for_a_summary(topic) else topic

    @property
    def is_private(self) -> bool:
        """Whether the user's own files may be in what the model is sent."""
        return bool(self.sources.library) or self.ledger.has_files

    @property
    def _max_age(self) -> float:
        return NEWS_SECONDS if self.news else WEB_SECONDS

    def absorb(self, other: "Workspace") -> None:
        """Count a sub-question's searches and problems as this question's."""
        self.searches += other.searches
        self.failed_searches += other.failed_searches
        self.problems += other.problems

    async def read_what_was_named(self) -> list[Passage]:
        """The URLs in the question or, if it asks for a summary of nothing else, the user's files."""
        spans = url_spans(self.question, bare_sites=True)
        urls = list(dict.fromkeys(with_scheme(self.question[start:end]) for start, end in spans))
        if len(urls) > MOST_TYPED_URLS:
            self.emit(Notice(f"Only the first {MOST_TYPED_URLS} addresses in the question are read."))
        self.sources.typed_urls |= {page_key(url): url for url in urls}
        pages = await together(map(self._read_typed, urls[:MOST_TYPED_URLS]))
        named = [[page] for page in pages if page] if urls or self.topic else [await self.files()]
        return await self._show([(Query(self.topic), documents) for documents in named], whole=True)

    async def search(self, texts: Sequence[str]) -> list[Passage]:
        """The best passages that have not been shown yet. A query that was already run is not run again."""
        queries: list[Query] = []
        for text in filter(None, map(one_line, texts)):
            key = frozenset(stems(text) or [text])
            if key not in self._asked and len(queries) < MOST_QUERIES:
                self._asked.add(key)
                queries.append(Query(text))
                self.emit(Searching(text))
        if not queries:
            raise ToolError("nothing new to search for; answer from the passages you have, or ask something else")
        self.searches += len(queries)
        earlier = [document for document in self.ledger if self._may_reuse(document)]
        found = await self._search_web(queries)
        files = await self.files()
        everything = list(dict.fromkeys(document for documents in found for document in documents))
        pools = [
            await in_thread(_pool, query, [*everything, *files], own, earlier)
            for query, own in zip(queries, found, strict=True)
        ]
        return await self._show(list(zip(queries, pools, strict=True)), found=found)

    async def look_into(self, source: int | str, find: str) -> list[Passage]:
        documents = await self._named(str(source).strip())
        return await self._show([(Query(find or self.topic), documents)], whole=True)

    async def files(self) -> list[Document]:
        library = self.sources.library
        return list(map(self.ledger.same_as, await in_thread(library.documents, self.emit))) if library else []

    def _may_reuse(self, document: Document) -> bool:
        """Whether a source from earlier in the conversation may answer this question. Files are searched afresh."""
        web = self.sources.web
        if document.url.startswith("file:"):
            return self.sources.library is None
        if web is None or (self.news and not document.is_current(NEWS_SECONDS)):
            return False
        return (
            web.filters.allows_url(document.url)
            and web.filters.allows_date(document)
            and self.ledger.at(document.url) is document
        )

    async def _search_web(self, queries: Sequence[Query]) -> list[list[Document]]:
        sources = self.sources
        if sources.web is None:
            return [[] for _ in queries]
        gathering = Gathering(
            sources.web, sources.reader, self.ledger, sources.patience, self.emit, self._max_age, self.language
        )
        found = await gathering.run(queries)
        self.problems += gathering.failures
        self.failed_searches += len(gathering.failures)
        return found

    async def _show(
        self,
        pools: Sequence[tuple[Query, Sequence[Document]]],
        *,
        found: Sequence[Sequence[Document]] = (),
        whole: bool = False,
    ) -> list[Passage]:
        """`whole` is for pages that were asked for by name, of which even weak passages are wanted."""

        def choose() -> list[Passage]:
            ranked = [rank(query, documents) for query, documents in pools]
            rankings = [
                [hit.passage for hit in hits] if whole else strong(query, hits)
                for (query, _), hits in zip(pools, ranked, strict=True)
            ]
            others = [
                second_opinions(query, hits, chosen, own)
                for (query, _), hits, chosen, own in zip(pools, ranked, rankings, found, strict=False)
            ]
            # After each query's first few, so that one long page cannot crowd out the other voices.
            rankings = [
                [*own[:LEADING], *more, *own[LEADING:]]
                for own, more in zip_longest(rankings, others, fillvalue=list[Passage]())
            ]
            return select(rankings, self.tokens, self.estimate, self.evidence)

        if passages := await in_thread(choose):
            self.rounds.append(passages)
            for passage in passages:
                self.ledger.add(passage.document)
        return passages

    async def _named(self, name: str) -> list[Document]:
        """Only sources, their links and what the user typed: a URL that the model composed could carry data out."""
        label = name.strip("[]").lower().removeprefix("source").strip().partition(".")[0]
        is_number = label.isdecimal() and len(name) < 16 and "/" not in name
        number = int(label) if is_number else self.ledger.number_at(name)
        if number and number in self.ledger:
            document = self.ledger[number]
            return [await self._read(document.url) if document.read == "snippet" else document]
        if url := self.sources.typed_urls.get(page_key(name)) or self._linked(name):
            return [await self._read(url)]
        if files := [file for file in await self.files() if name in (file.title, file.title.rpartition(", ")[0])]:
            return files
        raise ToolError(f"{name} is not a known source; give a source number from a search result")

    def _linked(self, url: str) -> str | None:
        """A source's own spelling of a link. Beside private files, even the choice among links could signal."""
        key = page_key(url)
        for document in () if self.is_private else self.ledger:
            written = (with_scheme(document.text[start:end]) for start, end in url_spans(document.text))
            if found := next((link for link in chain(document.links, written) if page_key(link) == key), None):
                return found
        return None

    async def _read_typed(self, url: str) -> Document | None:
        known = self.ledger.at(url)
        try:
            return known if known and known.is_current(self._max_age) else await self._read(url)
        except Unreadable as problem:
            self.problems.append(f"Could not read {url}: {problem}.")
            return None

    async def _read(self, url: str) -> Document:
        document = self.ledger.same_as(await self.sources.reader.read(url, NAMED_PAGE_SECONDS, max_age=self._max_age))
        self.ledger.alias(url, self.ledger.add(document))
        self.emit(PageRead(url))
        return document


def _pool(query: Query, found: list[Document], own: list[Document], earlier: list[Document]) -> list[Document]:
    """What to rank for a query: all that was found, and any earlier source that matches it well.

    If its words match nothing, as when the pages are in another language, its own results still deserve a look.
    """

    def covers(document: Document, share: float) -> bool:
        return any(query.coverage(passage.folded) > share for passage in document.passages)

    fresh = found if any(covers(document, 0) for document in found) else own
    urls = {document.url for document in fresh}
    return fresh + [document for document in earlier if document.url not in urls and covers(document, GOOD_COVERAGE)]

"""Web search: back ends behind one interface, tried in order."""

import asyncio
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Protocol
from urllib.parse import parse_qs, unquote, urlsplit

from citations.text import one_line
from citations.urls import is_web_url
from providers.errors import Transient, Unreachable
from providers.messages import Endpoint
from providers.model import Notice
from providers.plugins import plugins
from providers.retry import with_retries
from providers.runtime import Clock, in_thread, load
from tools.cache import WEB_SECONDS, Cache
from tools.errors import SearchFailed, SearchKeyRefused
from tools.events import Emit
from tools.search.filters import Filters

RESULTS = 5
SEARCH_SECONDS = 20
LONGEST_SNIPPET = 5000
LONGEST_QUERY = 400
BUILT_IN = ("tavily", "duckduckgo", "wikipedia", "searxng")
TAVILY_KEY_PAGE = "https://app.tavily.com"


@dataclass(frozen=True)
class SearchResult:
    url: str
    title: str
    snippet: str


class Backend(Protocol):
    title: str
    cannot_apply: tuple[str, ...]
    """Which of --since, --news and --site it cannot apply, or only roughly."""

    async def search(self, query: str, filters: Filters) -> Iterable[SearchResult]:
        """Fails with Transient if another try may help, and otherwise with SearchFailed."""

    async def close(self) -> None: ...


def results_from(rows: object, *, url: str, title: str, snippet: str) -> list[SearchResult]:
    """Results from a service's rows, which may be of any shape, given its names for the fields."""
    return [
        SearchResult(*(value if isinstance(value := row.get(key), str) else "" for key in (url, title, snippet)))
        for row in (rows if isinstance(rows, list) else ())
        if isinstance(row, dict)
    ]


class WebSearch:
    def __init__(self, services: Mapping[str, Endpoint], filters: Filters, clock: Clock, cache: Cache) -> None:
        """`services` are in fallback order."""
        self.filters = filters
        self._services = services
        self._order = list(services)
        self._clock = clock
        self._cache = cache
        self._backends: dict[str, Backend] = {}
        self._connecting = asyncio.Lock()

    async def prepare(self, name: str | None = None) -> Backend:
        name = name or self._order[0]
        async with self._connecting:
            if name not in self._backends:
                target = f"tools.search.{name}:connect" if name in BUILT_IN else plugins("search")[name]
                try:
                    self._backends[name] = await in_thread(await load(target), self._services[name])
                except Exception as error:
                    raise SearchFailed(f"{name} could not be started ({type(error).__name__}).") from error
            return self._backends[name]

    async def search(
        self, query: str, emit: Emit, max_age: float = WEB_SECONDS, language: str = "en"
    ) -> list[SearchResult]:
        """The results of the first back end that has any. Fails only if none of them answered."""
        if len(query) > LONGEST_QUERY:
            query = query[: LONGEST_QUERY + 1].rsplit(" ", 1)[0][:LONGEST_QUERY]
        filters = replace(self.filters, language=language)
        key = ["search", query, filters, [(name, endpoint.url) for name, endpoint in self._services.items()]]
        if cached := await in_thread(self._cache.get, key, max_age):
            results, caveats = [SearchResult(**row) for row in cached["results"]], cached["caveats"]
        else:
            results, caveats = await self._first_answer(query, filters, emit)
            if results:
                await in_thread(
                    self._cache.put, key, {"results": list(map(vars, results)), "caveats": caveats}, WEB_SECONDS
                )
        for caveat in caveats:
            emit(Notice(caveat))
        return results

    async def _first_answer(self, query: str, filters: Filters, emit: Emit) -> tuple[list[SearchResult], list[str]]:
        failures: list[SearchFailed] = []
        for name in self._order:
            is_last = name == self._order[-1]
            try:
                backend = await self.prepare(name)
                results = await self._ask(backend, query, filters, emit, 3 if is_last else 1)
                if results or is_last:
                    return results, self._caveats(backend)
            except SearchFailed as failure:
                failures.append(failure)
                if not is_last:
                    emit(Notice(f"{failure} Trying the next search service."))
        if len(failures) < len(self._order):
            return [], []
        refused = any(isinstance(failure, SearchKeyRefused) for failure in failures)
        raise (SearchKeyRefused if refused else SearchFailed)(" ".join(map(str, failures)))

    async def _ask(
        self, backend: Backend, query: str, filters: Filters, emit: Emit, attempts: int
    ) -> list[SearchResult]:
        async def attempt() -> list[SearchResult]:
            try:
                async with asyncio.timeout(SEARCH_SECONDS):
                    return results_from(
                        list(map(vars, await backend.search(query, filters))),
                        url="url",
                        title="title",
                        snippet="snippet",
                    )
            except TimeoutError:
                raise Unreachable("timed out") from None
            except (SearchFailed, Transient):
                raise
            except Exception as error:  # A plug-in, or an SDK meeting a reply that it never expected.
                raise Transient(type(error).__name__) from error

        try:
            found = await with_retries(backend.title, attempt, self._clock, emit, attempts)
        except Unreachable as error:
            raise SearchFailed(f"Could not reach {backend.title}. Check your network connection.") from error
        except Transient as error:
            raise SearchFailed(f"{backend.title} is busy or failing. Try again shortly.") from error
        usable = [
            (url, result) for result in found if (url := _usable_url(result.url)) and self.filters.allows_url(url)
        ]
        return [
            SearchResult(url, one_line(r.title), one_line(r.snippet[:LONGEST_SNIPPET])) for url, r in usable[:RESULTS]
        ]

    def _caveats(self, backend: Backend) -> list[str]:
        asked = {"--since": self.filters.since, "--news": self.filters.news, "--site": self.filters.sites}
        return [
            f"{backend.title} cannot fully apply {option}."
            for option in getattr(backend, "cannot_apply", ())
            if asked.get(option)
        ]

    async def close(self) -> None:
        for backend in self._backends.values():
            await backend.close()


def _usable_url(url: str) -> str | None:
    """Some results are the service's own redirect links, or percent-encoded whole."""
    url = url.strip()
    if url.startswith("/goto?"):
        url = parse_qs(urlsplit(url).query).get("url", [""])[0]
    elif url.lower().startswith(("http%3a", "https%3a")):
        url = unquote(url)
    url = url.replace(" ", "%20")
    return url if is_web_url(url) else None

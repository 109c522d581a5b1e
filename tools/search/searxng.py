"""A SearXNG instance."""

from datetime import date

import httpx2

from providers.messages import Endpoint
from tools.errors import SearchFailed
from tools.search import Backend, SearchResult, results_from
from tools.search.filters import Filters
from tools.search.http import get_json

_REFUSED = "SearXNG refused the request. Check SEARXNG_URL, and add json to search.formats in its settings.yml."


class Searxng:
    title = "SearXNG"
    cannot_apply: tuple[str, ...] = ("--since",)

    def __init__(self, endpoint: Endpoint) -> None:
        self._url = f"{endpoint.url.removesuffix('/search')}/search"
        self._client = httpx2.AsyncClient()

    async def search(self, query: str, filters: Filters) -> list[SearchResult]:
        # It reads a word that starts with "!" or ":" as a command to use another engine or language.
        words = " ".join(word.lstrip("!:") for word in query.split())
        parameters = {"q": filters.with_operators(words), "format": "json"}
        parameters |= {"time_range": period} if (period := filters.period(date.today())) else {}
        parameters |= {"categories": "news"} if filters.news else {}
        reply = await get_json(self._client, self._url, parameters, if_refused=_REFUSED)
        if not reply.get("results") and reply.get("unresponsive_engines"):
            raise SearchFailed("SearXNG's engines did not answer. They may be blocking it.")
        return results_from(reply.get("results"), url="url", title="title", snippet="content")

    async def close(self) -> None:
        await self._client.aclose()


def connect(endpoint: Endpoint) -> Backend:
    return Searxng(endpoint)

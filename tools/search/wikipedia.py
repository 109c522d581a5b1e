"""Wikipedia's own search, in the report's language."""

import asyncio

import httpx2

from providers.messages import Endpoint
from providers.runtime import together
from tools import USER_AGENT
from tools.search import RESULTS, Backend, SearchResult, results_from
from tools.search.filters import Filters
from tools.search.http import get_json
from tools.selection import interleaved

_PARAMETERS = {
    "action": "query", "format": "json", "formatversion": 2, "generator": "search", "gsrlimit": RESULTS,
    "prop": "extracts|info", "exintro": 1, "explaintext": 1, "inprop": "url",
}  # fmt: skip
_REFUSED = "Wikipedia refused the request. Set RESEARCH_AGENT_CONTACT to your e-mail address or site, as it asks."


class Wikipedia:
    title = "Wikipedia"
    cannot_apply: tuple[str, ...] = ("--since", "--news", "--site")

    def __init__(self, endpoint: Endpoint) -> None:
        self._url = endpoint.url
        # It has no keys: what it asks for instead is a way to reach the user.
        contact = f" ({endpoint.key})" if endpoint.key else ""
        self._client = httpx2.AsyncClient(headers={"User-Agent": f"{USER_AGENT}{contact}"})
        self._at_once = asyncio.Semaphore(3)

    async def search(self, query: str, filters: Filters) -> list[SearchResult]:
        """An English query in another language's report goes to the English edition too."""
        languages = dict.fromkeys([filters.language, *["en"] * query.isascii()])
        return list(interleaved(await together(self._search(query, language) for language in languages)))

    async def _search(self, query: str, language: str) -> list[SearchResult]:
        url = f"{self._url.replace('{lang}', language)}/w/api.php"
        async with self._at_once:
            reply = await get_json(self._client, url, _PARAMETERS | {"gsrsearch": query}, if_refused=_REFUSED)
        pages = found.get("pages") if isinstance(found := reply.get("query"), dict) else None
        rows = [page for page in pages if isinstance(page, dict)] if isinstance(pages, list) else []
        rows.sort(key=lambda page: page["index"] if isinstance(page.get("index"), int) else RESULTS)
        return results_from(rows, url="fullurl", title="title", snippet="extract")

    async def close(self) -> None:
        await self._client.aclose()


def connect(endpoint: Endpoint) -> Backend:
    return Wikipedia(endpoint)

"""DuckDuckGo, through ddgs."""

from datetime import date

from ddgs import DDGS
from ddgs.exceptions import DDGSException

from providers.messages import Endpoint
from providers.runtime import in_thread
from tools.errors import SearchFailed
from tools.search import RESULTS, Backend, SearchResult, results_from
from tools.search.filters import Filters


class DuckDuckGo:
    title = "DuckDuckGo"
    cannot_apply: tuple[str, ...] = ("--since", "--news")

    async def search(self, query: str, filters: Filters) -> list[SearchResult]:
        query, period = filters.with_operators(query), filters.period(date.today())
        try:
            # Unpinned, ddgs also sends the query to four other sites.
            rows = await in_thread(
                lambda: DDGS(timeout=5).text(
                    query, max_results=RESULTS, backend="duckduckgo", timelimit=period and period[0]
                )
            )
        except DDGSException as error:
            if "No results" in str(error):
                raise SearchFailed("DuckDuckGo found nothing, or is limiting requests.") from error
            raise SearchFailed("Could not reach DuckDuckGo. Check your network connection.") from error
        return results_from(rows, url="href", title="title", snippet="body")

    async def close(self) -> None:
        """Each search has a client of its own, so nothing stays open."""


def connect(endpoint: Endpoint) -> Backend:
    return DuckDuckGo()

"""Tavily, through its SDK. Without a key the SDK uses Tavily's keyless mode."""

import httpx
from tavily import AsyncTavilyClient, errors

from providers.errors import RateLimited, Transient, Unreachable
from providers.messages import Endpoint
from tools.errors import SearchFailed, SearchKeyRefused
from tools.search import RESULTS, TAVILY_KEY_PAGE, Backend, SearchResult, results_from
from tools.search.filters import Filters


class Tavily:
    title = "Tavily"
    cannot_apply: tuple[str, ...] = ()

    def __init__(self, endpoint: Endpoint) -> None:
        self._keyless = not endpoint.key
        # Given None rather than "", the SDK would look for a key in the environment.
        self._client = AsyncTavilyClient(api_key=endpoint.key, api_base_url=endpoint.url)

    async def search(self, query: str, filters: Filters) -> list[SearchResult]:
        try:
            reply = await self._client.search(
                query,
                max_results=RESULTS,
                timeout=15,
                include_domains=filters.sites or None,
                exclude_domains=filters.excluded_sites or None,
                start_date=filters.since and filters.since.isoformat(),
                topic="news" if filters.news else None,
            )
        except (errors.TavilyKeylessLimitError, errors.InvalidAPIKeyError, errors.ForbiddenError) as error:
            if self._keyless:
                message = f"Tavily's keyless allowance is spent. Set TAVILY_API_KEY to a key from {TAVILY_KEY_PAGE}."
                raise SearchFailed(message) from error
            if isinstance(error, errors.InvalidAPIKeyError):
                raise SearchKeyRefused(
                    f"Tavily refused the key. Set TAVILY_API_KEY to one from {TAVILY_KEY_PAGE}."
                ) from error
            raise SearchFailed("Tavily's credits are spent. Use another service, as in --search duckduckgo.") from error
        except errors.BadRequestError as error:
            raise SearchFailed("Tavily rejected the query.") from error
        except errors.UsageLimitExceededError as error:
            raise RateLimited(str(error)) from error
        except (errors.TimeoutError, httpx.TransportError) as error:
            raise Unreachable(str(error)) from error
        except (httpx.HTTPError, ValueError, AttributeError, TypeError) as error:
            raise Transient(str(error)) from error
        return results_from(reply["results"], url="url", title="title", snippet="content")

    async def close(self) -> None:
        await self._client.close()


def connect(endpoint: Endpoint) -> Backend:
    return Tavily(endpoint)

"""A plug-in with one of each kind: a search over one site's own API, a tool and a provider."""

from collections.abc import Callable

import httpx2

from research_agent import AssistantMessage, Endpoint, Filters, Limits, Provider, Reply, Request, SearchResult


class Archive:
    title = "The archive"
    cannot_apply = ("--since", "--news")

    def __init__(self, endpoint: Endpoint) -> None:
        self._client = httpx2.AsyncClient(base_url=endpoint.url or "https://archive.example")

    async def search(self, query: str, filters: Filters) -> list[SearchResult]:
        reply = await self._client.get("/api/find", params={"text": query})
        return [SearchResult(hit["link"], hit["name"], snippet="") for hit in reply.json()["hits"]]

    async def close(self) -> None:
        await self._client.aclose()


def to_miles(kilometres: float) -> float:
    """Convert kilometres to miles."""
    return kilometres / 1.609344


class Greeter:
    def __init__(self, endpoint: Endpoint) -> None:
        pass

    async def generate(self, model: str, request: Request, on_text: Callable[[str], None]) -> Reply:
        on_text("Hello!")
        return Reply(AssistantMessage("Hello!"))

    async def close(self) -> None:
        pass


ECHO = Provider(
    name="echo",
    title="Echo",
    adapter="archive:Greeter",
    key_variable="ECHO_API_KEY",
    key_page="",
    url_variable="ECHO_BASE_URL",
    url="https://echo.example",
    default_models=("greeter",),
    model_prefixes=(),
    limits=Limits(request=8000, output=1000),
)

"""Trying a provider or search service with one small request."""

from providers.errors import ProviderError, QuotaSpent, RateLimited
from providers.messages import Request, UserMessage
from providers.model import Model
from providers.runtime import Clock
from research_agent import blocking
from research_agent.connections import choose_models, search_services
from research_agent.environment import Environment
from research_agent.errors import ResearchError
from tools.cache import Cache
from tools.errors import SearchFailed
from tools.search import WebSearch
from tools.search.filters import Filters


def try_provider(environment: Environment, name: str) -> str | None:
    """What is wrong with it, if anything. The smaller model is asked, since its quota is the larger."""
    request = Request("Reply with one word.", [UserMessage("Hello")])
    try:
        blocking.run(Model(choose_models(environment, name), Clock()).generate(request, lambda _: None, small=True))
    except (ProviderError, ResearchError) as error:
        # A spent quota shows that the key itself is good.
        return None if isinstance(error.__cause__, QuotaSpent | RateLimited) else str(error)
    return None


def try_search(environment: Environment, name: str) -> str | None:
    try:
        blocking.run(
            WebSearch(search_services(environment, name), Filters(), Clock(), Cache(None)).search(
                "Nile", lambda _: None
            )
        )
    except (SearchFailed, ResearchError) as error:
        return str(error)
    return None

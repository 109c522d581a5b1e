"""Which providers and search services a run uses, with their keys and endpoints."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import takewhile
from pkgutil import resolve_name
from urllib.parse import quote

from citations.urls import is_web_url
from providers.catalog import OLLAMA, OPENAI, PROVIDERS, Provider
from providers.messages import Endpoint
from providers.model import ModelChoice
from providers.plugins import plugins
from research_agent.environment import Environment
from research_agent.errors import SettingsError
from tools.search import BUILT_IN

NO_PROVIDER = "none"
SMALLEST_CONTEXT = 2048


def named_provider(environment: Environment, provider: str | None, model: str | None) -> str | None:
    """The provider that the user asked for, by its name or by one of its models, or saved."""
    owner = next((each.name for each in PROVIDERS.values() if model and each.is_free and each.owns(model)), None)
    named = provider or owner or environment.own_setting("PROVIDER")
    if model and not named and not providers_with_keys(environment):
        raise SettingsError("--model needs a provider. Name one with --provider.")
    return named


def providers_with_keys(environment: Environment) -> list[Provider]:
    """First comes the one that a MODEL setting belongs to."""
    keyed = [provider for provider in PROVIDERS.values() if provider.is_free and environment.get(provider.key_variable)]
    return sorted(keyed, key=lambda provider: not _preferred_model(environment, provider))


def default_provider(environment: Environment) -> str:
    return next((provider.name for provider in providers_with_keys(environment)), NO_PROVIDER)


def choose_models(environment: Environment, names: str, model: str | None = None) -> tuple[ModelChoice, ...]:
    """A model that the user named goes to the provider that has it, or else to the first."""
    providers = [_provider(name) for name in takewhile(lambda name: name != NO_PROVIDER, comma_list(names) or [names])]
    # A provider with no names of its own, such as Ollama, may have any model.
    owners = [p for p in providers if model and (p.owns(model) or not p.model_prefixes)][:1] or providers[:1]
    return tuple(_choose_model(environment, provider, model if provider in owners else None) for provider in providers)


def _provider(name: str) -> Provider:
    if name in PROVIDERS:
        return PROVIDERS[name]
    target = plugins("providers")[one_of([*PROVIDERS, *plugins("providers"), NO_PROVIDER], "--provider", name)]
    try:
        provider: Provider = resolve_name(target)
    except Exception as error:
        raise SettingsError(f"The plug-in {name} could not be loaded ({type(error).__name__}).") from error
    return provider


def _choose_model(environment: Environment, provider: Provider, model: str | None) -> ModelChoice:
    endpoint = environment.endpoint(provider.key_variable, provider.url_variable, provider.url)
    # A server of the user's own, reached through OpenAI's preset, may need no key.
    is_own_server = provider is OPENAI and endpoint.url != provider.url
    if provider.key_page and not endpoint.key and not is_own_server:
        raise SettingsError(
            f"{provider.title} needs a key. Get one at {provider.key_page} and set {provider.key_variable}, "
            "in the environment or in .env."
        )
    if provider is OLLAMA and not endpoint.url.endswith("/v1"):
        endpoint = replace(endpoint, url=f"{endpoint.url}/v1")
    if context := environment.own_setting("CONTEXT_TOKENS"):
        if not context.isdecimal() or int(context) < SMALLEST_CONTEXT:
            raise SettingsError(f"RESEARCH_AGENT_CONTEXT_TOKENS must be a whole number of {SMALLEST_CONTEXT} or more.")
        provider = (
            provider if provider.is_free else replace(provider, limits=replace(provider.limits, request=int(context)))
        )
    return ModelChoice(provider, endpoint, model or _preferred_model(environment, provider))


def comma_list(text: str) -> list[str]:
    return list(dict.fromkeys(text.lower().replace(",", " ").replace(";", " ").split()))


def _preferred_model(environment: Environment, provider: Provider) -> str | None:
    """Other programs set MODEL too, so it counts only for the provider that has such a model."""
    if (
        (own := environment.own_setting("MODEL"))
        and not provider.is_free
        and environment.own_setting("PROVIDER") == provider.name
    ):
        return own
    candidates = [environment.get("RESEARCH_AGENT_MODEL"), environment.get("MODEL")]
    return next((model for model in candidates if model and provider.owns(model)), None)


def search_services(environment: Environment, flag: str | None) -> dict[str, Endpoint]:
    default = ["tavily"] if environment.get("TAVILY_API_KEY") else ["tavily", "duckduckgo", "wikipedia"]
    order = comma_list(flag or environment.own_setting("SEARCH") or "") or default
    known = [*BUILT_IN, *plugins("search")] if set(order) - set(BUILT_IN) else BUILT_IN
    return {one_of(known, "--search", name): _search_endpoint(environment, name) for name in order}


def _search_endpoint(environment: Environment, name: str) -> Endpoint:
    if name == "tavily":
        return environment.endpoint("TAVILY_API_KEY", "TAVILY_BASE_URL", "https://api.tavily.com")
    if name == "wikipedia":
        contact = quote(environment.own_setting("CONTACT") or "", safe="@:/")
        return Endpoint(contact, environment.own_setting("WIKIPEDIA_URL") or "https://{lang}.wikipedia.org")
    if name == "searxng":
        url = environment.get("SEARXNG_URL") or ""
        if not is_web_url(url):
            raise SettingsError("SearXNG needs an address. Set SEARXNG_URL, as in http://localhost:8080.")
        return Endpoint("", url.rstrip("/"))
    prefix = name.upper().replace("-", "_")
    has_url = environment.get(f"{prefix}_BASE_URL")
    key_variable = f"{prefix}_API_KEY"
    return (
        environment.endpoint(key_variable, f"{prefix}_BASE_URL", "https://example.org")
        if has_url
        else Endpoint(environment.get(key_variable) or "", "")
    )


def one_of(names: Iterable[str], option: str, typed: str) -> str:
    if (name := typed.strip().lower()) not in names:
        raise SettingsError(f"{option} has no choice named {typed}. Choose from: {', '.join(names)}.")
    return name

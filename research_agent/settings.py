"""The settings of a run, worked out from flags and the environment."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import takewhile
from pathlib import Path
from typing import Any
from urllib.parse import quote

from citations.urls import is_web_url
from providers.catalog import OLLAMA, OPENAI, PROVIDERS, Provider
from providers.messages import Endpoint
from providers.model import ModelChoice
from research_agent.checking.local_model import DEFAULT_NAME, require_extra
from research_agent.environment import Environment
from research_agent.errors import SettingsError
from research_agent.language import parse_language
from research_agent.narrowing import parse_since, parse_sites
from tools.library import SUFFIXES, Library
from tools.search import BACKEND_MODULES
from tools.search.filters import Filters

NO_PROVIDER = "none"
DEFAULT_STEPS = 8
SMALLEST_CONTEXT = 2048
DEPTHS = ("quick", "standard", "deep")
CHECKS = ("auto", "wording", "model", "nli")


@dataclass(frozen=True)
class Settings:
    models: tuple[ModelChoice, ...] = ()
    """In fallback order. With none, the sources are quoted."""
    language: str | None = None
    depth: str = "standard"
    max_steps: int = DEFAULT_STEPS
    confirm_plans: bool = False
    may_save: bool = False
    """Whether the front end writes the file that a question asks for."""
    verbose: bool = False
    search: Mapping[str, Endpoint] = field(default_factory=dict)
    """In fallback order."""
    filters: Filters = field(default_factory=Filters)
    docs: Path | None = None
    allowed_hosts: Sequence[str] = ()
    check: str = "auto"
    nli_model: str = DEFAULT_NAME
    may_send_files: bool = True
    keys: tuple[str, ...] = field(default=(), repr=False)
    """Every key that is set, so that none is ever shown or stored."""
    data_folder: Path | None = None
    cache_folder: Path | None = None

    @property
    def remembered(self) -> dict[str, Any]:
        """The options that a conversation keeps when it is resumed without them."""
        filters = self.filters
        return {
            "docs": self.docs and str(self.docs.resolve()),
            "search": ",".join(self.search) if self.docs else None,
            "lang": self.language,
            "site": filters.sites,
            "exclude_site": filters.excluded_sites,
            "since": filters.since and filters.since.isoformat(),
            "news": filters.news,
        }


def load_settings(
    environment: Environment,
    *,
    provider: str,
    model: str | None = None,
    lang: str | None = None,
    depth: str | None = None,
    max_steps: int | None = None,
    search: str | None = None,
    site: Sequence[str] = (),
    exclude_site: Sequence[str] = (),
    since: str | None = None,
    news: bool = False,
    docs: str | Path | None = None,
    check: str | None = None,
    no_cache: bool = False,
    text_tools: bool = False,
    verbose: bool = False,
    web: bool = True,
) -> Settings:
    check = _one_of(CHECKS, "--check", check or environment.own_setting("CHECK") or "auto")
    depth = _one_of(DEPTHS, "--depth", depth or environment.own_setting("DEPTH") or "standard")
    models = tuple(replace(choice, text_tools=text_tools) for choice in choose_models(environment, provider, model))
    if check == "nli":
        require_extra()
    if not models and (check == "model" or depth == "deep"):
        option = "--check model" if check == "model" else "--depth deep"
        raise SettingsError(f"{option} needs a provider. Set GROQ_API_KEY or GEMINI_API_KEY.")
    services = search_services(environment, search) if web and (search or not docs) else {}
    filters = Filters(
        parse_sites(site), parse_sites(exclude_site), parse_since(since, date.today()) if since else None, news
    )
    if filters != Filters() and not services:
        raise SettingsError(
            "--site, --exclude-site, --since and --news narrow a web search. With --docs, add --search."
        )
    lang = lang or environment.own_setting("LANG")
    return Settings(
        models=models,
        language=parse_language(lang) if lang else None,
        depth=depth,
        verbose=verbose,
        max_steps=max_steps or DEFAULT_STEPS,
        search=services,
        filters=filters,
        docs=_checked_docs(Path(docs).expanduser()) if docs else None,
        check=check,
        nli_model=environment.own_setting("NLI_MODEL") or DEFAULT_NAME,
        allowed_hosts=comma_list(environment.own_setting("ALLOW_HOSTS") or ""),
        keys=environment.keys,
        data_folder=environment.folders.data,
        cache_folder=None if no_cache else environment.folders.cache,
    )


def _one_of(names: Iterable[str], option: str, typed: str) -> str:
    if (name := typed.strip().lower()) not in names:
        raise SettingsError(f"{option} has no choice named {typed}. Choose from: {', '.join(names)}.")
    return name


def _checked_docs(docs: Path) -> Path:
    if not docs.exists():
        raise SettingsError(f"--docs: {docs} does not exist.")
    if not any(Library(docs).files()):
        raise SettingsError(f"--docs: {docs} holds no file that can be read ({', '.join(SUFFIXES)}).")
    return docs


def named_provider(environment: Environment, provider: str | None, model: str | None) -> str | None:
    """The provider that the user asked for, by its name or by one of its models, or saved."""
    owner = next((each.name for each in PROVIDERS.values() if model and each.is_free and each.owns(model)), None)
    return provider or owner or environment.own_setting("PROVIDER")


def providers_with_keys(environment: Environment) -> list[Provider]:
    """First comes the one that a MODEL setting belongs to."""
    keyed = [provider for provider in PROVIDERS.values() if provider.is_free and environment.get(provider.key_variable)]
    return sorted(keyed, key=lambda provider: not _preferred_model(environment, provider))


def default_provider(environment: Environment) -> str:
    return next((provider.name for provider in providers_with_keys(environment)), NO_PROVIDER)


def choose_models(environment: Environment, names: str, model: str | None = None) -> tuple[ModelChoice, ...]:
    """A model that the user named goes to the provider that has it, or else to the first."""
    listed = [_one_of([*PROVIDERS, NO_PROVIDER], "--provider", name) for name in comma_list(names) or [names]]
    providers = [PROVIDERS[name] for name in takewhile(lambda name: name != NO_PROVIDER, listed)]
    owners = [provider for provider in providers if model and provider.owns(model)][:1] or providers[:1]
    return tuple(_choose_model(environment, provider, model if provider in owners else None) for provider in providers)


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
    return {_one_of(BACKEND_MODULES, "--search", name): _search_endpoint(environment, name) for name in order}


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
    return Endpoint("", "")

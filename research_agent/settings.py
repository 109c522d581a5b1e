"""The settings of a run, worked out from flags and the environment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from providers.catalog import PROVIDERS, Provider
from providers.messages import Endpoint
from research_agent.checking.local_model import DEFAULT_NAME, require_extra
from research_agent.environment import Environment
from research_agent.errors import SettingsError
from research_agent.language import parse_language
from tools.library import SUFFIXES, Library
from tools.search import BACKEND_MODULES

NO_PROVIDER = "none"
DEFAULT_STEPS = 8
CHECKS = ("auto", "wording", "model", "nli")


@dataclass(frozen=True)
class ModelChoice:
    provider: Provider
    endpoint: Endpoint
    name: str | None = None
    """None means the provider's default, with its sibling in reserve."""


@dataclass(frozen=True)
class Settings:
    model: ModelChoice | None = None
    language: str | None = None
    max_steps: int = DEFAULT_STEPS
    search: Sequence[str] = ()
    search_endpoints: Mapping[str, Endpoint] = field(default_factory=dict)
    docs: Path | None = None
    allowed_hosts: Sequence[str] = ()
    check: str = "auto"
    nli_model: str = DEFAULT_NAME
    may_send_files: bool = True


def load_settings(
    environment: Environment,
    *,
    provider: str,
    model: str | None = None,
    lang: str | None = None,
    max_steps: int | None = None,
    search: str | None = None,
    docs: Path | None = None,
    check: str | None = None,
    web: bool = True,
    may_send_files: bool = True,
) -> Settings:
    check = (check or environment.own_setting("CHECK") or "auto").lower()
    if check not in CHECKS:
        raise SettingsError(f"There is no check named {check}. Choose from: {', '.join(CHECKS)}.")
    if check == "nli":
        require_extra()
    if check == "model" and provider == NO_PROVIDER:
        raise SettingsError("--check model needs a provider. Set GROQ_API_KEY or GEMINI_API_KEY.")
    if docs and not docs.exists():
        raise SettingsError(f"--docs: {docs} does not exist.")
    if docs and not any(Library(docs).files()):
        raise SettingsError(f"--docs: {docs} holds no file that can be read ({', '.join(SUFFIXES)}).")
    order = _search_order(environment, search) if web and (search or not docs) else []
    lang = lang or environment.own_setting("LANG")
    return Settings(
        model=choose_model(environment, provider, model),
        language=parse_language(lang) if lang else None,
        max_steps=max_steps or DEFAULT_STEPS,
        search=order,
        search_endpoints={"tavily": environment.endpoint("TAVILY_API_KEY", "TAVILY_BASE_URL", "https://api.tavily.com")}
        if "tavily" in order
        else {},
        docs=docs,
        check=check,
        nli_model=environment.own_setting("NLI_MODEL") or DEFAULT_NAME,
        may_send_files=may_send_files,
        allowed_hosts=comma_list(environment.own_setting("ALLOW_HOSTS") or ""),
    )


def named_provider(environment: Environment, provider: str | None, model: str | None) -> str | None:
    """The provider that the user asked for, by its name or by one of its models, or saved."""
    owner = next((each.name for each in PROVIDERS.values() if model and each.owns(model)), None)
    return provider or owner or environment.own_setting("PROVIDER")


def providers_with_keys(environment: Environment) -> list[Provider]:
    """First comes the one that a MODEL setting belongs to."""
    keyed = [provider for provider in PROVIDERS.values() if environment.get(provider.key_variable)]
    return sorted(keyed, key=lambda provider: not _preferred_model(environment, provider))


def default_provider(environment: Environment) -> str:
    return next((provider.name for provider in providers_with_keys(environment)), NO_PROVIDER)


def choose_model(environment: Environment, name: str, model: str | None = None) -> ModelChoice | None:
    name = name.strip().lower()
    if name == NO_PROVIDER:
        return None
    if name not in PROVIDERS:
        raise SettingsError(f"There is no provider named {name}. Choose from: {', '.join([*PROVIDERS, NO_PROVIDER])}.")
    provider = PROVIDERS[name]
    endpoint = environment.endpoint(provider.key_variable, provider.url_variable, provider.url)
    if not endpoint.key:
        raise SettingsError(
            f"{provider.title} needs a key. Get one at {provider.key_page} and set {provider.key_variable}, "
            "in the environment or in .env."
        )
    return ModelChoice(provider, endpoint, model or _preferred_model(environment, provider))


def comma_list(text: str) -> list[str]:
    return list(dict.fromkeys(text.lower().replace(",", " ").replace(";", " ").split()))


def _preferred_model(environment: Environment, provider: Provider) -> str | None:
    """Other programs set MODEL too, so it counts only for the provider that has such a model."""
    candidates = [environment.get("RESEARCH_AGENT_MODEL"), environment.get("MODEL")]
    return next((model for model in candidates if model and provider.owns(model)), None)


def _search_order(environment: Environment, flag: str | None) -> list[str]:
    default = ["tavily"] if environment.get("TAVILY_API_KEY") else ["tavily", "duckduckgo"]
    order = comma_list(flag or environment.own_setting("SEARCH") or "") or default
    for name in order:
        if name not in BACKEND_MODULES:
            raise SettingsError(f"There is no search service named {name}. Choose from: {', '.join(BACKEND_MODULES)}.")
    return order

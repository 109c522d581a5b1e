"""The settings of a run, worked out from flags and the environment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import Any

from providers.messages import Endpoint
from providers.model import ModelChoice
from research_agent.checking.local_model import DEFAULT_NAME, require_extra
from research_agent.connections import NO_PROVIDER, choose_models, comma_list, one_of, search_services
from research_agent.environment import Environment
from research_agent.errors import SettingsError
from research_agent.language import parse_language
from research_agent.narrowing import parse_since, parse_sites
from tools.library import SUFFIXES, Library
from tools.search.filters import Filters

DEFAULT_STEPS = 8
DEPTHS = ("quick", "standard", "deep")
CHECKS = ("auto", "wording", "model", "nli")


@dataclass(frozen=True)
class Settings:
    models: tuple[ModelChoice, ...] = ()
    """In fallback order. With none, the sources are quoted."""
    language: str | None = None
    depth: str = "standard"
    max_steps: int = DEFAULT_STEPS
    quotes_as_last_resort: bool = False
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
        filters, is_local = self.filters, [choice.provider.name for choice in self.models] == ["ollama"]
        return {
            "docs": self.docs and str(self.docs.resolve()),
            # A conversation that was kept on the user's own servers stays there.
            "search": ",".join(self.search) if self.docs or "searxng" in self.search else None,
            "provider": "ollama" if is_local else None,
            "model": self.models[0].name if is_local else None,
            "lang": self.language,
            "site": filters.sites,
            "exclude_site": filters.excluded_sites,
            "since": filters.since and filters.since.isoformat(),
            "news": filters.news,
        }


def resumed(options: Mapping[str, Any], remembered: Mapping[str, Any]) -> dict[str, Any]:
    """The options for continuing a conversation: those given now, and otherwise its own."""
    kept = {name: value for name, value in remembered.items() if value and not options.get(name)}
    if options.get("provider"):
        kept.pop("model", None)
    if "docs" in kept and not Path(kept["docs"]).exists():
        # What was read of the files is in the store; their absence must not turn the web on.
        del kept["docs"]
        kept["web"] = bool(kept.get("search") or options.get("search"))
    return {**options, **kept}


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
    check = one_of(CHECKS, "--check", check or environment.own_setting("CHECK") or "auto")
    depth = one_of(DEPTHS, "--depth", depth or environment.own_setting("DEPTH") or "standard")
    models = tuple(replace(choice, text_tools=text_tools) for choice in choose_models(environment, provider, model))
    if check == "nli":
        require_extra()
    if not models and (check == "model" or depth == "deep"):
        option = "--check model" if check == "model" else "--depth deep"
        raise SettingsError(f"{option} needs a provider. Set GROQ_API_KEY or GEMINI_API_KEY.")
    services = search_services(environment, search) if web and (search or not docs) else {}
    filters = Filters(
        parse_sites(site), parse_sites(exclude_site), parse_since(str(since), date.today()) if since else None, news
    )
    if filters != Filters() and not services:
        raise SettingsError(
            "--site, --exclude-site, --since and --news narrow a web search. With --docs, add --search."
        )
    lang = lang or environment.own_setting("LANG")
    return Settings(
        models=models,
        language=parse_language(lang) if lang else None,
        quotes_as_last_resort=NO_PROVIDER in comma_list(provider),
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


def _checked_docs(docs: Path) -> Path:
    if not docs.exists():
        raise SettingsError(f"--docs: {docs} does not exist.")
    if not any(Library(docs).files()):
        raise SettingsError(f"--docs: {docs} holds no file that can be read ({', '.join(SUFFIXES)}).")
    return docs

"""Deciding which provider a run uses, asking only on a terminal."""

import sys
from collections.abc import Sequence
from typing import Any

import click

from providers.catalog import Provider
from research_agent.checking.local_model import load_model
from research_agent.connections import NO_PROVIDER, named_provider, providers_with_keys
from research_agent.environment import Environment
from research_agent.settings import Settings, load_settings
from research_agent.terminal.screen import Screen
from research_agent.translation import translate


def settings_for(
    environment: Environment,
    screen: Screen,
    options: dict[str, Any],
    *,
    has_files: bool = False,
    offer_menu: bool = False,
) -> Settings:
    has_files = has_files or bool(options["docs"])
    provider = _pick_provider(
        environment, screen, options["provider"], options["model"], has_files=has_files, offer_menu=offer_menu
    )
    chosen: dict[str, Any] = {**options, "provider": provider}
    settings = load_settings(environment, **chosen)
    if settings.check == "nli":
        # Now, so that a download has the screen for its progress bar and a failure costs no quota.
        load_model(settings.nli_model)
    return settings


def _pick_provider(
    environment: Environment, screen: Screen, name: str | None, model: str | None, *, has_files: bool, offer_menu: bool
) -> str:
    if named := named_provider(environment, name, model):
        return named
    keyed = providers_with_keys(environment)
    if not keyed:
        screen.say(
            "No model key is set, so the sources are quoted. "
            "For written reports, run setup, or set GROQ_API_KEY or GEMINI_API_KEY."
        )
        return NO_PROVIDER
    if offer_menu and len(keyed) > 1:
        if has_files:
            screen.say("Passages from your files will be sent to the provider that you choose.", "yellow")
        return provider_menu(keyed, screen)
    provider = keyed[0]
    if not has_files:
        return provider.name
    if sys.stdin.isatty() and sys.stderr.isatty():
        agreed = screen.confirm(f"Send passages from your files to {provider.title}?")
        return provider.name if agreed else NO_PROVIDER
    screen.say(
        f"Your files were not sent to {provider.title}. To allow that, pass --provider {provider.name}.",
        "yellow",
    )
    return NO_PROVIDER


def provider_menu(providers: Sequence[Provider], screen: Screen) -> str:
    entries = {provider.name: provider.title for provider in providers} | {NO_PROVIDER: "No model: quote the sources"}
    numbered = {str(number): name for number, name in enumerate(entries, 1)}
    for number, name in numbered.items():
        screen.say(f"{number}. {translate(entries[name], screen.language)}", "none")
    choices = click.Choice([*numbered, *entries], case_sensitive=False)
    answer: str = click.prompt("Provider", type=choices, default="1", show_choices=False, err=True)
    return numbered.get(answer, answer)

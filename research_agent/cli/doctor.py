"""The `doctor` command."""

import sys
from collections.abc import Callable
from dataclasses import replace

import click

from providers.catalog import PROVIDERS
from providers.plugins import plugins
from research_agent.cli.trials import try_provider, try_search
from research_agent.connections import choose_models, comma_list, search_services
from research_agent.environment import Environment
from research_agent.errors import SettingsError
from research_agent.terminal.display import Display
from research_agent.terminal.rtl.modes import MODES
from research_agent.terminal.screen import Screen
from research_agent.translation import translate
from tools.search import BUILT_IN

_CARD = "**السلام عليكم**، بلغت القدرة 1.8 GW (حسب IRENA) عام 2024 [1]."
_CARD_WIDTH = 64


def run(environment: Environment, screen: Screen, *, live: bool) -> int:
    folders, failures = environment.folders, []

    def status(
        name: str, configure: Callable[[Environment, str], object], trial: Callable[..., str | None] | None
    ) -> str:
        try:
            configure(environment, name)
        except SettingsError as error:
            return f"{name}: not ready. {error}"
        if not (live and trial):
            return f"{name}: ready, but not tried"
        if problem := trial(environment, name):
            failures.append(name)
        return f"{name}: failed. {problem}" if problem else f"{name}: works"

    # A paid or local provider is tried only if the user has chosen it.
    chosen = comma_list(environment.own_setting("PROVIDER") or "")
    for name in (*PROVIDERS, *plugins("providers")):
        is_tried = name in chosen or (name in PROVIDERS and PROVIDERS[name].is_free)
        screen.print_lines(
            [translate(status(name, choose_models, try_provider if is_tried else None), screen.language)]
        )
    for name in (*BUILT_IN, *plugins("search")):
        screen.print_lines([translate(status(name, search_services, try_search), screen.language)])
    screen.print_lines([f"Settings: {folders.settings_file}", f"Data: {folders.data}", f"Cache: {folders.cache}"])
    if sys.stdout.isatty():
        _show_test_card(environment, screen)
    else:
        screen.say("Run doctor on a terminal to see the right-to-left test card.")
    return 1 if failures else 0


def _show_test_card(environment: Environment, screen: Screen) -> None:
    screen.say(
        "In the right mode the letters are joined, the bold greeting is at the far right, and [1] is at the left.",
        "none",
    )
    for number, mode in enumerate(MODES, 1):
        display = Display(mode, stderr=False)
        display.say(f"{number}. {mode}{' *' * (mode == screen.mode)}", "bold")
        display.draw(lambda layout: replace(layout, width=min(layout.width, _CARD_WIDTH)).markdown(_CARD))
    if sys.stdin.isatty():
        screen.say("Type the number of the mode that looks right, or press Enter to keep the one marked *.", "none")
        numbered = {str(number): mode for number, mode in enumerate(MODES, 1)}
        choices = click.Choice([*numbered, *MODES, "auto", ""], case_sensitive=False)
        if answer := click.prompt(
            "", type=choices, default="", show_default=False, show_choices=False, prompt_suffix="> "
        ):
            environment.save({"RESEARCH_AGENT_RTL": numbered.get(answer, answer)})
            screen.say(f"Saved {environment.folders.settings_file}.")

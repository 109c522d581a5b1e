"""The `setup` command."""

import sys
from collections.abc import Callable
from dataclasses import replace

import click

from providers.catalog import PROVIDERS
from research_agent.cli.choosing import provider_menu
from research_agent.cli.trials import try_provider, try_search
from research_agent.environment import Environment
from research_agent.errors import SettingsError
from research_agent.terminal.screen import Screen
from tools.search import TAVILY_KEY_PAGE


def run(environment: Environment, screen: Screen) -> int:
    if not sys.stdin.isatty():
        raise SettingsError("Run setup on a terminal, or set GROQ_API_KEY or GEMINI_API_KEY yourself.")
    # A typed key must never go to an endpoint from someone else's .env.
    own = replace(environment, dotenv={})
    screen.say("One free model key is enough. Keys are not shown as you type; press Enter to skip one.", "none")

    def take_key(title: str, page: str, variable: str, name: str, trial: Callable[..., str | None]) -> bool:
        screen.say(f"Get a free {title} key at {page}", "bold")
        while key := click.prompt(variable, default="", show_default=False, hide_input=True, err=True).strip(" \t\"'"):
            if problem := trial(replace(own, variables={**own.variables, variable: key}), name):
                screen.error(problem)
                continue
            own.save({variable: key})
            screen.say("The key works, and was saved.", "green")
            return True
        return bool(own.get(variable))

    free = [provider for provider in PROVIDERS.values() if provider.is_free]
    ready = [each for each in free if take_key(each.title, each.key_page, each.key_variable, each.name, try_provider)]
    take_key("Tavily", TAVILY_KEY_PAGE, "TAVILY_API_KEY", "tavily", try_search)
    if ready:
        screen.say("The saved provider will also be sent passages from your files when you use --docs.")
        own.save({"RESEARCH_AGENT_PROVIDER": provider_menu(ready, screen) if len(ready) > 1 else ready[0].name})
        screen.say(f"Saved {own.folders.settings_file}.")
    return 0

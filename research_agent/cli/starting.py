"""What every command starts with: the environment, and a screen that shows its errors in the user's language."""

from collections.abc import Callable

import click

from research_agent.environment import Environment
from research_agent.errors import as_research_error
from research_agent.language import guess_language, parse_language
from research_agent.terminal.rtl.modes import choose_mode
from research_agent.terminal.screen import Screen


def start(
    command: Callable[[Environment, Screen], int],
    *,
    as_json: bool = False,
    rtl: str | None = None,
    lang: str | None = None,
    question: str | None = None,
) -> int:
    screen = Screen(as_json=as_json)
    try:
        environment = Environment.load()
        screen.mode = choose_mode(rtl or environment.own_setting("RTL"), environment.variables)
        lang = lang or environment.own_setting("LANG")
        screen.language = parse_language(lang) if lang else guess_language(question or "")
        return command(environment, screen)
    except (BrokenPipeError, click.Abort, click.ClickException):
        raise
    except Exception as error:
        failure = as_research_error(error)
        screen.error(str(failure))
        return failure.exit_code

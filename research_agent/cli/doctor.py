"""The `doctor` command."""

import sys
from dataclasses import replace

import click

from research_agent.environment import Environment
from research_agent.terminal.display import Display
from research_agent.terminal.rtl.modes import MODES
from research_agent.terminal.screen import Screen

_CARD = "**السلام عليكم**، بلغت القدرة 1.8 GW (حسب IRENA) عام 2024 [1]."
_CARD_WIDTH = 64


def run(environment: Environment, screen: Screen) -> int:
    if not sys.stdout.isatty():
        screen.say("Run doctor on a terminal to see the right-to-left test card.")
        return 0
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
    return 0

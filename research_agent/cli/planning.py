"""Letting the user accept, edit or cancel a deep report's plan."""

import sys
from collections.abc import Sequence

import click

from research_agent.events import PlanProposed
from research_agent.terminal.screen import Screen


def review_plan(plan: PlanProposed, screen: Screen) -> Sequence[str]:
    """The sub-questions to research; none to cancel."""
    lines = list(plan.lines)
    while lines:
        for number, line in enumerate(lines, 1):
            screen.say(f"{number}. {line}", "none")
        added = len(lines) - len(plan.lines)
        screen.say(f"This plan will cost {plan.fewest_calls + added} to {plan.most_calls + added} more model calls.")
        screen.say("Press Enter to accept it, e to edit it, or c to cancel.", "bold")
        choices = click.Choice(["", "a", "y", "e", "c", "n"], case_sensitive=False)
        choice = click.prompt(
            "", type=choices, default="", show_default=False, show_choices=False, prompt_suffix="> ", err=True
        )
        if choice != "e":
            return [] if choice in ("c", "n") else lines
        lines = _edited(lines, screen)
    return []


def _edited(lines: Sequence[str], screen: Screen) -> list[str]:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.output import create_output

    screen.say("Edit each line, or clear it to drop it. Then add any more; an empty line ends.")
    session: PromptSession[str] = PromptSession("- ", output=create_output(sys.stderr))
    try:
        edited = [session.prompt(default=line).strip() for line in lines]
        edited += iter(lambda: session.prompt().strip(), "")
    except EOFError:
        return []
    return list(filter(None, edited))

"""The `ask` command: one question, a pipe of them, or the REPL."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from citations.text import one_line
from research_agent.cli.choosing import settings_for
from research_agent.cli.session import EXIT_WORDS, Session
from research_agent.environment import Environment
from research_agent.errors import SettingsError
from research_agent.memory.store import Store
from research_agent.saving import Destination
from research_agent.settings import resumed
from research_agent.terminal.screen import Screen
from tools.formats.plain import open_lines


def run(
    environment: Environment,
    screen: Screen,
    *,
    question: str | None,
    strict: bool,
    output: Path | None,
    force: bool,
    resume: bool,
    session_id: str | None,
    **options: Any,
) -> int:
    destination = Destination(output, replace=force) if output else None
    saved = Store(environment.folders.data).load(session_id) if resume or session_id is not None else None
    options = resumed(options, saved.options if saved else {})
    is_repl = question is None and sys.stdin.isatty()
    settings = settings_for(
        environment, screen, options, has_files=bool(saved and saved.ledger.has_files), offer_menu=is_repl
    )
    settings = replace(settings, may_save=True, confirm_plans=sys.stdin.isatty() and sys.stderr.isatty())
    session = Session(settings, environment, screen, destination, saved, strict=strict)
    if is_repl:
        from research_agent.cli.repl import Repl

        return Repl(session).run()
    codes = [session.finish(), *map(session.ask, _piped_questions() if question is None else [question])]
    return next(filter(None, codes), 0)


def _piped_questions() -> Iterator[str]:
    """Line by line, so that a program can read one answer before it writes the next question."""
    for number, question in enumerate(map(one_line, open_lines(Path("-"))), 1):
        if "\ufffd" in question:
            raise SettingsError(f"Line {number} of the input is not UTF-8. Save it as UTF-8.")
        if question.lower() in EXIT_WORDS:
            return
        if question:
            yield question

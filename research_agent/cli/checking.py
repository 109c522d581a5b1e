"""The `check` command."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import click

from research_agent import blocking
from research_agent.checking.checker import Checker
from research_agent.checking.local_model import load_model
from research_agent.checking.pairs import Pair, check_pairs, parse_pair
from research_agent.cli.session import DOUBTFUL, Session
from research_agent.connections import NO_PROVIDER, default_provider, named_provider
from research_agent.environment import Environment
from research_agent.errors import SettingsError
from research_agent.report import Usage
from research_agent.saving import Destination
from research_agent.settings import load_settings
from research_agent.terminal.screen import Screen
from tools.formats.plain import open_lines

PAIRS_A_REVIEW = 10


def run(
    environment: Environment,
    screen: Screen,
    *,
    report: Path | None,
    pairs: Path | None,
    output: Path | None,
    force: bool,
    **options: Any,
) -> int:
    if bool(report) == bool(pairs) or (pairs and output):
        raise click.UsageError("Give either a REPORT, which -o can save, or --pairs FILE.")
    destination = Destination(output, replace=force) if output else None
    named = named_provider(environment, options["provider"], options["model"])
    needs_model = options["check"] in (None, "auto", "model")
    options["provider"] = (named or default_provider(environment)) if needs_model else NO_PROVIDER
    settings = replace(load_settings(environment, **options, depth="standard", web=False), may_send_files=bool(named))
    if settings.check == "nli":
        load_model(settings.nli_model)
    session = Session(settings, environment, screen, destination, strict=True)
    return session.audit(report) if report else _check_pairs(session, pairs or Path("-"))


def _check_pairs(session: Session, file: Path) -> int:
    screen, conversation = session.screen, session.conversation
    checker = Checker(conversation.settings, conversation.model, Usage(), screen.announce, own_draft=False)
    codes: set[int] = set()

    def good_lines() -> Iterator[Pair]:
        for number, line in enumerate(open_lines(file), 1):
            try:
                if line.strip():
                    yield parse_pair(line, number)
            except ValueError as problem:
                screen.error(f"Line {number} was not checked: {problem}.")
                codes.add(1)

    pairs = good_lines()
    try:
        # From a pipe, waiting to fill a batch could leave the writer waiting for an answer.
        while batch := list(islice(pairs, PAIRS_A_REVIEW if checker.reviews and file.is_file() else 1)):
            rows, notes = blocking.run(check_pairs(batch, checker))
            for note in notes:
                screen.say_once(note)
            for row in rows:
                line = (
                    json.dumps(row, ensure_ascii=False)
                    if screen.as_json
                    else f"{row['id']}: {row['verdict']}. {row['reason']}"
                )
                screen.print_line(line)
                codes.add(0 if row["verdict"] == "supported" else DOUBTFUL)
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise SettingsError(f"Could not read {file}: {error.strerror}.") from error
    if not codes:
        raise SettingsError(f"{file} has no lines to check.")
    return min(codes - {0}, default=0)

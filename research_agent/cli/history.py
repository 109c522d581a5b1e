"""The `sessions` and `export` commands."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import datetime
from pathlib import Path

from research_agent.environment import Environment
from research_agent.errors import SettingsError
from research_agent.memory.store import Store
from research_agent.render.wording import shortened
from research_agent.report import Report
from research_agent.saving import Destination
from research_agent.terminal.screen import Screen
from research_agent.translation import translate


def list_sessions(environment: Environment, screen: Screen, *, words: Sequence[str], limit: int | None) -> int:
    summaries = Store(environment.folders.data).summaries(" ".join(words).split(), limit)
    if not summaries:
        screen.say("No saved conversation was found.")
    if screen.as_json:
        for summary in summaries:
            screen.print_line(json.dumps(asdict(summary), ensure_ascii=False))
        return 0
    unfinished = translate("unfinished", screen.language)
    screen.print_lines(
        f"{each.id}  {datetime.fromisoformat(each.updated).astimezone():%Y-%m-%d %H:%M}  {each.questions:>2}  "
        f"{shortened(each.title, 70)}{'' if each.finished else f' ({unfinished})'}"
        for each in summaries
    )
    return 0


def delete(environment: Environment, screen: Screen, *, names: Sequence[str]) -> int:
    store = Store(environment.folders.data)
    for name in names:
        screen.say(f"Deleted {store.delete(name)}.")
    return 0


def export(
    environment: Environment, screen: Screen, *, name: str | None, number: int | None, output: Path | None, force: bool
) -> int:
    """Shows the reports, or saves them if there is an output."""
    destination = Destination(output, replace=force) if output else None
    saved = Store(environment.folders.data).load(name)
    reports = [
        replace(Report.from_dict(turn.report), session=saved.id) for turn in saved.turns if turn.report and turn.answer
    ]
    if saved.turns and not saved.turns[-1].finished:
        screen.say(saved.turns[-1].question, "bold")
        screen.say(f"To finish this question later, run: research-agent --session {saved.id}", "yellow")
        if not reports:
            return 1
    if not reports or (number or 0) > len(reports):
        raise SettingsError(f"The conversation {saved.id} has {len(reports)} reports.")
    reports = [reports[number - 1]] if number else reports
    if destination:
        destination.save(reports)
        screen.say(f"Saved {destination.file}.")
    else:
        for report in reports:
            screen.show(report, titled=True)
    return 0

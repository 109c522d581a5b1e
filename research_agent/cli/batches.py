"""The `batch` and `eval` commands."""

import json
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from research_agent import blocking
from research_agent.batch.grading import METHOD, Score
from research_agent.batch.outputs import Outputs
from research_agent.batch.questions import Question, read_questions
from research_agent.batch.running import AT_ONCE, Batch
from research_agent.cli.choosing import settings_for
from research_agent.cli.session import exit_code
from research_agent.connections import comma_list
from research_agent.environment import Environment
from research_agent.errors import ResearchError, SettingsError
from research_agent.events import Event, Finished, Notice
from research_agent.report import Report
from research_agent.services import Services
from research_agent.settings import Settings
from research_agent.terminal.screen import Screen
from research_agent.translation import translate


def batch(
    environment: Environment,
    screen: Screen,
    *,
    file: Path,
    fresh: bool,
    strict: bool,
    output: Path | None,
    force: bool,
    **options: Any,
) -> int:
    questions, settings = read_questions(file), settings_for(environment, screen, options)
    outputs = Outputs(output, environment.folders.data, force=force) if output else None
    codes = []
    for number, report in enumerate(_reports(file, questions, settings, screen, fresh=fresh), 1):
        codes.append(exit_code(report, strict=strict))
        if report.status != "complete":
            screen.error(f"Question {number}: {_cause(report, screen)}")
        if screen.as_json or not outputs:
            screen.show(report, titled=True)
        try:
            if outputs:
                outputs.add(number, report)
        except ResearchError as error:
            screen.error(str(error))
            codes.append(error.exit_code)
    # Not if the run was cut short: part of a file must not replace a whole one, and the store has the rest.
    if outputs:
        outputs.close()
    return next(filter(None, codes), 0)


def evaluate(environment: Environment, screen: Screen, *, file: Path, fresh: bool, **options: Any) -> int:
    questions = read_questions(file)
    if missing := next((n for n, question in enumerate(questions, 1) if not question.answers), None):
        raise SettingsError(
            f"Question {missing} has no expected answer. Give each one in a column or field named answer."
        )
    names = [*comma_list(options["provider"] or "")] or [""]
    scores = []
    for settings in [settings_for(environment, screen, options | {"provider": name}) for name in names]:
        scores.append(Score(settings.models[0].provider.name if settings.models else "none"))
        for question, report in zip(questions, _reports(file, questions, settings, screen, fresh=fresh), strict=True):
            scores[-1].add(report, question.answers)
            if report.status != "complete":
                screen.say_once(_cause(report, screen))
    rows = [score.row() for score in scores]
    if screen.as_json:
        for row in rows:
            screen.print_line(json.dumps(row))
    else:
        cells = [
            [f"{value:.1%}" if name in ("answer_match", "supported") else str(value) for name, value in row.items()]
            for row in rows
        ]
        header = [name.replace("_", " ") for name in rows[0]]
        screen.print_lines(
            "  ".join(cell.ljust(len(name) + 3) for cell, name in zip(line, header, strict=True)).rstrip()
            for line in [header, *cells]
        )
    screen.say(METHOD)
    return 1 if any(score.failed == score.questions for score in scores) else 0


def _cause(report: Report, screen: Screen) -> str:
    return " ".join(translate(note, screen.language) for note in report.notes[:2])


def _reports(
    file: Path, questions: Sequence[Question], settings: Settings, screen: Screen, *, fresh: bool
) -> Iterator[Report]:
    reused, services = 0, Services(settings)
    if len(questions) >= AT_ONCE:
        services.reader.use_all_cores()
    with screen.progress_bar(len(questions)) as advance:

        def on_event(event: Event) -> None:
            screen.trace(event, verbose=settings.verbose)
            if isinstance(event, Notice):
                screen.say_once(event.text)
            elif isinstance(event, Finished):
                advance()

        results = Batch(services, str(file.resolve()), on_event, fresh).run(each.text for each in questions)
        with closing(blocking.iterate(results)) as stream:
            for result in stream:
                reused += result.reused
                if result.reused or result.report.status == "failed":
                    advance()
                yield result.report
    blocking.run(services.close())
    if reused:
        screen.say(f"{reused} of the reports are from an earlier run. Pass --fresh to do them again.")

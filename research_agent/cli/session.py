"""A conversation joined to a screen."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

import click

from research_agent import blocking
from research_agent.checking.auditing import read_report
from research_agent.cli.planning import review_plan
from research_agent.core import Core
from research_agent.environment import Environment
from research_agent.errors import ResearchError, SettingsError, as_research_error
from research_agent.events import Event
from research_agent.language import guess_language
from research_agent.memory.store import Saved
from research_agent.memory.turn import Turn
from research_agent.report import Report
from research_agent.saving import Destination, timestamped
from research_agent.services import Services
from research_agent.settings import Settings
from research_agent.terminal.screen import Screen
from research_agent.translation import translate
from tools.errors import ToolError
from tools.save_request import named_file, new_file_here, without_the_request

EXIT_WORDS = ("exit", "quit", "/exit", "/quit")
DOUBTFUL = 3


def exit_code(report: Report, *, strict: bool) -> int:
    if report.status != "complete":
        return 1
    return DOUBTFUL if strict and any(claim.verdict != "supported" for claim in report.claims) else 0


class Session:
    def __init__(
        self,
        settings: Settings,
        environment: Environment,
        screen: Screen,
        destination: Destination | None,
        saved: Saved | None = None,
        *,
        strict: bool,
    ) -> None:
        self.environment = environment
        self.screen = screen
        self.conversation = Core(Services(settings), saved)
        self._printed: list[Report] = []
        self._destination = destination
        self._autosave = _autosave_folder(environment)
        self._strict = strict

    def warm_up(self) -> None:
        blocking.start(self.conversation.warm_up)

    def ask(self, question: str) -> int:
        self.screen.language = self.conversation.settings.language or guess_language(question)
        if (file := named_file(question)) and not without_the_request(question) and self.conversation.reports:
            return self._exit_code(lambda: self._save_as_asked(file, self.conversation.reports[-1]))
        return self._exit_code(lambda: self._show(self.conversation.ask(question)))

    def finish(self) -> int:
        """Finish the questions that earlier runs left unfinished."""
        return next(filter(None, [self._finish(turn) for turn in self.conversation.unfinished]), 0)

    def _finish(self, turn: Turn) -> int:
        self.screen.language = self.conversation.settings.language or guess_language(turn.question)
        self.screen.say(f"Finishing an earlier question: {turn.question}")
        return self._exit_code(lambda: self._show(self.conversation.finish(turn)))

    def audit(self, file: Path) -> int:
        return self._exit_code(lambda: self._show(self.conversation.audit(read_report(file), file)))

    def save(self, destination: Destination, reports: Sequence[Report]) -> None:
        destination.save(reports)
        self.screen.say(f"Saved {destination.file}.")

    def _exit_code(self, action: Callable[[], int | None]) -> int:
        try:
            return action() or 0
        except (BrokenPipeError, click.Abort):
            raise
        except Exception as error:
            failure = as_research_error(error)
            self._report_failure(str(failure), can_resume=failure.exit_code == 1)
            return failure.exit_code

    def _report_failure(self, cause: str, *, can_resume: bool) -> None:
        name = self.conversation.id if can_resume and self.conversation.unfinished else None
        hint = f"To finish this question later, run: research-agent --session {name}" if name else ""
        self.screen.error(" ".join(translate(part, self.screen.language) for part in (cause, hint)))

    def _show(self, events: AsyncIterator[Event]) -> int:
        with closing(blocking.iterate(events)) as stream:
            reviewer = partial(review_plan, screen=self.screen)
            finished = self.screen.follow(stream, reviewer, verbose=self.conversation.settings.verbose)
        report = finished.report
        self.screen.show(report)
        if report.status != "complete":
            causes = report.notes if report.status == "no_sources" else report.notes[:1]
            self._report_failure(" ".join(translate(note, self.screen.language) for note in causes), can_resume=True)
        if report.answer:
            self._keep(report, finished.save_to)
        return exit_code(report, strict=self._strict)

    def _keep(self, report: Report, chosen_by_the_model: Path | None) -> None:
        """Save a report wherever the run saves them. It is on the screen already, so a failure loses nothing."""
        self._printed.append(report)
        if self._autosave:
            self.save(Destination(timestamped(self._autosave)), [report])
        if self._destination:
            self.save(self._destination, self._printed)
        file = named_file(report.question) or chosen_by_the_model
        if file and not (self._destination and self._destination.file == Path(file)):
            self._save_as_asked(str(file), report)

    def _save_as_asked(self, path: str, report: Report) -> None:
        try:
            self.save(Destination(new_file_here(path)), [report])
        except ToolError:
            raise ResearchError(
                f"{path} was not saved: it exists, or is not in this folder. Use /save or -o."
            ) from None


def _autosave_folder(environment: Environment) -> Path | None:
    setting = environment.own_setting("AUTOSAVE") or "no"
    if setting.lower() in ("0", "no", "off", "false"):
        return None
    folder = Path() if setting.lower() in ("1", "yes", "on", "true") else Path(setting).expanduser()
    if not folder.is_dir():
        raise SettingsError("RESEARCH_AGENT_AUTOSAVE must be on, off, or a folder that exists.")
    return folder

"""A conversation joined to a screen."""

from collections.abc import AsyncIterator, Callable
from contextlib import closing
from pathlib import Path

from research_agent.blocking import Bridge
from research_agent.checking.auditing import read_report
from research_agent.checking.local_model import load_model
from research_agent.conversation import Conversation
from research_agent.environment import Environment
from research_agent.errors import ResearchError
from research_agent.events import Event
from research_agent.report import Report
from research_agent.settings import Settings
from research_agent.terminal.screen import Screen

EXIT_WORDS = ("exit", "quit", "/exit", "/quit")
DOUBTFUL = 3


class Session:
    def __init__(self, settings: Settings, environment: Environment, screen: Screen, *, strict: bool) -> None:
        self.environment = environment
        self.screen = screen
        self.conversation = Conversation(settings)
        self.bridge = Bridge()
        self.last_report: Report | None = None
        self._strict = strict
        if settings.check == "nli":
            # Now, so that a download has the screen for its progress bar and a failure costs no quota.
            load_model(settings.nli_model)

    def warm_up(self) -> None:
        self.bridge.start(self.conversation.warm_up)

    def ask(self, question: str) -> int:
        return self._show(lambda: self.conversation.ask(question))

    def audit(self, file: Path) -> int:
        return self._show(lambda: self.conversation.audit(read_report(file), file))

    def _show(self, start: Callable[[], AsyncIterator[Event]]) -> int:
        """Show the report, or why there is none, and return the exit code."""
        try:
            with closing(self.bridge.iterate(start())) as events:
                report = self.screen.follow(events)
        except ResearchError as error:
            self.screen.error(str(error))
            return error.exit_code
        self.screen.show(report)
        if report.sources:
            self.last_report = report
        if report.status != "complete":
            return 1
        return DOUBTFUL if self._strict and any(claim.verdict != "supported" for claim in report.claims) else 0

"""A conversation joined to a screen."""

from contextlib import closing

from research_agent.blocking import Bridge
from research_agent.conversation import Conversation
from research_agent.environment import Environment
from research_agent.errors import ResearchError
from research_agent.report import Report
from research_agent.settings import Settings
from research_agent.terminal.screen import Screen

EXIT_WORDS = ("exit", "quit", "/exit", "/quit")


class Session:
    def __init__(self, settings: Settings, environment: Environment, screen: Screen) -> None:
        self.environment = environment
        self.screen = screen
        self.conversation = Conversation(settings)
        self.last_report: Report | None = None
        self._bridge = Bridge()

    def warm_up(self) -> None:
        self._bridge.start(self.conversation.warm_up)

    def ask(self, question: str) -> int:
        """Show the report, or why there is none, and return the exit code."""
        try:
            with closing(self._bridge.iterate(self.conversation.ask(question))) as events:
                report = self.screen.follow(events)
        except ResearchError as error:
            self.screen.error(str(error))
            return error.exit_code
        self.screen.show(report)
        if report.sources:
            self.last_report = report
        return 0 if report.status == "complete" else 1

"""Where output goes: the report to stdout, and everything else to stderr, each styled only on a terminal."""

import json
import math
import sys
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING

from citations.text import one_line
from research_agent.events import Event, Finished, Notice, Waiting
from research_agent.render.markdown import to_markdown
from research_agent.render.wording import usage_line
from research_agent.report import Report, Source

if TYPE_CHECKING:
    from rich.console import Console


class Screen:
    def __init__(self, *, as_json: bool = False) -> None:
        self._as_json = as_json
        self._printed_a_report = False

    @cached_property
    def _out(self) -> "Console":
        return _console(stderr=False)

    @cached_property
    def _err(self) -> "Console":
        return _console(stderr=True)

    def say(self, line: str, style: str = "dim") -> None:
        if sys.stderr.isatty():
            self._err.print(one_line(line), style=style, soft_wrap=True)
        else:
            print(one_line(line), file=sys.stderr, flush=True)

    def error(self, line: str) -> None:
        self.say(line, "red")

    def follow(self, events: Iterable[Event]) -> Report:
        """Show a question's progress, and return its report."""
        said: set[str] = set()
        with ExitStack() as stack:
            progress = None
            if sys.stderr.isatty() and not self._err.is_dumb_terminal:
                from rich.live import Live

                from research_agent.terminal.progress import Progress

                progress = Progress()
                stack.enter_context(
                    Live(
                        progress,
                        console=self._err,
                        transient=True,
                        refresh_per_second=10,
                        redirect_stdout=False,
                    )
                )
            for event in events:
                if isinstance(event, Finished):
                    report = event.report
                elif isinstance(event, Notice) and event.text not in said:
                    said.add(event.text)
                    self.say(event.text, "yellow")
                elif progress:
                    progress.update(event)
                elif isinstance(event, Waiting) and event.for_rate_limit:
                    self.say(f"{event.reason}; trying again in {math.ceil(event.seconds)} s")
        return report

    def show(self, report: Report) -> None:
        if self._as_json:
            print(json.dumps(report.to_dict(), ensure_ascii=False), flush=True)
        if report.status == "no_sources":
            self.error(" ".join(report.notes))
        if self._as_json or report.status == "no_sources":
            return
        if sys.stdout.isatty():
            from research_agent.terminal.views import report_view

            for part in report_view(report):
                self._out.print(part, crop=False)
        else:
            print("\n---\n\n" * self._printed_a_report + to_markdown(report), end="", flush=True)
        self._printed_a_report = True
        self.say(usage_line(report.usage))

    def show_sources(self, sources: Sequence[Source]) -> None:
        from research_agent.terminal.views import SourcesView

        self._err.print(SourcesView(sources), crop=False)


def _console(*, stderr: bool) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)

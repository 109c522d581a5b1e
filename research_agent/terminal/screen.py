"""Where output goes: the report to stdout, and everything else to stderr, each styled only on a terminal."""

import json
import math
import re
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

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Screen:
    def __init__(self, *, as_json: bool = False) -> None:
        self._as_json = as_json
        self._printed_a_report = False
        self._said: set[str] = set()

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

    def say_once(self, line: str) -> None:
        if line not in self._said:
            self._said.add(line)
            self.say(line, "yellow")

    def announce(self, event: Event) -> None:
        """What is worth a line when there is no live display."""
        if isinstance(event, Notice):
            self.say_once(event.text)
        elif isinstance(event, Waiting) and event.for_rate_limit:
            self.say(f"{event.reason}; trying again in {math.ceil(event.seconds)} s")

    def print_line(self, line: str) -> None:
        """Controls that JSON leaves as they are get escaped too."""
        print(_CONTROLS.sub(lambda match: json.dumps(match[0])[1:-1], line), flush=True)

    def follow(self, events: Iterable[Event]) -> Report:
        """Show a question's progress, and return its report."""
        self._said.clear()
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
                elif progress and not isinstance(event, Notice):
                    progress.update(event)
                else:
                    self.announce(event)
        return report

    def show(self, report: Report) -> None:
        if self._as_json:
            self.print_line(json.dumps(report.to_dict(), ensure_ascii=False))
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

    def show_markdown(self, markdown: str) -> None:
        from research_agent.terminal.views import markdown_view

        self._err.print(markdown_view(markdown))

    def show_sources(self, sources: Sequence[Source]) -> None:
        from research_agent.terminal.views import SourcesView

        self._err.print(SourcesView(sources), crop=False)


def _console(*, stderr: bool) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)

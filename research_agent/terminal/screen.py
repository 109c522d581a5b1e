"""Where output goes: the report to stdout, and everything else to stderr, each laid out only on a terminal."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from functools import cached_property
from typing import TYPE_CHECKING

from citations.text import one_line
from research_agent.events import Event, Finished, Notice, PartProgress, PlanProposed, Waiting
from research_agent.render.markdown import to_markdown
from research_agent.render.wording import activity, part_line, usage_line
from research_agent.report import Report
from research_agent.terminal.rtl.modes import Mode
from research_agent.terminal.trace import trace_lines
from research_agent.translation import translate

if TYPE_CHECKING:
    from research_agent.terminal.display import Display, Drawing

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Screen:
    def __init__(self, *, as_json: bool = False, mode: Mode = "logical", language: str = "en") -> None:
        self.mode = mode
        self.language = language
        self.as_json = as_json
        self._printed_a_report = False
        self._said: set[str] = set()

    @cached_property
    def _err(self) -> "Display":
        from research_agent.terminal.display import Display

        return Display(self.mode, stderr=True)

    @cached_property
    def _out(self) -> "Display":
        from research_agent.terminal.display import Display

        return Display(self.mode, stderr=False)

    def draw(self, drawing: "Drawing") -> None:
        self._err.draw(drawing)

    def say(self, line: str, style: str = "dim") -> None:
        line = translate(one_line(line), self.language)
        if sys.stderr.isatty():
            self._err.say(line, style)
        else:
            print(line, file=sys.stderr, flush=True)

    def error(self, line: str) -> None:
        self.say(line, "red")

    def say_once(self, line: str) -> None:
        if line not in self._said:
            self._said.add(line)
            self.say(line, "yellow")

    def confirm(self, question: str) -> bool:
        import click

        self.say(question, "bold")
        return click.confirm("", err=True, prompt_suffix=" ")

    def announce(self, event: Event) -> None:
        """What is worth a line when there is no live display."""
        if isinstance(event, Notice):
            self.say_once(event.text)
        elif isinstance(event, PartProgress) and event.state in ("done", "nothing found"):
            self.say(part_line(event, self.language))
        elif isinstance(event, Waiting) and event.for_rate_limit:
            self.say(activity(event) or "")

    def print_line(self, line: str) -> None:
        """Controls that JSON leaves as they are get escaped too."""
        print(_CONTROLS.sub(lambda match: json.dumps(match[0])[1:-1], line), flush=True)

    def print_lines(self, lines: Iterable[str]) -> None:
        if sys.stdout.isatty():
            self._out.draw(lambda layout: [drawn for line in lines for drawn in layout.for_interface("en").text(line)])
        else:
            sys.stdout.writelines(f"{line}\n" for line in lines)

    def follow(
        self, events: Iterable[Event], review_plan: Callable[[PlanProposed], Sequence[str]], *, verbose: bool
    ) -> Finished:
        """Show a question's progress, and return its report."""
        self._said.clear()
        with ExitStack() as stack:
            update = self._start_progress(stack)
            for event in events:
                self.trace(event, verbose=verbose)
                if isinstance(event, Finished):
                    finished = event
                elif isinstance(event, PlanProposed):
                    stack.close()
                    event.decide(review_plan(event))
                    update = self._start_progress(stack)
                else:
                    (self.announce if isinstance(event, Notice) else update)(event)
        return finished

    def trace(self, event: Event, *, verbose: bool) -> None:
        for line in trace_lines(event) if verbose else ():
            self.say(line)

    def progress_bar(self, total: int) -> AbstractContextManager[Callable[[], None]]:
        """Gives a function that counts one more done."""
        return self._err.bar(total) if sys.stderr.isatty() else nullcontext(lambda: None)

    def _start_progress(self, stack: ExitStack) -> Callable[[Event], None]:
        is_live = sys.stderr.isatty() and self._err.can_redraw
        return stack.enter_context(self._err.progress(self.language)) if is_live else self.announce

    def show(self, report: Report, *, titled: bool = False) -> None:
        if self.as_json:
            self.print_line(json.dumps(report.to_dict(), ensure_ascii=False))
        if self.as_json or not (report.answer or titled):
            return
        if sys.stdout.isatty():
            from research_agent.terminal.views import report_lines

            self._out.draw(lambda layout: report_lines(report, layout, titled=titled))
        else:
            print("\n---\n\n" * self._printed_a_report + to_markdown(report, titled=titled), end="", flush=True)
        self._printed_a_report = True
        self.say(usage_line(report.usage))

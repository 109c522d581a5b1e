"""Writing laid-out lines to a terminal, and leaving it as it was found."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from rich.console import Console
from rich.live import Live
from rich.segment import Segment, SegmentLines
from rich.style import Style

from research_agent.events import Event
from research_agent.language import RTL_LETTER
from research_agent.terminal.layout import Layout
from research_agent.terminal.progress import Progress
from research_agent.terminal.rtl.modes import HAND_BACK, TAKE_OVER, Mode
from research_agent.terminal.rtl.paragraph import Line

Drawing = Callable[[Layout], list[Line]]


class Display:
    def __init__(self, mode: Mode, *, stderr: bool) -> None:
        self._console = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
        self._mode: Mode = mode if self._console.is_terminal else "logical"
        self._ordering = False

    @property
    def can_redraw(self) -> bool:
        return not self._console.is_dumb_terminal

    def draw(self, drawing: Drawing) -> None:
        lines = drawing(Layout(self._console.width, self._mode))
        with ExitStack() as stack:
            if any(RTL_LETTER.search(run.text) for line in lines for run in line):
                stack.enter_context(self._own_ordering())
            self._console.print(SegmentLines(lines, new_lines=True), crop=False)

    def say(self, line: str, style: str) -> None:
        """Left to wrap by itself where it can, a line keeps its URLs and paths whole."""
        if RTL_LETTER.search(line):
            self.draw(lambda layout: layout.text(line, Style.parse(style)))
        else:
            self.draw(lambda _: [[Segment(line, Style.parse(style))]])

    @contextmanager
    def progress(self, language: str) -> Iterator[Callable[[Event], None]]:
        progress = Progress(self._mode, language)
        with ExitStack() as ordering:

            def update(event: Event) -> None:
                if not self._ordering and (language != "en" or RTL_LETTER.search(repr(event))):
                    ordering.enter_context(self._own_ordering())
                progress.update(event)

            with Live(
                progress,
                console=self._console,
                transient=True,
                refresh_per_second=10,
                redirect_stdout=False,
                redirect_stderr=False,
            ):
                yield update

    @contextmanager
    def bar(self, total: int) -> Iterator[Callable[[], None]]:
        from rich import progress

        columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
        # Reports bound for the same terminal are printed above the bar; a pipe's are left alone.
        with progress.Progress(
            *columns, console=self._console, transient=True, redirect_stdout=sys.stdout.isatty()
        ) as bar:
            task = bar.add_task("", total=total)
            yield lambda: bar.advance(task)

    @contextmanager
    def _own_ordering(self) -> Iterator[None]:
        """Stops a terminal that does its own bidi from reversing our lines again."""
        if self._ordering or self._mode not in ("pinned", "visual"):
            yield
            return
        try:
            self._ordering = True
            print(TAKE_OVER, end="", file=self._console.file, flush=True)
            yield
        finally:
            self._ordering = False
            print(HAND_BACK, end="", file=self._console.file, flush=True)

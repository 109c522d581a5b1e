"""The live display while a question is being answered. It leaves nothing behind."""

import time
from dataclasses import replace
from functools import lru_cache

from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import SegmentLines

from citations.urls import site_of
from research_agent.events import Event, PageRead, PartProgress, Preview, Searching, Thinking, Waiting
from research_agent.render.wording import activity, part_line
from research_agent.terminal.layout import DIM, Layout
from research_agent.terminal.rtl.modes import Mode
from research_agent.translation import translate

_QUERIES_SHOWN = 5
_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
_preview_lines = lru_cache(maxsize=1)(Layout.markdown)


class Progress:
    def __init__(self, mode: Mode, language: str) -> None:
        self._mode = mode
        self._language = language
        self._activity = "Starting"
        self._parts: dict[int, str] = {}
        self._queries: list[str] = []
        self._pages: list[PageRead] = []
        self._preview = ""
        self._wait_ends = 0.0
        self._wait: Waiting | None = None

    def update(self, event: Event) -> None:
        if isinstance(event, Thinking | Searching | Waiting):
            self._preview = ""
        match event:
            case Waiting(seconds):
                self._wait, self._wait_ends = event, time.monotonic() + seconds
                return
            case Searching(query):
                self._queries.append(query)
            case PageRead():
                self._pages.append(event)
            case PartProgress(number):
                self._parts[number] = part_line(event, self._language)
            case Preview(markdown):
                self._preview = markdown
        self._activity = activity(event) or self._activity

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        lines = list(self._parts.values()) or [f"Search: {query}" for query in self._queries[-_QUERIES_SHOWN:]]
        if self._pages:
            read = sum(page.problem is None for page in self._pages)
            lines.append(f"Pages read: {read} of {len(self._pages)} ({site_of(self._pages[-1].url)})")
        layout = Layout(options.max_width, self._mode)
        interface = layout.for_interface(self._language)
        drawn = [interface.text(translate(line, self._language), DIM)[0] for line in lines]
        frame = _SPINNER[int(time.monotonic() * 10) % len(_SPINNER)]
        drawn += interface.text(f"{frame} {translate(self._status(), self._language)}")
        # What scrolls off the screen can no longer be erased, so only the end is shown.
        room = max(1, console.height - len(drawn) - 2)
        yield SegmentLines(drawn + _preview_lines(layout, self._preview)[-room:], new_lines=True)

    def _status(self) -> str:
        if self._wait and (left := self._wait_ends - time.monotonic()) > 0:
            return activity(replace(self._wait, seconds=left)) or ""
        return "Draft, still being checked" if self._preview else self._activity

"""The core: a conversation that turns each question into a stream of events, ending in a report."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from citations.ledger import Ledger
from citations.text import inert
from providers.model import Model
from providers.runtime import Clock, load
from research_agent.answering import Answering
from research_agent.checking.auditing import Auditing
from research_agent.checking.foreign import Foreign
from research_agent.errors import SettingsError
from research_agent.events import Emit, Event, Finished
from research_agent.report import Report
from research_agent.settings import ModelChoice, Settings
from research_agent.transcript import Turn
from tools.library import Library
from tools.pages import PageReader
from tools.search import WebSearch
from tools.workspace import Sources

LONGEST_QUESTION = 20_000


class Conversation:
    def __init__(self, settings: Settings, clock: Clock | None = None) -> None:
        self.settings = settings
        self._clock = clock or Clock()
        self._models: dict[ModelChoice, Model] = {}
        self._turns: list[Turn] = []
        self._warming: asyncio.Task[None] | None = None
        self._sources = Sources(
            PageReader(settings.allowed_hosts),
            WebSearch(settings.search, settings.search_endpoints, self._clock) if settings.search else None,
            Library(settings.docs) if settings.docs else None,
        )

    @property
    def model(self) -> Model | None:
        """Kept across changes of provider, so that budgets and spent quotas are remembered."""
        if (choice := self.settings.model) is None:
            return None
        if choice not in self._models:
            self._models[choice] = Model(choice.provider, choice.endpoint, choice.name, self._clock)
        return self._models[choice]

    def use(self, model: ModelChoice | None) -> None:
        self.settings = replace(self.settings, model=model)

    def restart(self) -> None:
        self._turns = []
        self._sources = replace(self._sources, ledger=Ledger(), typed_urls={})

    def ask(self, question: str) -> AsyncIterator[Event]:
        """Raises ResearchError if there is neither a report nor evidence. The conversation can go on."""
        question = inert(question).strip()
        if not question:
            raise SettingsError("The question is empty.")
        if len(question) > LONGEST_QUESTION:
            raise SettingsError(
                f"The question is longer than {LONGEST_QUESTION:,} characters. Pass long text with --docs."
            )

        async def answer(emit: Emit) -> Report:
            self.warm_up()
            answering = Answering(question, self.settings, self._sources, self._turns, self.model, self._clock, emit)
            report, turn = await answering.run()
            self._turns += [turn] if turn else []
            return report

        return _as_events(answer)

    def audit(self, report: Foreign, file: Path | None = None) -> AsyncIterator[Event]:
        """Check a report written elsewhere. It may cite documents in its file's folder."""
        reader = self._sources.reader
        return _as_events(lambda emit: Auditing(self.settings, self.model, reader, self._clock, emit).run(report, file))

    def warm_up(self) -> None:
        """Load the libraries in the order they will be needed, while the user types or the model thinks."""
        self._warming = self._warming or asyncio.create_task(self._load_libraries())

    async def _load_libraries(self) -> None:
        # Whatever fails here fails again, and is reported, where it is used.
        with suppress(Exception):
            if self.model:
                await self.model.connect()
                await load("tools.research")
            if self._sources.web:
                await self._sources.web.prepare()
                await self._sources.reader.prepare()

    async def close(self) -> None:
        if self._warming:
            self._warming.cancel()
        for part in (*self._models.values(), self._sources.reader, self._sources.web):
            if part:
                await part.close()


async def _as_events(work: Callable[[Emit], Coroutine[Any, Any, Report]]) -> AsyncIterator[Event]:
    """What some work emits, from any thread, and then its report. Leaving early cancels it."""
    loop = asyncio.get_running_loop()
    events: asyncio.Queue[Event | None] = asyncio.Queue()

    def emit(event: Event | None) -> None:
        loop.call_soon_threadsafe(events.put_nowait, event)

    task = asyncio.create_task(work(emit))
    task.add_done_callback(lambda _: emit(None))
    try:
        while event := await events.get():
            yield event
    finally:
        task.cancel()
    yield Finished(task.result())

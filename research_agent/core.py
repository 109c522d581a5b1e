"""The core: a conversation that turns each question into a stream of events, ending in a report."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from citations.text import inert
from providers.messages import without_keys
from providers.model import Model, ModelChoice
from providers.runtime import in_thread
from research_agent.answering import answer
from research_agent.checking.auditing import Auditing
from research_agent.checking.foreign import Foreign
from research_agent.errors import BadQuestion
from research_agent.events import Emit, Event, Finished, Notice
from research_agent.inquiry import Job
from research_agent.language import guess_language
from research_agent.memory.store import Saved, StoreError
from research_agent.memory.turn import Turn, as_passages
from research_agent.report import Report
from research_agent.services import Services
from tools.workspace import Sources, Workspace, asks_for_news

LONGEST_QUESTION = 20_000


class Core:
    def __init__(self, services: Services, saved: Saved | None = None, *, persists: bool = True) -> None:
        self._store = services.store if persists else None
        self._answering = asyncio.Lock()
        self.services = services
        self.settings = services.settings
        self._saving = asyncio.Lock()
        self._is_stored = False
        self.restart(saved)

    @property
    def model(self) -> Model | None:
        return self.services.model(self.settings.models)

    @property
    def id(self) -> str | None:
        """Its name in the store, if the store has it."""
        return self._saved.id if self._is_stored else None

    @property
    def unfinished(self) -> list[Turn]:
        """One that was cancelled or failed outright is given up when the next is asked; a partial one is not."""
        turns = self._saved.turns
        return [turn for turn in turns if not turn.finished and (turn.report or turn is turns[-1])]

    @property
    def reports(self) -> list[Report]:
        return [replace(Report.from_dict(turn.report), session=self.id) for turn in self._history() if turn.report]

    def use(self, models: Sequence[ModelChoice]) -> None:
        self.settings = replace(self.settings, models=tuple(models))

    def restart(self, saved: Saved | None = None) -> None:
        self._saved, self._is_stored = saved or Saved(), bool(saved and saved.revision)
        self._saved.options = self.settings.remembered

    def ask(self, question: str) -> AsyncIterator[Event]:
        """Raises ResearchError if there is neither a report nor evidence. The conversation can go on."""
        question = without_keys(inert(question), self.settings.keys).strip()
        if not question:
            raise BadQuestion("The question is empty.")
        if len(question) > LONGEST_QUESTION:
            raise BadQuestion(
                f"The question is longer than {LONGEST_QUESTION:,} characters. Pass long text with --docs."
            )
        return self.finish(Turn(question, self.settings.depth))

    def finish(self, turn: Turn) -> AsyncIterator[Event]:
        """Take up a question from wherever it had got to. It becomes the latest, once any before it has ended."""

        async def in_its_turn(emit: Emit) -> Finished:
            async with self._answering:
                saved = self._saved
                if (place := next((n for n, each in enumerate(saved.turns) if each is turn), None)) is not None:
                    del saved.turns[place]
                    saved.stored_turns = min(saved.stored_turns, place + 1)
                saved.turns.append(turn)
                return await self._answer(emit)

        return _as_events(in_its_turn)

    def audit(self, report: Foreign, file: Path | None = None) -> AsyncIterator[Event]:
        """Check a report written elsewhere. It may cite documents in its file's folder."""
        reader, clock = self.services.reader, self.services.clock

        async def audit(emit: Emit) -> Finished:
            return Finished(await Auditing(self.settings, self.model, reader, clock, emit).run(report, file))

        return _as_events(audit)

    def warm_up(self) -> None:
        self.services.warm_up(self.model)

    def _history(self) -> list[Turn]:
        return [turn for turn in self._saved.turns if turn.answer]

    async def _answer(self, emit: Emit) -> Finished:
        self.warm_up()
        services, saved, turn = self.services, self._saved, self._saved.turns[-1]
        sources = Sources(services.reader, services.web, services.library, saved.ledger, saved.typed_urls)
        workspace = Workspace(
            turn.question, sources, emit, news=self.settings.filters.news or asks_for_news(turn.question)
        )
        workspace.language = self.settings.language or guess_language(turn.question)
        workspace.rounds = as_passages(turn.rounds, saved.ledger)
        history = [earlier for earlier in self._history() if earlier is not turn]
        # Shielded: a write left half done by Ctrl-C would look like another process's.
        job = Job(
            turn,
            history,
            workspace,
            self.settings,
            services.clock,
            emit,
            lambda: asyncio.shield(self._save(saved, emit)),
        )
        return Finished(replace(await answer(job, self.model), session=self.id), workspace.save_to)

    async def _save(self, saved: Saved, emit: Emit) -> None:
        if (store := self._store) is None:
            return
        async with self._saving:
            name, was_stored = saved.id, saved.revision > 0
            try:
                await in_thread(store.write, saved)
            except StoreError as error:
                self._is_stored = False
                emit(Notice(f"This conversation is not being saved. {error}"))
                return
            self._is_stored = saved is self._saved
            if was_stored and saved.id != name:
                emit(Notice(f"Another run has continued {name}, so this conversation goes on as {saved.id}."))


async def final_report(events: AsyncIterator[Event]) -> Report:
    return [event.report async for event in events if isinstance(event, Finished)][-1]


async def _as_events(work: Callable[[Emit], Coroutine[Any, Any, Finished]]) -> AsyncIterator[Event]:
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
    yield task.result()

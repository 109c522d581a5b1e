"""Running questions side by side on shared services. Each is a saved conversation, so a rerun does what is missing."""

import asyncio
import hashlib
import json
from collections import deque
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from providers.runtime import in_thread
from research_agent.core import Core
from research_agent.errors import BadQuestion, ResearchError, SettingsError, as_research_error
from research_agent.events import Emit, Finished
from research_agent.memory.store import BATCH_PREFIX, Saved
from research_agent.report import Report
from research_agent.services import Services

AT_ONCE = 16
# How far work may run ahead of a slow question.
_LOOK_AHEAD = 128


@dataclass(frozen=True)
class Result:
    report: Report
    reused: bool = False


@dataclass
class Batch:
    services: Services
    name: str
    """Tells this batch's conversations from another's."""
    emit: Emit
    fresh: bool = False

    async def run(self, questions: Iterable[str]) -> AsyncIterator[Result]:
        """In input order. Only a fault in the settings, which every question would meet, stops the rest."""
        slots = asyncio.Semaphore(AT_ONCE)
        started: deque[asyncio.Task[Result]] = deque()
        running: dict[str, asyncio.Task[Result]] = {}
        try:
            for question in questions:
                if question not in running:
                    running[question] = asyncio.create_task(self._one(question, slots))
                started.append(running[question])
                if len(started) >= _LOOK_AHEAD:
                    yield await started.popleft()
                    running = {text: task for text, task in running.items() if not task.done() or task in started}
            while started:
                yield await started.popleft()
        finally:
            for task in started:
                task.cancel()

    async def _one(self, question: str, slots: asyncio.Semaphore) -> Result:
        async with slots:
            name = self._name_of(question)
            earlier = await in_thread(self._load, name)
            turn = earlier.turns[0] if earlier else None
            if turn and turn.report and turn.report["status"] == "complete" and not self.fresh:
                return Result(replace(Report.from_dict(turn.report), session=name), reused=True)
            resumes = turn is not None and not turn.finished and not self.fresh
            saved = earlier if earlier and resumes else Saved(name)
            # What an earlier run finished is replaced only once there is something whole to replace it with.
            replaces = earlier is not None and not resumes
            core = Core(self.services, saved, persists=not replaces)
            try:
                async for event in core.finish(saved.turns[0]) if resumes else core.ask(question):
                    if isinstance(event, Finished):
                        report = event.report
                    self.emit(event)
            except Exception as error:
                failure = as_research_error(error)
                if isinstance(failure, SettingsError) and not isinstance(failure, BadQuestion):
                    raise
                return Result(self._failed(question, failure))
            if replaces and report.status == "complete":
                await in_thread(self._replace, saved)
            return Result(report)

    @cached_property
    def _identity(self) -> str:
        """All that a report depends on but its question, the state of the user's files included."""
        settings, library = self.services.settings, self.services.library
        models = [(choice.provider.name, choice.name) for choice in settings.models]
        files = [(str(file), file.stat().st_mtime_ns) for file in library.files()] if library else []
        options = [settings.depth, settings.max_steps, settings.check, list(settings.search), settings.remembered]
        return hashlib.sha256(json.dumps([self.name, models, options, files]).encode()).hexdigest()

    def _name_of(self, question: str) -> str:
        return BATCH_PREFIX + hashlib.sha256(f"{self._identity}{question}".encode()).hexdigest()[:16]

    def _load(self, name: str) -> Saved | None:
        with suppress(ResearchError):
            return self.services.store.load(name) if self.services.store else None
        return None

    def _replace(self, saved: Saved) -> None:
        with suppress(ResearchError):
            if store := self.services.store:
                store.delete(saved.id)
                store.write(saved)

    def _failed(self, question: str, error: ResearchError) -> Report:
        models = self.services.settings.models
        blank = Report(question, "en", models[0].provider.name if models else "none", None, "failed", "unsourced", "")
        return replace(blank, language=self.services.settings.language or "en", notes=[str(error)])

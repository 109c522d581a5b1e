"""Running questions side by side on shared services. Each is a saved conversation, so a rerun does what is missing."""

import asyncio
import hashlib
import json
from collections import deque
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from providers.runtime import in_thread
from research_agent.core import Core
from research_agent.errors import BadQuestion, ResearchError, SettingsError, as_research_error
from research_agent.events import Emit, Finished
from research_agent.memory.store import Saved
from research_agent.report import Report
from research_agent.services import Services

AT_ONCE = 16
# How far work may run ahead of a slow question, which bounds the reports held in memory.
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
            saved = await in_thread(self._saved, question)
            core = Core(self.services, saved)
            if core.reports and not core.unfinished:
                return Result(core.reports[-1], reused=True)
            try:
                async for event in core.finish(core.unfinished[0]) if core.unfinished else core.ask(question):
                    if isinstance(event, Finished):
                        report = event.report
                    self.emit(event)
            except Exception as error:
                failure = as_research_error(error)
                if isinstance(failure, SettingsError) and not isinstance(failure, BadQuestion):
                    raise
                return Result(self._failed(question, failure))
            return Result(report)

    def _saved(self, question: str) -> Saved:
        """Its conversation from an earlier run with the same options, unless that ended without a report."""
        settings, store = self.services.settings, self.services.store
        models = [(choice.provider.name, choice.name) for choice in settings.models]
        identity = [
            self.name,
            question,
            models,
            settings.depth,
            settings.check,
            list(settings.search),
            settings.remembered,
        ]
        name = hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:16]
        with suppress(ResearchError):
            if store:
                saved = store.load(name)
                last = saved.turns[-1]
                if not self.fresh and (not last.finished or (last.report and last.report["status"] == "complete")):
                    return saved
                store.delete(name)
        return Saved(name)

    def _failed(self, question: str, error: ResearchError) -> Report:
        models = self.services.settings.models
        blank = Report(question, "en", models[0].provider.name if models else "none", None, "failed", "unsourced", "")
        return replace(blank, language=self.services.settings.language or "en", notes=[str(error)])

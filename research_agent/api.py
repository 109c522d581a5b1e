"""The Python API: the core, with the command's options as keyword arguments."""

import re
from collections.abc import AsyncIterator, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal, Self, TypedDict, Unpack

from research_agent import blocking
from research_agent.checking.auditing import parse_report, read_report
from research_agent.connections import NO_PROVIDER, default_provider, named_provider
from research_agent.core import Core, final_report
from research_agent.environment import Environment
from research_agent.events import Event
from research_agent.memory.store import Store
from research_agent.report import Report
from research_agent.services import Services
from research_agent.settings import load_settings, resumed


class Options(TypedDict, total=False):
    provider: str
    model: str
    lang: str
    depth: Literal["quick", "standard", "deep"]
    max_steps: int
    search: str
    site: Sequence[str]
    exclude_site: Sequence[str]
    since: str
    news: bool
    docs: str | Path
    check: Literal["auto", "wording", "model", "nli"]
    no_cache: bool
    text_tools: bool


class Conversation:
    """Questions that share their sources, answered one at a time."""

    def __init__(self, *, store: bool = False, session: str | None = None, **options: Unpack[Options]) -> None:
        """It is saved only if `store` is set, or if it continues the saved conversation `session`."""
        environment = Environment.load()
        saved = Store(environment.folders.data).load(session) if session else None
        chosen = resumed(options, saved.options if saved else {})
        named = named_provider(environment, chosen.get("provider"), chosen.get("model"))
        has_files = bool(chosen.get("docs")) or bool(saved and saved.ledger.has_files)
        chosen["provider"] = named or (NO_PROVIDER if has_files else default_provider(environment))
        settings = replace(load_settings(environment, **chosen), may_send_files=bool(named))
        self._core = Core(Services(settings if store or saved else replace(settings, data_folder=None)), saved)

    def ask(self, question: str) -> Report:
        return blocking.run(final_report(self._core.ask(question)))

    async def ask_async(self, question: str) -> Report:
        return await blocking.run_async(final_report(self._core.ask(question)))

    def stream(self, question: str) -> Iterator[Event]:
        """The question's events. The last is Finished, which holds the report."""
        return blocking.iterate(self._core.ask(question))

    def stream_async(self, question: str) -> AsyncIterator[Event]:
        return blocking.iterate_async(self._core.ask(question))

    def close(self) -> None:
        blocking.run(self._core.services.close())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *details: object) -> None:
        await blocking.run_async(self._core.services.close())

    def _audit(self, report: str | Path) -> AsyncIterator[Event]:
        if isinstance(report, Path) or (re.fullmatch(r"\S+\.(?:md|txt|html?)", report) and "://" not in report):
            return self._core.audit(read_report(Path(report)), Path(report))
        return self._core.audit(parse_report(report))


def research(question: str, **options: Unpack[Options]) -> Report:
    """Answer one question. Raises ResearchError if there is neither a report nor evidence."""
    return blocking.run(research_async(question, **options))


async def research_async(question: str, **options: Unpack[Options]) -> Report:
    async with Conversation(**options) as conversation:
        return await conversation.ask_async(question)


def check(report: str | Path, **options: Unpack[Options]) -> Report:
    """Audit a report written elsewhere, given as its text or its path."""
    return blocking.run(check_async(report, **options))


async def check_async(report: str | Path, **options: Unpack[Options]) -> Report:
    async with Conversation(**options) as conversation:
        return await blocking.run_async(final_report(conversation._audit(report)))

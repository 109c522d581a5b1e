"""What the conversations of one run share: connections, rate budgets, the cache and the store."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from providers.model import Model, ModelChoice
from providers.runtime import Clock, load
from research_agent.memory.store import Store
from research_agent.settings import Settings
from tools.cache import Cache
from tools.library import Library
from tools.pages import PageReader
from tools.search import WebSearch


class Services:
    def __init__(self, settings: Settings, clock: Clock | None = None) -> None:
        self.settings = settings
        self.clock = clock or Clock()
        self._cache = Cache(settings.cache_folder / "cache.db" if settings.cache_folder else None)
        self.store = Store(settings.data_folder) if settings.data_folder else None
        self.reader = PageReader(settings.allowed_hosts, self._cache)
        self.library = Library(settings.docs, self._cache, settings.keys) if settings.docs else None
        self.web = WebSearch(settings.search, settings.filters, self.clock, self._cache) if settings.search else None
        self._models: dict[Sequence[ModelChoice], Model] = {}
        self._warming: asyncio.Task[None] | None = None

    def model(self, choices: Sequence[ModelChoice]) -> Model | None:
        """Kept across changes of provider, so that budgets and spent quotas are remembered."""
        if choices and choices not in self._models:
            self._models[choices] = Model(choices, self.clock)
        return self._models.get(choices)

    def warm_up(self, model: Model | None) -> None:
        """Load the libraries in the order they will be needed, while the user types or a service answers."""
        self._warming = self._warming or asyncio.create_task(self._load_libraries(model))

    async def close(self) -> None:
        if self._warming:
            self._warming.cancel()
        for part in (*self._models.values(), self.reader, self.web):
            if part:
                await part.close()
        self._cache.close()
        if self.store:
            self.store.close()

    async def _load_libraries(self, model: Model | None) -> None:
        # Whatever fails here fails again, and is reported, where it is used.
        with suppress(Exception):
            if model and self.settings.depth != "quick":
                await model.connect()
                await load("tools.research")
            if self.web:
                await self.web.prepare()
                await self.reader.prepare()
            if model:
                await model.connect()

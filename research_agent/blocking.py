"""The one synchronous wrapper around the asynchronous core."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable, Coroutine, Generator
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")


class Bridge:
    """Runs an event loop in a thread of its own, so Ctrl-C lands in the caller and a running loop is no obstacle."""

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    def start(self, function: Callable[[], object]) -> None:
        self._loop.call_soon_threadsafe(function)

    def run(self, coroutine: Coroutine[Any, Any, T]) -> T:
        future = asyncio.run_coroutine_threadsafe(coroutine, self._loop)
        try:
            return future.result()
        finally:
            future.cancel()

    def iterate(self, items: AsyncIterator[T]) -> Generator[T, None, None]:
        """Stopping early, for whatever reason, cancels the work behind `items`."""
        queue: SimpleQueue[list[T]] = SimpleQueue()

        async def pump() -> None:
            async for item in items:
                queue.put([item])

        future = asyncio.run_coroutine_threadsafe(pump(), self._loop)
        future.add_done_callback(lambda _: queue.put([]))
        try:
            while batch := queue.get():
                yield from batch
            future.result()
        finally:
            future.cancel()

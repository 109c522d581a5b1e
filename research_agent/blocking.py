"""The one wrapper around the asynchronous core, for callers with no event loop or with one of their own."""

import asyncio
import threading
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Coroutine, Generator
from concurrent.futures import Future
from functools import cache
from queue import SimpleQueue
from typing import Any, TypeVar

from providers.runtime import after_fork

T = TypeVar("T")


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """In a thread of its own, so that Ctrl-C lands in the caller and a running loop is no obstacle."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop


after_fork(_loop.cache_clear)


def start(function: Callable[[], object]) -> None:
    _loop().call_soon_threadsafe(function)


def run(coroutine: Coroutine[Any, Any, T]) -> T:
    future = asyncio.run_coroutine_threadsafe(coroutine, _loop())
    try:
        return future.result()
    finally:
        future.cancel()


async def run_async(coroutine: Coroutine[Any, Any, T]) -> T:
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(coroutine, _loop()))


def iterate(items: AsyncIterator[T]) -> Generator[T, None, None]:
    """Stopping early, for whatever reason, cancels the work behind `items`."""
    queue: SimpleQueue[list[T]] = SimpleQueue()
    pumping = _pump(items, queue.put)
    try:
        while batch := queue.get():
            yield from batch
        pumping.result()
    finally:
        pumping.cancel()


async def iterate_async(items: AsyncIterator[T]) -> AsyncGenerator[T, None]:
    queue: asyncio.Queue[list[T]] = asyncio.Queue()
    here = asyncio.get_running_loop()
    pumping = _pump(items, lambda batch: here.is_closed() or here.call_soon_threadsafe(queue.put_nowait, batch))
    try:
        while batch := await queue.get():
            yield batch[0]
        pumping.result()
    finally:
        pumping.cancel()


def _pump(items: AsyncIterator[T], put: Callable[[list[T]], object]) -> Future[None]:
    """Puts each item in a list of its own, and then an empty list."""

    async def pump() -> None:
        async for item in items:
            put([item])

    future = asyncio.run_coroutine_threadsafe(pump(), _loop())
    future.add_done_callback(lambda _: put([]))
    return future

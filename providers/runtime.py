"""Time and blocking work, kept apart so that tests can replace the one and exit never waits for the other."""

import asyncio
import os
import threading
import time
from collections.abc import Callable, Coroutine, Iterable
from concurrent.futures import Future
from datetime import date
from pkgutil import resolve_name
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")


class Clock:
    def now(self) -> float:
        return time.monotonic()

    def today(self) -> date:
        return date.today()

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)


def after_fork(reset: Callable[[], object]) -> None:
    """Threads do not survive a fork, so a child process has to start its own."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=reset)


class Pool:
    """Daemon threads. The standard executor joins its workers at exit, so one stalled call would hold it up."""

    def __init__(self, size: int) -> None:
        self._reset(size)
        after_fork(lambda: self._reset(size))

    def _reset(self, size: int) -> None:
        self._jobs: SimpleQueue[tuple[Future[Any], Callable[[], Any]]] = SimpleQueue()
        self._unstarted = threading.Semaphore(size)

    async def run(self, function: Callable[..., T], *arguments: object) -> T:
        future: Future[T] = Future()
        self._jobs.put((future, lambda: function(*arguments)))
        if self._unstarted.acquire(blocking=False):
            threading.Thread(target=self._work, daemon=True).start()
        return await asyncio.wrap_future(future)

    def _work(self) -> None:
        while True:
            self._run_one(*self._jobs.get())

    @staticmethod
    def _run_one(future: Future[T], job: Callable[[], T]) -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(job())
            except Exception as error:
                future.set_exception(error)


in_thread = Pool(16).run
# One thread: two that import overlapping packages can each see the other's half-made module.
_importer = Pool(1)


async def load(name: str) -> Any:
    """Import a heavy module, or "module:attribute", without stalling the event loop."""
    return await _importer.run(resolve_name, name)


async def together(jobs: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
    """Like `asyncio.gather`, but a failure leaves nothing running."""
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()

"""Work spread over the cores. Starting a worker costs about what one question's pages do, so only batches use it."""

import asyncio
import os
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import anyio.to_process

from tools.errors import unreadable_on_failure

T = TypeVar("T")
MOST_WORKERS = 4


class Processes:
    """Lasting tasks hand out the jobs: anyio kills its workers when the task that called it ends or is cancelled."""

    def __init__(self) -> None:
        # Workers start with `python -m`, which would otherwise import from the user's current folder.
        os.environ["PYTHONSAFEPATH"] = "1"
        self._jobs: asyncio.Queue[tuple[asyncio.Future[Any], Callable[..., Any], tuple[object, ...]]] = asyncio.Queue()
        self._servers: list[asyncio.Task[None]] = []

    async def run(self, function: Callable[..., T], *arguments: object) -> T:
        if len(self._servers) < min(os.cpu_count() or 1, MOST_WORKERS):
            self._servers.append(asyncio.create_task(self._serve()))
        result: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._jobs.put_nowait((result, function, arguments))
        with unreadable_on_failure():
            return await result

    async def _serve(self) -> None:
        while True:
            result, function, arguments = await self._jobs.get()
            if result.cancelled():
                continue
            try:
                value = await anyio.to_process.run_sync(function, *arguments)
            except Exception as error:
                if not result.cancelled():
                    result.set_exception(error)
            else:
                if not result.cancelled():
                    result.set_result(value)


@cache
def shared_processes() -> Processes:
    return Processes()

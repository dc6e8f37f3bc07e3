"""The one thread that uses the reader, and the queue for it."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

Result = TypeVar("Result")

MOST_WAITING = 64


class Busy(Exception):
    """The queue is full."""


class Worker:
    """Runs calls one at a time, so that each gives what it would alone. It is used from one event loop."""

    def __init__(self, most_waiting: int = MOST_WAITING) -> None:
        self._thread, self._room = ThreadPoolExecutor(1), most_waiting

    async def run(self, work: Callable[..., Result], *arguments: Any) -> Result:
        """Return what `work` does, once the calls before it are done. Raise `Busy` at once if too many wait."""
        if not self._room:
            raise Busy
        self._room -= 1
        try:
            return await asyncio.wrap_future(self._thread.submit(work, *arguments))
        finally:
            self._room += 1

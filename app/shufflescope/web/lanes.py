"""Two lanes for work, so that heavy requests cannot starve light ones.

A job starts in the light lane, inside the server. The meter is charged before work is done, so a job that turns
out heavy leaves at once, and starts over in a process of lower priority. There its meter reads a flag that says if
the client has left.
"""

import asyncio
import multiprocessing
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager

import anyio

from . import worker
from .worker import Task

LIGHT_BYTES = 64_000  # a larger body is heavy from the start
_LIGHT_WAITING = 200
_HEAVY_WAITING = 4
_PATIENCE = 2.0  # seconds that a job may wait for its turn


class Busy(Exception):
    pass


class Lanes:
    def __init__(self, heavy_jobs: int) -> None:
        self._light = anyio.CapacityLimiter(1)
        self._heavy = anyio.CapacityLimiter(heavy_jobs)
        self._context = multiprocessing.get_context("spawn")
        self._tickets = list(range(heavy_jobs + _HEAVY_WAITING))
        self._left = self._context.RawArray("b", len(self._tickets))
        self._pool: ProcessPoolExecutor | None = None

    async def light(self, task: Task) -> bytes | None:
        """None if the job is heavy."""
        if self._light.statistics().tasks_waiting >= _LIGHT_WAITING:
            raise Busy
        # On the event loop, one at a time, so that it turns between any two. On a thread, handing the interpreter
        # lock back and forth costs more than these jobs do.
        async with self._light:
            return worker.run_light(task)

    @contextmanager
    def ticket(self) -> Iterator[int]:
        """A place in the heavy lane. There are few, which bounds the memory of waiting bodies too."""
        if not self._tickets:
            raise Busy
        ticket = self._tickets.pop()
        self._left[ticket] = False
        try:
            yield ticket
        finally:
            self._tickets.append(ticket)

    def cancel(self, ticket: int) -> None:
        self._left[ticket] = True

    async def heavy(self, task: Task, ticket: int) -> bytes:
        with anyio.move_on_after(_PATIENCE) as waiting:
            await self._heavy.acquire()
        if waiting.cancelled_caught:
            raise Busy
        pool = self._pool = self._pool or ProcessPoolExecutor(
            int(self._heavy.total_tokens), self._context, worker.start, (self._left,)
        )
        try:
            return await asyncio.wrap_future(pool.submit(worker.run_heavy, task, ticket))
        except BrokenProcessPool:  # killed from outside, for memory perhaps
            self._pool = None if self._pool is pool else self._pool
            raise Busy from None
        finally:
            self._heavy.release()

    def close(self) -> None:
        self._left[:] = [True] * len(self._left)
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

"""A lane of processes for jobs. Each process has an executor of its own, so that ending one harms no other job.

anyio's pool can stop a job only by killing its process, and the page drops a search for fixes at every slider move. The
next request would then wait for a new process each time. Here the job is asked to stop, and its process stays.
"""

import asyncio
import multiprocessing
import os
import signal
import time
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import asynccontextmanager, contextmanager, suppress

import anyio
from prometheus_client import Gauge

from . import worker
from .worker import Reply, Task

_CONTEXT = multiprocessing.get_context("spawn")


class Busy(Exception):
    pass


class JobProcess:
    """One process, started when it is first needed."""

    def __init__(self, seconds: float, niceness: int) -> None:
        self._seconds, self._niceness = seconds, niceness
        self._wanted = _CONTEXT.RawArray("q", 1)
        self._started: tuple[ProcessPoolExecutor, Future[int]] | None = None  # with the process's id

    async def run(self, task: Task) -> Reply:
        """If this is cancelled, the job stops at its next charge."""
        if self._started is None:
            executor = ProcessPoolExecutor(1, _CONTEXT, worker.start, (self._wanted, self._niceness))
            self._started = executor, executor.submit(os.getpid)
        start = time.monotonic()
        try:
            return await asyncio.wrap_future(
                self._started[0].submit(worker.run_apart, task, self._wanted[0], self._seconds)
            )
        except BrokenProcessPool:  # by its own clock, or else from outside, for memory perhaps
            self._started = None
            raise (worker.out_of_time(self._seconds) if time.monotonic() - start > self._seconds else Busy) from None
        finally:
            self._wanted[0] += 1

    def close(self) -> None:
        if self._started:
            executor, pid = self._started
            with suppress(BrokenProcessPool, OSError):
                executor.submit(int)  # raises if the process has died, whose id may be another's by now
                os.kill(pid.result(), signal.SIGTERM)
            executor.shutdown(cancel_futures=True)


class ProcessLane:
    def __init__(
        self, queue: Gauge, processes: int, seconds: float, waiting: int, patience: float, niceness: int = 0
    ) -> None:
        """Up to `waiting` jobs wait for a process, each for `patience` seconds. A job may then run for `seconds`."""
        self._all = [JobProcess(seconds, niceness) for _ in range(processes)]
        self._idle, self._turns = list(self._all), anyio.Semaphore(processes)
        self._places, self._patience, self._queue = processes + waiting, patience, queue

    @contextmanager
    def place(self) -> Iterator[None]:
        """A place in the lane, running or waiting. There are few, which bounds the memory of waiting bodies too."""
        if not self._places:
            raise Busy
        self._places -= 1
        try:
            yield
        finally:
            self._places += 1

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[JobProcess]:
        with self._queue.track_inprogress(), anyio.move_on_after(self._patience) as waiting:
            await self._turns.acquire()
        if waiting.cancelled_caught:
            raise Busy
        process = self._idle.pop()  # the last one used, so that a quiet server starts only one
        try:
            yield process
        finally:
            self._idle.append(process)
            self._turns.release()

    def close(self) -> None:
        for process in self._all:
            process.close()

"""Runs one job, in the server itself or in a process of its own."""

import gc
import math
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from ..core.limits import Limits
from ..core.meter import Meter, OverLimit
from .job import Job, JobRequest, Unfinished

LIGHT_WORK = 1_000_000  # a few hundredths of a second
_TIME_TO_ANSWER = 0.1  # the share of a job's seconds that is kept for what comes after its last charge
_wanted: Sequence[int] = ()  # in a job's process: the number of the one job that somebody still waits for


@dataclass(frozen=True)
class Task:
    job: Job
    body: bytes
    query: dict[str, str]
    limits: Limits
    progress: object = None
    most_work: float = math.inf  # that its lane takes


@dataclass(frozen=True)
class Reply:
    body: bytes
    progress: object = None  # of a job that has more to say


class Interrupted(Exception):
    """Stops a job. It is no ScenarioError, which a search for a fix would take for a refusal and go on."""


def _run(task: Task, watch: Callable[[float], None]) -> Reply:
    watch(0)
    result = task.job(JobRequest(task.body, task.query, Meter(task.limits, watch), task.progress))
    if isinstance(result, Unfinished):
        return Reply(result.answer.model_dump_json().encode(), result.progress)
    return Reply(result.model_dump_json().encode())


def run_light(task: Task) -> Reply | None:
    """The job's reply, or None as soon as its meter shows that it is heavy."""

    def watch(work: float) -> None:
        if work > LIGHT_WORK:
            raise Interrupted

    try:
        return _run(task, watch)
    except Interrupted:
        return None


def run_apart(task: Task, number: int, seconds: float) -> Reply:
    """Runs a job in its own process, for at most so many seconds of processor time.

    Waiting for the processor does not count: a job is not refused because the machine is crowded.
    """
    deadline = time.process_time() + seconds * (1 - _TIME_TO_ANSWER)

    def watch(work: float) -> None:
        if _wanted[0] != number or work > task.most_work:
            raise Interrupted
        if time.process_time() > deadline:
            raise out_of_time(seconds)

    with _killed_after(seconds):
        return _run(task, watch)


def out_of_time(seconds: float) -> OverLimit:
    return OverLimit(
        (), f"This takes longer than the limit of {seconds:g} s. Use fewer epochs or rows, or a smaller file."
    )


@contextmanager
def _killed_after(seconds: float) -> Iterator[None]:
    """The system ends the process itself, even inside a call that never reaches the meter. Windows cannot."""
    if sys.platform == "win32":
        yield
        return
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def start(wanted: Sequence[int], niceness: int) -> None:
    """Sets up a job's process."""
    global _wanted
    _wanted = wanted
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the whole group; the server will stop us
    if hasattr(os, "nice"):
        os.nice(niceness)
    settle_in()


def settle_in() -> None:
    """Readies a process for a long life of jobs, which ends with its parent's."""
    # After freeing a block this large, glibc keeps twice as much at hand, and arrays no longer fault in every page.
    np.empty(30_000_000, np.uint8)
    gc.freeze()  # or each full collection stops the process to walk through all its modules
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

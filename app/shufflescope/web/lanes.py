"""Four lanes for work, so that no request can hold up the others for long.

- Light: on the event loop. The meter is charged before work is done, so a job that turns out heavy leaves at once.
- Heavy: in processes of low priority, where such a job starts over.
- Text: in a process of its own, for small texts. The meter cannot see into a parser, so none runs on the event loop.
- Experiments: in a process of its own, for training and many seeds. A whole class may wait here; heavy ones leave.
"""

from typing import Literal

import anyio
from cachetools import LRUCache
from prometheus_client import Gauge

from . import worker
from .job import Job
from .processes import Busy, ProcessLane
from .settings import Settings
from .worker import Reply, Task

LIGHT_BYTES = 64_000  # a larger body is heavy from the start
_SMALL_JOBS_WAITING, _CROWD = 200, 2
_RECENT_BYTES, _LARGEST_RECENT = 32_000_000, 400_000

EXPERIMENT_WORK = 8_000_000  # a few tenths of a second

Lane = Literal["light", "text", "experiments"]  # in which a small request starts
_Key = tuple[Job, bytes]


class Lanes:
    def __init__(self, settings: Settings, waiting: Gauge) -> None:
        self._light, self._light_queue = anyio.CapacityLimiter(1), waiting.labels("light")
        seconds, many = settings.job_seconds, _SMALL_JOBS_WAITING
        self.heavy = ProcessLane(
            waiting.labels("heavy"), settings.heavy_jobs, seconds, waiting=4, patience=2, niceness=15
        )
        self.text = ProcessLane(waiting.labels("text"), 1, seconds, waiting=many, patience=5)
        self.experiments = ProcessLane(
            waiting.labels("experiments"), 1, seconds, waiting=many, patience=10, niceness=10
        )
        self.recent = RecentAnswers()

    @property
    def is_crowded(self) -> bool:
        return self._light.statistics().tasks_waiting >= _CROWD

    async def light(self, task: Task) -> Reply | None:
        """The job's reply, or None if it is heavy."""
        if self._light.statistics().tasks_waiting >= _SMALL_JOBS_WAITING:
            raise Busy
        # On the event loop, one at a time, so that it turns between any two. On a thread, handing the interpreter
        # lock back and forth costs more than these jobs do.
        with self._light_queue.track_inprogress():
            await self._light.acquire()
        try:
            return self.recent.get(task) or worker.run_light(task)
        finally:
            self._light.release()

    def close(self) -> None:
        for lane in (self.heavy, self.text, self.experiments):
            lane.close()


class RecentAnswers:
    """A class moves the same slider of the same lesson, so equal requests share an answer."""

    def __init__(self) -> None:
        self._answers: LRUCache[_Key, tuple[Reply, int]] = LRUCache(_RECENT_BYTES, getsizeof=lambda entry: entry[1])

    def get(self, task: Task) -> Reply | None:
        entry = self._answers.get((task.job, task.body)) if self._may_share(task) else None
        return entry[0] if entry else None

    def keep(self, task: Task, reply: Reply) -> None:
        if self._may_share(task) and len(reply.body) <= _LARGEST_RECENT:
            self._answers[task.job, task.body] = reply, 500 + len(task.body) + len(reply.body)

    @staticmethod
    def _may_share(task: Task) -> bool:
        return len(task.body) <= LIGHT_BYTES and task.progress is None

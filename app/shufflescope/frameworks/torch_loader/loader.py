"""How a DataLoader batches what it reads, and how its workers take turns."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ...core.arrays import NO_INTS
from ...core.items import Items
from ...core.limits import check_count
from ...core.meter import COPY, MERGE, SOLVE, Meter
from ...core.pull import ALL, Iterator
from ...core.run import Epoch, IteratorSpan, Stream, merge, one_pass
from ...core.trace import Trace, Visit
from . import stations
from .model import LoaderSettings


@dataclass(frozen=True)
class Worker:
    """Who reads a copy of an iterable dataset, and when: all that the copy can find out."""

    rank: int
    replicas: int
    id: int
    num_workers: int  # 0 where the main process reads
    epoch: int

    @property
    def copies(self) -> int:
        """How many copies of the dataset this replica reads."""
        return self.num_workers or 1


class DataLoader:
    """The loaders of all replicas. They have the same settings, and differ only in their rank."""

    def __init__(self, settings: LoaderSettings, replicas: int, meter: Meter, trace: Trace | None = None) -> None:
        check_workers(settings, meter)
        self._settings, self._replicas, self._meter, self._trace = settings, replicas, meter, trace

    def fetch(self, rows: Items, rank: int, epoch: int, visit: Visit | None = None) -> Epoch:
        """One epoch of a map-style dataset: workers fetch the sampler's batches in turn, and change nothing in them."""
        self._meter.count_pass()
        loaded, workers = self._batches(rows), self._settings.num_workers
        if workers:
            loaded = replace(loaded, workers=np.arange(loaded.steps) % workers)
        if self._trace and visit:
            batched = [stations.batched(visit, self._settings, loaded.items)]
            self._trace.deliver(rank, epoch, stations.through_workers(batched, workers, loaded, deals=True))
        return loaded

    def iterate(self, read: Callable[[Worker], Iterator], rank: int, epoch: int) -> Epoch:
        """One epoch of an iterable dataset: each worker reads and batches a copy of its own, and they take turns."""
        self._meter.count_pass()
        count, parts, visits = self._settings.num_workers, [], []
        for worker in range(count or 1):
            iterator = read(Worker(rank, self._replicas, worker, count, epoch))
            part = self._batches(iterator.pull(ALL))
            if iterator.visit:
                visits.append(stations.batched(iterator.visit, self._settings, part.items))
            parts.append(replace(part, workers=np.full(part.steps, worker)) if count else part)
        if count > 1:
            self._meter.charge(MERGE * sum(len(part.rows) for part in parts))
        loaded = merge(parts)
        if self._trace and visits:
            self._trace.deliver(rank, epoch, stations.through_workers(visits, count, loaded, deals=False))
        return loaded

    def replay(self, epoch: Epoch) -> Epoch:
        """An epoch that was kept in memory, or that never changes."""
        self._meter.count_pass()
        self._meter.deliver(len(epoch.rows), epoch.steps)
        return epoch

    def _batches(self, items: Items) -> Epoch:
        self._meter.charge(SOLVE / 2 + 4 * COPY * len(items.values))
        if self._settings.batch_size:
            items = items.batch(self._settings.batch_size, self._settings.drop_last)
        self._meter.deliver(len(items.values), len(items))
        return one_pass(items)


def check_workers(settings: LoaderSettings, meter: Meter) -> None:
    check_count(("loader", "num_workers"), "workers", settings.num_workers, meter.limits.loader_workers)


def every_nth_step(epoch: Epoch, step: int, start: int) -> Epoch:
    workers = None if epoch.workers is None else epoch.workers[start::step]
    return replace(one_pass(epoch.items.every(step, start)), workers=workers)


def streams_of(name: Literal["train", "validation"], epochs: list[list[Epoch]]) -> list[Stream]:
    """A stream for each replica, from each epoch of all replicas. A loader opens a new iterator for every epoch."""
    return [Stream(name, rank, list(own), _spans(own)) for rank, own in enumerate(zip(*epochs, strict=True))]


def _spans(epochs: tuple[Epoch, ...]) -> list[IteratorSpan]:
    return [
        IteratorSpan(range(index, index + 1), NO_INTS, finished=int(epoch.passes.max(initial=0)) + 1)
        for index, epoch in enumerate(epochs)
    ]

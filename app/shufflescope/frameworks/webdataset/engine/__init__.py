"""The order of a DataPipeline, bit for bit. A loader reads it to its end, so each stage runs at once."""

import zlib
from functools import partial

import numpy as np

from ....core.arrays import ranges
from ....core.intent import Reason
from ....core.items import Items
from ....core.meter import CALL, COPY, DRAW, FAR_DRAW, Meter
from ....core.operator import Operator
from ....core.options import RunOptions
from ....core.pull import Iterator, ReplayIterator
from ....core.run import Epoch, Run, Stream
from ....core.scenario import BaseScenario, enabled
from ....core.storage import Storage
from ....core.trace import FIRST, Station, Visit, station_of
from ...torch_loader.loader import DataLoader, Worker, check_workers, streams_of
from ...torch_loader.restart import new_process, with_new_entropy
from .. import intent
from ..model import Batched, BufferStage, DetShuffle, SplitByNode, SplitByWorker, loader_of
from . import buffer

MODELLED = "WebDataset 1.0"
_SHARDS = Station(FIRST, "Shards", "source", "The list of shards. Every worker of every replica starts from all of it.")


def execute(scenario: BaseScenario, meter: Meter, options: RunOptions) -> Run:
    pipeline = _Pipeline(scenario, meter, options)
    epochs = [pipeline.load(epoch) for epoch in range(scenario.epochs)]
    streams, intended = streams_of("train", epochs), intent.intent_of(scenario)
    return Run(pipeline.storage, streams, intended, MODELLED, unrepeatable=intent.unseeded(scenario))


def resume(scenario: BaseScenario, meter: Meter, options: RunOptions, unbroken: Run) -> list[Stream]:
    assert scenario.restart
    pipeline = _Pipeline(scenario, meter, with_new_entropy(options), scenario.restart.epoch)
    return new_process(scenario, unbroken, pipeline.load)


def outline(scenario: BaseScenario, meter: Meter) -> tuple[list[int | None], Reason | None]:
    check_workers(loader_of(scenario), meter)
    return [None], intent.unseeded(scenario)


class _Pipeline:
    def __init__(self, scenario: BaseScenario, meter: Meter, options: RunOptions, first_epoch: int = 0) -> None:
        self._loader = DataLoader(loader_of(scenario), scenario.replicas, meter, options.trace)
        self._ranks, self._first_epoch = range(scenario.replicas), first_epoch
        self.storage = Storage(scenario.data, meter)
        self._stages, self._settings = enabled(scenario), loader_of(scenario)
        self._meter, self._options = meter, options

    def load(self, epoch: int) -> list[Epoch]:
        return [self._loader.iterate(self._read, rank, epoch) for rank in self._ranks]

    def _read(self, worker: Worker) -> Iterator:
        self._meter.hold(self.storage.data.file_count, COPY)
        items = Items(np.arange(self.storage.data.file_count))
        visit = Visit(_SHARDS, [items]) if self._options.trace_of(worker.rank, worker.epoch) else None
        for place, op in self._stages:
            self._meter.charge(2 * CALL + COPY * (len(items.values) + sum(map(len, items.splits))))
            items = self._apply(items, op, place, worker) if len(items) else items
            if visit:
                visit = visit.then(station_of(op, place), items)
                visit.needs = partial(buffer.asked_for, op) if isinstance(op, BufferStage) else None
        return ReplayIterator(self._meter, items, visit)

    def _apply(self, items: Items, op: Operator, place: int, worker: Worker) -> Items:
        match op:
            case BufferStage():
                return self._shuffle(items, op, place, worker)
            case SplitByNode():
                return items.every(worker.replicas, worker.rank)
            case SplitByWorker():
                return items.every(worker.copies, worker.id)
            case Batched():
                return items.batch(op.batchsize, drop_remainder=not op.partial)
        return self._samples(items)

    def _samples(self, shards: Items) -> Items:
        sizes = self.storage.file_sizes(shards.values)
        self._meter.charge(DRAW * len(sizes))
        self._meter.hold(int(sizes.sum()), 2 * COPY)
        return Items(self.storage.rows_at(ranges(self.storage.file_starts(shards.values), sizes)))

    def _shuffle(self, items: Items, op: BufferStage, place: int, worker: Worker) -> Items:
        self._meter.charge(FAR_DRAW * sum(map(len, items.splits)))
        return items.gather(buffer.shuffle(len(items), op, self._seed(op, place, worker), self._meter))

    def _seed(self, op: BufferStage, place: int, worker: Worker) -> int:
        seed = (op.seed or 0) + worker.rank * op.seed_per_replica
        if isinstance(op, DetShuffle):
            counted = (worker.epoch - self._first_epoch) * self._settings.keeps_count
            return seed + self._first_epoch * op.resumes + counted
        if op.seed is None:  # it takes the process id and the clock, and we stand in for them
            return zlib.crc32(f"{self._options.entropy} {place} {worker}".encode())
        return seed

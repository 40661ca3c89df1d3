"""The order of a streaming IterableDataset, bit for bit."""

from dataclasses import replace

import numpy as np

from ....core.errors import ScenarioError
from ....core.intent import Reason
from ....core.items import EMPTY
from ....core.meter import COPY, DRAW, SOLVE, Meter
from ....core.operator import Trait, any_has
from ....core.options import RunOptions
from ....core.pull import Iterator, ReplayIterator
from ....core.run import Epoch, Run, from_keys
from ....core.run import Stream as Delivered
from ....core.scenario import BaseScenario, enabled
from ....core.sources import joined
from ....core.storage import Storage
from ....core.trace import stride_of
from ...torch_loader.loader import DataLoader, Worker, check_workers, streams_of
from ...torch_loader.restart import in_order_of_replicas, is_stateful, new_process
from .. import intent
from ..model import loader_of
from .build import Process, build
from .reading import Reader
from .saved import rest_of
from .stateful import Checkpoint, check_loads, checkpoint_of

MODELLED = "datasets 5.2"


def execute(scenario: BaseScenario, meter: Meter, options: RunOptions) -> Run:
    script, ranks = _Script(scenario, meter, options), range(scenario.replicas)
    train = [[script.train(rank, epoch) for rank in ranks] for epoch in range(scenario.epochs)]
    streams = script.with_validation(streams_of("train", train), scenario.epochs)
    return Run(script.storage, streams, intent.intent_of(scenario), MODELLED, unrepeatable=intent.unseeded(scenario))


def resume(scenario: BaseScenario, meter: Meter, options: RunOptions, unbroken: Run) -> list[Delivered]:
    restart, loader, ranks = scenario.restart, loader_of(scenario), range(scenario.replicas)
    assert restart
    script = _Script(scenario, meter, options, is_restarted=True)
    saved = [
        checkpoint_of(each.epochs[restart.epoch], restart, loader) for each in unbroken.train if is_stateful(scenario)
    ]

    def load(epoch: int) -> list[Epoch]:
        if saved and epoch == restart.epoch:
            return [script.train_from(saved[rank], rank, epoch) for rank in ranks]
        if saved and not loader.set_epoch and loader.keeps_its_stream:  # the stream takes it for the saved epoch
            return [script.train_from(Checkpoint(saved[rank].items, 0, False), rank, epoch) for rank in ranks]
        return [script.train(rank, epoch) for rank in ranks]

    train = new_process(scenario, unbroken, load, restores_itself=True)
    return script.with_validation(train, scenario.epochs - restart.epoch)


def outline(scenario: BaseScenario, meter: Meter) -> tuple[list[int | None], Reason | None]:
    check_workers(loader_of(scenario), meter)
    return [None], intent.unseeded(scenario)


class _Script:
    """The training script, which all replicas run side by side."""

    def __init__(self, scenario: BaseScenario, meter: Meter, options: RunOptions, is_restarted: bool = False) -> None:
        self._settings, self._meter, self._options = loader_of(scenario), meter, options
        self._loader = DataLoader(self._settings, scenario.replicas, meter, options.trace)
        self.storage = Storage(scenario.data, meter)
        self._reader = Reader(self.storage, stride_of(scenario.data), scenario.pipeline)
        meter.keep(scenario.data.file_count * scenario.replicas)
        meter.charge(SOLVE / 4 * scenario.replicas * len(scenario.pipeline) * len(scenario.data.parts))
        stages, entropy = enabled(scenario), f"{options.entropy}{' again' * is_restarted}"
        of_join = str(options.entropy) if is_stateful(scenario) else entropy  # its generator is saved
        processes = (Process(rank, scenario.replicas, entropy, of_join) for rank in range(scenario.replicas))
        self._streams = [build(self.storage, stages, process, meter) for process in processes]
        self._parts = joined(scenario.data, stages)
        self._check_features()

    def _check_features(self) -> None:
        """After a map, the join finds out a source's columns from its first rows."""
        for stream, _ in self._streams:
            if self._parts and stream.join:
                for branch, stages in zip(stream.join.branches, self._parts.branches, strict=True):
                    if any_has(stages, Trait.MAPS) and not len(self._reader.read(branch.at_epoch(0), 1)):
                        why = "interleave_datasets fails on a source that is empty after a map; leave it some rows."
                        raise ScenarioError(("pipeline", self._parts.place), why)

    def train(self, rank: int, epoch: int) -> Epoch:
        stream = self._streams[rank][0].at_epoch(epoch if self._settings.set_epoch else 0)
        reader = replace(self._reader, trace=self._options.trace_of(rank, epoch))

        def read(worker: Worker) -> Iterator:
            own = stream.in_worker(worker.num_workers, worker.id) if worker.num_workers else stream
            return ReplayIterator(self._meter, *reader.visit(own))

        return self._with_passes(self._loader.iterate(read, rank, epoch))

    def train_from(self, saved: Checkpoint, rank: int, epoch: int) -> Epoch:
        number = epoch if self._settings.set_epoch else 0
        stream, copies = self._streams[rank][0].at_epoch(number), len(saved.items)

        def read(worker: Worker) -> Iterator:
            index, own = (worker.id + saved.next_worker) % copies, stream
            if worker.num_workers:
                own = stream.in_worker(copies, index)
                check_loads(stream, own, saved.items[index], number)
            if saved.has_ended or not own.shard_count:
                return ReplayIterator(self._meter, EMPTY)
            return ReplayIterator(self._meter, rest_of(own, self._reader, saved.items[index]))

        loaded = self._with_passes(self._loader.iterate(read, rank, epoch))
        return (
            loaded if loaded.workers is None else replace(loaded, workers=(loaded.workers + saved.next_worker) % copies)
        )

    def with_validation(self, train: list[Delivered], epochs: int) -> list[Delivered]:
        if self._parts:
            train = [self._by_source(each) for each in train]
        return in_order_of_replicas(train, streams_of("validation", self._validate(epochs)))

    def _by_source(self, stream: Delivered) -> Delivered:
        """A pass is finished once all sources that are drawn from have made it."""
        spans = []
        for span, epoch in zip(stream.iterators, stream.epochs, strict=True):
            if not epoch.is_first_pass:
                self._meter.charge(DRAW * len(epoch.rows))
                passes = np.zeros(len(self.storage.data.parts), np.int64)
                np.maximum.at(passes, self.storage.sources_of(epoch.rows), epoch.passes + 1)
                span = replace(span, finished=int(passes[passes > 0].min()))
            spans.append(span)
        return replace(stream, iterators=spans)

    def _validate(self, epochs: int) -> list[list[Epoch]]:
        """What each replica validates on, in each epoch. It is empty if there is no split."""
        own, trace = [], self._options.trace
        for rank, stream in enumerate(held for _, held in self._streams if held):
            reader = replace(self._reader, trace=trace and self._options.trace_of(rank, trace.epochs.start))
            items, visit = reader.visit(stream.at_epoch(0))
            if trace and visit:
                for epoch in trace.epochs:
                    trace.deliver(rank, epoch, visit, validating=True)
            own.append(from_keys(items, reader.stride))
            self._meter.keep(len(own[-1].rows))
        return [[self._loader.replay(each) for each in own] for _ in range(epochs)]

    def _with_passes(self, loaded: Epoch) -> Epoch:
        self._meter.charge(COPY * len(loaded.rows))
        epoch = replace(from_keys(loaded.items, self._reader.stride), workers=loaded.workers)
        for _ in range(int(epoch.passes.max(initial=0))):
            self._meter.count_pass()
        return epoch

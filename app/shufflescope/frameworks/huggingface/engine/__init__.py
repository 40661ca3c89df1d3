"""The order of a streaming IterableDataset, bit for bit."""

from dataclasses import replace

import numpy as np

from ....core.intent import Reason
from ....core.meter import COPY, SOLVE, Meter
from ....core.options import RunOptions
from ....core.pull import Iterator, ReplayIterator
from ....core.run import Epoch, Run, from_keys
from ....core.scenario import BaseScenario, enabled
from ....core.storage import Storage
from ....core.trace import stride_of
from ...torch_loader.loader import DataLoader, Worker, check_workers, streams_of
from .. import intent
from ..model import loader_of
from .build import Process, build
from .reading import Reader
from .stream import Stream

MODELLED = "datasets 5.2"


def execute(scenario: BaseScenario, meter: Meter, options: RunOptions) -> Run:
    script, ranks = _Script(scenario, meter, options), range(scenario.replicas)
    train = [[script.train(rank, epoch) for rank in ranks] for epoch in range(scenario.epochs)]
    streams = [*streams_of("train", train), *streams_of("validation", script.validate(scenario.epochs))]
    streams.sort(key=lambda stream: stream.replica)
    return Run(script.storage, streams, intent.intent_of(scenario), MODELLED, unrepeatable=intent.unseeded(scenario))


def outline(scenario: BaseScenario, meter: Meter) -> tuple[list[int | None], Reason | None]:
    check_workers(loader_of(scenario), meter)
    return [None], intent.unseeded(scenario)


class _Script:
    """The training script, which all replicas run side by side."""

    def __init__(self, scenario: BaseScenario, meter: Meter, options: RunOptions) -> None:
        self._settings, self._meter, self._options = loader_of(scenario), meter, options
        self._loader = DataLoader(self._settings, scenario.replicas, meter, options.trace)
        self.storage = Storage(scenario.data, meter)
        self._reader = Reader(self.storage, stride_of(scenario.data), scenario.pipeline)
        meter.keep(scenario.data.files * scenario.replicas)
        meter.charge(SOLVE / 4 * scenario.replicas * len(scenario.pipeline))
        stored, stages = Stream(meter, np.arange(scenario.data.files)), enabled(scenario)
        processes = (Process(rank, scenario.replicas, options.entropy) for rank in range(scenario.replicas))
        self._streams = [build(stored, stages, process) for process in processes]

    def train(self, rank: int, epoch: int) -> Epoch:
        stream = self._streams[rank][0].at_epoch(epoch if self._settings.set_epoch else 0)
        reader = replace(self._reader, trace=self._options.trace_of(rank, epoch))

        def read(worker: Worker) -> Iterator:
            own = stream.in_worker(worker.num_workers, worker.id) if worker.num_workers else stream
            return ReplayIterator(self._meter, *reader.visit(own))

        return self._with_passes(self._loader.iterate(read, rank, epoch))

    def validate(self, epochs: int) -> list[list[Epoch]]:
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

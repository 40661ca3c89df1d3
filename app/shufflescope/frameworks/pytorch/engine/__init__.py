"""The order of PyTorch's samplers, iterable datasets and DataPipes, bit for bit."""

from functools import partial
from itertools import product

import numpy as np

from ....core.arrays import Ints
from ....core.intent import Reason
from ....core.items import Items
from ....core.meter import DRAW, Meter
from ....core.operator import Trait, engine_of
from ....core.options import RunOptions
from ....core.pull import Iterator, RangeIterator
from ....core.run import Epoch, Run, Stream, one_pass
from ....core.scenario import BaseScenario
from ....core.storage import Storage
from ....core.tap import Tap
from ....core.trace import Visit, station_of, stored_rows, validation_batches
from ...data_split.engine import parts_of_replicas, training_parts
from ...torch_loader.generator import Generator
from ...torch_loader.loader import DataLoader, Worker, check_workers, every_nth_step, streams_of
from ...torch_loader.restart import in_order_of_replicas, is_stateful, new_process, with_new_entropy
from .. import intent
from ..model import OPERATORS, DistributedSampler, loader_of
from . import operators, samplers, stations
from .pipe import PipeCopy
from .replica import Replica

MODELLED = "PyTorch 2.13"
_APPLY = engine_of(operators.__name__, OPERATORS)


def execute(scenario: BaseScenario, meter: Meter, options: RunOptions) -> Run:
    script = _Script(scenario, meter, options)
    train = streams_of("train", [script.train(epoch) for epoch in range(scenario.epochs)])
    validation = streams_of("validation", script.validate(scenario.epochs))
    return Run(
        script.storage,
        in_order_of_replicas(train, validation),
        intent.intent_of(scenario),
        MODELLED,
        unrepeatable=intent.unseeded(scenario),
        caveat=intent.caveat(scenario),
        training_parts=training_parts(script.parts),
    )


def resume(scenario: BaseScenario, meter: Meter, options: RunOptions, unbroken: Run) -> list[Stream]:
    assert scenario.restart
    first = scenario.restart.epoch
    script = _Script(scenario, meter, with_new_entropy(options), first)
    if is_stateful(scenario):
        for rank, (new, parts) in enumerate(zip(script.replicas, script.parts, strict=True)):
            new.load_state(Replica(scenario, rank, parts, meter, options.entropy), first)
    train = new_process(scenario, unbroken, script.train)
    return in_order_of_replicas(train, streams_of("validation", script.validate(scenario.epochs - first)))


def outline(scenario: BaseScenario, meter: Meter) -> tuple[list[int | None], Reason | None]:
    check_workers(loader_of(scenario), meter)
    return [None], intent.unseeded(scenario)


class _Script:
    """The training script, which all replicas run side by side."""

    def __init__(self, scenario: BaseScenario, meter: Meter, options: RunOptions, first_epoch: int = 0) -> None:
        self._first_epoch, self._cycled = first_epoch, list[Epoch]()
        self._settings = settings = loader_of(scenario)
        self._loader = DataLoader(settings, scenario.replicas, meter, options.trace)
        if settings.dataset == "map" and not settings.sampler:
            size = scenario.data.train_size
            dropped = size % (settings.batch_size or 1) if settings.drop_last else 0
            meter.foresee((size - dropped) * scenario.epochs * scenario.replicas)
        self.storage = Storage(scenario.data, meter)
        self._meter, self._options, self._stages = meter, options, intent.active_stages(scenario)
        self.parts = parts_of_replicas(scenario, self.storage, meter, options.entropy)
        self.replicas = [Replica(scenario, rank, own, meter, options.entropy) for rank, own in enumerate(self.parts)]

    def train(self, epoch: int) -> list[Epoch]:
        """What each replica trains on in the next epoch, which has this number."""
        if not self._settings.cycle:
            return self._keep(self._load(epoch), epoch)
        kept = [self._loader.replay(each) for each in self._cycled] or self._keep(self._load(epoch), epoch)
        if not self._cycled and (trace := self._options.trace):
            for rank, traced in product(trace.replicas, trace.epochs):
                recorded = [] if traced else [trace.deliveries[rank, 0, False].visit]
                trace.deliver(rank, traced, Visit(stations.CYCLE, [kept[rank].items], recorded))
        self._cycled = kept
        return kept

    def validate(self, epochs: int) -> list[list[Epoch]]:
        """The same for validation. It is empty if there is none."""
        split = self.storage.data.split
        size = split and split.validation_batch_size
        rows = [Items(each.validation) for each in self.parts if len(each.validation)]
        own = [one_pass(each.batch(size, drop_remainder=False) if size else each) for each in rows]
        if own and (trace := self._options.trace):
            for rank, epoch in product(trace.replicas, trace.epochs):
                visit = Visit(stored_rows(self.storage.data), [rows[rank]])
                visit = visit.then(validation_batches(size), own[rank].items) if size else visit
                trace.deliver(rank, epoch, visit, validating=True)
        return [[self._loader.replay(each) for each in own] for _ in range(epochs)]

    def _keep(self, loaded: list[Epoch], epoch: int) -> list[Epoch]:
        if not self._settings.shard_batches:
            return loaded
        kept = [every_nth_step(each, len(loaded), rank) for rank, each in enumerate(loaded)]
        for rank, each in enumerate(kept):
            if trace := self._options.trace_of(rank, epoch):
                whole, _, steps = trace.deliveries[rank, epoch, False]
                trace.deliver(
                    rank, epoch, whole.then(stations.OWN_BATCHES, each.items, np.arange(rank, steps, len(kept)))
                )
        return kept

    def _load(self, epoch: int) -> list[Epoch]:
        """What each replica's loader yields."""
        sampler, replicas = self._settings.sampler, self.replicas
        if isinstance(sampler, DistributedSampler):  # it has its own generator, so no other draw matters
            known = 0 if sampler.late and epoch == self._first_epoch else epoch  # nothing has called set_epoch yet
            listed = samplers.distributed(sampler, self.parts[0].size, len(replicas), known, self._meter)
            return [self._fetch(listed, rank, epoch, len(replicas)) for rank in range(len(replicas))]
        shared_seeds = [replica.start_epoch(epoch) for replica in replicas]
        if self._settings.dataset == "map":
            delivered = [self._fetch(each.sample(self.storage), rank, epoch) for rank, each in enumerate(replicas)]
        else:
            read = partial(self._read, self._shuffler_seeds(shared_seeds[0]))  # rank 0 broadcasts its seed
            delivered = [self._loader.iterate(read, rank, epoch) for rank in range(len(replicas))]
        for replica in replicas:
            replica.finish_epoch()
        return delivered

    def _fetch(self, indices: Ints, rank: int, epoch: int, sharers: int = 1) -> Epoch:
        """The loader's epoch, if so many replicas share the sampler's indices."""
        parts, visit = self.parts[rank], None
        if self._options.trace_of(rank, epoch):
            self._meter.hold(parts.size + len(indices), DRAW / 2)
            stored = Visit(stored_rows(self.storage.data), [Items(parts.rows_at(np.arange(parts.size)))])
            visit = stations.sampled(self._settings, stored, indices)
            visit = stations.own_share(visit, sharers, rank) if sharers > 1 else visit
        own = indices[rank::sharers].copy() if sharers > 1 else indices
        return self._loader.fetch(Items(parts.rows_at(own)), rank, epoch, visit)

    def _shuffler_seeds(self, shared_seed: int | None) -> dict[int, int]:
        if shared_seed is None:
            return {}
        generator = Generator(shared_seed, self._meter)
        return {index: generator.seed() for index, op in reversed(self._stages) if op.has(Trait.SHUFFLES)}

    def _read(self, seeds: dict[int, int], worker: Worker, stages: int | None = None) -> Iterator:
        """The worker's copy of the dataset, up to so many of its stages."""
        stages = len(self._stages) if stages is None else stages
        trace, parts = self._options.trace_of(worker.rank, worker.epoch), self.parts[worker.rank]
        if not stages:
            source = partial(RangeIterator, self._meter, parts.size, parts.rows_at)
            return Tap(trace, stored_rows(self.storage.data), source) if trace else source()
        index, op = self._stages[stages - 1]

        def apply() -> Iterator:
            after: Iterator = _APPLY[op.op](self._read(seeds, worker, stages - 1), op, index, PipeCopy(worker, seeds))
            return after

        return Tap(trace, station_of(op, index), apply) if trace else apply()

"""Grain's order, bit for bit. Any item follows from its index, so all that an iterator reads is computed at once."""

from dataclasses import replace

import numpy as np

from ....core.arrays import NO_INTS
from ....core.errors import ScenarioError
from ....core.intent import Reason
from ....core.items import Items
from ....core.meter import Meter
from ....core.operator import Trait, any_has, is_endless
from ....core.options import RunOptions
from ....core.run import Epoch, IteratorSpan, Run, Stream, from_keys, join, one_pass
from ....core.scenario import BaseScenario, enabled
from ....core.storage import Storage
from ....core.trace import stride_of
from ...data_split import engine as data_split
from ..intent import intent_of
from ..map_dataset.build import build
from ..map_dataset.cipher import Cipher
from ..map_dataset.datasets import Dataset, Job
from ..model import MODELLED
from . import visits
from .passes import Passes


def execute(scenario: BaseScenario, meter: Meter, options: RunOptions) -> Run:
    stages, storage = enabled(scenario), Storage(scenario.data, meter)
    job = Job(meter, Cipher(meter), stride_of(scenario.data))
    steps, cause = outline(scenario, meter)
    parts = data_split.parts_of_replicas(scenario, storage, meter, options.entropy)
    datasets = [build(scenario, stages, job, rank, own.rows_at) for rank, own in enumerate(parts)]
    read = _read(datasets, steps, scenario.epochs, meter)
    passes = Passes(read, storage, job, by_source=any_has(stages, Trait.JOINS))
    streams = []
    for rank, dataset in enumerate(datasets):
        items = passes.numbered(read[rank])
        finished = passes.finished(items, dataset.laps_done(len(items)) if len(items) < dataset.length else None)
        streams.append(_stream(rank, from_keys(items, job.stride), steps[rank], scenario.epochs, finished, meter))
        if scenario.data.split and len(held := Items(parts[rank].validation)):
            size = scenario.data.split.validation_batch_size
            whole = one_pass(held.batch(size, False) if size else held)
            streams.append(replace(_stream(rank, whole, None, scenario.epochs, 1, meter), name="validation"))
    if options.trace:
        visits.report(options.trace, scenario, datasets, steps, parts, passes)
    return Run(storage, streams, intent_of(scenario), MODELLED, steps, cause, None, data_split.training_parts(parts))


def outline(scenario: BaseScenario, meter: Meter) -> tuple[list[int | None], Reason | None]:
    stages, job = enabled(scenario), Job(meter, Cipher(meter), stride_of(scenario.data))
    steps = [scenario.steps_per_epoch] * scenario.replicas
    if scenario.steps_per_epoch is None and is_endless((op for _, op in stages), scenario.data):
        once = [(place, op) for place, op in stages if not op.repeats_forever]
        try:
            steps = [max(1, build(scenario, once, job, rank).length) for rank in range(scenario.replicas)]
        except ScenarioError as error:
            why = "An epoch is as long as the pipeline without its endless repeat, unless you set steps_per_epoch."
            raise type(error)(tuple(error.detail[0]["loc"]), f"{error.detail[0]['msg']} {why}") from None
    return steps, data_split.unseeded(scenario)


def _read(datasets: list[Dataset], steps: list[int | None], epochs: int, meter: Meter) -> list[Items]:
    """What one iterator of each replica delivers. Where each epoch has its own, all deliver the same."""
    read, rows = [], 0
    for dataset, own in zip(datasets, steps, strict=True):
        count, times = (min(dataset.length, own * epochs), 1) if own else (dataset.length, epochs)
        meter.foresee(rows + count * times)
        read.append(dataset.at(np.arange(count)))
        meter.foresee(rows := rows + len(read[-1].values) * times)
    return read


def _stream(rank: int, whole: Epoch, steps: int | None, count: int, finished: int, meter: Meter) -> Stream:
    if steps:
        epochs = [whole.between(at * steps, (at + 1) * steps) for at in range(count)]
        spans = [IteratorSpan(range(count), NO_INTS, finished)]
    else:
        epochs = [Epoch(whole.items, whole.passes) for _ in range(count)]
        spans = [IteratorSpan(range(at, at + 1), NO_INTS, finished) for at in range(count)]
    for _ in range(max(count, finished * len(spans))):
        meter.count_pass()
    for epoch in epochs:
        meter.deliver(len(epoch.rows), epoch.steps)
    return Stream("train", rank, epochs, spans)


def resume(scenario: BaseScenario, meter: Meter, options: RunOptions, unbroken: Run) -> list[Stream]:
    """An iterator's whole state is its next index. So a new one gives the old items again, from wherever it starts."""
    restart, streams = scenario.restart, []
    assert restart
    count = scenario.epochs - restart.epoch
    for old in unbroken.streams:
        steps = unbroken.steps[old.replica] if old.name == "train" else None
        epochs, last = old.epochs[restart.epoch :], old.iterators[-1]
        if old.name == "train" and restart.restore != "epoch":
            epochs[0] = epochs[0].between(restart.step)
        elif steps:
            whole, ends = join(old.epochs), [at * steps - restart.step for at in range(1, count + 1)]
            epochs = [whole.between(max(0, end - steps), end) for end in ends]
            last = replace(last, finished=int(whole.between(ends[-1]).passes.min(initial=last.finished)))
        for epoch in epochs:
            meter.deliver(len(epoch.rows), epoch.steps)
        spans = [range(count)] if steps else [range(at, at + 1) for at in range(count)]
        streams.append(replace(old, epochs=epochs, iterators=[replace(last, epochs=each) for each in spans]))
    return streams

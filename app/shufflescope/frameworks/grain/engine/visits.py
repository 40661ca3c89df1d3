"""What passes each operator, for Flow.

Grain asks upstream for single indices. Flow shows the same as a stream where it can: a shuffle has all of its input to
draw from, and a slice drops the items that it passes over. Where that input is too long, or a mix is read on from the
middle of its sources, Flow shows only the items that are asked for.
"""

from dataclasses import replace

import numpy as np

from ....core.arrays import Ints, ranks
from ....core.items import EMPTY, Items, concat
from ....core.meter import CALL, COPY
from ....core.scenario import BaseScenario
from ....core.trace import Station, Stock, Trace, Visit, station_of, stored_rows, validation_batches
from ...data_split.engine import Parts
from ..map_dataset.datasets import Batched, Dataset, Derived, Mixed, Repeated, Shuffled, Sliced, scaled
from .passes import Passes

_LONGEST = 4_000_000  # items of a stream
_BY_INDEX = "Any row can be read by its index. Here they stand in the order in which they are asked for."
_ASKS = "It works out which item to ask its input for, so only those pass through it."


class _NoStream(Exception):
    pass


def report(
    trace: Trace,
    scenario: BaseScenario,
    datasets: list[Dataset],
    steps: list[int | None],
    parts: list[Parts],
    passes: Passes,
) -> None:
    tracer = _Tracer(scenario, passes)
    wanted = {rank: own * trace.epochs.stop if (own := steps[rank]) else 2**63 for rank in trace.replicas}
    counts = {rank: min(wanted[rank], datasets[rank].length) for rank in wanted}
    try:
        lasts = {
            rank: tracer.streamed(datasets[rank], 0, count, count < wanted[rank]) for rank, count in counts.items()
        }
    except _NoStream:
        lasts = {rank: tracer.asked(datasets[rank], np.arange(count)) for rank, count in counts.items()}
    for rank, visit in lasts.items():
        whole, own = visit.parts[0], steps[rank]
        for epoch in trace.epochs:
            if own:  # one iterator runs on, and has got so far
                visit.parts = [whole.slice(0, (epoch + 1) * own)]
            trace.deliver(rank, epoch, visit, min(epoch * (own or 0), len(whole)))
            if len(parts[rank].validation):
                trace.deliver(rank, epoch, _validation(scenario, Items(parts[rank].validation)), validating=True)


def _validation(scenario: BaseScenario, rows: Items) -> Visit:
    visit = Visit(stored_rows(scenario.data), [rows])
    size = scenario.data.split and scenario.data.split.validation_batch_size
    return visit.then(validation_batches(size), rows.batch(size, False)) if size else visit


class _Tracer:
    def __init__(self, scenario: BaseScenario, passes: Passes) -> None:
        self._scenario, self._passes = scenario, passes

    def streamed(self, dataset: Dataset, start: int, count: int, ended: bool, first_pass: int = 0) -> Visit:
        """The first `count` items of the lap that begins at `start`. Keys count their passes from `first_pass`."""
        if count > min(_LONGEST, dataset.length) or (count and start % dataset.length):
            raise _NoStream
        dataset.job.meter.charge(10 * CALL + 10 * COPY * count)
        visit, indices = Visit(self._station(dataset), ended=ended), scaled(np.arange(count), 1, start)
        if isinstance(dataset, Mixed):
            turns, asked = dataset.asks(indices)
            visit.inputs = [
                self.streamed(parent, int(own[0]) if len(own) else 0, len(own), False, first_pass)
                for parent, own in zip(dataset.parents, asked, strict=True)
            ]
            return self._joined(visit, turns)
        if isinstance(dataset, Repeated):
            return self._repeated(visit, dataset, start, count, first_pass)
        if isinstance(dataset, Derived):
            return self._derived(visit, dataset, indices, first_pass)

        def between(first: int, stop: int) -> Items:
            items = dataset.at(scaled(np.arange(first, min(stop, dataset.length)), 1, start))
            return self._passes.numbered(items).shifted(-first_pass * dataset.job.stride)

        return replace(visit, parts=[between(0, count)], stock=Stock(dataset.length, between))

    def _repeated(self, visit: Visit, dataset: Repeated, start: int, count: int, first_pass: int) -> Visit:
        length = dataset.parent.length
        for lap, done in enumerate(range(0, count or 1, length or 1)):
            ended = visit.ended or done + length < count
            own = self.streamed(dataset.parent, start + done, min(length, count - done), ended, first_pass + lap)
            visit.inputs.append(replace(own, first_pass=lap))
        visit.parts = [concat([each.parts[0].shifted(each.first_pass * dataset.job.stride) for each in visit.inputs])]
        return visit

    def _derived(self, visit: Visit, dataset: Derived, indices: Ints, first_pass: int) -> Visit:
        length, count = dataset.parent.length, len(indices)
        start = int(indices[0]) // dataset.length * length if count else 0
        needed, ended = length if count else 0, visit.ended
        if isinstance(dataset, Shuffled):
            visit.needs, ended = lambda outputs: np.full(len(outputs), length + 1), ended or count > 0
        elif isinstance(dataset, Batched):
            needed, ended = min(length, count * dataset.size), ended or count * dataset.size > length
        elif isinstance(dataset, Sliced):
            needed, ended = dataset.kept[count - 1] + 1 if count else 0, ended and dataset.kept.stop >= length
        visit.inputs = [self.streamed(dataset.parent, start, length if ended else needed, ended, first_pass)]
        arrivals = visit.inputs[0].parts[0]
        if not count:
            visit.parts = [EMPTY]
        elif isinstance(dataset, Batched):
            visit.parts = [dataset.grouped(arrivals, indices)]
        else:
            visit.picks = (dataset.asks(indices) - start).astype(np.int64)
            visit.parts = [arrivals.gather(visit.picks)]
        return visit

    def asked(self, dataset: Dataset, indices: Ints) -> Visit:
        """Just the items at these indices."""
        dataset.job.meter.charge(10 * CALL + 10 * COPY * len(indices))
        visit = Visit(station := self._station(dataset), ended=False)
        if isinstance(dataset, Mixed):
            turns, asked = dataset.asks(indices)
            visit.inputs = [self.asked(parent, own) for parent, own in zip(dataset.parents, asked, strict=True)]
            return self._joined(visit, turns)
        if not isinstance(dataset, Derived):
            rows = self._passes.numbered(dataset.at(indices))
            return Visit(replace(station, about=_BY_INDEX), [rows], ended=False)
        visit.inputs = [self.asked(dataset.parent, dataset.asks(indices) if len(indices) else indices)]
        arrivals = visit.inputs[0].parts[0]
        if isinstance(dataset, Batched):
            return replace(visit, parts=[dataset.grouped(arrivals, indices) if len(indices) else EMPTY])
        return replace(visit, station=replace(station, role="pass", about=f"{station.about} {_ASKS}"), parts=[arrivals])

    def _joined(self, visit: Visit, turns: Ints) -> Visit:
        items = concat([each.parts[0] for each in visit.inputs]).gather(ranks(turns))
        return replace(visit, parts=[items], turns=turns, lanes=[each.name for each in self._scenario.data.parts])

    def _station(self, dataset: Dataset) -> Station:
        if dataset.place < 0:
            return stored_rows(self._scenario.data)
        return station_of(self._scenario.pipeline[dataset.place], dataset.place)

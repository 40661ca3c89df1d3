"""Reads a stream. The values that flow are keys: pass * stride + row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ....core.arrays import ranges
from ....core.items import EMPTY, Items, concat
from ....core.limits import check_count
from ....core.meter import CALL, COPY, DRAW
from ....core.operator import Operator
from ....core.pull import ALL
from ....core.storage import Storage
from ....core.trace import FIRST, LAST, Station, Trace, Visit, station_of
from ..model import StreamBatch, StreamRepeat
from . import buffer as buffers
from .stream import Buffer, Cut, EveryNth, Step, Stream

_SHARDS = Station(
    FIRST,
    "Shards",
    "source",
    "The shards that this lane reads in this epoch. A shuffle and set_epoch have reordered the list, "
    "and replicas and workers have taken their shares of it, before any row is read.",
)
_READ = Station(FIRST + 1, "Read", "open", "Reads each shard from start to end. A shuffle has several read in turns.")


@dataclass(frozen=True)
class Reader:
    storage: Storage
    stride: int
    pipeline: Sequence[Operator]
    trace: Trace | None = None

    def read(self, stream: Stream, most: int = ALL) -> Items:
        """Its first `most` items. Each step asks for no more than decides those, so that a take of a few is cheap."""
        return self.visit(stream, most)[0]

    def visit(self, stream: Stream, most: int = ALL) -> tuple[Items, Visit | None]:
        """The same, with the visit of its last step if the run is traced."""
        if not self.trace:
            return self._read(stream, most), None
        visit = self.trace.open(self._station(stream))
        if not stream.steps:
            visit.inputs.append(Visit(_SHARDS, [Items(stream.shards)]))
        with self.trace.at_work(visit):
            items = self._read(stream, most)
        visit.parts, visit.ended = [items], len(items) < most
        return items, visit

    def _station(self, stream: Stream) -> Station:
        if not stream.steps:
            return _READ
        place = stream.places[len(stream.steps) - 1]
        station = station_of(self.pipeline[place], place)
        return replace(station, place=LAST - 20) if isinstance(stream.steps[-1], EveryNth) else station

    def _read(self, stream: Stream, most: int) -> Items:
        stream.meter.charge(8 * CALL)
        if not most or not len(stream.shards):
            return EMPTY
        if not stream.steps:
            return self._shards(stream, min(most, ALL))
        items = self._step(replace(stream, steps=stream.steps[:-1]), stream.steps[-1], min(most, ALL))
        stream.meter.charge(COPY * (len(items.values) + sum(map(len, items.splits))))
        return items.slice(0, most)

    def _step(self, upstream: Stream, step: Step, most: int) -> Items:
        match step:
            case Buffer():
                return self._shuffle(upstream, step, most)
            case Cut(takes=True):
                return self.read(upstream, min(most, step.count))
            case Cut():
                return self.read(upstream, most + step.count).slice(step.count)
            case EveryNth():
                return self.read(upstream, most * step.step).every(step.step, step.offset)
            case StreamBatch():
                return self.read(upstream, most * step.batch_size).batch(step.batch_size, step.drop_last_batch)
            case StreamRepeat():
                return self._repeat(upstream, step.count, most)

    def _shards(self, stream: Stream, most: int) -> Items:
        stream.meter.charge(DRAW * len(stream.shards))
        sizes = self.storage.file_sizes(stream.shards)
        sizes = np.diff(np.minimum(np.cumsum(sizes), most), prepend=0)
        stream.meter.hold(int(sizes.sum()), 2 * COPY)
        return Items(self.storage.rows_at(ranges(self.storage.file_starts(stream.shards), sizes)))

    def _repeat(self, upstream: Stream, count: int, most: int) -> Items:
        once, meter = self.read(upstream, most), upstream.meter
        if not len(once):
            return once
        times, passes = min(count, -(-most // len(once))), int(once.values.max()) // self.stride + 1
        check_count(("pipeline",), "passes", times * passes, meter.limits.passes)
        meter.hold(times * len(once.values), 3 * COPY)
        if visit := self.trace and self.trace.current:
            visit.inputs = [replace(visit.inputs[0], first_pass=time * passes) for time in range(times)]
        tiled = once.gather(np.tile(np.arange(len(once)), times))
        return Items(tiled.values + np.repeat(np.arange(times) * passes * self.stride, len(once.values)), tiled.splits)

    def _shuffle(self, upstream: Stream, buffer: Buffer, most: int) -> Items:
        """Each lane runs the steps before the buffer on its own, over its own block of the shards."""
        meter, count = upstream.meter, min(buffer.lanes, len(upstream.shards))
        meter.reserve(8 * CALL * count)
        # The buffer holds under twice its size, so nothing further on can change the first items that come out.
        wanted, lanes, held = most + 2 * buffer.size, [], 0
        for shards in np.array_split(upstream.shards, count):
            lanes.append(self.read(replace(upstream, shards=shards), wanted))
            meter.hold(held := held + len(lanes[-1].values))
        if not len(items := concat(lanes)):
            return items
        order, ends = buffers.in_turns([len(lane) for lane in lanes], buffer.chunk, meter)
        spans = buffers.rounds(buffer, ends, meter)
        if visit := self.trace and self.trace.current:
            visit.turns = np.repeat(np.arange(count), [len(lane) for lane in lanes])[order]
            visit.needs = partial(buffers.asked_for, spans)
        buffers.permute(order, buffer, spans, meter)
        meter.charge(DRAW * sum(map(len, items.splits)))
        return items.gather(order[:most])

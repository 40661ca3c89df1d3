"""Reads a stream. The values that flow are keys: pass * stride + row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ....core.arrays import Ints, ranges
from ....core.items import EMPTY, Items, concat
from ....core.limits import check_count
from ....core.meter import CALL, COPY, DRAW, Meter
from ....core.operator import Operator, Trait
from ....core.pull import ALL
from ....core.storage import Storage
from ....core.trace import FIRST, LAST, Station, Trace, Visit, station_of
from ..model import StreamBatch, StreamRepeat
from . import buffer as buffers
from . import joining
from .stream import Buffer, Cut, EveryNth, Join, Step, Stream

_SHARDS = Station(
    FIRST,
    "Shards",
    "source",
    "The shards that this lane reads in this epoch. A shuffle and set_epoch have reordered the list, "
    "and replicas and workers have taken their shares of it, before any row is read.",
)
_READ = Station(FIRST + 1, "Read", "open", "Reads each shard from start to end. A shuffle has several read in turns.")
_STARTS_OVER = "A source that has run out starts over, in the same order, until every source has run out once."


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
        if not stream.steps and not stream.join:
            visit.inputs.append(Visit(_SHARDS, [Items(stream.shards)]))
        with self.trace.at_work(visit):
            items = self._read(stream, most)
        visit.parts, visit.ended = [items], len(items) < most
        return items, visit

    def _station(self, stream: Stream) -> Station:
        if not stream.steps:
            join = stream.join
            return station_of(self.pipeline[join.place], join.place) if join else _READ
        place = stream.places[len(stream.steps) - 1]
        if self.pipeline[place].has(Trait.JOINS):
            return Station(place - 0.5, "Start over", "repeat", _STARTS_OVER)
        station = station_of(self.pipeline[place], place)
        return replace(station, place=LAST - 20) if isinstance(stream.steps[-1], EveryNth) else station

    def _read(self, stream: Stream, most: int) -> Items:
        stream.meter.charge(8 * CALL)
        if not most or not stream.shard_count:
            return EMPTY
        if not stream.steps:
            most = min(most, ALL)
            return self._join(stream.join, stream.meter, most) if stream.join else self._shards(stream, most)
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

    def _sizes(self, stream: Stream) -> Ints:
        stream.meter.charge(DRAW * len(stream.shards) * (4 if self.storage.data.sources else 1))
        return self.storage.file_sizes(stream.shards)

    def _shards(self, stream: Stream, most: int) -> Items:
        sizes = np.diff(np.minimum(np.cumsum(self._sizes(stream)), most), prepend=0)
        stream.meter.hold(int(sizes.sum()), 2 * COPY)
        return Items(self.storage.rows_at(ranges(self.storage.file_starts(stream.shards), sizes)))

    def _join(self, join: Join, meter: Meter, most: int) -> Items:
        """The sources' lengths decide the turns, so each is read no further than it is drawn from."""
        lengths = [self._length(each) for each in join.branches]
        turns = joining.turns_of(join.choice, joining.untouched(lengths), meter, most)
        sources, inputs = turns.sources[turns.gives][:most], []
        counts = np.bincount(sources, minlength=len(lengths)).tolist()
        for branch, length, count in zip(join.branches, lengths, counts, strict=True):
            if join.choice.strategy == "all_exhausted":
                branch = branch.then(StreamRepeat(count=max(1, -(-count // max(length, 1)))), join.place)
            inputs.append(self.read(branch, count))
        if visit := self.trace and self.trace.current:
            visit.turns, visit.lanes = sources, [each.name for each in self.storage.data.parts]
        return joining.in_turns(inputs, sources, meter)

    def _length(self, stream: Stream) -> int:
        """How many items a source gives."""
        stream.meter.charge(2 * CALL)
        if not stream.steps:
            stream.meter.charge(6 * CALL)
            return int(self._sizes(stream).sum())
        upstream, step = replace(stream, steps=stream.steps[:-1]), stream.steps[-1]
        if isinstance(step, Buffer) and any(isinstance(each, StreamBatch) for each in upstream.steps):
            lanes = min(step.lanes, upstream.shard_count)  # each has a short batch of its own
            return min(ALL, sum(self._length(upstream.block(lanes, index)) for index in range(lanes)))
        length = self._length(upstream)
        match step:
            case Cut():
                return min(length, step.count) if step.takes else max(0, length - step.count)
            case StreamBatch():
                return length // step.batch_size if step.drop_last_batch else -(-length // step.batch_size)
            case StreamRepeat():
                return min(ALL, length * step.count)
        return length

    def _repeat(self, upstream: Stream, count: int, most: int) -> Items:
        once = self.read(upstream, most)
        if not len(once):
            return once
        times = min(count, -(-most // len(once)))
        items = self.over_and_over(once, min(times * len(once), most), upstream.meter, by_source=bool(upstream.join))
        if visit := self.trace and self.trace.current:
            passes = int(once.values.max()) // self.stride + 1
            visit.inputs = [replace(visit.inputs[0], first_pass=time * passes) for time in range(times)]
            visit.picks = np.arange(len(items))
        return items

    def over_and_over(self, once: Items, count: int, meter: Meter, by_source: bool = False) -> Items:
        """So many items, with later passes each time that they start over."""
        if count <= len(once) or not len(once):
            return once.slice(0, max(count, 0))
        times, passes = -(-count // len(once)), self._passes_in(once, once, by_source)
        check_count(("pipeline",), "passes", times * int(passes.max()), meter.limits.passes)
        meter.hold(times * len(once.values), 3 * COPY)
        tiled = once.gather(np.tile(np.arange(len(once)), times))
        values = tiled.values.reshape(times, -1) + np.arange(times)[:, None] * (passes * self.stride)
        return Items(values.ravel(), tiled.splits).slice(0, count)

    def in_later_pass(self, items: Items, once: Items, time: int, by_source: bool = False) -> Items:
        """Some of the items of `once`, as they are after it has started over so many times."""
        if not time:
            return items
        return Items(items.values + time * self.stride * self._passes_in(once, items, by_source), items.splits)

    def _passes_in(self, once: Items, items: Items, by_source: bool) -> Ints:
        """How many passes `once` makes: one number, or that of its own source for each row of `items`."""
        if not by_source:
            return np.array([once.values.max(initial=0) // self.stride + 1])
        passes = np.ones(len(self.storage.data.parts), np.int64)
        np.maximum.at(passes, self.storage.sources_of(once.values % self.stride), once.values // self.stride + 1)
        return passes[self.storage.sources_of(items.values % self.stride)]

    def _shuffle(self, upstream: Stream, buffer: Buffer, most: int) -> Items:
        """Each lane runs the steps before the buffer on its own, over its own block of the shards."""
        meter, count = upstream.meter, min(buffer.lanes, upstream.shard_count)
        meter.reserve(8 * CALL * count)
        # The buffer holds under twice its size, so nothing further on can change the first items that come out.
        wanted, lanes, held = most + 2 * buffer.size, [], 0
        for index in range(count):
            lanes.append(self.read(upstream.block(count, index), wanted))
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

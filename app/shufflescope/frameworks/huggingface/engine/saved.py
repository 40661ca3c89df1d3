"""What a stream gives after its saved state was loaded.

The library's steps hand on tables of rows, or single items after a map or a batch. Each saves where it stands, but not
what it holds. Here the outermost level of `Items` is those tables.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ....core.arrays import Ints, distinct, ranges, splits_of
from ....core.items import EMPTY, Items, concat
from ....core.meter import CALL, COPY, DRAW, Meter
from ....core.pull import ALL
from ..model import StreamBatch, StreamRepeat
from . import buffer as buffers
from . import joining
from .reading import Reader
from .stream import Buffer, Choice, Cut, EveryNth, Step, Stream

ENDED = ALL  # as a number of tables: it was asked for more than it had
_LANES = Choice(None, 0, "all_exhausted_without_replacement")


@dataclass(frozen=True)
class Part:
    """A step with all that feeds it."""

    tables: Items
    resumed: Callable[[int], Items]

    def after(self, handed_on: int) -> Items:
        """The tables that it gives from the state that it had after handing on so many."""
        return self.resumed(handed_on if handed_on <= len(self.tables) else ENDED) if handed_on else self.tables


def rest_of(stream: Stream, reader: Reader, items: int) -> Items:
    """The items that come from the state that was saved after so many."""
    part = _part(stream, reader)
    return (_rebatched(part, 1, stream.meter) if stream.is_arrow else part).after(items).unbatch()


def _part(stream: Stream, reader: Reader) -> Part:
    meter, unpacked = stream.meter, stream.unpacked
    if unpacked and unpacked.at == len(stream.steps):
        part = _part(replace(stream, unpacked=None), reader)
        return _one_by_one(_rebatched(part, unpacked.size, meter))
    if stream.steps:
        part = _step(replace(stream, steps=stream.steps[:-1]), stream.steps[-1], reader)
    elif stream.join:
        branches = [_part(each, reader) for each in stream.join.branches]
        if stream.is_arrow:
            branches = [_rebatched(each, 1, meter) for each in branches]
        part = _joined(branches, stream.join.choice, reader, meter)
    else:
        rows, sizes = reader.read(stream), reader.storage.file_sizes(stream.shards)
        tables = _cut_at(rows, splits_of(sizes[sizes > 0])) if stream.is_arrow else rows.batch(1, False)
        part = Part(tables, tables.slice)
    # Once for the old process, and once for the new one.
    meter.keep(len(part.tables.values), 10 * COPY)
    meter.charge(60 * CALL + 2 * DRAW * sum(map(len, part.tables.splits)))
    return part


def _step(upstream: Stream, step: Step, reader: Reader) -> Part:
    if isinstance(step, Buffer):
        return _shuffled(_lanes(upstream, step, reader), step, upstream.is_arrow, upstream.meter)
    source = _part(upstream, reader)
    match step:
        case Cut(takes=True):
            return _taken(source, step.count)
        case Cut():
            return _skipped(source, step.count)
        case EveryNth():
            return _stepped_tables(source, step) if upstream.is_arrow else _stepped_items(source, step)
        case StreamBatch():
            return _batched(source, step)
        case StreamRepeat():
            return _repeated(source, step.count, upstream, reader)


def _bounds(tables: Items) -> Ints:
    return tables.splits[0] if tables.splits else np.zeros(1, np.int64)


def _cut_at(items: Items, bounds: Ints) -> Items:
    return Items(items.values, (bounds, *items.splits))


def _between(tables: Items, start: int, stop: int = ALL) -> Items:
    """Counted in items. No table is left empty."""
    return _cut_at(tables.unbatch().slice(start, stop), distinct(np.clip(_bounds(tables), start, stop) - start))


def _pieces(tables: Items, size: int) -> Ints:
    """The bounds, once each table is cut into pieces of at most `size`."""
    bounds = _bounds(tables)
    counts = -(-np.diff(bounds) // size)
    return np.append(np.repeat(bounds[:-1], counts) + ranges(np.zeros_like(counts), counts) * size, bounds[-1])


def _rebatched(source: Part, size: int, meter: Meter) -> Part:
    """It saves an earlier state of its input, and how many pieces to throw away from there on."""
    bounds, rows = _bounds(source.tables), source.tables.unbatch()
    meter.charge(4 * COPY * len(rows))

    def resumed(handed_on: int) -> Items:
        end = min(handed_on, -(-len(rows) // size)) * size
        if end > len(rows):
            return source.after(len(source.tables)).unbatch().batch(size, False)
        last_marked = end if handed_on == ENDED else end - size
        table = max(0, int(bounds.searchsorted(last_marked)) - 1)
        old, tables = _pieces(source.tables, size), source.after(table)
        piece = int(old.searchsorted(end, "right")) - 1
        whole, cropped, new = piece - int(old.searchsorted(bounds[table])), end - int(old[piece]), _pieces(tables, size)
        if whole >= len(new) - 1:
            return EMPTY
        return tables.unbatch().slice(min(int(new[whole]) + cropped, int(new[whole + 1]))).batch(size, False)

    return Part(rows.batch(size, False), resumed)


def _one_by_one(source: Part) -> Part:
    def resumed(items: int) -> Items:
        return source.after(int(_bounds(source.tables).searchsorted(items))).unbatch().batch(1, False)

    return Part(source.tables.unbatch().batch(1, False), resumed)


def _taken(source: Part, count: int) -> Part:
    def resumed(handed_on: int) -> Items:
        taken = int(_bounds(source.tables)[min(handed_on, len(source.tables))])
        return _between(source.after(handed_on), 0, count - taken) if taken < count else EMPTY

    return Part(_between(source.tables, 0, count), resumed)


def _skipped(source: Part, count: int) -> Part:
    bounds = _bounds(source.tables)
    gone, short = int(bounds.searchsorted(count, "right")) - 1, max(0, count - int(bounds[-1]))
    return Part(_between(source.tables, count), lambda handed_on: _between(source.after(gone + handed_on), short))


def _stepped_tables(source: Part, nth: EveryNth) -> Part:
    def stepped(tables: Items, offset: int) -> Items:
        return _cut_at(tables.unbatch().every(nth.step, offset), -((offset - _bounds(tables)) // nth.step))

    def resumed(handed_on: int) -> Items:
        seen = int(_bounds(source.tables)[min(handed_on, len(source.tables))])
        return stepped(source.after(handed_on), (nth.offset - seen) % nth.step)

    return Part(stepped(source.tables, nth.offset), resumed)


def _stepped_items(source: Part, nth: EveryNth) -> Part:
    every = nth.step, nth.offset
    return Part(source.tables.every(*every), lambda items: source.after(items * nth.step).every(*every))


def _batched(source: Part, op: StreamBatch) -> Part:
    """It saves the state before its last batch, and throws the first new one away."""

    def batches(items: Items) -> Items:
        return items.unbatch().batch(op.batch_size, op.drop_last_batch).batch(1, False)

    def resumed(handed_on: int) -> Items:
        if handed_on == ENDED:
            return batches(source.after(len(tables) * op.batch_size))
        return batches(source.after((handed_on - 1) * op.batch_size)).slice(1)

    tables = batches(source.tables)
    return Part(tables, resumed)


def _repeated(source: Part, count: int, upstream: Stream, reader: Reader) -> Part:
    once = source.tables
    tables = reader.over_and_over(once, count * len(once), upstream.meter, by_source=bool(upstream.join))

    def resumed(handed_on: int) -> Items:
        if handed_on == ENDED:
            return EMPTY
        time, own = divmod(handed_on - 1, len(once))
        rest = reader.in_later_pass(source.after(own + 1), once, time, by_source=bool(upstream.join))
        return concat([rest, tables.slice((time + 1) * len(once))])

    return Part(tables, resumed)


def _lanes(upstream: Stream, buffer: Buffer, reader: Reader) -> Part:
    meter, count = upstream.meter, min(buffer.lanes, upstream.shard_count)
    meter.reserve(60 * CALL * count)
    lanes = [_part(upstream.block(count, index), reader) for index in range(count)]
    if upstream.is_arrow:
        lanes = [_rebatched(each, buffer.chunk, meter) for each in lanes]
    return _joined(lanes, _LANES, reader, meter) if buffer.lanes > 1 else lanes[0]


def _shuffled(source: Part, buffer: Buffer, is_arrow: bool, meter: Meter) -> Part:
    """It saves only its input's state. The new buffer starts empty, and draws the old one's first numbers again."""

    def run(arrivals: Items) -> tuple[Items, list[tuple[int, int]]]:
        if not len(arrivals):
            return EMPTY, []
        items = arrivals.unbatch()
        order, spans = np.arange(len(items)), buffers.rounds(buffer, _bounds(arrivals)[1:], meter)
        buffers.permute(order, buffer, spans, meter)
        rounds = distinct(np.array([*(start for start, _ in spans), len(items)]))
        return _cut_at(items.gather(order), rounds if is_arrow else np.arange(len(items) + 1)), spans

    def resumed(handed_on: int) -> Items:
        if handed_on == ENDED:
            return run(source.after(ENDED))[0]
        asked = buffers.asked_for(spans, _bounds(tables)[handed_on - 1 : handed_on])
        return run(source.after(int(_bounds(source.tables).searchsorted(asked[0]))))[0]

    tables, spans = run(source.tables)
    return Part(tables, resumed)


def _joined(sources: list[Part], choice: Choice, reader: Reader, meter: Meter) -> Part:
    """It saves each source's state, which of them have run out, and its own place among the draws."""
    whole = joining.untouched([len(each.tables) for each in sources])
    turns = joining.turns_of(choice, whole, meter)

    def in_turns(own: joining.Turns, rests: list[Items], times: list[int]) -> Items:
        order, inputs = own.sources[own.gives], []
        counts = np.bincount(order, minlength=len(sources)).tolist()
        for source, rest, time, count in zip(sources, rests, times, counts, strict=True):
            more = reader.over_and_over(source.tables, count - len(rest), meter)
            later = ((rest.slice(0, count), time), (more, time + 1))
            inputs.append(concat([reader.in_later_pass(each, source.tables, at) for each, at in later]))
        return joining.in_turns(inputs, order, meter)

    def resumed(handed_on: int) -> Items:
        if handed_on == ENDED:
            return EMPTY
        last = int(np.flatnonzero(turns.gives)[handed_on - 1])
        counts = np.bincount(turns.sources[: last + 1], minlength=len(sources))
        times, handed = np.divmod(counts, np.maximum(whole.whole, 1))
        rests = [source.after(own) for source, own in zip(sources, handed.tolist(), strict=True)]
        supply = joining.Supply(np.array([len(each) for each in rests]), whole.whole, times > 0)
        own = joining.turns_of(choice, supply, meter, first_draw=int(turns.draws[last]) + 1)
        return in_turns(own, rests, times.tolist())

    return Part(in_turns(turns, [each.tables for each in sources], [0] * len(sources)), resumed)

"""Where rows were delivered, against where they started."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import NO_INTS, Ints, distinct, ranges, ranks, run_starts, splits_of, stable_order
from ..core.run import Epoch, Run, Stream, join
from ..core.storage import Storage

_PIECE = 2**15  # rows that fit the processor's cache


@dataclass(frozen=True)
class Moves:
    """The rows of one epoch of one replica. Positions count from 0 in their iterator."""

    epoch: int
    rows: Ints
    start: int  # the position of the first of them
    homes: Ints  # the position that each would have, were all in order
    delivered: Epoch

    @cached_property
    def displacement(self) -> Ints:
        return self._displacement(0, len(self.rows))

    @property
    def distance(self) -> int:
        """The sum of the displacements' sizes. A fresh array of ten million costs more than the sum itself."""
        pieces = (self._displacement(first, first + _PIECE) for first in range(0, len(self.rows), _PIECE))
        return sum(int(np.abs(each).sum()) for each in pieces)

    def _displacement(self, first: int, stop: int) -> Ints:
        homes = self.homes[first:stop]
        places = np.arange(self.start + first, self.start + first + len(homes))
        places -= homes
        return places

    @property
    def places(self) -> Ints:
        """In the epoch, from 1."""
        return np.arange(1, len(self.rows) + 1)


def moves(run: Run) -> list[Moves]:
    return [each for stream in run.train for each in _moves(stream, run)]


def _moves(stream: Stream, run: Run) -> list[Moves]:
    result, size = [], run.storage.size
    for span in stream.iterators:
        epochs = [stream.epochs[index] for index in span.epochs]
        parts = [each for each in (*(epoch.keys(size) for epoch in epochs), span.waiting) if len(each)]
        keys = parts[0] if len(parts) == 1 else np.concatenate([NO_INTS, *parts])
        homes = _within(keys, run.storage) if run.intent.join else _sorted_positions(keys)
        start = 0
        for index, epoch in zip(span.epochs, epochs, strict=True):
            result.append(Moves(index, epoch.rows, start, homes[start : start + len(epoch.rows)], epoch))
            start += len(epoch.rows)
    return result


def _within(keys: Ints, storage: Storage) -> Ints:
    """Where each would be if every source kept its positions, and filled them in order."""
    is_first_pass = keys.max(initial=0) < storage.size  # rows then sort by source as they are
    sources = storage.narrow_sources_of(keys if is_first_pass else keys % storage.size)
    in_order = _sorted_positions(keys if is_first_pass else _by_source(keys, sources.astype(np.int64)))
    positions, start = np.empty(len(keys), np.int64), 0  # a sort would need as much again
    for source in range(len(storage.data.parts)):
        for first in range(0, len(keys), _PIECE):
            own = np.flatnonzero(sources[first : first + _PIECE] == source)
            positions[start : start + len(own)] = own + first
            start += len(own)
    return positions[in_order]


def _by_source(values: Ints, sources: Ints) -> Ints:
    """Numbers that sort by source, and then by value."""
    return sources * (int(values.max(initial=0)) + 1) + values


def _sorted_positions(keys: Ints) -> Ints:
    if len(keys) and keys.max() == len(keys) - 1:  # the usual case, whole passes, needs no sort
        seen = np.zeros(len(keys), bool)
        seen[keys] = True
        if seen.all():
            return keys
    return ranks(keys)


def first_positions(epoch: Epoch) -> tuple[Ints, Ints]:
    """The epoch's distinct rows in ascending order, and where each first appears."""
    order = stable_order(epoch.rows)
    rows = epoch.rows[order]
    firsts = run_starts(rows)
    return (rows, order) if firsts.all() else (rows[firsts], order[firsts])


def last_two_epochs(run: Run) -> tuple[Ints, Ints, Ints] | None:
    """The rows that are in both of the last two epochs, and their first positions in each."""
    if len(run.merged) < 2:
        return None
    (rows, before), (later_rows, after) = map(first_positions, run.merged[-2:])
    if np.array_equal(rows, later_rows):
        return rows, before, after
    if not len(later_rows):
        return later_rows, after, after
    places = np.minimum(np.searchsorted(later_rows, rows), len(later_rows) - 1)
    common = later_rows[places] == rows
    return rows[common], before[common], after[places[common]]


def occurrences(rows: Ints) -> Ints:
    """For each delivery, how often its row was delivered before."""
    order = stable_order(rows)
    places = np.arange(len(rows))
    result = np.empty(len(rows), np.int64)
    result[order] = places - np.maximum.accumulate(places * run_starts(rows[order]))
    return result


def seen_so_far(run: Run, rows: int) -> tuple[Ints, Ints]:
    """How often the least and the most seen of so many rows have come, at the start and after each step."""
    before = occurrences(join(run.merged).rows)
    ends = splits_of(np.concatenate(run.rows_per_step))
    most = np.concatenate([[0], np.maximum.accumulate(before) + 1])[ends]
    # The least seen row goes up by one when the last row reaches that count.
    last = np.zeros(before.max() + 1, np.int64)
    last[before] = np.arange(1, len(before) + 1)
    return np.searchsorted(last[np.bincount(before) >= rows], ends, "right"), most


def twice_in_a_step(epoch: Epoch, keys: Ints | None = None) -> Ints:
    """The positions of rows that share their step with a copy of themselves. `keys` tell copies, if rows do not."""
    if len(epoch.rows) in (epoch.steps, len(epoch.distinct)):
        return np.zeros(0, np.int64)
    keys = epoch.rows if keys is None else keys
    steps = _maybe_with_copies(epoch, keys)
    places = ranges(epoch.splits[steps], epoch.sizes[steps])
    order = stable_order(keys[places])
    places, steps = places[order], np.repeat(steps, epoch.sizes[steps])[order]
    again = np.flatnonzero(~run_starts(keys[places]) & ~run_starts(steps))
    return distinct(np.concatenate([places[again], places[again - 1]]))


def _maybe_with_copies(epoch: Epoch, keys: Ints) -> Ints:
    """The steps that need a closer look. Most are cleared at once if they are of one size, and so form a table."""
    size = int(epoch.sizes[0])
    full = int(np.argmax(np.append(epoch.sizes != size, True)))
    table = keys[: full * size].astype(np.int32).reshape(full, size)  # equal keys stay equal, and sort faster
    table.sort()
    return np.append(np.flatnonzero((table[:, 1:] == table[:, :-1]).any(axis=1)), np.arange(full, epoch.steps))


def overtaken(passes: Ints, sources: Ints | None = None) -> Ints:
    """The positions of rows that come after a row of a later pass, and of the same source if those are given."""
    if sources is None:
        return np.flatnonzero(passes < np.maximum.accumulate(passes))
    order = stable_order(sources)
    return np.sort(order[overtaken(_by_source(passes, sources)[order])])


def pass_starts(run: Run, stream: Stream, index: int) -> Ints:
    """In an epoch, the first row of each pass but the iterator's first. After a join, each source has its own."""
    span = next(each for each in stream.iterators if index in each.epochs)
    if stream.epochs[index].is_first_pass:
        return NO_INTS
    count = len(run.storage.data.parts) if run.intent.join else 1

    def sources(epoch: Epoch) -> Ints:
        return run.storage.sources_of(epoch.rows) if count > 1 else np.zeros(len(epoch.rows), np.int64)

    before = np.zeros(count, np.int64)
    for epoch in stream.epochs[span.epochs.start : index]:
        if count > 1:
            np.maximum.at(before, sources(epoch), epoch.passes)
        else:
            before = np.maximum(before, epoch.passes.max(initial=0))
    epoch, starts = stream.epochs[index], []
    of_rows = sources(epoch)
    for source, last in enumerate(before):
        own = np.flatnonzero(of_rows == source)
        starts.append(own[np.diff(np.maximum(np.maximum.accumulate(epoch.passes[own]), last), prepend=last) > 0])
    return np.sort(np.concatenate(starts))

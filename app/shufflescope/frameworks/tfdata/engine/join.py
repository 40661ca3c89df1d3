"""The dataset behind both joins: each request goes to the source that a stream of choices names."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ....core.arrays import NO_INTS, Ints
from ....core.errors import ScenarioError
from ....core.items import Items, concat
from ....core.meter import CALL, COPY, DRAW, SOLVE
from ....core.pull import ALL, Iterator
from ....core.trace import FIRST, Station, Visit
from ..model import Batch
from .choices import Turns
from .dataset import INFINITE, UNKNOWN, Dataset, DatasetIterator, Saved
from .memory import Cell

_FEWEST, _MOST = 128, 2**14  # choices made at once; the most fit the processor's cache
_NO_TURNS: Turns = np.zeros(0, np.int8)
_UNSEEN = Station(FIRST, "", "pass", "")


class Branch(NamedTuple):
    source: int
    dataset: Dataset
    is_counted: bool  # its cardinality is known, and true


@dataclass(frozen=True)
class Chooser:
    open: Callable[[], Callable[[int], Turns]]  # gives a function that makes so many more choices
    price: float  # of each
    cell: Cell | None = None


def join(branches: list[Branch], chooser: Chooser, stops: bool, index: int) -> Dataset:
    datasets = [each.dataset for each in branches]
    return replace(
        datasets[0],
        open=lambda: _Join(branches, chooser, stops, index),
        # TensorFlow says so even if the join will stop with a source that ends.
        cardinality=INFINITE if any(each.cardinality == INFINITE for each in datasets) else UNKNOWN,
        batches=tuple(map(_widest, zip(*(each.batches for each in datasets), strict=True))),
        drawn=tuple(each.source for each in branches),
    )


def _widest(batches: tuple[Batch, ...]) -> Batch:
    size = max(each.batch_size for each in batches)
    fixed = all(each.drop_remainder and each.batch_size == size for each in batches)
    return Batch(batch_size=size, drop_remainder=fixed)


class _Supply:
    """Tells how many items a source has before any is asked for: one request too many could use up a seed.

    Where the cardinality does not tell, a twin of the source's iterator reads ahead, on a copy of the memory.
    """

    def __init__(self, branch: Branch) -> None:
        self._dataset, self._is_counted = branch.dataset, branch.is_counted
        self._known = 0
        if branch.is_counted:
            self._known = ALL if branch.dataset.cardinality == INFINITE else branch.dataset.cardinality
        self._contents = {} if branch.is_counted else branch.dataset.process.memory.contents()
        self._twin: Iterator | None = None

    def up_to(self, wanted: int) -> int:
        if wanted > self._known and not self._is_counted:
            process = self._dataset.process
            unseen = process.trace.at_work(Visit(_UNSEEN)) if process.trace else nullcontext()
            with process.memory.aside(self._contents), unseen:
                self._twin = self._twin or self._dataset.open()
                self._known += len(self._twin.pull(max(wanted - self._known, self._known // 2)))
            self._is_counted = self._twin.ended
        return min(wanted, self._known)


class _Join(DatasetIterator):
    def __init__(self, branches: list[Branch], chooser: Chooser, stops: bool, index: int) -> None:
        super().__init__(branches[0].dataset.process, None)
        self._chooser, self._choose, self._stops, self._index = chooser, chooser.open(), stops, index
        self._supplies = [_Supply(each) for each in branches]
        self._inputs = [each.dataset.open() for each in branches]
        self._can_end = all(each.dataset.cardinality != INFINITE for each in branches)
        self._taken = np.zeros(len(branches), np.int64)
        self._is_empty = np.zeros(len(branches), bool)  # a request has found its end
        self._pending, self._at_once = _NO_TURNS, _FEWEST  # choices of sources that are not empty
        self._hangs = False
        self._own = self.process.trace.current if self.process.trace else None
        if self._own:
            self._own.lanes = [self.process.storage.data.parts[each.source].name for each in branches]
            self._own.turns = NO_INTS

    def _pull(self, count: int) -> Items:
        before, was_empty = self._taken.copy(), self._is_empty.copy()
        plan = self._plan(count)
        if self._hangs and self._is_empty.all():
            why = "TensorFlow never finds the end of a join whose state was saved after one source had run out."
            raise ScenarioError(("restart", "restore"), f'{why} Use "skip", or repeat each source.')
        planned = (self._taken - before).tolist()
        asked = (self._taken - before + (self._is_empty & ~was_empty)).tolist()
        parts = [each.pull(wanted) for each, wanted in zip(self._inputs, asked, strict=True)]
        if list(map(len, parts)) != planned:
            why = "A source's length hangs on a shuffle of its files whose seeds validation or a restart changes."
            raise ScenarioError(("pipeline", self._index), f"{why} That is not modelled; shuffle the files later.")
        if self._own and self._own.turns is not None:
            self.meter.charge(COPY * len(self._own.turns))
            self._own.turns = np.concatenate([self._own.turns, *(turns for turns, _ in plan)])
        return self._merged(parts, plan)

    def _plan(self, count: int) -> list[tuple[Turns, Ints]]:
        """The source of each of the next items, in pieces, each with how many it takes from each source."""
        plan, planned = [], 0
        while planned < count and not (self._is_empty.any() if self._stops else self._is_empty.all()):
            self._pending = self._pending if len(self._pending) else self._more()
            turns = self._until_an_end(self._pending[: count - planned])
            counts = np.bincount(turns, minlength=len(self._inputs))
            self._taken += counts
            planned += len(turns)
            self.meter.hold(planned)
            plan.append((turns, counts))
        return plan

    def _more(self) -> Turns:
        count, self._at_once = self._at_once, min(2 * self._at_once, _MOST)
        if len(left := np.flatnonzero(~self._is_empty)) == 1:  # no choice can matter any more
            return np.full(count, left[0], np.int8)
        self.meter.charge(2 * SOLVE + count * self._chooser.price)
        turns = self._choose(count)
        return turns[~self._is_empty.take(turns)] if self._is_empty.any() else turns

    def _until_an_end(self, turns: Turns) -> Turns:
        """Uses up these pending choices, or those up to the first that finds its source empty."""
        self.meter.charge(SOLVE / 4 + CALL * len(self._inputs) + COPY * len(turns))
        wanted = (self._taken + np.bincount(turns, minlength=len(self._inputs))).tolist()
        ends = [
            int(np.flatnonzero(turns == index)[has - self._taken[index]])
            for index, supply in enumerate(self._supplies)
            if (has := supply.up_to(wanted[index])) < wanted[index]
        ]
        stop = min(ends, default=len(turns))
        self._pending = self._pending[stop:]
        if ends:
            self._is_empty[turns[stop]] = True
            self._pending = self._pending[self._pending != turns[stop]]
        return turns[:stop]

    def _merged(self, parts: list[Items], plan: list[tuple[Turns, Ints]]) -> Items:
        self.meter.hold(sum(len(each.values) + sum(map(len, each.splits)) for each in parts), DRAW / 2)
        pieces = _pieces(parts, plan)
        if any(each.splits for each in parts):
            return concat(list(pieces))
        values, start = np.empty(sum(map(len, parts)), np.int64), 0  # so that the pieces need not all be kept
        for piece in pieces:
            values[start : start + len(piece)] = piece.values
            start += len(piece)
        return Items(values)

    def waiting(self) -> list[Ints]:
        return [keys for each in self._inputs for keys in each.waiting()]

    def saved(self) -> Saved:
        if self.ended:
            return Saved([])
        inputs = [each for each in self._inputs if not each.ended]
        # A restored join counts all of its sources as unfinished, and so goes on choosing among none.
        hangs = self._can_end and len(inputs) < len(self._inputs)
        return Saved(inputs, self._chooser.cell, harm=self._hang if hangs else None)

    def _hang(self) -> None:
        self._hangs = True


def _pieces(parts: list[Items], plan: list[tuple[Turns, Ints]]) -> Iterable[Items]:
    starts = np.zeros(len(parts), np.int64)
    for turns, counts in plan:
        places = np.empty(len(turns), np.int64)
        places[turns.argsort(kind="stable")] = np.arange(len(turns))
        spans = zip(parts, starts.tolist(), (starts := starts + counts).tolist(), strict=True)
        yield concat([part.slice(start, stop) for part, start, stop in spans]).gather(places)

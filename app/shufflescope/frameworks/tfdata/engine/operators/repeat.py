"""Dataset.repeat, which is also where passes are numbered."""

from dataclasses import replace

import numpy as np

from .....core.arrays import Ints
from .....core.items import Items, concat
from .....core.meter import COPY, DRAW
from ...model import Repeat
from ..dataset import INFINITE, Dataset, DatasetIterator, Saved, highest_passes


def apply(dataset: Dataset, op: Repeat, index: int) -> Dataset:
    return replace(dataset, open=lambda: _Repeat(dataset, op.count), cardinality=cardinality(dataset, op))


def cardinality(dataset: Dataset, op: Repeat) -> int:
    if op.count is None:
        return INFINITE if dataset.cardinality else 0
    return dataset.cardinality * op.count if dataset.cardinality >= 0 else dataset.cardinality


class Repeating(DatasetIterator):
    """Reads its input again and again, and numbers the passes of each round after those of the last."""

    def __init__(self, dataset: Dataset, count: int | None) -> None:
        super().__init__(dataset.process, None)
        self.count = count
        self.rounds = 0  # that have ended
        self.round_is_empty = True
        self._input = dataset
        # Behind a join, each source counts its own passes. Flow has one number for a round, and takes the highest.
        sources = len(self.process.storage.data.parts) if dataset.drawn and not self.process.trace else 1
        self._first_passes, self._last_passes = [0] * sources, [-1] * sources

    def start_round(self) -> None:
        self.upstream = self._input.open()
        self.round_is_empty = True
        self._first_passes = self._last_passes = [each + 1 for each in self._last_passes]
        if self.upstream.visit:
            self.upstream.visit.first_pass = self._first_passes[0]

    def read(self, count: int) -> Items:
        """Pull from the current round. If that finds its end, `upstream` becomes None."""
        items = super().read(count)
        items = Items(self._numbered(items.values), items.splits)
        self.meter.charge(len(items.values) * COPY)  # to number their passes
        if len(items):
            self.round_is_empty = False
            self._last_passes = list(map(max, self._last_passes, self._highest_passes(items.values)))
        if len(items) < count:
            self.meter.count_pass()
            self.upstream = None
            self.rounds += 1
        return items

    def waiting(self) -> list[Ints]:
        return [self._numbered(keys) for keys in super().waiting()]

    def _numbered(self, keys: Ints) -> Ints:
        stride, firsts = self.process.stride, self._first_passes
        if min(firsts) == max(firsts):
            return keys + firsts[0] * stride if firsts[0] else keys
        self.meter.charge(len(keys) * DRAW)
        own: Ints = np.array(firsts)[self.process.storage.sources_of(keys % stride)]
        return keys + own * stride

    def _highest_passes(self, keys: Ints) -> list[int]:
        highest, sources = int(keys.max()) // self.process.stride, len(self._first_passes)
        if sources == 1 or highest == min(self._first_passes):
            return [highest] * sources
        return list(map(int, highest_passes(self.process, *np.divmod(keys, self.process.stride))))


class _Repeat(Repeating):
    def __init__(self, dataset: Dataset, count: int | None) -> None:
        super().__init__(dataset, count)
        self.start_round()

    def _pull(self, count: int) -> Items:
        parts, rows = [], 0
        while count and self.rounds != self.count:
            parts.append(self.read(count))
            count -= len(parts[-1])
            rows += len(parts[-1].values)
            self.meter.hold(rows)
            if self.upstream is None:
                if self.count is None and self.round_is_empty:
                    break
                self.start_round()  # after the last round too, which wastes a seed pair of the nearest shuffle
        return concat(parts)

    def saved(self) -> Saved:
        return Saved.of(None if self.ended else self.upstream, reopens=self._input)

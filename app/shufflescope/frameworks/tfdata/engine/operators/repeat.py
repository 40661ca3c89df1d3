"""Dataset.repeat, which is also where passes are numbered."""

from dataclasses import replace

import numpy as np

from .....core.arrays import Ints
from .....core.items import Items, concat
from .....core.meter import COPY
from ...model import Repeat
from ..dataset import INFINITE, Dataset, DatasetIterator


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
        self._first_pass, self._last_pass = 0, -1

    def start_round(self) -> None:
        self.upstream = self._input.open()
        self.round_is_empty = True
        self._first_pass = self._last_pass = self._last_pass + 1
        if self.upstream.visit:
            self.upstream.visit.first_pass = self._first_pass

    def read(self, count: int) -> Items:
        """Pull from the current round. If that finds its end, `upstream` becomes None."""
        items = super().read(count).shifted(self._first_pass * self.process.stride)
        self.meter.charge(len(items.values) * COPY)  # to number their passes
        if len(items):
            self.round_is_empty = False
            self._last_pass = max(self._last_pass, int(items.values.max()) // self.process.stride)
        if len(items) < count:
            self.meter.count_pass()
            self.upstream = None
            self.rounds += 1
        return items

    def waiting(self) -> list[Ints]:
        return [keys + np.int64(self._first_pass * self.process.stride) for keys in super().waiting()]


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

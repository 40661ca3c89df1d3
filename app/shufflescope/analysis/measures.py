"""The measures of a run, taken over its training streams. docs/measures.md defines them."""

from collections import Counter
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..engine.arrays import Ints, ranks, run_starts
from ..engine.run import Epoch, Run, join
from ..engine.storage import Classes
from . import positions
from .chance import Chance
from .report import Metrics

_PARTS = 10


class Measures:
    """Each is worked out once, when a finding or a figure first asks for it."""

    def __init__(self, run: Run) -> None:
        self.run = run

    def metrics(self) -> Metrics:
        return Metrics(**{name: getattr(self, name) for name in Metrics.model_fields})

    @cached_property
    def moves(self) -> list[positions.Moves]:
        return positions.moves(self.run)

    @cached_property
    def mean_displacement(self) -> float | None:
        count = sum(len(each.rows) for each in self.moves)
        return sum(int(np.abs(each.displacement).sum()) for each in self.moves) / count if count else None

    @cached_property
    def last_two_epochs(self) -> tuple[Ints, Ints, Ints] | None:
        return positions.last_two_epochs(self.run)

    @cached_property
    def epoch_correlation(self) -> float | None:
        if self.last_two_epochs is None or (count := len(self.last_two_epochs[0])) < 2:
            return None
        before, after = (each if each.max() == count - 1 else ranks(each) for each in self.last_two_epochs[1:])
        return 1 - 6 * float(np.square(before - after, dtype=float).sum()) / (count * (count**2 - 1))

    @cached_property
    def passes_mix(self) -> bool:
        readings = (
            join([stream.epochs[i] for i in each.epochs]) for stream in self.run.train for each in stream.readings
        )
        return any((rows.passes[1:] < rows.passes[:-1]).any() for rows in readings)

    @cached_property
    def _chance(self) -> Chance:
        assert self.run.storage.classes
        return Chance(self.run.storage.classes.sizes)

    @cached_property
    def classes_per_batch(self) -> tuple[float, float] | None:
        """The mean number of distinct classes in a batch, and what a uniform shuffle gives."""
        classes = self.run.storage.classes
        epochs = [epoch for epoch in self.run.merged if epoch.steps]
        if classes is None or self.run.asked.batch_rows is None or not epochs:
            return None
        sizes: Counter[int] = Counter()
        for epoch in epochs:
            sizes.update(
                dict(zip(*(each.tolist() for each in np.unique(epoch.sizes, return_counts=True)), strict=True))
            )
        found = sum(_distinct_classes(epoch, classes) for epoch in epochs)
        expected = sum(count * self._chance.distinct(size) for size, count in sizes.items())
        return found / sizes.total(), expected / sizes.total()

    @cached_property
    def class_mix(self) -> float | None:
        return self.classes_per_batch[0] / self.classes_per_batch[1] if self.classes_per_batch else None

    @cached_property
    def class_drift(self) -> float | None:
        classes = self.run.storage.classes
        parts = [part for epoch in self.run.merged for part in _parts(epoch.rows) if len(part)]
        if classes is None or not parts:
            return None
        shares = classes.sizes / self.run.storage.size
        found = sum(_distance(classes.of(part), shares) for part in parts)
        expected = sum(count * self._chance.distance(size) for size, count in Counter(map(len, parts)).items())
        return max(0.0, (found - expected) / len(parts))


def _distinct_classes(epoch: Epoch, classes: Classes) -> int:
    """Summed over the epoch's batches."""
    pairs = epoch.step_of_rows() * len(classes.sizes) + classes.of(epoch.rows)
    pairs.sort()
    return int(run_starts(pairs).sum())


def _parts(rows: Ints) -> list[Ints]:
    return [rows[start:stop] for start, stop in pairwise(len(rows) * part // _PARTS for part in range(_PARTS + 1))]


def _distance(labels: Ints, shares: np.typing.NDArray[np.float64]) -> float:
    """Total variation is the sum of the excesses, so classes that are absent need no look."""
    if len(shares) <= len(labels):
        return float(np.maximum(np.bincount(labels, minlength=len(shares)) / len(labels) - shares, 0).sum())
    present, counts = np.unique(labels, return_counts=True)
    return float(np.maximum(counts / len(labels) - shares[present], 0).sum())

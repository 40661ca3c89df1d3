"""The measures of a run, taken over its training streams. docs/measures.md defines them."""

from collections import Counter
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..core.arrays import Ints, common, distinct, ranks, union
from ..core.run import Epoch, Run, join
from ..core.storage import Classes
from . import passes, positions
from .chance import Chance
from .report import Metrics
from .sources import Sources

_PARTS = 10


class Measures:
    """Each is worked out once, when a finding or a figure first asks for it."""

    def __init__(self, run: Run, budget: int | None = None) -> None:
        self.run, self.budget = run, budget

    def metrics(self) -> Metrics:
        return Metrics(**{name: getattr(self, name) for name in Metrics.model_fields})

    @cached_property
    def moves(self) -> list[positions.Moves]:
        return positions.moves(self.run)

    @cached_property
    def mean_displacement(self) -> float | None:
        count = sum(len(each.rows) for each in self.moves)
        return sum(each.distance for each in self.moves) / count if count else None

    @cached_property
    def displacement_range(self) -> tuple[int, int] | None:
        found = [each.displacement for each in self.moves if len(each.rows)]
        return (min(int(each.min()) for each in found), max(int(each.max()) for each in found)) if found else None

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
    def buffer_bytes(self) -> int | None:
        held = self.run.intent.buffer_bytes
        return None if held is None else sum(held.values())

    @cached_property
    def epochs(self) -> list[passes.EpochOrPass]:
        return passes.epochs(self.run)

    @cached_property
    def finished_passes(self) -> list[passes.EpochOrPass]:
        return passes.finished_passes(self.run)

    @cached_property
    def iterators(self) -> list[Epoch]:
        """All that each training iterator delivered."""
        return [join([stream.epochs[i] for i in each.epochs]) for stream in self.run.train for each in stream.iterators]

    @cached_property
    def passes_mix(self) -> bool:
        intent = self.run.intent
        # A source that starts over is bound to meet itself in a buffer after the join, or in another worker.
        is_bound = intent.join and (intent.join.shuffled_after or self.workers > 1)
        if is_bound and not any(each.spans_passes for each in intent.buffers):
            return False
        return any(len(self.overtaken(each)) for each in self.iterators if not each.is_first_pass)

    def overtaken(self, epoch: Epoch) -> Ints:
        """The positions of rows that come after a row of a later pass. After a join, that is one of their source."""
        return positions.overtaken(
            epoch.passes, self.run.storage.sources_of(epoch.rows) if self.run.intent.join else None
        )

    @cached_property
    def workers(self) -> int:
        """Of one replica."""
        seen = (epoch.workers for stream in self.run.train for epoch in stream.epochs)
        return 1 + max((int(each.max(initial=0)) for each in seen if each is not None), default=0)

    @cached_property
    def sources(self) -> Sources:
        run, meant = self.run, None
        if run.training_parts:
            meant = self.training_part
        elif run.intent.splits and self.finished_passes:
            meant = self.trained
        return Sources(run, self.trained, meant if meant is not None and len(meant) else None)

    @cached_property
    def reshuffled_passes(self) -> dict[str, list[passes.EpochOrPass]]:
        """By name, the finished passes of each source that is shuffled and repeated by itself."""
        join = self.run.intent.join
        return {self.sources.names[at]: passes.of_source(self.run, at) for at in (join.reshuffled if join else ())}

    @cached_property
    def validated(self) -> Ints:
        return union([epoch.distinct for stream in self.run.validation for epoch in stream.epochs])

    @cached_property
    def trained(self) -> Ints:
        return union([epoch.distinct for stream in self.run.train for epoch in stream.epochs])

    @cached_property
    def training_part(self) -> Ints:
        """The rows that a split of the stored rows leaves to any replica for training."""
        return union([distinct(each) for each in self.run.training_parts])

    @cached_property
    def training_rows(self) -> int:
        """How many rows are meant for training. Those that a split sets aside are not."""
        if self.run.training_parts:
            return len(self.training_part)
        if self.run.intent.splits and self.finished_passes:
            return len(self.trained)
        only_validated = len(self.validated) - len(common(self.validated, self.trained)) if self.run.validation else 0
        return self.run.storage.size - only_validated

    @cached_property
    def training_classes(self) -> Ints:
        """The size of each class among the rows that are meant for training. A shuffle answers only for these."""
        classes = self.run.storage.classes
        assert classes
        if not self.run.intent.splits:
            return classes.sizes
        if self.run.training_parts:
            return classes.count(self.training_part)
        if self.finished_passes and len(self.trained):
            return classes.count(self.trained)
        return classes.sizes - classes.count(self.validated) + classes.count(common(self.validated, self.trained))

    @cached_property
    def chance(self) -> Chance:
        """What a uniform shuffle gives in expectation, or independent draws by the sources' weights."""
        if self.run.intent.mixture:
            return Chance(self.sources.class_sizes, replacement=True)
        return Chance(self.training_classes)

    @cached_property
    def drawn(self) -> Chance:
        """What a sampler with replacement aims at."""
        if self.run.intent.mixture:
            return self.chance
        sizes = self.training_classes
        return Chance(np.minimum(sizes, 1) if self.run.intent.balances else sizes, replacement=True)

    @cached_property
    def _batches(self) -> tuple[Counter[int], int]:
        """How many batches there are of each size, and their distinct classes in all."""
        assert self.run.storage.classes
        epochs = [epoch for stream in self.run.train for epoch in stream.epochs]
        sizes, counts = np.unique(np.concatenate([epoch.sizes for epoch in epochs]), return_counts=True)
        found = sum(_distinct_classes(epoch, self.run.storage.classes) for epoch in epochs)
        return Counter(dict(zip(sizes.tolist(), counts.tolist(), strict=True))), found

    @property
    def mean_batch_rows(self) -> float:
        sizes = self._batches[0]
        return sum(size * count for size, count in sizes.items()) / sizes.total()

    def classes_per_batch(self, chance: Chance) -> tuple[float, float]:
        """The mean number of distinct classes in a batch, and what chance gives."""
        sizes, found = self._batches
        return found / sizes.total(), sum(
            count * chance.distinct(size) for size, count in sizes.items()
        ) / sizes.total()

    @cached_property
    def class_mix(self) -> float | None:
        if self.run.storage.classes is None or self.run.intent.batch_rows is None or not self._batches[0]:
            return None
        found, expected = self.classes_per_batch(self.chance)
        return found / expected

    def drift_beyond(self, chance: Chance) -> float | None:
        classes = self.run.storage.classes
        assert classes
        parts = [part for epoch in self.run.merged for part in _parts(epoch.rows) if len(part)]
        found = sum(_distance(classes.of(part), chance.shares) for part in parts)
        expected = sum(count * chance.distance(size) for size, count in Counter(map(len, parts)).items())
        return max(0.0, (found - expected) / len(parts)) if parts else None

    @cached_property
    def class_drift(self) -> float | None:
        if self.run.storage.classes is None or not any(epoch.steps for epoch in self.run.merged):
            return None
        return self.drift_beyond(self.drawn if self.run.intent.balances else self.chance)


def _distinct_classes(epoch: Epoch, classes: Classes) -> int:
    """The distinct classes of each of the epoch's batches, summed."""
    pairs = np.repeat(np.arange(epoch.steps) * len(classes.sizes), epoch.sizes)
    pairs += classes.of(epoch.rows)
    if (possible := epoch.steps * len(classes.sizes)) > 8 * len(pairs):
        return len(distinct(pairs))
    seen = np.zeros(possible, bool)
    seen[pairs] = True
    return int(np.count_nonzero(seen))


def _parts(rows: Ints) -> list[Ints]:
    return [rows[start:stop] for start, stop in pairwise(len(rows) * part // _PARTS for part in range(_PARTS + 1))]


def _distance(labels: Ints, shares: np.typing.NDArray[np.float64]) -> float:
    """Total variation is the sum of the excesses, so classes that are absent need no look."""
    if len(shares) <= len(labels):
        return float(np.maximum(np.bincount(labels, minlength=len(shares)) / len(labels) - shares, 0).sum())
    present, counts = np.unique(labels, return_counts=True)
    return float(np.maximum(counts / len(labels) - shares[present], 0).sum())

"""MapDatasets: each has a length, and turns the indices that it is asked for into those of its parent.

An index may lie beyond the length. That is how a repeat works: `index // length` is the lap, which changes a
shuffle's seed. An endless dataset is just a very long one, so indices can outgrow 64 bits; they are then held as
Python's integers, as in Grain. Values are keys, lap of the source * stride + row.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from math import ceil

import numpy as np

from ....core.arrays import Ints, ranges, ranks, run_starts, splits_of, stable_order
from ....core.errors import ScenarioError
from ....core.items import EMPTY, Items, concat
from ....core.meter import CALL, COPY, DRAW, Meter
from ..model import SEEDS
from .cipher import Cipher

ENDLESS = 2**63 - 1  # sys.maxsize


@dataclass(frozen=True)
class Job:
    """What all datasets of a run share."""

    meter: Meter
    cipher: Cipher
    stride: int


def scaled(numbers: Ints, factor: int, plus: Ints | int = 0) -> Ints:
    """numbers * factor + plus, without overflow. None is negative."""
    most = int(numbers.max(initial=0))
    factor = factor if most else 0
    top = most * factor + (plus if isinstance(plus, int) else int(plus.max(initial=0)))
    # A batch's indices still fit after it has added its size.
    return (numbers if top < 2**62 else numbers.astype(object)) * factor + plus


def _in_first_lap(indices: Ints, length: int) -> bool:
    """The usual case, which spares several arrays as long as the epoch."""
    return indices.dtype != object and int(indices.max(initial=0)) < length


def _laps(indices: Ints, length: int) -> tuple[Ints, Ints]:
    laps = indices // length
    return laps, (indices - laps * length).astype(np.int64, copy=False)


class Dataset(ABC):
    def __init__(self, job: Job, place: int, length: int) -> None:
        job.meter.charge(CALL)
        self.job, self.place, self.length = job, place, length
        if length > ENDLESS:
            why = "Grain fails here, since the length no longer fits into 64 bits."
            raise ScenarioError(("pipeline", place), f"{why} Repeat last, and only once.")

    def at(self, indices: Ints) -> Items:
        if not len(indices):
            return EMPTY
        is_wide = indices.dtype == object
        self.job.meter.charge(
            4 * CALL + len(indices) * (DRAW * (10 + int(indices.max()).bit_length() / 16) if is_wide else 3 * COPY)
        )
        return self._at(indices)

    @abstractmethod
    def _at(self, indices: Ints) -> Items: ...

    @abstractmethod
    def laps_done(self, index: int) -> list[int]:
        """For each source, how many of its laps have no row at this index or a later one."""


class Source(Dataset):
    def __init__(self, job: Job, length: int, rows_at: Callable[[Ints], Ints]) -> None:
        super().__init__(job, -1, length)
        self._rows_at = rows_at

    def _at(self, indices: Ints) -> Items:
        if _in_first_lap(indices, self.length):
            return Items(self._rows_at(indices))
        laps, positions = _laps(indices, self.length)
        return Items(scaled(laps, self.job.stride, self._rows_at(positions)))

    def laps_done(self, index: int) -> list[int]:
        return [index // self.length]


class Derived(Dataset):
    """One with a single parent."""

    def __init__(self, parent: Dataset, place: int, length: int) -> None:
        super().__init__(parent.job, place, length)
        self.parent = parent

    def asks(self, indices: Ints) -> Ints:
        """The parent's indices that these need."""
        return indices

    def _at(self, indices: Ints) -> Items:
        return self.parent.at(self.asks(indices))

    def _earliest(self, within: int) -> int:
        """In one lap, the least index of the parent that this index or a later one needs."""
        raise NotImplementedError

    def laps_done(self, index: int) -> list[int]:
        lap, within = divmod(index, self.length)
        return self.parent.laps_done(lap * self.parent.length + self._earliest(within))


class Repeated(Derived):
    def __init__(self, parent: Dataset, place: int, count: int | None) -> None:
        if parent.length == ENDLESS:
            raise ScenarioError(("pipeline", place), "Grain refuses to repeat what is endless; remove this repeat.")
        super().__init__(parent, place, parent.length and (count * parent.length if count else ENDLESS))

    def laps_done(self, index: int) -> list[int]:
        return self.parent.laps_done(index)


class Shuffled(Derived):
    def __init__(self, parent: Dataset, place: int, seed: int) -> None:
        super().__init__(parent, place, parent.length)
        self._seed = seed

    def asks(self, indices: Ints) -> Ints:
        if _in_first_lap(indices, self.length):
            return self.job.cipher.shuffled(indices, self.length, self._seed % SEEDS)
        laps, within = _laps(indices, self.length)
        self.job.meter.charge(DRAW * len(indices))
        seeds = ((laps % SEEDS).astype(np.int64) + self._seed) % SEEDS
        order = stable_order(seeds)
        starts = np.flatnonzero(run_starts(seeds[order]))
        self.job.meter.charge(CALL * len(starts))
        for own in np.split(order, starts[1:]):
            within[own] = self.job.cipher.shuffled(within[own], self.length, int(seeds[own[0]]))
        return scaled(laps, self.length, within)

    def _earliest(self, within: int) -> int:
        return 0


class Sliced(Derived):
    def __init__(self, parent: Dataset, place: int, part: slice) -> None:
        self.kept = range(parent.length)[part]
        super().__init__(parent, place, len(self.kept))

    def asks(self, indices: Ints) -> Ints:
        laps, within = _laps(indices, self.length)
        return scaled(laps, self.parent.length, within * self.kept.step + self.kept.start)

    def _earliest(self, within: int) -> int:
        return self.kept[within]


class Batched(Derived):
    def __init__(self, parent: Dataset, place: int, size: int, drop_remainder: bool) -> None:
        length = parent.length // size if drop_remainder else ceil(parent.length / size)  # Grain's rounding
        if length > ENDLESS:
            why = "Grain miscounts endless batches of one, and fails; set drop_remainder, or batch before the repeat."
            raise ScenarioError(("pipeline", place), why)
        super().__init__(parent, place, length)
        self.size = size

    def _spans(self, indices: Ints) -> tuple[Ints, Ints]:
        laps, within = _laps(indices, self.length)
        starts = scaled(within, self.size)
        sizes = np.minimum(self.parent.length - starts, self.size).astype(np.int64)
        self.job.meter.hold(int(sizes.sum(dtype=float)))
        return scaled(laps, self.parent.length, starts), sizes

    def asks(self, indices: Ints) -> Ints:
        return ranges(*self._spans(indices))

    def _at(self, indices: Ints) -> Items:
        starts, sizes = self._spans(indices)
        return self._stacked(self.parent.at(ranges(starts, sizes)), sizes)

    def grouped(self, members: Items, indices: Ints) -> Items:
        """The batches at these indices, of the items that start with theirs."""
        sizes = self._spans(indices)[1]
        return Items((kept := members.slice(0, int(sizes.sum()))).values, (splits_of(sizes), *kept.splits))

    def _stacked(self, members: Items, sizes: Ints) -> Items:
        bounds = firsts = splits_of(sizes)
        for level in members.splits:
            self.job.meter.charge(CALL + 3 * COPY * len(level))
            widths = np.diff(level)
            if (widths != np.repeat(widths[firsts[:-1]], np.diff(firsts))).any():
                why = "Grain cannot stack batches of unequal size; set drop_remainder on the batch before this one."
                raise ScenarioError(("pipeline", self.place), why)
            firsts = level[firsts]
        return Items(members.values, (bounds, *members.splits))

    def _earliest(self, within: int) -> int:
        return within * self.size


class Mixed(Dataset):
    """Of the first k items, a source gets its share of what those before it have left, rounded up."""

    def __init__(self, parents: list[Dataset], place: int, weights: list[float] | None) -> None:
        if not all(each.length for each in parents):
            why = "Grain cannot mix a source that has no items left; take more of it, or skip or drop less."
            raise ScenarioError(("pipeline", place), why)
        self.parents = parents
        self._weights = [int(each * (100 / min(weights))) for each in weights] if weights else [1] * len(parents)
        total = sum(self._weights)
        lengths = (each.length / (weight / total) for each, weight in zip(parents, self._weights, strict=True))
        super().__init__(parents[0].job, place, min(ENDLESS, int(min(lengths))))

    def asks(self, indices: Ints) -> tuple[Ints, list[Ints]]:
        """The source of each, and what is asked of each source."""
        turns, waiting, asked = np.zeros(len(indices), np.int64), np.arange(len(indices)), []
        total = sum(self._weights)
        for source, weight in enumerate(self._weights):
            product = scaled(indices, total - weight, total)  # with room for the next index's
            self.job.meter.charge(4 * CALL + len(indices) * (20 * DRAW if product.dtype == object else 4 * COPY))
            others = product // total - 1
            own = (product - weight) // total == others
            turns[waiting[own]] = source
            asked.append(_narrowed(indices[own] - others[own]))
            indices, waiting, total = others[~own], waiting[~own], total - weight
        return turns, asked

    def _at(self, indices: Ints) -> Items:
        turns, asked = self.asks(indices)
        items = concat([parent.at(own) for parent, own in zip(self.parents, asked, strict=True)])
        self.job.meter.hold(len(items.values), DRAW * (1 + len(items.splits)) / 2)
        return items.gather(ranks(turns))

    def laps_done(self, index: int) -> list[int]:
        done, total = [], sum(self._weights)
        for parent, weight in zip(self.parents, self._weights, strict=True):
            others = index * (total - weight) // total
            done += parent.laps_done(index - others)
            index, total = others, total - weight
        return done


def _narrowed(numbers: Ints) -> Ints:
    return numbers.astype(np.int64) if numbers.dtype == object and numbers.max(initial=0) < 2**62 else numbers

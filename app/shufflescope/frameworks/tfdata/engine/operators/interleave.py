"""Dataset.interleave over files.

The slots are visited in rotation, so visit v is that of slot v % cycle_length. A file that is opened at visit v yields
its k-th row at visit v + k // block_length * cycle_length, and its end is found at the visit where one more would come.
"""

import heapq
from dataclasses import replace

import numpy as np

from .....core.arrays import NO_INTS, Ints, ranges, stable_order
from .....core.items import Items
from .....core.meter import COPY, DRAW, SOLVE
from ...model import Interleave
from ..dataset import UNKNOWN, Dataset, DatasetIterator, Saved, unread

_PER_FILE = 15 * DRAW


def apply(dataset: Dataset, op: Interleave, index: int) -> Dataset:
    assert dataset.of_files
    rows = replace(dataset, open=lambda: _Interleave(dataset, op), cardinality=UNKNOWN, of_files=False)
    return replace(rows, validation=dataset.validation and apply(dataset.validation, op, index))


class _Interleave(DatasetIterator):
    def __init__(self, dataset: Dataset, op: Interleave) -> None:
        super().__init__(dataset.process, dataset.open())
        self.meter.charge(op.cycle_length * DRAW)
        self._largest = self.process.storage.largest_file
        self._cycle, self._block = op.cycle_length, min(op.block_length, self._largest + 1)
        self._free = list(range(op.cycle_length))  # a heap of the visits at which a slot takes its next file
        # For each open file: its key, the visit that opened it, its size, and how many of its rows were delivered.
        self._keys = self._opened = self._sizes = self._done = NO_INTS

    def _pull(self, count: int) -> Items:
        assert self.upstream
        while not self.upstream.ended and (lacking := count - int(self._rows_before(self._free[0]).sum())) > 0:
            self._open(self._sure_to_open(count, lacking))
        return self._deliver(count)

    def _rows_before(self, visit: int) -> Ints:
        """For each open file, its undelivered rows that come before this visit."""
        self.meter.charge(SOLVE / 10 + len(self._keys) * 3 * COPY)
        visits = np.clip(-(-(visit - self._opened) // self._cycle), 0, self._sizes // self._block + 1)
        return np.maximum(np.minimum(visits * self._block, self._sizes) - self._done, 0)

    def _sure_to_open(self, count: int, lacking: int) -> int:
        """How many files to open now. Asking for one too many could use up a seed upstream."""
        self.meter.charge(self._cycle * 2 * DRAW)
        by_size = -(-(count - int((self._sizes - self._done).sum())) // self._largest)
        horizon = self._free[0] + -(-lacking // self._block)
        return max(by_size, sum(visit < horizon for visit in self._free))

    def _open(self, files: int) -> None:
        keys = self.read(files).values
        self.meter.charge(len(keys) * _PER_FILE)
        sizes = self.process.storage.file_sizes(keys % self.process.stride)
        stays = ((sizes // self._block + 1) * self._cycle).tolist()
        opened = np.array([heapq.heapreplace(self._free, self._free[0] + stay) for stay in stays], np.int64)
        self._keys, self._opened = np.append(self._keys, keys), np.append(self._opened, opened)
        self._sizes, self._done = np.append(self._sizes, sizes), np.append(self._done, np.zeros_like(sizes))

    def _next_counts(self, count: int) -> Ints:
        """For each open file, its share of the next `count` rows."""
        if (self._sizes - self._done).sum() <= count:
            return self._sizes - self._done
        low, high = 0, max(self._free)
        while high - low > 1:  # find the visit that yields the last of them
            middle = (low + high) // 2
            low, high = (middle, high) if self._rows_before(middle).sum() < count else (low, middle)
        counts = self._rows_before(low)
        counts[np.argmax(self._rows_before(high) - counts)] += count - counts.sum()
        return counts

    def _deliver(self, count: int) -> Items:
        counts = self._next_counts(count)
        self.meter.hold(int(counts.sum()), DRAW)
        self.meter.charge(SOLVE)
        files = self._keys % self.process.stride
        within = ranges(self._done, counts)
        rows = self.process.storage.rows_at(np.repeat(self.process.storage.file_starts(files), counts) + within)
        keys = np.repeat(self._keys - files, counts) + rows
        if self._cycle > 1:
            keys = keys[stable_order(np.repeat(self._opened, counts) + within // self._block * self._cycle)]
        done = self._done + counts
        still = done < self._sizes
        self._keys, self._opened, self._sizes = self._keys[still], self._opened[still], self._sizes[still]
        self._done = done[still]
        return Items(keys)

    def waiting(self) -> list[Ints]:
        files = np.concatenate([self._keys, *super().waiting()])
        return [unread(files, self.process.stride)]

    def saved(self) -> Saved:
        return Saved([self.upstream] if self.upstream else [])

"""The stored rows. A row is its index from 0; its id is that plus `data.start`."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .arrays import Ints, splits_of
from .data import Data
from .meter import DRAW, Meter


@dataclass(frozen=True)
class Classes:
    """Classes are numbered from 0, in the order of their names."""

    sizes: Ints
    rows: int
    names: list[int | str] | None = None
    _of_row: Ints | None = None

    def of(self, rows: Ints) -> Ints:
        if self._of_row is not None:
            return self._of_row[rows]
        classes = rows * len(self.sizes)
        classes //= self.rows
        return classes

    def count(self, rows: Ints) -> Ints:
        """How many of these rows each class has."""
        return np.bincount(self.of(rows), minlength=len(self.sizes))

    def name(self, index: int) -> str:
        return str(index if self.names is None else self.names[index])


class Storage:
    def __init__(self, data: Data, meter: Meter) -> None:
        self.data = data
        self.size = data.size
        self._order: Ints | None = None
        if labels := data.labels:  # to number the classes, and later to weigh each against chance
            meter.charge(
                DRAW * (labels.classes or 20 * len(labels.names or ()))
                + (0 if labels.classes else DRAW * data.size * (1 if labels.names else 4))
            )
        self.source_starts = splits_of(np.array([each.size for each in data.parts]))  # and the end of the last
        self.source_files = splits_of(np.array([each.files for each in data.parts]))  # the first of each, likewise
        if data.preshuffle_seed is not None:
            meter.hold(data.size, DRAW)
            own = (np.random.RandomState(data.preshuffle_seed).permutation(each.size) for each in data.parts)
            self._order = np.concatenate([order + start for order, start in zip(own, self.source_starts, strict=False)])

    def rows_at(self, positions: Ints) -> Ints:
        return positions if self._order is None else self._order[positions]

    def sources_of(self, rows: Ints) -> Ints:
        return self.narrow_sources_of(rows).astype(np.int64)

    def narrow_sources_of(self, rows: Ints) -> NDArray[np.int8]:
        """In an eighth of the memory. A comparison for each source beats a search, whose branches are a guess."""
        sources = np.zeros(np.shape(rows), np.int8)
        for start in self.source_starts[1:-1]:
            sources += rows >= start
        return sources

    @property
    def largest_file(self) -> int:
        return max(-(-each.size // each.files) for each in self.data.parts)

    def file_starts(self, files: Ints) -> Ints:
        source = self.source_files[1:-1].searchsorted(files, "right") if self.data.sources else 0
        size, longer = self._cuts[:, source]
        own = files - self.source_files[source]
        starts: Ints = own * size + np.minimum(own, longer) + self.source_starts[source]
        return starts

    def file_sizes(self, files: Ints) -> Ints:
        return self.file_starts(files + 1) - self.file_starts(files)

    def files_of(self, rows: Ints) -> Ints:
        source = self.sources_of(rows) if self.data.sources else 0
        size, longer = self._cuts[:, source]
        own = (rows if self._order is None else self._positions[rows]) - self.source_starts[source]
        files: Ints = np.maximum(own // (size + 1), (own - longer) // np.maximum(size, 1)) + self.source_files[source]
        return files

    @cached_property
    def _cuts(self) -> Ints:
        """For each source, the rows of its shorter files, and how many files have one more."""
        return np.array([divmod(each.size, each.files) for each in self.data.parts]).T

    @cached_property
    def _positions(self) -> Ints:
        assert self._order is not None
        return np.argsort(self._order)

    @cached_property
    def classes(self) -> Classes | None:
        labels = self.data.labels
        if labels and labels.classes:
            firsts = -(-np.arange(labels.classes + 1) * self.size // labels.classes)
            return Classes(np.diff(firsts), self.size)
        if labels is None:
            return None
        names, of_row = labels.numbered(self.size)
        return Classes(np.bincount(of_row, minlength=len(names)), self.size, names, of_row)

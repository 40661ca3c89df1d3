"""The row numbers of the arrays that `fit` was given. Keras keeps its order to itself, so a row's content finds it."""

from __future__ import annotations

import sys
from collections.abc import Hashable
from typing import Any

from . import tensors
from .kinds import is_a

_IN_MEMORY = ("numpy.ndarray", "torch.Tensor", "tensorflow.python.framework.ops.EagerTensor")
_AT_ONCE = 1024  # rows


class Table:
    """The hashes and classes of all rows, in stored order."""

    def __init__(self, hashes: list[int], labels: list[Hashable]) -> None:
        self.hashes = sys.modules["numpy"].array(hashes, "int64")
        self.labels = labels if len(labels) == len(hashes) else []

    @property
    def identity(self) -> tuple[int, int]:
        """Equal for the same rows in any order, as when a script shuffles them before each `fit`."""
        return len(self.hashes), int(self.hashes.sum())


def table_of(arrays: Any) -> Table | None:
    """None if reading them could run code of the user's, or read a file."""
    inputs, targets = (
        [each.to_numpy() if is_a(each, "pandas.DataFrame", "pandas.Series") else each for each in columns]
        for columns in tensors.inputs_and_targets(arrays)
    )
    if not inputs or not all(is_a(each, *_IN_MEMORY) for each in inputs + targets):
        return None
    hashes, labels = [], []
    for start in range(0, len(inputs[0]), _AT_ONCE):
        part = slice(start, start + _AT_ONCE)
        rows = tensors.rows_of([each[part] for each in inputs], [each[part] for each in targets])
        hashes += rows.hashes
        labels += rows.labels
    return Table(hashes, labels)


class Finder:
    """Nothing tells equal rows apart, so their numbers are handed out in turn."""

    def __init__(self, table: Table, is_shuffled: bool) -> None:
        numpy, size = sys.modules["numpy"], len(table.hashes)
        turns = numpy.random.RandomState(0).permutation(size) if is_shuffled else numpy.arange(size)
        self._numbers = numpy.lexsort((turns, table.hashes))
        self._hashes = table.hashes[self._numbers]
        self._taken: dict[int, int] = {}

    def start_over(self) -> None:
        self._taken.clear()

    def has(self, hashes: list[int]) -> bool:
        return bool((self._hashes.searchsorted(hashes) < self._hashes.searchsorted(hashes, "right")).all())

    def numbers(self, hashes: list[int]) -> list[int] | None:
        """None unless all are there."""
        places, ends = (self._hashes.searchsorted(hashes, side).tolist() for side in ("left", "right"))
        for at, (first, end) in enumerate(zip(places, ends)):
            if first == end:
                return None
            if end - first > 1:
                places[at] += self._taken.get(first, 0) % (end - first)
                self._taken[first] = self._taken.get(first, 0) + 1
        return list(self._numbers[places].tolist())

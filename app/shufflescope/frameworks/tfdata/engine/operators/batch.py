"""Dataset.batch."""

from dataclasses import replace

import numpy as np

from .....core.errors import ScenarioError
from .....core.items import Items
from .....core.meter import COPY
from .....core.pull import BatchIterator
from ...model import Batch
from ..dataset import Dataset, Saved, Saves


class RaggedBatch(ScenarioError):
    pass


def apply(dataset: Dataset, op: Batch, index: int, fused_with_map: bool = False) -> Dataset:
    count = dataset.cardinality
    if count > 0:
        count = count // op.batch_size if op.drop_remainder else -(-count // op.batch_size)
    return replace(
        dataset,
        open=lambda: _DenseBatches(dataset, op, index, fused_with_map),
        cardinality=count,
        batches=(op, *dataset.batches),
    )


class _DenseBatches(BatchIterator, Saves):
    def __init__(self, dataset: Dataset, op: Batch, index: int, fused_with_map: bool) -> None:
        super().__init__(dataset.process.meter, dataset.open(), op.batch_size, op.drop_remainder)
        self._index, self._fused_with_map = index, fused_with_map

    def group(self, members: Items) -> Items:
        batches = super().group(members)
        # Fused with a map, it copies members as they come, so even a remainder that it then drops must fit.
        self._check_shapes(members if self._fused_with_map else batches.unbatch())
        return batches

    def saved(self) -> Saved:
        return Saved([self.upstream]) if self._fused_with_map and self.upstream else Saved.of(self.upstream)

    def _check_shapes(self, members: Items) -> None:
        """A batch is one dense tensor, so its members must have one shape."""
        self.meter.charge(COPY * sum(map(len, members.splits)))
        bounds = None
        for level in members.splits:
            bounds = level if bounds is None else level[bounds]
            sizes = np.diff(bounds)
            changes = np.flatnonzero(sizes[1:] != sizes[:-1]) + 1
            if len(inside := changes[changes % self.size != 0]):
                raise RaggedBatch(
                    ("pipeline", self._index),
                    f"TensorFlow cannot put batches of {sizes[inside[0] - 1]:,} and {sizes[inside[0]]:,} into one "
                    "batch. Set drop_remainder on the earlier batch, or remove one of the two.",
                )

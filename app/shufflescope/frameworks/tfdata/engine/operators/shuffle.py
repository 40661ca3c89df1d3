"""Dataset.shuffle: a queue, from which each request takes a random item and puts the front one in its place."""

from dataclasses import replace

import numpy as np

from .....core import swaps
from .....core.arrays import Ints
from .....core.items import EMPTY, Items, concat
from .....core.meter import CACHED, COPY, DRAW, FAR_DRAW, SOLVE
from ...model import Shuffle
from ..dataset import Dataset, DatasetIterator, Process, Saved
from ..philox import Words
from ..seeds import SeedGenerator


def apply(dataset: Dataset, op: Shuffle, index: int) -> Dataset:
    seeds = seed_generator(dataset, op, index)
    return replace(dataset, open=lambda: _Shuffle(dataset, op.buffer_size, seeds))


def seed_generator(dataset: Dataset, op: Shuffle, index: int) -> SeedGenerator:
    process = dataset.process
    seed = op.seed + process.rank if op.seed is not None and op.seed_per_replica else op.seed
    return process.seed.generator((index, dataset.source), seed, op.reshuffle_each_iteration)


class ShuffleBuffer:
    """The buffer, together with the items that will join it during the next draws."""

    def __init__(self, process: Process, buffer_size: int) -> None:
        self._meter, self._buffer_size = process.meter, buffer_size
        self.items = EMPTY

    def extend(self, items: Items) -> None:
        self._meter.hold(len(self.items.values) + len(items.values))
        self.items = concat([self.items, items])

    def draw(self, count: int, words: Words) -> Items:
        count = min(count, len(self.items))
        if not count:
            return EMPTY
        self._meter.charge(SOLVE + count * (DRAW if self._buffer_size < CACHED else FAR_DRAW))
        levels = sum(len(level) * FAR_DRAW for level in self.items.splits)
        self._meter.charge(levels + len(self.items.values) * COPY * (1 + 3 * len(self.items.splits)))
        if self.items.splits:
            order = np.arange(len(self.items))
            swaps.draw(order, count, self._buffer_size, words.take)
            shuffled = self.items.gather(order)
        else:
            shuffled = self.items if self.items.values.flags.writeable else Items(self.items.values.copy())
            swaps.draw(shuffled.values, count, self._buffer_size, words.take)
        drawn, self.items = shuffled.slice(0, count), shuffled.slice(count).owned(len(shuffled))
        return drawn


class _Shuffle(DatasetIterator):
    def __init__(self, dataset: Dataset, buffer_size: int, seeds: SeedGenerator) -> None:
        super().__init__(dataset.process, None)
        self._input, self._buffer_size, self._words = dataset, buffer_size, seeds.next_words()
        self._cell = seeds.cell
        self._queue = ShuffleBuffer(dataset.process, buffer_size)
        self.needs = lambda draws: draws + buffer_size

    def _pull(self, count: int) -> Items:
        self.upstream = self.upstream or self._input.open()  # only now, unlike the other operators
        # The buffer is refilled before a draw, never after it.
        self._queue.extend(self.read(self._buffer_size + count - 1 - len(self._queue.items)))
        return self._queue.draw(count, self._words)

    def waiting(self) -> list[Ints]:
        return [self._queue.items.values, *super().waiting()]

    def saved(self) -> Saved:
        return Saved.of(self.upstream, self._cell, self._input)

"""What TensorFlow makes of a shuffle directly before a repeat: one buffer, with a queue for each pass."""

from collections import deque
from dataclasses import replace

import numpy as np

from ....core.arrays import NO_INTS, Ints
from ....core.items import Items, concat
from ..model import Repeat, Shuffle
from .dataset import Dataset, Saved
from .operators.repeat import Repeating, cardinality
from .operators.shuffle import ShuffleBuffer, seed_generator
from .seeds import SeedGenerator

_MAX_QUEUES = 3  # with more, the buffer stops filling as soon as it holds anything


def shuffle_and_repeat(dataset: Dataset, shuffle: Shuffle, repeat: Repeat, index: int) -> Dataset:
    seeds = seed_generator(dataset, shuffle, index)
    return replace(
        dataset,
        open=lambda: _ShuffleAndRepeat(dataset, shuffle.buffer_size, repeat.count, seeds),
        cardinality=cardinality(dataset, repeat),
    )


class _ShuffleAndRepeat(Repeating):
    def __init__(self, dataset: Dataset, buffer_size: int, count: int | None, seeds: SeedGenerator) -> None:
        super().__init__(dataset, count)
        self._buffer_size, self._seeds = buffer_size, seeds
        self._words = seeds.next_words()
        self._queues: deque[ShuffleBuffer] = deque()
        self._seen_any = False
        self._arrived = 0
        # How many items had arrived before each draw. Only a traced run notes that.
        self._needs = needs = [NO_INTS]
        self.needs = lambda draws: np.concatenate(needs)[draws]

    def read(self, count: int) -> Items:
        items = super().read(count)
        self._arrived += len(items)
        return items

    def _pull(self, count: int) -> Items:
        parts, rows = [], 0
        while count:
            self._fill(self._buffer_size)
            if not self._held():
                break
            before = self._arrived
            parts.append(self._draw(count))
            if self.process.trace:
                draws = self._arrived - self._held() - np.arange(len(parts[-1]), 0, -1)  # counted from the first ever
                self._needs.append(np.append(before, np.clip(draws[1:] + self._buffer_size, before, self._arrived)))
            count -= len(parts[-1])
            rows += len(parts[-1].values)
            self.meter.hold(rows)
        return concat(parts)

    def _draw(self, count: int) -> Items:
        """Up to `count` items of the oldest pass, with the refills that come between those draws."""
        while not len(self._queues[0].items):
            self._queues.popleft()
            self._words = self._seeds.next_words()
        oldest = self._queues[0]
        if self.upstream and len(self._queues) == 1:
            if len(oldest.items) < self._buffer_size:  # empty passes cut the fill short
                return oldest.draw(1, self._words)
            oldest.extend(self.read(count - 1))
        count = min(count, len(oldest.items))
        if count > 1:
            self._fill(self._buffer_size + count - 1)
        return oldest.draw(count, self._words)

    def _fill(self, wanted: int) -> None:
        while (held := self._held()) < wanted and self.rounds != self.count:
            if held and len(self._queues) > _MAX_QUEUES:
                return
            if self.upstream is None:
                self.start_round()
                self._queues.append(ShuffleBuffer(self.process, self._buffer_size))
            self._queues[-1].extend(self.read(1 if len(self._queues) > _MAX_QUEUES else wanted - held))
            self._seen_any = self._seen_any or not self.round_is_empty
            if self.count is None and not self._seen_any:
                return

    def _held(self) -> int:
        self.meter.charge(10 * len(self._queues))
        return sum(len(queue.items) for queue in self._queues)

    def waiting(self) -> list[Ints]:
        return [*(queue.items.values for queue in self._queues), *super().waiting()]

    def saved(self) -> Saved:
        return Saved.of(self.upstream, self._seeds.cell, self._input)

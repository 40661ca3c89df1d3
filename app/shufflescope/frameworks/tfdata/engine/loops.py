"""How a training loop opens iterators and cuts what they yield into epochs."""

from contextlib import suppress

import numpy as np

from ....core.arrays import NO_INTS
from ....core.meter import DRAW
from ....core.pull import ALL, Iterator
from ....core.run import Epoch, IteratorSpan, Stream, from_keys
from .dataset import Dataset, highest_passes
from .operators.batch import RaggedBatch


class ForLoop:
    """`for item in dataset` each epoch; with `steps`, one iterator that runs on through the epochs."""

    def __init__(self, dataset: Dataset, steps: int | None, validating: bool = False) -> None:
        self.dataset, self.steps, self.validating = dataset, steps, validating
        self.raced = False
        self.iterator: Iterator | None = None
        self._epochs: list[Epoch] = []
        self._iterators: list[IteratorSpan] = []

    def run_epoch(self, done: int = 0) -> None:
        """`done` steps of this epoch were made before a restart."""
        self.read(self.steps - done if self.steps else ALL)
        if self.steps is None:
            self.close()

    def read(self, steps: int) -> Epoch:
        process = self.dataset.process
        process.meter.count_pass()
        self.iterator = self.iterator or self.dataset.open()
        items = self.iterator.pull(steps)
        process.meter.deliver(len(items.values), len(items))
        if process.trace and (visit := self.iterator.visit) and len(self._epochs) in process.trace.epochs:
            process.trace.deliver(process.rank, len(self._epochs), visit, visit.length - len(items), self.validating)
        self._epochs.append(from_keys(items, process.stride))
        return self._epochs[-1]

    def close(self) -> None:
        """Drop the iterator, and note what it still held."""
        if self.iterator is None:
            return
        epochs = range(self._iterators[-1].epochs.stop if self._iterators else 0, len(self._epochs))
        if epochs:
            passes, rows = np.divmod(np.concatenate([NO_INTS, *self.iterator.waiting()]), self.dataset.process.stride)
            self.dataset.process.meter.keep(len(rows), DRAW)
            size = self.dataset.process.storage.size
            last = self._last_pass([self._epochs[index] for index in epochs])
            finished = last + 1 if self.iterator.ended else int(passes.min(initial=last))
            self._iterators.append(IteratorSpan(epochs, (passes * size + rows)[rows < size], finished))
        self.iterator = None

    def _last_pass(self, epochs: list[Epoch]) -> int:
        """Behind a join, that of the source which has made the fewest."""
        later = [each for each in epochs if not each.is_first_pass]
        if not (later and self.dataset.drawn):
            return max((int(each.passes.max()) for each in later), default=0)
        highest = np.max([highest_passes(self.dataset.process, each.passes, each.rows) for each in later], axis=0)
        return int(highest[list(self.dataset.drawn)].min())

    def stream(self) -> Stream:
        self.close()
        return Stream(
            "validation" if self.validating else "train", self.dataset.process.rank, self._epochs, self._iterators
        )


class FitLoop(ForLoop):
    """Keras 3's EpochIterator, which opens the next iterator as soon as it has counted a known number of batches."""

    def __init__(self, dataset: Dataset, steps: int | None, validating: bool = False) -> None:
        super().__init__(dataset, steps, validating)
        self._length = dataset.cardinality if dataset.cardinality >= 0 else None
        self._requests = 0  # made of this iterator

    def run_epoch(self, done: int = 0) -> None:
        if self.steps is None:
            self.close()  # if it was opened early, it goes unread, and its seeds with it
        if self.iterator is None:
            self._requests = 0
        wanted = min(self.steps - done if self.steps else ALL, self._length - self._requests if self._length else ALL)
        got = self.read(wanted).steps
        self._requests += got
        if got < wanted:
            if self._length is None and not self.validating:  # evaluate forgets what it learns
                self._length = self._requests + 1
            self.close()
        elif self._requests == self._length:
            self._read_ahead()
            self.close()
            self.iterator, self._requests = self.dataset.open(), 0

    def _read_ahead(self) -> None:
        """The prefetch that TensorFlow appends to every pipeline nearly always gets in one more request."""
        assert self.iterator
        seed = self.dataset.process.seed
        before = seed.pairs_used
        with suppress(RaggedBatch):  # nobody is there to see it fail
            self.iterator.pull(1)
        self.raced |= seed.pairs_used != before

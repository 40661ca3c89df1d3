"""How a training loop opens iterators and cuts what they yield into epochs."""

from typing import Literal

import numpy as np

from ..arrays import NO_INTS
from ..items import Items
from ..run import Epoch, Reading, Stream, one_pass
from .dataset import ALL, Dataset, Iterator


def _epoch(items: Items, stride: int) -> Epoch:
    if items.values.max(initial=0) < stride:
        return one_pass(items)
    passes = items.values // stride
    return Epoch(Items(items.values - passes * stride, items.splits), passes)


class ForLoop:
    """`for item in dataset` each epoch; with `steps`, one iterator that runs on through the epochs."""

    def __init__(self, dataset: Dataset, steps: int | None) -> None:
        self.dataset, self.steps = dataset, steps
        self.iterator: Iterator | None = None
        self._epochs: list[Epoch] = []
        self._readings: list[Reading] = []

    def run_epoch(self) -> None:
        self.read(self.steps or ALL)
        if self.steps is None:
            self.close()

    def read(self, steps: int) -> Epoch:
        process = self.dataset.process
        self.iterator = self.iterator or self.dataset.open()
        items = self.iterator.pull(steps)
        process.meter.deliver(len(items.values))
        self._epochs.append(_epoch(items, process.stride))
        return self._epochs[-1]

    def close(self) -> None:
        """Drop the iterator, and note what it still held."""
        if self.iterator is None:
            return
        epochs = range(self._readings[-1].epochs.stop if self._readings else 0, len(self._epochs))
        waiting = np.concatenate([NO_INTS, *self.iterator.waiting()])
        last = max((int(self._epochs[index].passes.max(initial=0)) for index in epochs), default=0)
        unfinished = int((waiting // self.dataset.process.stride).min(initial=last))
        self._readings.append(Reading(epochs, waiting, last + 1 if self.iterator.ended else unfinished))
        self.iterator = None

    def stream(self, name: Literal["train", "validation"], replica: int) -> Stream:
        self.close()
        return Stream(name, replica, self._epochs, self._readings)

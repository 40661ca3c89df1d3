"""What tf.train.Checkpoint keeps of an iterator.

It saves the iterators that are alive, each with its shuffle's count of seed pairs or its cache. An operator drops its
input at the input's end, and what lay upstream is then as in a new process that has only opened its iterator.
"""

from collections.abc import Callable
from typing import NamedTuple

from ....core.arrays import Ints
from ....core.items import Items, concat
from ....core.pull import Iterator, TakeIterator
from .dataset import Dataset, Saved, Saves
from .memory import Contents


class Restored(NamedTuple):
    contents: Contents  # of the new process's memory
    harms: list[Callable[[], None]]  # to be done to the iterator


def restored(dataset: Dataset, iterator: Iterator) -> Restored:
    """What a new process would have, were this iterator saved now. It changes nothing."""
    memory, new = dataset.process.memory, Restored({}, [])
    old = memory.contents()
    with memory.aside(new.contents):
        dataset.open()  # by the script
        dataset.open()  # and anew, to load the state into
        alive = [iterator]
        while alive:
            saved = _saved(alive.pop())
            if saved.cell:
                saved.cell.used, saved.cell.items = old[saved.cell]
            if saved.inputs and saved.reopens:
                saved.reopens.open()
            new.harms.extend([saved.harm] if saved.harm else [])
            alive += saved.inputs
    return new


def _saved(iterator: Iterator) -> Saved:
    if isinstance(iterator, Saves):
        return iterator.saved()
    return Saved([]) if isinstance(iterator, TakeIterator) and iterator.ended else Saved.of(iterator.upstream)


class Prefetched(Iterator):
    """The prefetch that TensorFlow appends to every pipeline, with the items that it holds."""

    def __init__(self, upstream: Iterator, held: Items) -> None:
        super().__init__(upstream.meter, upstream)
        self._held = held

    def _pull(self, count: int) -> Items:
        first, self._held = self._held.slice(0, count), self._held.slice(count)
        return concat([first, self.read(count - len(first))])

    def waiting(self) -> list[Ints]:
        return [self._held.values, *super().waiting()]

"""A run: what was delivered, in the same form whichever framework delivered it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from .arrays import NO_INTS, Ints, distinct, stable_order
from .intent import Intent, Reason
from .items import Items, concat
from .scenario import Restart
from .storage import Storage
from .words import count

_ZEROS = np.broadcast_to(np.int64(0), 2**40)  # takes no memory


@dataclass(frozen=True)
class Epoch:
    items: Items  # of rows
    passes: Ints  # one for each row
    workers: Ints | None = None  # one for each step, where there are any

    @property
    def rows(self) -> Ints:
        return self.items.values

    @property
    def steps(self) -> int:
        return len(self.items)

    @cached_property
    def splits(self) -> Ints:
        """Step i holds rows[splits[i]:splits[i + 1]]."""
        return self.items.row_splits()

    @cached_property
    def sizes(self) -> Ints:
        return self.splits[1:] - self.splits[:-1]

    @cached_property
    def distinct(self) -> Ints:
        """Its rows, each once and in ascending order."""
        return distinct(self.rows)

    @cached_property
    def is_first_pass(self) -> bool:
        """Whether all its rows are of pass 0. An array with no stride has one value, however long it is."""
        return not (self.passes if self.passes.strides[0] else self.passes[:1]).any()

    def keys(self, size: int) -> Ints:
        """One number for each row of each pass, which sorts by pass and then by row."""
        return self.rows if self.is_first_pass else self.passes * size + self.rows

    def between(self, start: int, stop: int | None = None) -> "Epoch":
        """Some of its steps."""
        first, last = (self.splits[min(step, self.steps)] for step in (start, self.steps if stop is None else stop))
        workers = None if self.workers is None else self.workers[start:stop]
        return Epoch(self.items.slice(start, stop), self.passes[first:last], workers)

    def step_of_rows(self) -> Ints:
        return np.repeat(np.arange(self.steps), self.sizes)


@dataclass(frozen=True)
class IteratorSpan:
    """The life of one iterator. Passes count from 0 in each."""

    epochs: range
    waiting: Ints  # pass * size + row, of the rows still in a buffer when reading stopped
    finished: int  # so many passes have delivered all that they ever will


@dataclass(frozen=True)
class Stream:
    name: Literal["train", "validation"]
    replica: int
    epochs: list[Epoch]
    iterators: list[IteratorSpan]


@dataclass(frozen=True)
class Run:
    storage: Storage
    streams: list[Stream]
    intent: Intent
    modelled: str
    steps: Sequence[int | None] = (None,)  # each replica's steps per epoch; None where an epoch reads to the end
    unrepeatable: Reason | None = None
    caveat: str | None = None  # when a real script would differ although the run is exact
    training_parts: Sequence[Ints] = ()  # what `data.split` leaves for training; several if replicas differ
    unbroken: "Run | None" = None  # for a job that was restarted: what it would have delivered, had it never died
    restart: Restart | None = None  # and where it died
    by_content: bool = False  # ids count the rows as they first came, and tell nothing of how they are stored

    @property
    def steps_per_epoch(self) -> int | None:
        return self.steps[0]

    def count_steps(self, steps: int, kind: str = "") -> str:
        """Such as "12 batches", or "12 steps" where nothing batches. `kind` goes before the noun."""
        one, many = ("batch", "batches") if self.intent.batch_rows else ("step", "steps")
        return count(steps, f"{kind} {one}".strip(), f"{kind} {many}".strip())

    @cached_property
    def validation(self) -> list[Stream]:
        return [stream for stream in self.streams if stream.name == "validation"]

    @cached_property
    def train(self) -> list[Stream]:
        return [stream for stream in self.streams if stream.name == "train"]

    @cached_property
    def merged(self) -> list[Epoch]:
        """Each training epoch, with the replicas merged step by step."""
        return [merge(list(epochs)) for epochs in zip(*(stream.epochs for stream in self.train), strict=True)]

    @cached_property
    def rows_per_step(self) -> list[Ints]:
        """For each training epoch, the rows that all replicas together get in each step."""
        result = []
        for epochs in zip(*(stream.epochs for stream in self.train), strict=True):
            result.append(np.zeros(max(epoch.steps for epoch in epochs), np.int64))
            for epoch in epochs:
                result[-1][: epoch.steps] += epoch.sizes
        return result


def one_pass(items: Items) -> Epoch:
    return Epoch(items, _ZEROS[: len(items.values)])


def from_keys(items: Items, stride: int) -> Epoch:
    """An epoch of items whose values are pass * stride + row."""
    if items.values.max(initial=0) < stride:
        return one_pass(items)
    passes = items.values // stride
    return Epoch(Items(items.values - passes * stride, items.splits), passes)


def join(epochs: list[Epoch]) -> Epoch:
    if len(epochs) == 1:
        return epochs[0]
    return Epoch(concat([each.items for each in epochs]), np.concatenate([NO_INTS, *(each.passes for each in epochs)]))


def merge(epochs: list[Epoch]) -> Epoch:
    """Step 0 of each, then step 1 of each, and so on."""
    if len(epochs) == 1:
        return epochs[0]
    joined = join(epochs)
    order = stable_order(np.concatenate([np.arange(each.steps) for each in epochs]))
    moved = Items(np.arange(len(joined.rows)), joined.items.splits).gather(order)
    workers = [each.workers for each in epochs if each.workers is not None]
    items = Items(joined.rows[moved.values], moved.splits)
    return Epoch(items, joined.passes[moved.values], np.concatenate(workers)[order] if workers else None)

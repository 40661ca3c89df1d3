"""What every operator builds on. The values that flow are keys: pass * stride + row."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ....core.arrays import Ints
from ....core.meter import DRAW, Meter
from ....core.pull import Iterator
from ....core.storage import Storage
from ....core.tap import Tap
from ....core.trace import Station, Trace, stride_of
from ...data_split.engine import Parts
from ..model import Batch
from .memory import Cell, Memory
from .seeds import GlobalSeed

INFINITE, UNKNOWN = -1, -2  # cardinalities, as in tf.data


@dataclass
class Process:
    """One replica's run of the script."""

    storage: Storage
    parts: Parts
    meter: Meter
    memory: Memory
    seed: GlobalSeed
    rank: int
    replicas: int
    trace: Trace | None

    @property
    def stride(self) -> int:
        return stride_of(self.storage.data)  # the last value is for `unread`


def unread(keys: Ints, stride: int) -> Ints:
    """Keys that name no row. Among those waiting, they say that their passes still have files to be read."""
    return keys // stride * stride + stride - 1


def highest_passes(process: Process, passes: Ints, rows: Ints) -> Ints:
    """For each source, the highest pass among these rows, or 0."""
    process.meter.charge(len(rows) * DRAW)
    highest = np.zeros(len(process.storage.data.parts), np.int64)
    np.maximum.at(highest, process.storage.sources_of(rows), passes)
    return highest


@dataclass(frozen=True)
class Saved:
    """An iterator's part in a checkpoint."""

    inputs: list[Iterator]  # those that it has not dropped
    cell: Cell | None = None  # of the memory
    reopens: "Dataset | None" = None  # what it opens once more as it is restored, if it has an input
    harm: Callable[[], None] | None = None  # what a restore does to it

    @classmethod
    def of(cls, upstream: Iterator | None, cell: Cell | None = None, reopens: "Dataset | None" = None) -> "Saved":
        """For the usual iterator, which drops its input as it finds its end."""
        return cls([upstream] if upstream and not upstream.ended else [], cell, reopens)


class Saves(ABC):
    """An iterator that is not the usual one."""

    @abstractmethod
    def saved(self) -> Saved: ...


class DatasetIterator(Iterator, Saves):
    """An iterator that needs more of its process than the meter.

    It must open and read its input exactly when TensorFlow's does: each opening of a shuffle uses up a seed pair, and
    so shapes later epochs.
    """

    def __init__(self, process: Process, upstream: Iterator | None) -> None:
        super().__init__(process.meter, upstream)
        self.process = process

    def saved(self) -> Saved:
        return Saved.of(self.upstream)


@dataclass(frozen=True)
class Dataset:
    process: Process
    open: Callable[[], Iterator]
    cardinality: int  # how many items TensorFlow expects; Keras's epochs depend on it
    of_files: bool = False  # its keys then number files, not rows
    batches: tuple[Batch, ...] = ()  # the operators that made its items, outermost first
    validation: "Dataset | None" = None  # what an earlier split set aside
    source: int | None = None  # whose branch it is, before a join
    drawn: tuple[int, ...] = ()  # after a join, the sources that it draws from

    def traced(self, station: Callable[[], Station]) -> "Dataset":
        """This dataset, with a tap behind each of its iterators if the run is traced."""
        if (trace := self.process.trace) is None:
            return self
        own = station()
        return replace(self, open=lambda: Tap(trace, own, self.open))

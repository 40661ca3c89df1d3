"""What every operator builds on. The values that flow are keys: pass * stride + row."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from ....core.arrays import Ints
from ....core.meter import Meter
from ....core.pull import Iterator
from ....core.storage import Storage
from ....core.tap import Tap
from ....core.trace import Station, Trace, stride_of
from ...data_split.engine import Parts
from ..model import Batch
from .seeds import GlobalSeed

INFINITE, UNKNOWN = -1, -2  # cardinalities, as in tf.data


@dataclass
class Process:
    """One replica's run of the script."""

    storage: Storage
    parts: Parts
    meter: Meter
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


class DatasetIterator(Iterator):
    """An iterator that needs more of its process than the meter.

    It must open and read its input exactly when TensorFlow's does: each opening of a shuffle uses up a seed pair, and
    so shapes later epochs.
    """

    def __init__(self, process: Process, upstream: Iterator | None) -> None:
        super().__init__(process.meter, upstream)
        self.process = process


@dataclass(frozen=True)
class Dataset:
    process: Process
    open: Callable[[], Iterator]
    cardinality: int  # how many items TensorFlow expects; Keras's epochs depend on it
    of_files: bool = False  # its keys then number files, not rows
    batches: tuple[Batch, ...] = ()  # the operators that made its items, outermost first
    validation: "Dataset | None" = None  # what an earlier split set aside

    def traced(self, station: Callable[[], Station]) -> "Dataset":
        """This dataset, with a tap behind each of its iterators if the run is traced."""
        if (trace := self.process.trace) is None:
            return self
        own = station()
        return replace(self, open=lambda: Tap(trace, own, self.open))

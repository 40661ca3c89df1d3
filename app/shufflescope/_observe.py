"""`shufflescope.observe`: the findings of live iterables, of any framework."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from ._result import Result
from .core.arrays import NO_INTS, Ints, splits_of
from .core.errors import ScenarioError
from .core.items import Items
from .core.limits import Limits, check_count
from .core.meter import Meter
from .files.recordings import is_recording
from .files.recordings.numbering import first_seen
from .files.recordings.observed import Observed, is_observed
from .recorder.shufflescope_recorder import columns, content, inputs

OfBatch = Callable[[Any], Any]


@dataclass
class _Reader:
    key: OfBatch | None
    label: OfBatch | None
    rows_left: int
    labels: list[Any] = field(default_factory=list)  # of all rows, as they came
    has_ids: bool = True  # and not hashes of the rows' content
    is_varied: bool | None = None  # whether their inputs alone tell rows apart; the first batch decides
    forms: list[str] = field(default_factory=list)  # of each reading, where its content is hashed

    def epoch(self, batches: Iterator[Any], steps: int | None) -> Items:
        self.forms.append("")
        rows = [own for batch in islice(batches, steps) if len(own := self._rows(batch))]
        return Items(np.concatenate([NO_INTS, *rows]), (splits_of(np.array([len(each) for each in rows], np.int64)),))

    def _rows(self, batch: Any) -> Ints:
        told = _flat(self.key(batch)) if self.key else _numbers(batch)
        if told is not None and told.dtype.kind in "iu":
            rows = told.astype(np.int64)
        else:
            self.has_ids = False
            rows = np.array(self._hashes(batch) if told is None else content.hashes(told), np.int64)
        if self.label:
            labels = _flat(self.label(batch))
            if len(labels) != len(rows):
                raise ScenarioError(
                    ("label",), f"label gave {len(labels):,} classes for {len(rows):,} rows. It must give one for each."
                )
            self.labels += labels.tolist()
        self.rows_left -= len(rows) or 1
        if self.rows_left < 0:
            raise ScenarioError(("steps",), "This gives more rows than the limit. If the data never ends, pass steps.")
        return rows

    def _hashes(self, batch: Any) -> list[int]:
        """Without labels and weights if it can, since validation may go without them."""
        plain, size = _with_numpy(batch), content.rows_in(batch) or 0
        own = inputs.inputs_of(plain, size) if size else []
        self.is_varied = columns.are_varied(own) if self.is_varied is None else self.is_varied
        own = own if self.is_varied or not size else inputs.columns_of(plain, size)
        self.forms[-1] = self.forms[-1] or columns.form(own)
        return columns.hashes(own) or content.hashes(batch)


def _with_numpy(value: Any) -> Any:
    """In place of the arrays of TensorFlow, JAX or pandas."""
    if isinstance(value, Mapping):
        return {str(name): _with_numpy(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_with_numpy, value))
    return np.asarray(value) if hasattr(value, "__array__") and not hasattr(value, "detach") else value


def _flat(values: Any) -> np.ndarray:
    return np.asarray(values.detach().cpu() if hasattr(values, "detach") else values).reshape(-1)


def _numbers(batch: Any) -> np.ndarray | None:
    """A batch that is only whole numbers, as that of Dataset.range, is its own ids."""
    is_list = isinstance(batch, list | tuple) and all(type(each) is int for each in batch)
    is_column = len(getattr(batch, "shape", (0, 0))) < 2 and "int" in str(getattr(batch, "dtype", ""))
    return _flat(batch) if type(batch) is int or is_list or is_column else None


class ObservedResult(Result):
    def __init__(self, observed: Observed, meter: Meter) -> None:
        super().__init__(observed.judged(meter), fixes=False)
        self._observed = observed

    def save(self, path: str | PathLike[str]) -> None:
        """Write a recording, which `shufflescope check` and the page open. It replaces only another such result."""
        if Path(path).is_file():
            with Path(path).open("rb") as file:
                start = file.read(1000)
            if start and not is_recording(start):
                raise ScenarioError(("path",), f"{path} exists, and is not a recording. Name another file.")
            if start and not is_observed(start):
                raise ScenarioError(("path",), f"{path} holds a job that was recorded. Name another file.")
        Path(path).write_bytes(self._observed.recording())

    def link(self, server: str = "") -> NoReturn:
        raise ScenarioError((), "A link holds a scenario, and what was observed has none. Use save, and open the file.")


def observe(
    train: Iterable[Any],
    validation: Iterable[Any] | None = None,
    *,
    epochs: int = 3,
    steps: int | None = None,
    key: OfBatch | None = None,
    label: OfBatch | None = None,
    limits: Limits | None = None,
) -> ObservedResult:
    """Read `train` for some epochs, and `validation` after each, and judge what they gave.

    With `steps`, one iterator runs on, and an epoch is its next so many batches. `key` gives the ids of a batch's
    rows, and `label` their classes. Without `key`, rows are told apart by their content.
    A PyDataset's `on_epoch_begin` and `on_epoch_end` are called as Keras calls them.
    """
    meter = Meter(limits or Limits())
    for name, number in (("epochs", epochs), ("steps", 1 if steps is None else steps)):
        if not isinstance(number, int) or number < 1:
            raise ScenarioError((name,), f"{name} must be a whole number above 0, not {number!r}.")
    check_count(("epochs",), "epochs", epochs, meter.limits.epochs)
    reader, read = _Reader(key, label, meter.limits.rows), list[Items]()
    _call(train, "on_epoch_end")  # Keras does so before the first epoch too
    running = None
    for number in range(1, epochs + 1):
        _call(train, "on_epoch_begin")
        running = running if steps and running is not None else _batches(train)
        read.append(reader.epoch(running, steps))
        _call(train, "on_epoch_end")
        if not len(read[-1]) and not (steps and number > 1):
            why = "" if number == 1 else " An iterator can be read only once: pass the loader or the dataset itself."
            raise ScenarioError(("train",), f"train gave no batch in epoch {number}.{why}")
        if validation is not None:
            _call(validation, "on_epoch_begin")
            read.append(reader.epoch(_batches(validation), None))
            _call(validation, "on_epoch_end")
    return ObservedResult(_observed(reader, read, len(read) // epochs, steps), meter)


def _call(data: object, name: str) -> None:
    if callable(method := getattr(data, name, None)):
        method()


def _batches(data: Any) -> Iterator[Any]:
    """Keras asks a PyDataset for as many batches as its length. Python's own loop would ask on until it fails."""
    if hasattr(data, "on_epoch_end") and hasattr(data, "__len__") and not hasattr(data, "__iter__"):
        return map(data.__getitem__, range(len(data)))
    batches: Iterator[Any] = iter(data)
    return batches


def _observed(reader: _Reader, read: list[Items], streams: int, steps: int | None) -> Observed:
    if not reader.has_ids:
        read = [
            Items(ids, each.splits) for each, ids in zip(read, first_seen([each.values for each in read]), strict=True)
        ]
    labels = list(map(_name, reader.labels))
    names = sorted(set(labels), key=lambda name: (isinstance(name, str), name))
    number = {name: index for index, name in enumerate(names)}
    classes = np.array([number[each] for each in labels], np.int64)
    return Observed(read, streams, steps, reader.has_ids, classes, names, reader.forms, bool(reader.is_varied))


def _name(label: Any) -> int | str:
    if isinstance(label, bytes):
        return label.decode(errors="replace")
    return int(label) if isinstance(label, int | float) and float(label).is_integer() else str(label)

"""What a dataset stores, read past its own code: a fingerprint of its rows, and their classes."""

from __future__ import annotations

import json
from collections.abc import Callable, Hashable, Iterable, Set
from typing import Any, NamedTuple

from . import frames
from .content import hash_of
from .kinds import attributes, is_a, members

HUGGING_FACE = "datasets.arrow_dataset.Dataset"
_LABELS = ("targets", "labels", "_labels", "y", "label")
_MOST_CLASSES = 200_000
_PLACEHOLDERS = {0, -1, ""}  # what all rows of an unlabelled set may have
_SAMPLED_ROWS = 32


class _Column(NamedTuple):
    length: int
    entry: Callable[[int], Any]


def _column(value: Any) -> _Column | None:
    """Only of types that compute nothing as they are read. A subclass of one may be a dataset that does."""
    for kind in (list, tuple, range):
        if issubclass(type(value), kind):
            return _Column(kind.__len__(value), kind.__getitem__.__get__(value))
    if type(value).__module__.partition(".")[0] not in ("numpy", "torch", "pandas", "datasets"):
        return None
    if is_a(value, "numpy.ndarray", "torch.Tensor") and value.ndim:
        return _Column(len(value), value.__getitem__)
    if is_a(value, "pandas.DataFrame", "pandas.Series"):
        return _Column(len(value), lambda index: value.iloc[index : index + 1].to_numpy())
    if is_a(value, "datasets.table.Table"):
        return _Column(value.num_rows, lambda index: value.slice(index, 1).to_pydict())
    return None


def columns_of(holder: Any, size: int) -> list[_Column]:
    """Whatever it holds that has one entry for each row."""
    if (whole := _column(holder)) and whole.length == size:
        return [whole]
    own = list(attributes(holder).values())
    groups = [members(each) or [] for each in own if type(each) in (tuple, dict) and len(each) < 20]
    found = map(_column, [*own, *(each for group in groups for each in group)])
    return [each for each in found if each and each.length == size]


def fingerprint(holder: Any, size: int) -> str:
    """Of rows that are spread evenly over a dataset. It is empty if the dataset shows none."""
    places = range(0, size, -(-size // _SAMPLED_ROWS) or 1)
    entries = [each.entry(index) for each in columns_of(holder, size) for index in places]
    return f"{hash_of(entries, is_delivered=False):x}" if entries else ""


def settings(holder: Any) -> str:
    """Of its texts and paths, which tell two datasets of equal labels apart."""
    texts = [each for each in attributes(holder).values() if type(each) is str or is_a(each, "pathlib.PurePath")]
    return f"{hash_of(texts, is_delivered=False):x}"


def _label_columns(dataset: Any) -> tuple[list[Any], Any]:
    """Those that may hold each row's class, and the names of the classes."""
    own = attributes(dataset)
    if is_a(dataset, HUGGING_FACE):
        feature = own["_info"].features.get("label")
        is_labelled = is_a(feature, "datasets.features.features.ClassLabel")
        return ([own["_data"].column("label").to_pylist()], feature.names) if is_labelled else ([], None)
    tensors = own.get("tensors", ()) if is_a(dataset, "torch.utils.data.TensorDataset") else ()
    return [*map(own.get, _LABELS), *(members(tensors) or [])[1:][-1:]], own.get("classes")


def _classes_of_rows(dataset: Any, size: int, known: Set[Hashable]) -> list[Hashable] | None:
    candidates, names = _label_columns(dataset)
    for each in candidates:
        column = _column(each)
        if not column or column.length != size or getattr(each, "ndim", 1) != 1:
            continue
        values = members(each) or (list(each) if isinstance(each, range) else each.tolist())
        # Numbers or texts that seldom come twice are samples, not classes.
        classes = set(values) if set(map(type, values)) in ({int}, {str}, {bool}) else set()
        is_placeholder = len(classes) < 2 and classes <= _PLACEHOLDERS
        if not is_placeholder and (len(classes) <= min(_MOST_CLASSES, size // 2) or classes <= known):
            # Two folders may number the same class differently, so its name counts where it has one.
            is_named = type(names) is list and set(map(type, names)) == {str} and len(set(names)) == len(names)
            return [names[one] for one in values] if is_named and classes <= set(range(len(names))) else values
    return None


class Classes:
    """Numbers the classes of all datasets from 0. The user's own values never leave the process."""

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}

    def numbers(self, labels: Iterable[Hashable]) -> list[int]:
        return [self._numbers.setdefault(each, len(self._numbers)) for each in labels]

    def payload(self, dataset: Any, size: int) -> bytes | None:
        """The dataset's class numbers as JSON, a line end, and each row's index among them."""
        values = _classes_of_rows(dataset, size, self._numbers.keys())
        if not values:
            return None
        index = {each: at for at, each in enumerate(sorted(set(values)))}  # type: ignore[type-var]
        return json.dumps(self.numbers(index)).encode() + b"\n" + frames.array([index[each] for each in values])

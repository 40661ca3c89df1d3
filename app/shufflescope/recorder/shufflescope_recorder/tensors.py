"""The rows of a batch that Keras or tf.data made. Both bring numpy with them, so all is read through it."""

from __future__ import annotations

import sys
from collections.abc import Hashable, Iterator, Mapping
from typing import Any, NamedTuple

from . import columns
from .kinds import is_a

_TYPES = {"i": "int64", "u": "int64", "c": "complex64"}
_KINDS = {
    "per replica": "tensorflow.python.types.distribute.DistributedValues",
    "empty": "tensorflow.python.data.ops.optional_ops.Optional",  # what Keras makes of None
    "torch": "torch.Tensor",
    "ragged": "tensorflow.python.ops.ragged.ragged_tensor.RaggedTensor",
    "sparse": "tensorflow.python.framework.sparse_tensor.SparseTensor",
    "dict": "collections.abc.Mapping",
    "list": "builtins.list",
    "tuple": "builtins.tuple",
}
_known_kinds: dict[type, str] = {type(None): "empty"}  # since every step asks several times


class Rows(NamedTuple):
    hashes: list[int]
    labels: list[Hashable]  # none unless each row has one class
    columns: list[Any]  # that were hashed


def _kind(value: Any) -> str:
    if type(value) not in _known_kinds:
        _known_kinds[type(value)] = next((kind for kind, name in _KINDS.items() if is_a(value, name)), "")
    return _known_kinds[type(value)]


def leaves(nest: Any) -> Iterator[Any]:
    if (kind := _kind(nest)) in ("dict", "list", "tuple"):
        for each in [nest[key] for key in sorted(nest, key=str)] if kind == "dict" else nest:
            yield from leaves(each)
    elif kind != "empty":
        yield nest


def inputs_and_targets(batch: Any) -> tuple[list[Any], list[Any]]:
    """Without the weights, which `class_weight` adds to training alone."""
    if isinstance(batch, (list, tuple)) and len(batch) in (2, 3):
        return list(leaves(batch[0])), list(leaves(batch[1]))
    if isinstance(batch, Mapping) and (name := next((key for key in ("label", "labels") if key in batch), None)):
        return list(leaves({key: batch[key] for key in batch if key != name})), list(leaves(batch[name]))
    return list(leaves(batch)), []


def shares_of(parts: list[Any]) -> list[list[Any]]:
    """The columns that each device of a distribution strategy got."""
    devices = max((len(each.values) for each in parts if _kind(each) == "per replica"), default=1)
    return [[each.values[at] if _kind(each) == "per replica" else each for each in parts] for at in range(devices)]


def common_length(parts: list[Any]) -> int | None:
    lengths = {next(iter(getattr(each, "shape", ())), None) for each in shares_of(parts)[0]}
    return lengths.pop() if len(lengths) == 1 else None


def rows_of(inputs: list[Any], targets: list[Any], is_batch: bool = True) -> Rows:
    rows = Rows([], [], [])
    for share in shares_of([*inputs, *targets]):
        arrays = [_as_array(each) for each in share]
        arrays = arrays if is_batch else [each[None] for each in arrays]
        size = next((len(each) for each in arrays if each.ndim), 0)
        if size:
            rows.columns[:] = [_cast(each) for each in arrays if each.shape[:1] == (size,)]
            rows.hashes.extend(columns.hashes(rows.columns))
            rows.labels.extend(_classes(arrays[-1]) if len(targets) == 1 and arrays[-1].shape[:1] == (size,) else [])
    return rows


def _as_array(column: Any) -> Any:
    numpy = sys.modules["numpy"]
    if _kind(column) == "torch":
        column = column.detach().to_dense().cpu()
        return (column.float() if column.is_floating_point() else column).numpy()  # numpy lacks bfloat16
    if _kind(column) == "ragged":
        return numpy.array([repr(each) for each in column.to_list()], object)
    if _kind(column) == "sparse":
        entries: list[list[Any]] = [[] for _ in range(int(column.dense_shape[0]))]
        for (row, *place), value in zip(column.indices.numpy().tolist(), column.values.numpy().tolist()):
            entries[row].append((place, value))
        return numpy.array(list(map(repr, entries)), object)
    return numpy.asarray(column._numpy() if hasattr(column, "_numpy") else column)  # `numpy()` would copy it


def _cast(column: Any) -> Any:
    """So that a row stays the same when Keras casts it to its own types."""
    if column.dtype.kind in "OSU":
        return column.reshape(len(column)) if column.size == len(column) else column
    if column.dtype.itemsize == 1:
        return column
    with sys.modules["numpy"].errstate(all="ignore"):
        return column.astype(_TYPES.get(column.dtype.kind, "float32"), copy=False)


def _classes(targets: Any) -> list[Hashable]:
    """Whole numbers, texts, or the place of the one 1 among zeros."""
    if targets.size == len(targets):
        values = targets.reshape(-1).tolist()
        if targets.dtype.kind in "biu" or all(type(each) is float and each.is_integer() for each in values):
            return list(map(int, values))
        return values if all(type(each) in (bytes, int) for each in values) else []
    if targets.ndim == 2 and targets.dtype.kind in "biuf":
        is_set = targets != 0
        if (is_set.sum(1) == 1).all() and (targets[is_set] == 1).all():
            return list(is_set.argmax(1).tolist())
    return []

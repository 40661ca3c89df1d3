"""The columns of a batch that a DataLoader has delivered. None of the user's code runs for them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from .kinds import PLAIN, attributes, is_a, members

_NO_INPUT = re.compile(r"(labels?|targets?|y|weights?|idx|index|indices|id)", re.IGNORECASE)


class _Column(NamedTuple):
    name: str
    values: Any  # a numpy array, or a list; either has an entry for each row

    @property
    def is_scalar(self) -> bool:
        if isinstance(self.values, list):
            return isinstance(self.values[0], (int, float))
        return self.values.size == len(self.values) and self.values.dtype.kind not in "SUO"


def columns_of(batch: Any, size: int) -> list[Any]:
    """Its parts that have an entry for each row."""
    return [each.values for each in _columns(batch, size, "", 4)]


def inputs_of(batch: Any, size: int, indices: Sequence[int] = ()) -> list[Any]:
    """Those without labels, weights and indices, since validation may go without them."""
    columns = list(_columns(batch, size, "", 4))
    if len(columns) > 1:
        own = list(indices) if size > 1 else None
        columns = [each for each in columns if not each.is_scalar or _listed(each.values) != own] or columns
    columns = [each for each in columns if not _NO_INPUT.fullmatch(each.name)] or columns
    while not all(each.is_scalar for each in columns) and columns[-1].is_scalar and not columns[-1].name:
        columns.pop()
    return [each.values for each in columns]


def _listed(values: Any) -> Any:
    return values if isinstance(values, list) else values.reshape(-1).tolist()


def _length(value: Any) -> int | None:
    if is_a(value, "torch.Tensor", "numpy.ndarray"):
        return next(iter(value.shape), None)
    own = members(value)
    return None if own is None or issubclass(type(value), dict) else len(own)


def _columns(value: Any, size: int, name: str, depth: int) -> Iterator[_Column]:
    if is_a(value, "torch.Tensor", "numpy.ndarray"):
        yield from [_Column(name, _as_numpy(value))] if _length(value) == size else ()
    elif issubclass(type(value), (list, tuple)):
        own = members(value) or []
        if len(own) == size and (type(own[0]) in PLAIN or all(_length(each) != size for each in own)):
            yield _Column(name, own)
        elif depth and own and type(own[0]) not in PLAIN:
            for each in own:
                yield from _columns(each, size, name, depth - 1)
    elif depth:  # a dict, or an object that holds one or that stands for one
        named = dict.items(value) if issubclass(type(value), dict) else attributes(value).items()
        for key, each in sorted(((key, each) for key, each in named if type(key) is str), key=lambda pair: pair[0]):
            yield from _columns(each, size, key, depth - 1)


def _as_numpy(array: Any) -> Any:
    if not is_a(array, "torch.Tensor"):
        return array
    array = array.detach().to_dense().cpu()
    return (array.float() if str(array.dtype) == "torch.bfloat16" else array).numpy()

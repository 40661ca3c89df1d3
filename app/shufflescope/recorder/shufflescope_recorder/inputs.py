"""A hash of each row's input, from a batch that a DataLoader has delivered. None of the user's code runs for it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from .content import MOST_NUMBERS, hash_of, hash_of_pieces
from .kinds import PLAIN, attributes, is_a, members

_NO_INPUT = re.compile(r"(labels?|targets?|y|weights?|idx|index|indices|id)", re.IGNORECASE)
_LEAST_VALUES, _MANY_VALUES = 16, 128


class _Column(NamedTuple):
    name: str
    values: Any  # a numpy array, or a list; either has an entry for each row

    @property
    def is_scalar(self) -> bool:
        if isinstance(self.values, list):
            return isinstance(self.values[0], (int, float))
        return self.values.size == len(self.values) and self.values.dtype.kind not in "SUO"


class Inputs:
    """Labels, weights and indices are left out, since validation may go without them."""

    def __init__(self, batch: Any, size: int, indices: Sequence[int] = ()) -> None:
        columns = list(_columns(batch, size, "", 4))
        if len(columns) > 1:
            own = list(indices) if size > 1 else None
            columns = [each for each in columns if not each.is_scalar or _listed(each.values) != own] or columns
        columns = [each for each in columns if not _NO_INPUT.fullmatch(each.name)] or columns
        while not all(each.is_scalar for each in columns) and columns[-1].is_scalar and not columns[-1].name:
            columns.pop()
        self._columns = [each.values for each in columns]

    def hashes(self) -> list[int]:
        """None at all, if no part of the batch has an entry for each row."""
        return list(map(hash_of_pieces, zip(*map(_bytes_of_rows, self._columns))))

    def form(self) -> str:
        """Hashes can be compared only between batches of one form."""
        forms = [
            "list" if isinstance(each, list) else f"{each.dtype.kind}{each.dtype.itemsize} {each.size // len(each)}"
            for each in self._columns
        ]
        return f"{hash_of(forms):x}"

    def is_varied(self) -> bool:
        """Whether its rows can take so many values that two are not equal by chance."""
        return any(map(_is_varied, self._columns))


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


def _bytes_of_rows(column: Any) -> list[bytes]:
    if isinstance(column, list) or column.dtype.kind in "SUO":
        return [
            repr(each).encode(errors="replace") if type(each) in PLAIN else b"%d" % hash_of(each, is_delivered=False)
            for each in (column if isinstance(column, list) else column.tolist())
        ]
    rows = column.reshape(len(column), -1)
    if rows.shape[1] > MOST_NUMBERS:
        sampled = rows[:, :: -(-rows.shape[1] // MOST_NUMBERS)].copy()
        # A sample of a row that is mostly empty, such as a bag of words, would make it equal to others.
        is_sparse = (sampled == sampled[:, :1]).sum(axis=1) > 0.9 * sampled.shape[1]
        return [(rows if whole else sampled)[at].tobytes() for at, whole in enumerate(is_sparse)]
    data = rows.tobytes()
    width = len(data) // len(rows)
    return [data[at * width : (at + 1) * width] for at in range(len(rows))]


def _is_varied(column: Any) -> bool:
    if isinstance(column, list) or column.dtype.kind in "SUO" or column.size == len(column):
        return False
    numbers = column.reshape(-1)[:: -(-column.size // MOST_NUMBERS) or 1].tolist()
    return len(set(numbers)) >= max(_LEAST_VALUES, min(_MANY_VALUES, len(numbers) / 2))

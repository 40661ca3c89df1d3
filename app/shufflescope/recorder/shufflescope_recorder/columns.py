"""Rows from the columns of a batch. A column is a numpy array or a list, with an entry for each row."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import median
from typing import Any

from .content import MOST_NUMBERS, hash_of, hash_of_pieces
from .kinds import PLAIN

_LEAST_VALUES, _MANY_VALUES = 16, 128
_LONG_TEXT = 16  # characters; the names of categories are mostly shorter


def hashes(columns: Sequence[Any]) -> list[int]:
    return list(map(hash_of_pieces, zip(*map(_bytes_of_rows, columns))))


def form(columns: Sequence[Any]) -> str:
    """Hashes can be compared only between batches of one form."""
    forms = [
        "list" if _entries(each) else f"{each.dtype.kind}{each.dtype.itemsize} {each.size // len(each)}"
        for each in columns
    ]
    return f"{hash_of(forms):x}"


def are_varied(columns: Sequence[Any]) -> bool:
    """Whether their rows can take so many values that two are not equal by chance."""
    return any(map(_is_varied, columns))


def _entries(column: Any) -> list[Any] | None:
    """None for an array of numbers."""
    return column if isinstance(column, list) else column.tolist() if column.dtype.kind in "SUO" else None


def _bytes_of_rows(column: Any) -> list[bytes]:
    """They stay the same when a batch pads the row with zeros, or with empty texts."""
    if entries := _entries(column):
        return list(map(_bytes_of_entry, entries))
    rows = column.reshape(len(column), -1)
    if rows.shape[1] > MOST_NUMBERS:
        sampled = rows[:, :: -(-rows.shape[1] // MOST_NUMBERS)].copy()
        # A sample of a row that is mostly empty, such as a bag of words, would make it equal to others.
        is_sparse = (sampled == sampled[:, :1]).sum(axis=1) > 0.9 * sampled.shape[1]
        return [(rows if whole else sampled)[at].tobytes().rstrip(b"\0") for at, whole in enumerate(is_sparse)]
    data = rows.tobytes()
    width = len(data) // len(rows)
    return [data[at * width : (at + 1) * width].rstrip(b"\0") for at in range(len(rows))]


def _bytes_of_entry(entry: Any) -> bytes:
    if type(entry) is list:
        entry = [each for each in entry if type(each) not in (str, bytes) or each]
    return repr(entry).encode(errors="replace") if type(entry) in PLAIN else b"%d" % hash_of(entry, is_delivered=False)


def _is_varied(column: Any) -> bool:
    if entries := _entries(column):
        texts = [each for each in entries if type(each) in (str, bytes)]
        return len(set(texts)) > max(3, len(entries) / 2) and median(map(len, texts)) >= _LONG_TEXT
    numbers = column.reshape(-1)[:: -(-column.size // MOST_NUMBERS) or 1].tolist()
    return column.size > len(column) and len(set(numbers)) >= max(_LEAST_VALUES, min(_MANY_VALUES, len(numbers) / 2))

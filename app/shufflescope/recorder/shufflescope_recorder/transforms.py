"""What a dataset does to its rows as they are read, as far as the callables that it stores can tell."""

from __future__ import annotations

from collections.abc import Iterator
from types import FunctionType
from typing import Any

from .content import hash_of
from .kinds import PLAIN, attributes, is_a, members

_MOST_MEMBERS = 64  # a longer list holds rows


def transforms_of(dataset: Any) -> str:
    """A keyed hash, which is equal for datasets with equal transforms."""
    found = {hash_of(list(_described(each, 5)), is_delivered=False) for each in _callables(dataset, 6)}
    return f"{hash_of(sorted(found)):x}"


def _callables(value: Any, depth: int) -> Iterator[Any]:
    if is_a(value, "torch.utils.data.Dataset"):
        parts = list(attributes(value).values())
    elif callable(value):
        yield value
        return
    else:
        parts = value if type(value) is list and len(value) <= _MOST_MEMBERS else []
    for each in parts if depth else ():
        yield from _callables(each, depth - 1)


def _described(value: Any, depth: int) -> Iterator[Any]:
    if type(value) in PLAIN:
        yield value
    elif type(value) is FunctionType:
        yield value.__code__.co_code, value.__code__.co_names, value.__code__.co_consts
    elif depth:
        yield type(value).__name__
        for each in (members(value) or list(attributes(value).values()))[:_MOST_MEMBERS]:
            yield from _described(each, depth - 1)

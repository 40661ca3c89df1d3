"""What a loader does to its rows as they are read, as far as its code and the callables that it stores can tell."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import islice
from types import BuiltinFunctionType, CodeType, FunctionType, MethodType, MethodWrapperType, ModuleType
from typing import Any

from .content import hash_of
from .kinds import PLAIN, attributes, is_a, members

_MOST_MEMBERS = 64  # a longer list holds rows
_MOST_PIECES, _MOST_DEPTH = 2000, 12  # of one description
_READERS = ("__getitem__", "__getitems__", "__iter__")


def transforms_of(loader: Any) -> str:
    """A keyed hash, which is equal for loaders that treat their rows alike."""
    collate = attributes(loader).get("collate_fn")
    collate = attributes(collate).get("data_collator", collate)  # transformers wraps it anew for each loader
    try:
        found = {
            hash_of(list(islice(_described(each, _MOST_DEPTH, set()), _MOST_PIECES)), is_delivered=False)
            for each in (collate, *_callables(loader.dataset, 6))
        }
    except Exception:  # as for a tensor that has no values; it is then like no other loader
        found = {id(loader)}
    return f"{hash_of(sorted(found)):x}"


def _callables(value: Any, depth: int) -> Iterator[Any]:
    if is_a(value, "torch.utils.data.Dataset"):
        own = (each for each in type(value).__mro__ if not each.__module__.startswith("torch."))
        yield from (vars(each)[name] for each in own for name in _READERS if name in vars(each))
        parts = list(attributes(value).values())
    elif callable(value):
        yield value
        return
    else:
        parts = value if type(value) is list and len(value) <= _MOST_MEMBERS else []
    for each in parts if depth else ():
        yield from _callables(each, depth - 1)


def _described(value: Any, depth: int, within: set[int]) -> Iterator[Any]:
    """`within` are the objects that hold it, which a part may name again."""
    if type(value) in PLAIN or is_a(value, "torch.Tensor", "numpy.ndarray", "numpy.generic"):
        yield value
    elif depth and id(value) not in within:
        yield type(value).__name__
        for each in _parts(value)[:_MOST_MEMBERS]:
            yield from _described(each, depth - 1, within | {id(value)})


def _parts(value: Any) -> list[Any]:
    kind = type(value)
    if kind is FunctionType:
        return [value.__code__, value.__defaults__, value.__kwdefaults__, *map(_held_by, value.__closure__ or ())]
    if kind is CodeType:
        return [value.co_code, value.co_names, value.co_consts]
    if kind is partial:
        return [value.func, value.args, value.keywords]
    if kind in (MethodType, BuiltinFunctionType, MethodWrapperType):
        return [value.__func__ if kind is MethodType else value.__name__, value.__self__]
    if kind is ModuleType or issubclass(kind, type):
        return [attributes(value).get("__name__") if kind is ModuleType else type.__repr__(value)]
    if is_a(value, "torch.utils.data.Dataset"):  # a method's owner; its rows are no transform
        return []
    return members(value) or list(attributes(value).values())


def _held_by(cell: Any) -> Any:
    try:
        return cell.cell_contents
    except ValueError:  # the variable has no value yet
        return None

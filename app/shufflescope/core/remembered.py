"""Pieces of random streams, kept for the page: each move of a slider asks for the same ones again."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import Any, TypeVar

T = TypeVar("T")
_PIECES = 256  # of at most 128 kB each
_IS_ON = ContextVar("remembering", default=False)


@contextmanager
def remembering() -> Iterator[None]:
    """Any other run is made only once, and would just push the page's pieces out."""
    token = _IS_ON.set(True)
    try:
        yield
    finally:
        _IS_ON.reset(token)


def remembered(make: Callable[..., T], *arguments: Hashable) -> T:
    """What `make` gives for these arguments. It must not be changed."""
    piece: T = _kept(make, *arguments) if _IS_ON.get() else make(*arguments)
    return piece


@lru_cache(maxsize=_PIECES)
def _kept(make: Callable[..., Any], *arguments: Hashable) -> Any:
    return make(*arguments)

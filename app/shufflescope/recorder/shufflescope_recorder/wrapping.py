"""A wrapper calls what it wraps exactly once, and only a stop's SystemExit gets out of it."""

from __future__ import annotations

import contextlib
import functools
import os
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .watcher import Watcher

# warnings passes over frames of this name, and so points at the same line as without the wrapper.
_INVISIBLE = "<importlib._bootstrap, for shufflescope record>"
_watchers: dict[int, Watcher | None] = {}  # by process, since a fork inherits its parent's. None: it has failed


def guarded(work: Callable[..., object], *args: Any) -> None:
    process = os.getpid()
    try:
        if process not in _watchers:
            _watchers[process] = Watcher()
        if watcher := _watchers[process]:
            work(watcher, *args)
    except Exception as error:
        watcher, _watchers[process] = _watchers.get(process), None
        with contextlib.suppress(Exception):
            # Only its kind and our own words: the message of another error could quote a sample.
            said = str(error) if isinstance(error, Unreadable) else f"{type(error).__name__} at {_where(error)}"
            if watcher:
                watcher.journal.event("fault", message=said)


def _where(error: Exception) -> str:
    last = traceback.extract_tb(error.__traceback__)[-1]
    return f"{Path(last.filename).name}:{last.lineno}"


class Unreadable(Exception):
    """Its message is our own, and quotes nothing of the user's."""


def wrap(owner: Any, name: str, before: Any = None, after: Any = None, at_the_end: Any = None) -> None:
    """`before` gets the call's arguments, `after` its object and its result, and `at_the_end` the object."""
    original = getattr(owner, name)

    def wrapper(self: Any, *args: Any, **kwargs: Any) -> Any:
        if before:
            guarded(before, self, *args, *kwargs.values())
        try:
            result = original(self, *args, **kwargs)
        except StopIteration:
            if at_the_end:
                guarded(at_the_end, self)
            raise
        if after:
            guarded(after, self, result)
        return result

    setattr(owner, name, like(original, wrapper))


def like(original: Any, wrapper: Any) -> Any:
    wrapper.__code__ = wrapper.__code__.replace(co_filename=_INVISIBLE)
    return functools.wraps(original)(wrapper)

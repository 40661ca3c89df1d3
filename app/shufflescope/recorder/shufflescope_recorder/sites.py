"""Where in the user's code a loader was made."""

from __future__ import annotations

import linecache
import os
import re
import sys
import sysconfig
from types import FrameType
from typing import NamedTuple

_STANDARD = sysconfig.get_path("stdlib")
_COPY_LOADERS = ("accelerate", "lightning", "pytorch_lightning", "lightning_fabric")
# Also where they run from a checkout.
_LIBRARIES = ("torch", "transformers", "keras", "tensorflow", __package__, *_COPY_LOADERS)


class Site(NamedTuple):
    file: str
    line: int
    name: str  # of the variable that takes it, or else of the function that makes it


def _package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def _is_the_users(frame: FrameType) -> bool:
    file = frame.f_code.co_filename
    is_installed = file.startswith((_STANDARD, "<frozen", "<importlib")) or re.search("(site|dist)-packages", file)
    return not is_installed and _package_of(frame) not in _LIBRARIES


def is_called_from(*starts: str) -> bool:
    """Whether this thread is within a function whose full name starts with one of these."""
    frame: FrameType | None = sys._getframe(1)
    while frame and not f"{frame.f_globals.get('__name__')}.{frame.f_code.co_name}".startswith(starts):
        frame = frame.f_back
    return frame is not None


def site_of_caller() -> tuple[Site, bool]:
    """The innermost line of the user's, and whether that makes the loader itself and not through a library."""
    frame: FrameType | None = sys._getframe(1)
    is_direct = True
    while frame and not _is_the_users(frame):
        is_direct &= _package_of(frame) not in _COPY_LOADERS
        frame = frame.f_back
    if not frame:
        return Site("", 0, ""), is_direct
    file, line = frame.f_code.co_filename, frame.f_lineno
    target = re.match(r"\s*([\w.]+)(\[.(\w+).])?\s*=[^=]", linecache.getline(file, line))
    name = (target[3] or target[1]) if target else frame.f_code.co_name
    here = os.getcwd() + os.sep  # noqa: PTH109
    return Site(file[len(here) :] if file.startswith(here) else file, line, name), is_direct

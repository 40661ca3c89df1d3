"""Signs of a validation that was not seen. They only ever raise a doubt."""

from __future__ import annotations

import linecache
import re
import sys
from collections.abc import Collection
from pathlib import Path

from .kinds import attributes
from .sites import Site

_HELD_OUT = re.compile(r"\b(val|valid|validation|test|eval|held)_\w|\w_(val|valid|test)\b")
_HANDED_ON = re.compile(r"^(?!\s*def ).*\w\([^()]*\b((val|valid|validation|test)_\w+|\w+_(val|valid|test))\s*[,).\[]")
_LOADER = re.compile(r"\bDataLoader\(")


def hints_of_validation(read: Collection[Site]) -> dict[str, Site]:
    """The first line, in the script or beside a loader that was read, of each kind that `model.MarkEvent` names."""
    script = str(attributes(sys.modules.get("__main__")).get("__file__", ""))
    files = [each.file for each in read] + [script] * ("-packages" not in script)
    known = {(Path(each.file).name, each.line) for each in read}
    hints: dict[str, Site] = {}
    for file in dict.fromkeys(filter(None, files)):
        for number, line in enumerate(linecache.getlines(file), 1):
            code = line.partition("#")[0]
            if _HELD_OUT.search(code) or (_LOADER.search(code) and (Path(file).name, number) not in known):
                hints.setdefault("hint", Site(file, number, ""))
            if _HANDED_ON.search(code):
                hints.setdefault("handed-on", Site(file, number, ""))
    return hints

"""Changes to an array or a list that leave it under its old name."""

from . import rows
from .call import Call
from .places import Place
from .script import Script
from .sharing import MOST_PAIRS, joined
from .values import ROWS, Stored, Unknown, Value, bare, marks_of, with_marks

REORDERS = "reorders rows in place"


def after_a_method(call: Call, owner: Unknown, name: str, result: Value) -> None:
    script, place = call.script, call.place
    if isinstance(result, Unknown) and bare(call.kwargs.get("inplace", False)) is not False:
        rows.rows_of(script, result, place)
        for key, stored in list(result.cells.items()):
            script.memory.set(owner.cells, key, stored)
    elif name == "extend" and call.args:
        parts = [rows.rows_of(script, each, place) for each in (owner, call.get(0))]
        script.memory.set(owner.cells, ROWS, joined(script, parts, place))
    elif name in ("remove", "reverse", "clear"):
        lose_track(script, owner, place)


def write_into(script: Script, owner: Unknown, stored: Stored) -> None:
    """An array that is filled from others, as in buffer[:100] = rows, holds their rows too."""
    if (held := rows.known_rows(script, owner)) and len(held.source.parts) < MOST_PAIRS:
        others = (each for each in rows.went_into(script, stored) if each.root != held.root)
        # Not through the memory: that it may hold them stays true after any branch or loop.
        owner.cells[ROWS] = with_marks(held.holding(others), marks_of(owner.cells[ROWS]))


def lose_track(script: Script, owner: Value, place: Place) -> None:
    """It now holds some of its rows, in an order that cannot be told."""
    if isinstance(owner, Unknown) and rows.ancestor(script, owner):
        script.memory.set(owner.cells, ROWS, rows.picked(script, rows.rows_of(script, owner, place), None, place))
        script.happens(REORDERS, place)

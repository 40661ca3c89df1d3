"""What Python's own syntax does to an array: its attributes, its items and arithmetic."""

import ast
from dataclasses import replace

from . import own_data, rows
from .branches import decides_order
from .places import Place
from .row_sets import sure_copies
from .script import Script
from .sharing import joined, relate
from .values import DECLINED, ROWS, Bound, Listing, Unknown, Value, bare, is_whole, key_of, origin_of

_VIEWS = {"values", "data", "targets", "labels", "iloc", "loc", "real"}  # attributes with the same rows
_OF_PANDAS = {*_VIEWS, "columns"}


def attribute(script: Script, owner: Unknown, name: str, place: Place) -> Value:
    if name == "shape":
        rest = rows.shape_of(owner)
        size = script.capture(rows.length, script, rows.rows_of(script, owner, place), place)
        if rest is not None:
            return (size, *rest)
        shape = script.unknown(place, f"{owner.key}.shape", kind="object")
        shape.cells[0], shape.operands = size, ()
        return shape
    if owner.origin.startswith("pandas") and name not in _OF_PANDAS and (held := rows.known_rows(script, owner)):
        column = script.part(owner, name, place, name)  # or a method, whose call has no use for them
        column.cells.setdefault(ROWS, held)
        return column
    if (
        name in _VIEWS
        and (held := rows.known_rows(script, owner))
        and (name not in ("data", "targets", "labels") or held.cut_at)
    ):
        return rows.copy(script, owner, place)
    return DECLINED


def item(script: Script, owner: Value, key: Value, place: Place) -> Value:
    """owner[key], where that is a choice of rows or of columns."""
    if isinstance(owner, Unknown) and is_whole(key) and key in owner.cells:
        return script.use(owner.cells[key])
    if isinstance(owner, Unknown) and rows.PART_OF in owner.cells and getattr(key, "kind", "") == "file":
        return owner
    if own_data.is_probe(key):
        return own_data.look_up(script, owner, key, place)
    if not isinstance(owner, Unknown | range | tuple):
        return DECLINED
    if isinstance(key, str) or (isinstance(key, Listing) and _names_columns(key)):
        is_table = origin_of(owner).startswith("pandas") and rows.holds_rows(script, owner)
        return _column(script, owner, key, place) if is_table else DECLINED
    first = script.use(key[0]) if isinstance(key, tuple) and key else key
    if first is Ellipsis:
        return rows.like(script, owner, place)
    if own_data.is_probe(first):
        return own_data.look_up(script, owner, first, place)
    if first is None or is_whole(first) or isinstance(first, Bound):
        return DECLINED
    held = rows.rows_of(script, owner, place)
    shape = None if isinstance(key, tuple) else rows.shape_of(owner)
    return rows.array(script, place, rows.picked(script, held, first, place), shape, origin_of(owner) or "numpy")


def _column(script: Script, table: Value, name: Value, place: Place) -> Unknown:
    column = rows.like(script, table, place)
    column.key = f"{key_of(table)}.{name}"[-99:] if isinstance(name, str) else column.key
    return column


def _names_columns(key: Listing) -> bool:
    items = bare(key.items)
    return isinstance(items, tuple) and all(isinstance(bare(each), str) for each in items)


def elementwise(script: Script, result: Unknown, op: ast.operator, left: Value, right: Value) -> Value:
    """Arithmetic keeps the rows of an array."""
    if any(isinstance(each, Listing) or decides_order(each) for each in (left, right)):
        return _chained(script, result, op, left, right)
    found = [(held, each) for each in (left, right) if (held := rows.known_rows(script, each))]
    if len(found) == 2 and isinstance(op, ast.Add) and (parts := relate(found[0][0], found[1][0])) and parts.are_apart:
        return _chained(script, result, op, left, right)
    if found:
        held, value = max(found, key=lambda pair: len(rows.shape_of(pair[1]) or ()))
        first = held.source.first
        shift = {ast.Add: right, ast.Sub: -right}.get(type(op)) if is_whole(right) and first is not None else None
        source = replace(held.source, first=None if shift is None or first is None else first + shift, classes=None)
        result.cells.update(
            {
                ROWS: replace(held, source=source),
                rows.SHAPE: None if isinstance(op, ast.MatMult) else rows.shape_of(value),
            }
        )
    return result


def _chained(script: Script, result: Unknown, op: ast.operator, left: Value, right: Value) -> Value:
    """Lists and datasets that are added up follow each other, and a list times a number repeats its rows."""
    sides = [each for each in (left, right) if decides_order(each) or rows.ancestor(script, each)]
    parts = [rows.rows_of(script, each, result.place) for each in sides]
    if parts and isinstance(op, ast.Add | ast.Mult):
        made = joined(script, parts, result.place)
        result.cells[ROWS] = replace(made, copies=sure_copies(result.place)) if isinstance(op, ast.Mult) else made
        result.kind = "dataset" if decides_order(left) else result.kind
    return result

"""The rows of the user's own map-style dataset: `__len__` says how many, and `__getitem__` which."""

import ast
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeGuard

from . import rows
from .call import Call
from .columns import paired
from .marks import ASSUMED, marked
from .places import Place, doubt_of
from .row_sets import Rows, possible_copies
from .script import Raised, Script
from .sharing import relate
from .values import (
    Bound,
    Function,
    Instance,
    Kept,
    Stored,
    Unknown,
    Value,
    as_a,
    bare,
    marks_of,
    origin_of,
    own_method,
)

BASE = ("base",)  # the cell of an instance that holds what its library's constructor made
_PROBE = ("probe",)


@dataclass(frozen=True)
class _Probe(Kept):
    picks: Rows | None  # the index has gone through these indices
    seen: list[Rows]  # all that it was used on


def is_probe(value: Value) -> TypeGuard[Unknown]:
    """Whether it stands for the index that a loader asks for."""
    return isinstance(value, Unknown) and value.kind == "index"


def _probe(script: Script, place: Place, picks: Rows | None, seen: list[Rows]) -> Unknown:
    probe = script.fresh(place, kind="index")
    probe.cells[_PROBE] = _Probe(picks, seen)
    return probe


def look_up(script: Script, owner: Value, probe: Unknown, place: Place) -> Unknown:
    """owner[index]. What it gives may be an index in its turn."""
    held = rows.rows_of(script, owner, place)
    asked = as_a(_Probe, probe.cells[_PROBE])
    held = held.select(asked.picks, place) if asked.picks else held
    asked.seen.append(held)
    if held.root.first is None or held.source.is_derived:
        return script.fresh(place, origin_of(owner))
    return _probe(script, place, held, asked.seen)


def rows_of(script: Script, dataset: Instance, place: Place) -> Rows:
    call, base = Call(script, place, ""), script.use(dataset.cells.get(BASE))
    sized, getter = own_method(dataset, "__len__"), own_method(dataset, "__getitem__")
    size = call.invoke(sized) if sized else None
    script.marks |= marks_of(size) - {ASSUMED}
    held = rows.known_rows(script, base) if not sized else None
    seen = _indexed(call, getter) if getter and not held else []
    held = held or _measured(script, dataset, size, seen)
    if columns := [each for each in seen if each.root.first is None and each.size == held.size]:
        held = paired(held, columns, dataset.place)
    if not held.cut_at and not held.source.kin:
        source = replace(held.source, kin=(dataset.of, dataset.arguments), is_kin_exact=False, first=None)
        held = replace(held, source=source)
    if getter and isinstance(function := getter.method, Function):
        where = function.frame.at(function.node)
        if _ignores_index(function):
            held = held.doubted(where, f"{dataset.of.name} picks its rows by itself, whichever index it is asked for.")
        if _works_on_the_index(function):
            held = replace(held, inexact=True, copies=held.copies or possible_copies(where))
            if held.source.key is dataset:  # its length tells nothing of which rows it reaches
                kept = (rows.known_rows(script, bare(each)) for each in dataset.cells.values())
                held = held.holding(filter(None, kept))
    return rows.by_rank(script, held, size, dataset.place)


def _indexed(call: Call, getter: Bound) -> list[Rows]:
    """All that `__getitem__` looks its index up in."""
    script, seen = call.script, list[Rows]()
    with script.memory.watching() as before, suppress(Raised):
        try:
            call.invoke(getter, _probe(script, call.place, None, seen))
        finally:
            script.memory.restore(before)
    return seen


def _measured(script: Script, dataset: Instance, size: Stored, seen: list[Rows]) -> Rows:
    """The rows whose length `__len__` gives."""
    measured = rows.measured(size)
    if measured and (not seen or any(relate(measured, each) for each in seen)):
        return next((each for each in reversed(seen) if each.size == measured.size and each.cut_at), measured)
    held = measured or rows.new_rows(script, dataset.place, size, key=dataset)
    parts = tuple(each for each in (*seen, *marked(marks_of(size), Rows)) if each != held)
    held = replace(held, source=replace(held.source, parts=parts), inexact=any(each.cut_at for each in parts))
    is_another = not measured or measured.root.first is not None
    if is_another and size is not None and any(each.source.assumed or each.size > held.size for each in seen):
        why = f"The length of {dataset.of.name} is not seen to be that of the data it reads."
        return held.doubted(dataset.place, why) if measured else held.remarked(doubt_of(dataset.place, why, "complete"))
    return held


def _mentions(node: ast.AST, names: list[str]) -> bool:
    return any(isinstance(each, ast.Name) and each.id in names for each in ast.walk(node))


def _ignores_index(getter: Function) -> bool:
    """It never looks at the index, or puts another in its place. One for a row that failed to load does not count."""
    names = [each.arg for each in getter.node.args.args[1:2]]
    handlers = [
        each
        for node in ast.walk(getter.node)
        if isinstance(node, ast.ExceptHandler | ast.While)
        for each in ast.walk(node)
    ]
    assigned = (each for each in ast.walk(getter.node) if isinstance(each, ast.Assign) and each not in handlers)
    is_replaced = any(ast.unparse(each.targets[0]) in names and not _mentions(each.value, names) for each in assigned)
    return is_replaced or not _mentions(getter.node, names)


def _works_on_the_index(getter: Function) -> bool:
    names = [each.arg for each in getter.node.args.args[1:2]]
    return any(isinstance(each, ast.BinOp | ast.AugAssign) and _mentions(each, names) for each in ast.walk(getter.node))

"""The value of an expression. Syntax that is not listed here gives an unknown."""

import ast
from collections.abc import Callable
from typing import Any

from . import branches, calls, definitions, loop_statements, loops, modules, objects, operators, ranks, rows, scoring
from .assignment import assign
from .marks import RANK, SHARE, WORKER, Marks, branched_on, choices_in
from .provenance import note_operands
from .row_sets import Stride
from .script import Script
from .values import (
    CONSTANTS,
    OPEN,
    Consumer,
    Frame,
    Lazy,
    Listing,
    Mapping,
    Stored,
    Unknown,
    Value,
    as_a,
    bare,
    is_number,
    key_of,
    marks_of,
    whole_in,
    with_marks,
)


def evaluate(script: Script, frame: Frame, node: ast.expr) -> Value:
    handler, made_before = _HANDLERS.get(type(node)), script.unknowns
    outer, script.operands = script.operands, []
    try:
        result = handler(script, frame, node) if handler else script.unknown(frame.at(node))
        note_operands(node, result, script.operands, made_before)
    finally:
        script.operands = outer
    outer.append(result)
    return result


def _name(script: Script, frame: Frame, node: ast.Name) -> Value:
    return modules.look_up(script, frame, node.id, frame.at(node))


def _attribute(script: Script, frame: Frame, node: ast.Attribute) -> Value:
    owner = script.evaluate(frame, node.value)
    if not objects.is_known_to_have(owner, node.attr):
        script.may_fail(frame.at(node), f".{node.attr}")
    return objects.attribute(script, owner, node.attr, frame.at(node))


def _subscript(script: Script, frame: Frame, node: ast.Subscript) -> Value:
    owner, key = script.evaluate(frame, node.value), script.stored(frame, node.slice)
    if isinstance(owner, Mapping) and len(owner.cells) < 9 and any(map(branches.decides_order, owner.cells.values())):
        script.marks |= _offer_keys(script, key, owner)
    return objects.item(script, owner, script.use(key), frame.at(node))


def _offer_keys(script: Script, key: Stored, mapping: Mapping) -> Marks:
    """To look a flag up in a table of datasets or loaders is to branch on it."""
    flags = [each for each in choices_in(marks_of(key), "uses") if script.choices[each].default == bare(key)]
    for flag in flags:
        for each in script.entries(mapping):
            script.choices[flag].offer(each)
    return frozenset(map(branched_on, flags))


def _optional(script: Script, frame: Frame, node: ast.expr | None) -> Stored:
    return script.stored(frame, node) if node else None


def _slice(script: Script, frame: Frame, node: ast.Slice) -> Value:
    start, stop, step = (_optional(script, frame, each) for each in (node.lower, node.upper, node.step))
    if marks_of(start) & {WORKER, RANK} and stop is None and (every := whole_in(step)) is not None:
        script.marks |= {SHARE} if RANK in marks_of(start) else set()
        return Stride("worker" if WORKER in marks_of(start) else "replica", every)
    for each in (start, stop):
        script.needs_rows(with_marks(abs(whole_in(each) or 0), marks_of(each)))
    return slice(script.use(start), script.use(stop), script.use(step))


def _items(script: Script, frame: Frame, node: ast.Tuple | ast.List | ast.Set) -> Value:
    items: list[Stored] = []
    for each in node.elts:
        if not isinstance(each, ast.Starred):
            items.append(script.stored(frame, each))
        elif isinstance(more := loops.collect(script, script.stored(frame, each.value), frame.at(each)), tuple):
            items += more
        else:
            return script.unknown(frame.at(node))
    return tuple(items)


def _list(script: Script, frame: Frame, node: ast.List | ast.Set) -> Value:
    return script.listing(_items(script, frame, node))


def _dict(script: Script, frame: Frame, node: ast.Dict) -> Value:
    result = script.mapping()
    for key, value in zip(node.keys, node.values, strict=True):
        if key is not None:
            _enter(script, result, script.evaluate(frame, key), script.stored(frame, value), frame, node)
        elif isinstance(more := script.evaluate(frame, value), Mapping):
            result.cells.update(more.cells)
        else:
            objects.forget(script, result, frame.at(node))
    return result


def _enter(script: Script, mapping: Mapping, key: Value, value: Stored, frame: Frame, node: ast.expr) -> None:
    if isinstance(key, CONSTANTS):
        script.name(value, str(key))
        mapping.cells[key] = value
    else:
        mapping.cells[OPEN] = with_marks(script.unknown(frame.at(node)), marks_of(value))


def _binary(script: Script, frame: Frame, node: ast.BinOp) -> Value:
    left, right = script.evaluate(frame, node.left), script.evaluate(frame, node.right)
    return operators.binary(script, node.op, left, right, frame.at(node))


def _unary(script: Script, frame: Frame, node: ast.UnaryOp) -> Value:
    if isinstance(node.op, ast.Not):
        return _negation(script, script.stored(frame, node.operand), frame, node.operand)
    value = script.evaluate(frame, node.operand)
    if isinstance(value, Unknown) and isinstance(node.op, ast.Invert):
        return operators.negated(script, value, frame.at(node))
    if is_number(value) and not isinstance(node.op, ast.Invert):
        return -value if isinstance(node.op, ast.USub) else value
    return script.unknown(frame.at(node), f"{type(node.op).__name__} {key_of(value)}")


def _negation(script: Script, operand: Stored, frame: Frame, node: ast.expr) -> bool:
    truth, marks = branches.decide(script, operand, frame.at(node))
    script.marks |= marks
    return not truth


def _boolean(script: Script, frame: Frame, node: ast.BoolOp, start: int = 0) -> Value:
    if start == len(node.values) - 1:
        return script.evaluate(frame, node.values[start])
    first = script.stored(frame, node.values[start])

    def stop() -> Value:
        # An unknown that stops `and` is false, whatever else it is.
        return False if isinstance(node.op, ast.And) and isinstance(bare(first), Unknown) else script.use(first)

    def go_on() -> Value:
        return _boolean(script, frame, node, start + 1)

    paths = (go_on, stop) if isinstance(node.op, ast.And) else (stop, go_on)
    return branches.branch(script, first, frame.at(node.values[start]), *paths)


def _compare(script: Script, frame: Frame, node: ast.Compare) -> Value:
    result: Value = True
    left = script.stored(frame, node.left)
    for op, operand in zip(node.ops, node.comparators, strict=True):
        right, plain = script.stored(frame, operand), operators.NEGATIONS.get(type(op), type(op))
        holds = script.capture(_compared, script, plain, left, right, frame, node)
        if plain is not type(op) and isinstance(untold := bare(holds), Unknown):
            holds = with_marks(operators.negated(script, untold, frame.at(node)), marks_of(holds))
        elif plain is not type(op):
            holds = _negation(script, holds, frame, node)
        script.marks |= {SHARE} if ranks.takes_turns(node, marks_of(left) | marks_of(right)) else set()
        holds, left = script.use(holds), right
        result = False if False in (result, holds) else holds if result is True else result
    return result


def _compared(script: Script, op: type, left: Stored, right: Stored, frame: Frame, node: ast.expr) -> Value:
    if op is ast.Is or bare(right) is None:  # to be None or not does not depend on a size, or on whose batch it is
        left = with_marks(bare(left), (mark for mark in marks_of(left) if mark.kind in ("uses", "branch")))
        if not isinstance(bare(left), CONSTANTS):
            left = with_marks(bare(left), (mark for mark in marks_of(left) if mark.kind == "branch"))
    if op is ast.Eq and isinstance(bare(left), Unknown) and isinstance(bare(right), Unknown):
        scoring.compare(script, left, right, frame.at(node), is_a_score=False)
    return operators.compare(script, op, script.use(left), script.use(right), frame.at(node))


def _conditional(script: Script, frame: Frame, node: ast.IfExp) -> Value:
    return branches.branch(
        script,
        script.stored(frame, node.test),
        frame.at(node.test),
        lambda: script.evaluate(frame, node.body),
        lambda: script.evaluate(frame, node.orelse),
    )


def _walrus(script: Script, frame: Frame, node: ast.NamedExpr) -> Value:
    value = script.stored(frame, node.value)
    scope = frame
    while scope.is_comprehension and scope.parent:
        scope = scope.parent
    script.bind(scope, node.target.id, value)
    return script.use(value)


def _text(script: Script, frame: Frame, node: ast.JoinedStr) -> Value:
    parts = [
        script.evaluate(frame, each.value if isinstance(each, ast.FormattedValue) else each) for each in node.values
    ]
    plain = all(not isinstance(each, ast.FormattedValue) or each.format_spec is None for each in node.values)
    if plain and all(isinstance(each, CONSTANTS) for each in parts) and len(text := "".join(map(str, parts))) < 10_000:
        return text
    return script.unknown(frame.at(node), "".join(map(key_of, parts)), kind="object")


Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp


def _generator(script: Script, frame: Frame, node: Comprehension) -> Lazy:
    source = script.stored(frame, node.generators[0].iter)
    if isinstance(over := bare(source), Unknown):
        rows.rows_of(script, over, frame.at(node))  # so that all which is made from it is seen to share them

    def run(consume: Consumer) -> None:
        inner = Frame(frame.module, script.memory.cells(), frame, frame.function, is_comprehension=True)
        result = ast.Tuple([node.key, node.value]) if isinstance(node, ast.DictComp) else node.elt

        def clause(depth: int, conditions: list[ast.expr]) -> None:
            if conditions:
                test = script.stored(inner, conditions[0])
                branches.branch(
                    script, test, inner.at(conditions[0]), lambda: clause(depth, conditions[1:]), lambda: None
                )
            elif depth == len(node.generators):
                consume(script.stored(inner, result))
            else:
                each = node.generators[depth]

                def turn(item: Stored) -> None:
                    assign(script, inner, each.target, item)
                    clause(depth + 1, each.ifs)

                iterable = script.stored(inner, each.iter) if depth else source
                loops.iterate(
                    script, inner, loop_statements.over_ranks(script, inner, each, iterable), turn, inner.at(each.iter)
                )

        clause(0, [])

    one_for_each = len(node.generators) == 1 and not node.generators[0].ifs
    return Lazy(run, source if one_for_each else None)


def _list_comprehension(script: Script, frame: Frame, node: ast.ListComp | ast.SetComp) -> Value:
    return script.listing(
        _rows_by_index(script, frame, node) or loops.collect(script, _generator(script, frame, node), frame.at(node))
    )


def _rows_by_index(script: Script, frame: Frame, node: ast.ListComp | ast.SetComp) -> Unknown | None:
    """[data[i] for i in indices] picks rows, as data[indices] does."""
    loop, item = node.generators[0], node.elt
    if len(node.generators) > 1 or loop.ifs or not isinstance(item, ast.Subscript):
        return None
    if ast.unparse(item.slice) != ast.unparse(loop.target) or any(
        isinstance(each, ast.Call) for each in ast.walk(item)
    ):
        return None
    data = script.evaluate(frame, item.value)
    if not isinstance(script.use(data.items) if isinstance(data, Listing) else data, Unknown | range):
        return None
    place = frame.at(node)
    return rows.array(
        script, place, rows.picked(script, rows.rows_of(script, data, place), script.evaluate(frame, loop.iter), place)
    )


def _dict_comprehension(script: Script, frame: Frame, node: ast.DictComp) -> Value:
    pairs, result = loops.collect(script, _generator(script, frame, node), frame.at(node)), script.mapping()
    for pair in pairs if isinstance(pairs, tuple) else [(pairs, with_marks(pairs, script.marks))]:
        key, value = as_a(tuple, script.use(pair))
        _enter(script, result, script.use(key), value, frame, node)
    return result


def _yield(script: Script, frame: Frame, node: ast.Yield | ast.YieldFrom) -> None:
    value = _optional(script, frame, node.value)
    if frame.consumer and isinstance(node, ast.YieldFrom):
        loops.iterate(script, frame, value, frame.consumer, frame.at(node))
    elif frame.consumer:
        frame.consumer(value)


_HANDLERS: dict[type, Callable[[Script, Frame, Any], Value]] = {
    ast.Name: _name,
    ast.Attribute: _attribute,
    ast.Subscript: _subscript,
    ast.Slice: _slice,
    ast.Tuple: _items,
    ast.List: _list,
    ast.Set: _list,
    ast.Dict: _dict,
    ast.BinOp: _binary,
    ast.UnaryOp: _unary,
    ast.BoolOp: _boolean,
    ast.Compare: _compare,
    ast.IfExp: _conditional,
    ast.NamedExpr: _walrus,
    ast.JoinedStr: _text,
    ast.GeneratorExp: _generator,
    ast.ListComp: _list_comprehension,
    ast.SetComp: _list_comprehension,
    ast.DictComp: _dict_comprehension,
    ast.Yield: _yield,
    ast.YieldFrom: _yield,
    ast.Await: lambda script, frame, node: script.evaluate(frame, node.value),
    ast.Lambda: lambda script, frame, node: definitions.function(script, frame, node),
    ast.Call: lambda script, frame, node: calls.evaluate(script, frame, node),
}

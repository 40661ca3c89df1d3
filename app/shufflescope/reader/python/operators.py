"""Arithmetic and comparisons, worked out where the operands are known and the result is small."""

import ast
import operator
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from . import indexing, rows
from .call import Call
from .marks import GIVEN, choices_in
from .places import Place
from .script import Script
from .values import (
    CONSTANTS,
    DECLINED,
    OPEN,
    Imported,
    Listing,
    Mapping,
    Stored,
    Test,
    Unknown,
    Value,
    bare,
    is_number,
    key_of,
)

_LONGEST = 10_000  # of a text or a list that is worked out
_BINARY: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
}
_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Is: lambda one, other: type(one) is type(other) and one == other,
    ast.In: lambda one, other: one in other,
}
NEGATIONS = {ast.NotEq: ast.Eq, ast.IsNot: ast.Is, ast.NotIn: ast.In}


def constant(script: Script, stored: Stored, depth: int = 3) -> Any:
    """The value as plain Python. Raises TypeError if any of it is not known."""
    value = script.use(stored)
    if isinstance(value, CONSTANTS):
        return value
    if isinstance(value, Listing) and depth:
        return list(constant(script, value.items, depth))
    if isinstance(value, tuple) and depth:
        return tuple(constant(script, each, depth - 1) for each in value)
    raise TypeError


def binary(script: Script, op: ast.operator, left: Value, right: Value, place: Place) -> Value:
    result = _known(script, type(op), left, right)
    if result is not DECLINED:
        return result
    unknowns = [each for each in (left, right) if isinstance(each, Unknown)]
    key = f"({key_of(left)} {type(op).__name__} {key_of(right)})"
    result = script.unknown(place, key, unknowns[0].origin if unknowns else "")
    result.made_from = next((each for each in unknowns if rows.ancestor(script, each)), next(iter(unknowns), None))
    return indexing.elementwise(script, result, op, left, right)


def _known(script: Script, op: type, left: Value, right: Value) -> Value:
    if isinstance(left, Mapping) and isinstance(right, Mapping):
        return script.mapping({**left.cells, **right.cells})
    is_list = isinstance(left, Listing) or isinstance(right, Listing)
    left, right = (script.use(each.items) if isinstance(each, Listing) else each for each in (left, right))
    try:
        if isinstance(left, str) and op is ast.Mod:
            right = constant(script, right)
        if not isinstance(left, (*CONSTANTS, tuple)) or not isinstance(right, (*CONSTANTS, tuple)):
            return DECLINED
        if op not in _BINARY or _is_too_large(op, left, right):
            return DECLINED
        result = _BINARY[op](left, right)
    except (TypeError, ValueError, ArithmeticError):
        return DECLINED
    if isinstance(result, complex) or (abs(result) > 10**30 if is_number(result) else len(result) > _LONGEST):
        return DECLINED
    return script.listing(result) if is_list else result


def _is_too_large(op: type, left: Any, right: Any) -> bool:
    if op in (ast.Pow, ast.LShift):
        return is_number(right) and abs(right) > 100
    if op is ast.Mod and isinstance(left, str | bytes):
        return not isinstance(left, str) or has_wide_format(left)
    count, text = (left, right) if is_number(left) else (right, left)
    return op is ast.Mult and is_number(count) and not is_number(text) and count * len(text) > _LONGEST


def has_wide_format(template: str) -> bool:
    """Whether filling it in could make a huge text."""
    return (
        "*" in template or ":{" in template or any(template[at : at + 4].isdigit() for at in range(len(template) - 3))
    )


def compare(script: Script, op: type, left: Value, right: Value, place: Place) -> Value:
    """`op` is none of the NEGATIONS."""
    if op is ast.In and isinstance(right, Mapping) and isinstance(left, CONSTANTS):
        is_sure = not isinstance(bare(script.entries(right).get(left)), Unknown) and left in script.entries(right)
        if is_sure or OPEN not in right.cells:
            return left in script.entries(right)
    elif op is ast.In and isinstance(right, Imported) and (ask := script.library.functions.get(f"{right.path}.has")):
        return ask(Call(script, place, right.path, [left]))
    elif op in (ast.Is, ast.Eq) and (told := _identity(left, right)) is not None:
        _offer(script, op, left, right)
        return told
    try:
        one, other = constant(script, left), constant(script, right)
        result = _COMPARISONS[op](one, other)
    except TypeError:
        name = "Is" if left is None or right is None else op.__name__
        return _test(script, name, key_of(left), key_of(right), place)
    _offer(script, op, one, other)
    return bool(result)


def _test(script: Script, name: str, left: str, right: str, place: Place) -> Unknown:
    plain = {"GtE": "Lt", "Gt": "LtE"}.get(name, name)
    result = script.unknown(place, f"({left} {plain} {right})")
    result.test = Test(left, right) if name == "Eq" else Test(result.key)
    return negated(script, result, place) if plain != name else result


def negated(script: Script, value: Unknown, place: Place) -> Unknown:
    test = value.test or Test(value.key)
    result = script.unknown(place, value.key[4:] if test.is_negated else f"not {value.key}", value.origin)
    result.test = replace(test, is_negated=not test.is_negated)
    return result


def _identity(left: Value, right: Value) -> bool | None:
    """Whether two values are one, where that can be told without comparing their content."""
    if left is None or right is None:
        other = right if left is None else left
        if isinstance(other, Imported) or (isinstance(other, Unknown) and not other.kind):
            return None
        return other is None
    if isinstance(left, Imported) and left == right:
        return True
    return True if left is right and not isinstance(left, CONSTANTS) else None


def _offer(script: Script, op: type, left: Any, right: Any) -> None:
    """Give each flag that is compared here a value for which the comparison comes out the other way."""
    for key in choices_in(script.marks, "uses"):
        choice = script.choices[key]
        if choice.kind == "opaque" or choice.words or key in script.way:
            continue
        for own, other, swapped in ((left, right, False), (right, left, True)):
            if own is None and choice.default is None and other is None:
                choice.offer(GIVEN)
            elif isinstance(own, CONSTANTS) and str(own).lower() == str(choice.default).lower() and other is not None:
                for value in _turning(op, own, bare(other), swapped):
                    choice.offer(value)
                break


def _turning(op: type, own: Any, other: Any, swapped: bool) -> list[Any]:
    def outcome(value: Any) -> Any:
        try:
            return _COMPARISONS[op](other, value) if swapped else _COMPARISONS[op](value, other)
        except TypeError:
            return None

    pool: list[Any] = [
        each for each in (other if isinstance(other, tuple | list) else [other]) if isinstance(each, CONSTANTS)
    ]
    if isinstance(own, bool):
        pool = [not own]
    elif numbers := [each for each in pool if is_number(each)]:
        step = 0.1 if isinstance(own, float) else 1
        pool += [max(numbers) + step, *([min(numbers) - step] if min(numbers) > 0 else [])]
    return [each for each in pool if outcome(each) not in (outcome(own), None)][:1]

"""What went into a value that is not followed. Whatever made it, it may hold the rows of any of those."""

import ast
from collections.abc import Iterator

from .values import ROWS, Instance, Lazy, Listing, Unknown, Value, bare, inside

_ABOUT_ROWS = {"dtype", "dtypes", "ndim", "size", "device", "columns", "classes"}  # attributes that hold none
_MOST_MAKERS = 32


def note_operands(node: ast.expr, result: Value, operands: list[Value], made_before: int) -> None:
    """Only on what this very expression has made. Arithmetic adds no rows, but `+` may join two lists."""
    made = bare(result.items) if isinstance(result, Listing) else result
    is_new = made.number > made_before if isinstance(made, Unknown) else isinstance(node, ast.Call | ast.GeneratorExp)
    is_arithmetic = isinstance(node, ast.BinOp) and not isinstance(node.op, ast.Add)
    if isinstance(made, Unknown | Lazy) and is_new and made.operands is None and not is_arithmetic:
        held = (bare(each) for operand in operands if not isinstance(operand, Instance) for each in inside(operand))
        made.operands = tuple(each for each in held if isinstance(each, Unknown | Listing | Lazy))


def makers(value: Value) -> Iterator[Value]:
    """It, and what it was chiefly made from, the nearest first."""
    for _ in range(_MOST_MAKERS):
        yield value
        value = bare(value.items) if isinstance(value, Listing) else value
        if not isinstance(value, Unknown) or _is_entry(value):
            return
        value = value.owner if value.made_from is None else value.made_from


def inputs_of(value: Value) -> tuple[Value, ...]:
    """All that it may have taken rows from directly."""
    if isinstance(value, Listing):
        return (bare(value.items),)
    if isinstance(value, Lazy):
        return value.operands or ()
    if isinstance(value, Unknown) and value.name not in _ABOUT_ROWS and not _is_looked_up(value):
        return (value.made_from, value.owner, *(value.operands or ()))
    return ()


def _is_entry(value: Unknown) -> bool:
    """An entry of an archive is not its rows."""
    is_part = value.made_from is None and isinstance(value.owner, Unknown) and ROWS in value.owner.cells
    return is_part and not value.origin.startswith("pandas")


def _is_looked_up(value: Unknown) -> bool:
    """As archive["train"], archive[0] and what is unpacked from it are, and neither rows[at] nor rows.T."""
    if not isinstance(value.owner, Unknown) or not _is_entry(value) or value.name:
        return False
    if not isinstance(node := value.place.node, ast.Subscript) or isinstance(node.slice, ast.Constant):
        return True
    return any(isinstance(key, str) and each is value for key, each in value.owner.parts.items())

"""Python's built-in functions."""

import builtins
import math
from dataclasses import replace
from typing import Any, cast

from ..python import branches, containers, loops, objects, operators, rows
from ..python.call import Call
from ..python.library import Library
from ..python.marks import ASSUMED
from ..python.memory import MISSING
from ..python.script import Jump, Raised
from ..python.tracked import Tracked
from ..python.values import (
    CONSTANTS,
    DECLINED,
    OPEN,
    Class,
    Exit,
    Imported,
    Instance,
    Lazy,
    Listing,
    Mapping,
    Module,
    Stored,
    Super,
    Unknown,
    Value,
    bare,
    inherited,
    is_number,
    is_whole,
    marks_of,
    origin_of,
)
from . import arrays

LIBRARY = Library(harmless={"builtins"})
_PURE = {
    name: getattr(builtins, name) for name in ("int", "float", "str", "min", "max", "sum", "abs", "round", "divmod")
}
_PURE |= {"ceil": math.ceil, "floor": math.floor, "sqrt": math.sqrt, "int32": int, "int64": int}


@LIBRARY.function(*(f"builtins.{name}" for name in _PURE), "math.ceil", "math.floor", "math.sqrt")
@LIBRARY.function("numpy.ceil", "numpy.floor", "numpy.round", "numpy.int32", "numpy.int64")
def _pure(call: Call) -> Value:
    script = call.script
    args = [
        script.capture(loops.collect, script, each, call.place) if isinstance(bare(each), Lazy) else each
        for each in call.args
    ]
    try:
        plain = [operators.constant(script, each) for each in args]
        if not call.kwargs and _is_quick(call.last_name, plain):
            return cast(Value, _PURE[call.last_name](*plain))
    except (TypeError, ValueError, ArithmeticError, LookupError):
        pass
    if call.last_name in ("int", "float", "str") and len(args) == 1 and isinstance(bare(args[0]), Unknown):
        return script.use(args[0])
    numbers = [each for each in args if is_whole(bare(each))]
    if call.last_name == "min" and len(args) == 2 and len(numbers) == 1 and ASSUMED in marks_of(numbers[0]):
        call.unknown()
        return script.use(numbers[0])  # a cap on the size, which is itself assumed
    result = replace(call, args=args).unknown()
    if call.last_name in ("min", "max", "sum") and len(args) == 1:
        result.made_from, result.operands = None, ()  # a number, such as the longest text's length
    return result


def _is_quick(name: str, args: list[Any]) -> bool:
    if name == "round" and len(args) > 1 and abs(args[1]) >= 100:
        return False
    return len(repr(args)) < 400 and not any(isinstance(each, range) and len(each) > 10**4 for each in args)


@LIBRARY.function("builtins.any", "builtins.all")
def _any_or_all(call: Call) -> Value:
    """They stop at the first item that decides."""
    script, end, stops_at = call.script, Exit(), call.last_name == "any"
    is_told = True

    def stop() -> None:
        raise Jump(end, stops_at)

    def look_at(item: Stored) -> None:
        nonlocal is_told
        is_told &= not script.widening
        branches.branch(script, item, call.place, *((stop, lambda: None) if stops_at else (lambda: None, stop)))

    def whole() -> None:
        loops.iterate(script, call.frame, call.stored(0), look_at, call.place)
        raise Jump(end, not stops_at)

    was_widening, script.widening = script.widening, False
    try:
        result = script.use(branches.until(script, end, whole))
    finally:
        script.widening = was_widening
    return result if is_told else script.fresh(call.place)


@LIBRARY.function("builtins.bool")
def _bool(call: Call) -> Value:
    return call.flag(0, "", False)


@LIBRARY.function("builtins.len")
def _len(call: Call) -> Value:
    return objects.length(call.script, call.get(0), call.place)


@LIBRARY.function("builtins.range", "six.moves.range", "tqdm.trange", "tqdm.auto.trange")
def range_(call: Call) -> Value:
    bounds = [call.script.use(each) for each in call.args]
    if 0 < len(bounds) < 4 and all(is_whole(each) and abs(each) <= 10**15 for each in bounds) and bounds[2:] != [0]:
        return range(*(each for each in bounds if is_whole(each)))
    return call.unknown(kind="resumed range" if len(bounds) > 1 and not is_number(bounds[0]) else "range")


@LIBRARY.function("builtins.list")
def _list(call: Call) -> Value:
    items = call.script.capture(loops.collect, call.script, call.stored(0, default=()), call.place)
    if isinstance(call.get(0), range):  # as numbers that can be shuffled and cut
        items = call.script.capture(lambda: rows.copy(call.script, call.get(0), call.place))
    return call.script.listing(items)


@LIBRARY.function("builtins.tuple")
def _tuple(call: Call) -> Value:
    return loops.collect(call.script, call.stored(0, default=()), call.place)


@LIBRARY.function("builtins.sorted", "builtins.reversed")
def _reordered(call: Call) -> Value:
    script = call.script
    items = loops.collect(script, call.stored(0), call.place)
    if isinstance(items, tuple) and call.last_name == "reversed":
        return items[::-1]
    if rows.ancestor(script, call.get(0)):
        return rows.array(script, call.place, arrays.reordered(call, call.get(0)), origin=origin_of(items) or "numpy")
    return call.unknown(kind="object")


@LIBRARY.function("builtins.dict", "collections.OrderedDict", "easydict.EasyDict", "ml_collections.ConfigDict")
def _dict(call: Call) -> Value:
    result = call.script.mapping()
    containers.update(result, call)
    return result


@LIBRARY.function("builtins.vars", "dataclasses.asdict")
def _vars(call: Call) -> Value:
    return objects.attribute(call.script, call.get(0), "__dict__", call.place)


@LIBRARY.function("builtins.getattr")
def _getattr(call: Call) -> Value:
    owner, name = call.get(0), call.get(1)
    if not isinstance(name, str):
        return call.unknown(origin=owner.path if isinstance(owner, Imported) else "")
    if len(call.args) > 2 and _has(call, owner, name) is False:
        return call.get(2)
    return objects.attribute(call.script, owner, name, call.place)


def _has(call: Call, owner: Value, name: str) -> bool | None:
    if isinstance(owner, Tracked):
        return owner.has(name)
    if isinstance(owner, Instance) and OPEN in owner.cells and isinstance(bare(owner.cells.get(name)), Unknown):
        return None
    if isinstance(owner, Unknown | Instance | Class) and call.script.use(owner.cells.get(name, MISSING)) is not MISSING:
        return True
    if isinstance(owner, Instance) and inherited(owner.of, name) is not MISSING:
        return True
    if isinstance(owner, Instance):
        return None if owner.of.library_bases() else False
    if isinstance(owner, Unknown) and owner.kind == "namespace":
        return False
    if isinstance(owner, Module) and name in owner.names:
        return True
    return hasattr(owner, name) if isinstance(owner, CONSTANTS) else None


@LIBRARY.function("builtins.hasattr")
def _hasattr(call: Call) -> Value:
    found = _has(call, call.get(0), name) if isinstance(name := call.get(1), str) else None
    return call.unknown() if found is None else found


@LIBRARY.function("builtins.setattr")
def _setattr(call: Call) -> None:
    owner, name = call.get(0), call.get(1)
    if isinstance(name, str):
        objects.set_attribute(call.script, owner, name, call.stored(2), call.place)
    elif isinstance(owner, Unknown | Instance):  # as when a file's settings replace the flags
        for key, stored in list(owner.cells.items()):
            if isinstance(bare(stored), CONSTANTS):
                call.script.memory.set(owner.cells, key, call.script.unknown(call.place, f"{call.place.key}.{key}"))


def _is_instance(value: Value, kind: Value) -> bool | None:
    if isinstance(kind, tuple):
        answers = [_is_instance(value, bare(each)) for each in kind]
        return True if True in answers else None if None in answers else False
    if isinstance(value, Unknown | Imported) or not isinstance(kind, Class | Imported):
        return None
    if isinstance(value, Instance) and kind in value.of.lineage():
        return True
    if isinstance(kind, Class):
        return False
    if isinstance(value, Instance):
        return None if value.of.library_bases() else False
    if not kind.path.startswith("builtins."):
        return value.is_a(kind.path) if isinstance(value, Tracked) else False if value is None else None
    plain = {Listing: list, Mapping: dict}.get(type(value), type(value))
    return kind.path in [f"builtins.{each.__name__}" for each in plain.__mro__ if each.__module__ == "builtins"]


@LIBRARY.function("builtins.isinstance")
def _isinstance(call: Call) -> Value:
    found = _is_instance(call.get(0), call.get(1))
    return call.unknown() if found is None else found


@LIBRARY.function("builtins.super")
def _super(call: Call) -> Value:
    frame = call.frame
    if frame and frame.function and frame.function.owner and frame.function.node.args.args:
        return Super(bare(frame.names.get(frame.function.node.args.args[0].arg)), frame.function.owner)
    return call.unknown()


@LIBRARY.function("builtins.exit", "builtins.quit", "sys.exit", "os._exit")
def _exit(call: Call) -> None:
    raise Raised("SystemExit")


@LIBRARY.function("builtins.exec")
def _exec(call: Call) -> None:
    why = call.kwargs.get("unread", "What exec runs is not followed, and it may change anything.")
    call.script.doubt(call.place, str(why)[:200])


@LIBRARY.function("builtins.eval", "builtins.globals", "builtins.locals", "builtins.__import__", "importlib.*")
def _reflection(call: Call) -> Value:
    return call.unknown(origin="code that is chosen by name")


@LIBRARY.function("builtins.print", "builtins.type", "builtins.repr", "builtins.id")
def _looks(call: Call) -> Value:
    return call.unknown()


@LIBRARY.method("numpy", "item")
def _number(owner: Value, call: Call) -> Value:
    return owner if is_number(owner) else DECLINED

"""numpy and pandas, as far as they make arrays, keep their rows or cut them."""

import posixpath
from dataclasses import replace
from math import prod
from typing import TypeGuard

from ..python import loops, rows
from ..python.call import Call
from ..python.columns import together
from ..python.library import Handler, Library
from ..python.marks import ASSUMED
from ..python.row_sets import Rows, sure_copies, untold_order, whole
from ..python.sharing import joined
from ..python.unfollowed import unfollowed
from ..python.values import (
    CONSTANTS,
    DECLINED,
    HANDED,
    ROWS,
    Listing,
    Mapping,
    Stored,
    Unknown,
    Value,
    bare,
    is_number,
    is_whole,
    items_in,
    key_of,
    marks_of,
    origin_of,
    whole_in,
    with_marks,
)
from .public_data import public, split_rows

_COPYING = {
    *("repeat", "repeat_interleave", "tile", "append", "insert", "pad", "resize", "take", "choice", "choices"),
    *("merge", "join", "explode", "melt", "stack", "reindex", "resample", "index_select", "row_stack", "hstack"),
    *("groupby", "unfold", "sliding_window_view", "as_strided", "randint", "integers", "multinomial", "ConcatDataset"),
}
_REORDERING = {
    *("take", "gather", "flip", "flipud", "roll", "delete", "unique", "sort", "compress", "boolean_mask"),
    *("dropna", "drop_duplicates", "query", "head", "tail", "nlargest", "nsmallest", "index_select"),
}
_SIDE_BY_SIDE = {"column_stack", "c_", "dstack", "DataFrame"}
LIBRARY = Library(
    usual={"np": "numpy", "pd": "pandas"}, copying=_COPYING, reordering=_REORDERING, side_by_side=_SIDE_BY_SIDE
)
_KEEP_ROWS = (
    *("astype", "copy", "clone", "tolist", "to_list", "to_numpy", "numpy", "float", "double", "half", "long", "int"),
    *("to", "cuda", "cpu", "type", "detach", "contiguous", "reset_index", "fillna", "clip", "div", "mul", "sub", "add"),
)
LISTED = "listed"
RENUMBERED = "<renumbered>"  # its index no longer tells which rows it holds
_ALONG_AN_AXIS = ("sum", "mean", "std", "min", "max", "prod", "argmax", "unsqueeze", "squeeze")


def made(call: Call, shape: tuple[Stored, ...], classes: int | None = None) -> Unknown:
    """A new array. The sizes in `shape` are stored, with their marks."""
    script = call.script
    size = shape[0] if shape else None
    script.marks |= marks_of(size)
    held = rows.measured(size) if call.last_name in ("zeros", "ones", "empty") else None
    return rows.array(
        script, call.place, held or rows.new_rows(script, call.place, size, classes=classes), shape[1:], call.name
    )


def _shape(call: Call, stored: Stored) -> tuple[Stored, ...]:
    value = bare(stored)
    if not isinstance(value, tuple | Listing):
        return (stored,)
    items = loops.collect(call.script, stored, call.place)
    return tuple(with_marks(each, marks_of(stored)) for each in items) if isinstance(items, tuple) else (items, items)


def shaped_by(position: int | None, name: str = "size") -> Handler:
    """For a function that is told the shape of what it makes: in one argument, or else in all of them."""

    def make(call: Call) -> Value:
        if position is None and len(call.args) > 1:
            return made(call, tuple(call.args))
        stored = call.stored(position or 0, name)
        return call.unknown() if bare(stored) is None else made(call, _shape(call, stored))

    return make


LIBRARY.function("numpy.zeros", "numpy.ones", "numpy.empty", "numpy.full")(shaped_by(0, "shape"))


@LIBRARY.function("numpy.arange")
def arange(call: Call) -> Value:
    bounds = [call.script.use(each) for each in call.args]
    if (
        not 0 < len(bounds) < 4
        or not all(is_number(each) and float(each).is_integer() for each in bounds)
        or bounds[2:] == [0]
    ):
        return call.unknown(kind="object")
    numbers = range(*(min(int(each), 10**15) for each in bounds if is_number(each)))
    return rows.array(call.script, call.place, rows.rows_of(call.script, numbers, call.place), (), call.name)


@LIBRARY.function("numpy.linspace")
def linspace(call: Call) -> Value:
    return made(call, (call.stored(2, "steps" if "steps" in call.kwargs else "num", 50),))


@LIBRARY.function("numpy.array", "numpy.asarray", "numpy.copy", "numpy.ascontiguousarray", "numpy.float32")
def same_rows(call: Call) -> Value:
    value = call.get(0, "data")
    if isinstance(value, CONSTANTS) and not isinstance(value, range):
        return value
    return rows.copy(call.script, value, call.place)


@LIBRARY.function("numpy.expand_dims")
def with_another_axis(call: Call) -> Value:
    axis = bare(call.stored(1, "axis"))
    return rows.like(call.script, call.get(0), call.place) if is_whole(axis) and axis else call.unknown()


def _repeated(call: Call, held: Rows) -> Value:
    if call.get(2, "axis") not in (0, None):
        return rows.like(call.script, call.get(0), call.place)
    made = held.derived(call.script.serial(), call.place)
    return rows.array(call.script, call.place, replace(made, copies=sure_copies(call.place)))


@LIBRARY.function("numpy.repeat")
def _repeat(call: Call) -> Value:
    """np.repeat(np.arange(classes), each) is how labels that are sorted by class get written."""
    held, times = rows.rows_of(call.script, call.get(0), call.place), call.get(1, "repeats")
    if held.source.first is None or held.source.assumed or held.permutation or not is_whole(times) or held.size < 1:
        return _repeated(call, held)
    size = with_marks(held.size * times, marks_of(call.stored(1, "repeats")))
    return made(call, (size,), classes=held.size)


def _is_renumbered(stored: Stored) -> bool:
    return isinstance(value := bare(stored), Unknown) and RENUMBERED in value.cells


@LIBRARY.function("numpy.concatenate", "numpy.vstack", "pandas.concat")
def concatenate(call: Call) -> Value:
    script = call.script
    if isinstance(first := call.get(0), Unknown) and rows.PART_OF in first.cells:
        return first
    if isinstance(first, Mapping):
        return unfollowed(call, call.name)
    parts = items_in(loops.collect(script, call.stored(0, "objs"), call.place))
    if call.get(1, "dim" if "dim" in call.kwargs else "axis") not in (0, None, "index"):
        by_index = call.name == "pandas.concat" and not any(map(_is_renumbered, parts or ()))
        held = together(script, list(parts), call.place, by_index) if parts else rows.rows_of(script, first, call.place)
    elif parts is None:
        held = rows.rows_of(script, first, call.place).derived(script.serial(), call.place)
    else:
        held = joined(script, [rows.rows_of(script, script.use(each), call.place) for each in parts], call.place)
        # Ones and then zeros are the labels of classes that come one after the other.
        if len(parts) > 1 and all(origin_of(each).endswith(("ones", "zeros", "full")) for each in parts):
            held = replace(held, source=replace(held.source, classes=len(parts)), copies=None)
    return rows.array(script, call.place, held, origin=call.name)


@LIBRARY.function("numpy.r_.__getitem__", "numpy.c_.__getitem__")
def _called_with_brackets(call: Call) -> Value:
    return unfollowed(call, call.name)


@LIBRARY.function("numpy.split")
def _split(call: Call) -> Value:
    script, cuts = call.script, call.get(1, "indices_or_sections")
    cuts = loops.collect(script, cuts, call.place) if isinstance(cuts, Listing | tuple) else None
    if not isinstance(cuts, tuple) or call.has(2, "axis"):
        return call.unknown()
    held, ends = rows.rows_of(script, call.get(0), call.place), [None, *map(script.use, cuts), None]
    parts = (rows.picked(script, held, slice(ends[at], ends[at + 1]), call.place) for at in range(len(ends) - 1))
    return tuple(rows.array(script, call.place, each) for each in parts)


@LIBRARY.function("numpy.array_split")
def _array_split(call: Call) -> Value:
    result = call.unknown(kind="object")
    result.cells[rows.PART_OF] = rows.rows_of(call.script, call.get(0, "ary"), call.place)
    parts = (result.cells[rows.PART_OF], bare(call.stored(1, "indices_or_sections")))
    call.script.memory.set(call.script.world, rows.PART_OF, parts)  # the script may write them into shards
    return result


@LIBRARY.function("numpy.load", "numpy.loadtxt", "pandas.read_csv", "pandas.read_parquet", "pandas.read_json")
def load(call: Call) -> Value:
    """One file holds the same rows each time."""
    path = call.get(0, "f")
    path = posixpath.normpath(path) if isinstance(path, str) else path
    key = ("file", path) if isinstance(path, str) and len(call.everything()) == 1 else None
    result = call.unknown(kind="object")
    result.cells[ROWS] = rows.new_rows(call.script, call.place, key=key, made_by=("file", key_of(path)))
    return result


def _has_rows(owner: Value, call: Call) -> TypeGuard[Unknown]:
    return isinstance(owner, Unknown) and rows.known_rows(call.script, owner) is not None


@LIBRARY.method(*_KEEP_ROWS)
def _keeps_rows(owner: Value, call: Call) -> Value:
    if not _has_rows(owner, call):
        return DECLINED
    result = rows.copy(call.script, owner, call.place)
    result.kind, result.key = owner.kind, owner.key
    result.cells.update({RENUMBERED: True} if call.last_name == "reset_index" else {})
    result.cells.update({key: each for key, each in owner.cells.items() if isinstance(key, str) or key == HANDED})
    return result


@LIBRARY.method(*_ALONG_AN_AXIS)
def _along_an_axis(owner: Value, call: Call) -> Value:
    axis = bare(call.stored(0, "dim" if "dim" in call.kwargs else "axis"))
    return _other_values(call, owner) if _has_rows(owner, call) and is_whole(axis) and axis else DECLINED


def _other_values(call: Call, owner: Unknown) -> Unknown:
    held = rows.rows_of(call.script, owner, call.place)
    return rows.array(
        call.script, call.place, replace(held, source=replace(held.source, first=None)), origin=owner.origin
    )


@LIBRARY.method("drop")
def _drop_columns(owner: Value, call: Call) -> Value:
    if not _has_rows(owner, call):
        return DECLINED
    if "columns" in call.kwargs or call.get(1, "axis") in (1, "columns"):
        return _other_values(call, owner)
    held, labels = rows.rows_of(call.script, owner, call.place), call.get(0, "index")
    sample = labels.owner if isinstance(labels, Unknown) and labels.name == "index" else None
    part = rows.known_rows(call.script, sample)
    if (
        part
        and isinstance(sample, Unknown)
        and RENUMBERED not in sample.cells
        and part.start == 0
        and held in (whole(part.source), part.source.parent)
    ):  # the rest, beside a sample
        return rows.array(
            call.script,
            call.place,
            replace(part, start=part.stop, stop=part.source.size, inexact=True),
            origin=owner.origin,
        )
    return rows.array(call.script, call.place, rows.picked(call.script, held, None, call.place), origin=owner.origin)


@LIBRARY.method("pipe")
def _pipe(owner: Value, call: Call) -> Value:
    """The function gets the whole table, so it may do anything to the rows."""
    if not origin_of(owner).startswith("pandas") or not call.args:
        return DECLINED
    return call.script.use(call.invoke(call.args[0], owner, *call.args[1:], **call.kwargs))


@LIBRARY.method("size")
def _size(owner: Value, call: Call) -> Value:
    if not isinstance(owner, Unknown) or call.get(0, "dim") != 0:
        return DECLINED
    return rows.length(call.script, rows.rows_of(call.script, owner, call.place), call.place)


@LIBRARY.method("reshape", "view")
def _reshape(owner: Value, call: Call) -> Value:
    if not _has_rows(owner, call) or not call.args:
        return DECLINED
    script = call.script
    shape = tuple(call.args) if len(call.args) > 1 else _shape(call, call.stored(0))
    held, before = rows.rows_of(script, owner, call.place), rows.shape_of(owner)
    size, rest = script.use(shape[0]) if shape else None, [bare(each) for each in shape[1:]]
    widths = [[whole_in(each) or 0 for each in one] for one in (before or (), rest)]
    if size == -1 and before is not None and all(each > 0 for one in widths for each in one):
        size = held.size * prod(widths[0]) // prod(widths[1])
    if size == held.size or (size == -1 and len(shape) > 1) or not is_whole(size):
        # With -1, a row may have been cut up or joined, but a part of the data is still that part.
        same = size == held.size
        source = replace(
            held.source,
            first=held.source.first if same and rest in ([], [1]) else None,
            assumed=held.source.assumed or not (same or (before is None and held.size > 0 and not held.source.assumed)),
        )
        return rows.array(
            script, call.place, replace(held, source=source, inexact=held.inexact or not same), shape[1:], owner.origin
        )
    if held.source.assumed and ASSUMED not in marks_of(shape[0]) and held.cut_at:
        return _other_values(call, owner)
    return made(replace(call, name=owner.origin), (with_marks(size, marks_of(shape[0])), *shape[1:]))


@LIBRARY.method("transform", "fit_transform")
def _scaled(owner: Value, call: Call) -> Value:
    is_scaler = origin_of(owner).startswith("sklearn") and not isinstance(call.get(0), Mapping)
    return rows.like(call.script, call.get(0, "X"), call.place) if is_scaler else DECLINED


def reordered(call: Call, value: Value) -> Rows:
    """The rows of a value after a sort."""
    held = rows.rows_of(call.script, value, call.place)
    if (
        call.last_name == "sorted"
        and held.is_whole
        and held.permutation
        and held.permutation.identity == (LISTED, held.source)
    ):
        return replace(held, permutation=None)  # names in their own order, as any other sorted listing has them
    return held.permuted(untold_order((call.last_name, key_of(value), *map(key_of, call.everything())), call.place))


@LIBRARY.function("os.listdir", "os.scandir", "glob.glob", "glob.iglob")
def _listing(call: Call) -> Value:
    """The file system gives names in an order of its own."""
    result = call.unknown(kind="object")
    held = rows.new_rows(call.script, call.place, key=result.key)
    result.cells[ROWS] = held.permuted(untold_order((LISTED, held.source), call.place))
    return result


@LIBRARY.method("sort", "sort_values", "sort_index")
def _sort(owner: Value, call: Call) -> Value:
    if not _has_rows(owner, call):
        return DECLINED
    held = reordered(replace(call, name="sorted") if call.last_name == "sort" else call, owner)
    if call.last_name == "sort" or call.flag(None, "inplace", False):
        call.script.memory.set(owner.cells, ROWS, held)
        return None
    return rows.array(call.script, call.place, held, origin=owner.origin)


@LIBRARY.function("sklearn.datasets.load_iris", "sklearn.datasets.load_wine")
def _toy_data(call: Call) -> Value:
    name = call.last_name.removeprefix("load_")
    held = split_rows(call.script, call.place, public("sklearn", name), "all", name)
    data, target = (rows.array(call.script, call.place, held) for _ in range(2))
    bunch = call.unknown(kind="object")
    bunch.cells.update({"data": data, "target": target})
    return (data, target) if call.flag(None, "return_X_y", False) else bunch

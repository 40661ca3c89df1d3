"""Which rows an array or a dataset holds, and in what order, as far as slices and permutations tell."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, takewhile

from .marks import ASSUMED, Mark, marked
from .places import Place
from .provenance import inputs_of, makers
from .ranks import depends_on_rank
from .reads import Read
from .row_sets import Rows, Source, Stride, possible_copies, whole
from .script import Script
from .sharing import joined
from .tracked import Feed
from .values import (
    ROWS,
    Instance,
    Lazy,
    Listing,
    Stored,
    Test,
    Unknown,
    Value,
    as_a,
    bare,
    handed_doubt,
    inside,
    is_whole,
    items_in,
    key_of,
    marks_of,
    origin_of,
    whole_in,
    with_marks,
)

SHAPE = ("shape",)  # the cell of an array that holds that of one row
PART_OF = ("part of",)  # the rows that array_split has cut into its items

_MOST_TRACED = 200  # values; beyond them, it may hold any rows

BY_RANK = "These rows depend on the replica's rank, in a way that is not followed."
STRIDED = "Each process takes its own slice of the rows here, which is modelled only inside an iterable dataset."


def new_rows(
    script: Script,
    place: Place,
    size: Stored = None,
    key: object = None,
    made_by: object = None,
    classes: int | None = None,
    first: int | None = None,
) -> Rows:
    """`size` is stored, with its marks. `made_by` is equal for equal calls."""
    count = whole_in(size) or 0
    known = 0 < count <= 10**12
    assumed = ASSUMED in marks_of(size) if known else not script.given.size_is_known
    count = count if known else script.given.size
    return whole(
        Source(key or script.serial(), count, place, assumed, classes, first=first, kin=made_by, is_kin_exact=True)
    )


def array(
    script: Script, place: Place, rows: Rows, shape: tuple[Stored, ...] | None = None, origin: str = "numpy"
) -> Unknown:
    """`shape` is that of one row."""
    result = script.fresh(place, origin, kind="object")
    result.cells.update({ROWS: rows, SHAPE: shape})
    return result


def known_rows(script: Script, value: Stored) -> Rows | None:
    if isinstance(value, Listing):
        return known_rows(script, script.use(value.items))
    found = script.use(value.cells.get(ROWS)) if isinstance(value, Unknown) else None
    return found if isinstance(found, Rows) else None


def rows_of(script: Script, value: Value, place: Place) -> Rows:
    """Whatever is used as data has rows, if only of an assumed number."""
    if found := known_rows(script, value):
        return found
    if isinstance(value, Listing) and isinstance(items := script.use(value.items), Unknown):
        items.cells[ROWS] = rows = filled(script, value, rows_of(script, items, place))
        return rows
    if isinstance(value, Listing):
        return _written(script, value, place)
    if isinstance(value, range):
        first = value.start if value.step == 1 else None
        return new_rows(script, place, _marked_size(script, len(value)), key=("range", value), first=first)
    if isinstance(value, tuple):
        return _written(script, value, place)
    if isinstance(value, Instance):
        return as_a(Rows, script.given.interpreter.rows_of_instance(script, value, place))
    if isinstance(value, Unknown):
        rows = value.cells[ROWS] = _of_an_unknown(script, value)
        return rows
    if isinstance(value, Feed):
        return new_rows(script, place).doubted(place, "A pipeline serves as data here, and its order is not followed.")
    return _untold(script, place)


def _untold(script: Script, place: Place) -> Rows:
    return _made_now(script, whole(replace(new_rows(script, place).source, is_untold=True)))


def _made_now(script: Script, rows: Rows) -> Rows:
    """They may have been made from the result of any shuffle so far."""
    return replace(rows, source=replace(rows.source, born=script.memory.advance()))


def _own_rows(script: Script, value: Value) -> Rows | None:
    if not (found := known_rows(script, value)) and isinstance(value, Listing) and value.additions:
        return rows_of(script, value, value.additions[0].place)
    return found


def went_into(script: Script, *values: Stored) -> Iterator[Rows]:
    """The rows of all that they were made from, by any way."""
    waiting = [bare(each) for value in values for each in inside(value)]
    seen, traced = set(map(id, waiting)), 0
    while waiting:
        if found := _own_rows(script, value := waiting.pop()):
            yield found
        elif isinstance(value, Unknown) and (traced := traced + 1) > _MOST_TRACED:
            yield _untold(script, value.place)
            return
        else:
            inputs = inputs_of(value)
            waiting += [each for each in inputs if id(each) not in seen]
            seen.update(map(id, inputs))


def holds_rows(script: Script, value: Value) -> bool:
    return any(went_into(script, value))


def ancestor(script: Script, value: Value) -> Rows | None:
    """The rows of the nearest thing that it was made from and that has any."""
    return next(filter(None, (_own_rows(script, each) for each in makers(value))), None)


def _of_an_unknown(script: Script, value: Unknown) -> Rows:
    """What is made from some rows, such as their tokens, holds none but those."""
    steps = list(takewhile(lambda each: not known_rows(script, each), makers(value)))
    made = [each for each in steps if isinstance(each, Unknown)]
    if origin := ancestor(script, value):
        moved = next((Test(each.key) for each in made if each.may_move), None)
        rows = origin.derived(value, value.place, by=moved)
    else:
        rows = new_rows(
            script, value.place, key=value, made_by=value.key if script.library.is_harmless(value.origin) else None
        )
    parts = tuple(dict.fromkeys(each for each in went_into(script, value) if each != origin))
    is_untold = not origin and not script.library.is_harmless(value.origin)
    source = replace(rows.source, parts=parts, born=value.cells.born + 1, is_untold=is_untold)
    # Copies may have been dropped since.
    copies = next((possible_copies(each.copies.place) for each in (rows, *parts) if each.copies), None)
    copies = copies or next((possible_copies(each.place) for each in made if each.may_copy), None)
    return replace(rows, source=source, doubt=handed_doubt(value) or rows.doubt, copies=copies)


def filled(script: Script, listing: Listing, rows: Rows) -> Rows:
    """A list that loops have added to holds what they went through."""
    added = listing.additions
    origins = list(dict.fromkeys(rows_of(script, each.origin, each.place) for each in added if each.origin is not None))
    if len(origins) == 1 and all(each.origin is not None for each in added):
        rows = origins[0].derived(listing, added[0].place, keeps_order=True)
    elif origins:
        rows = joined(script, origins, added[0].place)
    twice = next((other for one, other in pairwise(added) if one.is_made_with(other)), None)
    # One value for each turn of an outer loop: these are labels, class after class.
    by_loop = {(key_of(each.turn.feed) if isinstance(each.turn, Read) else "", each.constant) for each in added}
    values = {constant for _, constant in by_loop}
    is_sorted = not twice and None not in values and 1 < len(values) == len(dict(by_loop)) == len(by_loop)
    source = replace(rows.source, classes=len(values)) if is_sorted else rows.source
    return replace(rows, source=source, copies=rows.copies or (possible_copies(twice.place) if twice else None))


def _marked_size(script: Script, size: int) -> Stored:
    return with_marks(size, script.marks & {ASSUMED})


def _written(script: Script, value: Listing | tuple[Stored, ...], place: Place) -> Rows:
    """A list that is empty here is filled by code that was not followed."""
    script.use(value.items if isinstance(value, Listing) else None)
    items = items_in(value) or ()
    numbers = [each for each in map(bare, items) if is_whole(each)]
    numbers = numbers if len(numbers) == len(items) else []
    counts_up = bool(numbers) and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    key = value if isinstance(value, Listing) else None
    classes = len(set(numbers)) if numbers == sorted(numbers) else 0
    is_labels = 1 < classes <= len(items) // 4
    return new_rows(
        script,
        place,
        len(items) or None,
        key,
        first=numbers[0] if counts_up else None,
        classes=classes if is_labels else None,
    )


def by_rank(script: Script, rows: Rows, stored: Stored, place: Place) -> Rows:
    """Data that was made from the rank differs between replicas, in a way that is not followed."""
    return rows.doubted(place, BY_RANK) if depends_on_rank(stored) else rows


def length(script: Script, rows: Rows, place: Place) -> int:
    script.marks.add(Mark("length", rows))
    if rows.source.assumed or rows.doubt:
        script.marks.add(ASSUMED)
    return rows.size


def measured(stored: Stored) -> Rows | None:
    """The rows of which this number is the length."""
    found = [rows for rows in marked(marks_of(stored), Rows) if rows.size == bare(stored)]
    return max(found, key=lambda rows: (bool(rows.cut_at), len(rows.lineage()), rows.source.place.key), default=None)


def like(script: Script, value: Value, place: Place, shape: tuple[Stored, ...] | None = None) -> Unknown:
    """Another array with the same rows."""
    result = array(script, place, rows_of(script, value, place), shape, origin_of(value) or "numpy")
    result.key = f"like({key_of(value)})"[-99:]
    return result


def copy(script: Script, value: Value, place: Place) -> Unknown:
    return like(script, value, place, shape_of(value))


def snapshot(script: Script, value: Value, place: Place) -> Value:
    """Something that has the rows which the value has now, or None if nothing is known of them."""
    return copy(script, value, place) if ancestor(script, value) else None


def shape_of(value: Value) -> tuple[Stored, ...] | None:
    shape = bare(value.cells.get(SHAPE)) if isinstance(value, Unknown) else () if isinstance(value, range) else None
    return shape if isinstance(shape, tuple) else None


def as_range(value: Value) -> range | None:
    rows = bare(value.cells.get(ROWS)) if isinstance(value, Unknown) and shape_of(value) == () else None
    if isinstance(rows, Rows) and rows.source.first is not None and not rows.permutation and not rows.doubt:
        return range(rows.source.first + rows.start, rows.source.first + rows.stop)
    return None


def one_for_each(script: Script, iterable: Value, items: list[Stored], place: Place) -> Unknown:
    """The result of a comprehension that could not be run to its end."""
    may_copy = _may_copy(place.node)
    stored = iterable.over if isinstance(iterable, Lazy) and not may_copy else None
    over = bare(stored)
    if isinstance(over, range) and over:
        counted = _made_now(script, _unnumbered(rows_of(script, script.use(stored), place)))
        return array(script, place, counted.holding(went_into(script, *items[:2])))  # the numbers may index those
    if isinstance(over, Unknown | Listing) and (rows := known_rows(script, over)):
        # Items that are picked by index may come from anywhere, but equal indices pick equal rows.
        return array(script, place, rows if rows.source.first is None else _unnumbered(rows))
    result = script.fresh(place, next(filter(None, map(origin_of, items)), ""))
    result.made_from = next((read.feed for each in items for read in marked(marks_of(each), Read)), None)
    result.may_copy = may_copy
    return result


def _may_copy(node: ast.AST) -> bool:
    """Of a comprehension: it makes several items of one, or windows that may overlap."""
    if not isinstance(node, ast.ListComp):
        return False
    starts = (each.lower for each in ast.walk(node.elt) if isinstance(each, ast.Slice))
    return len(node.generators) > 1 or any(isinstance(each, ast.Name) for each in starts)


def _unnumbered(rows: Rows) -> Rows:
    return replace(rows, source=replace(rows.source, first=None))


def picked(script: Script, rows: Rows, key: Value, place: Place) -> Rows:
    if isinstance(key, Stride):
        return replace(rows.doubted(place, STRIDED), strides=(*rows.strides, key))
    if isinstance(key, slice):
        if key.step in (None, 1) and all(each is None or is_whole(each) for each in (key.start, key.stop)):
            return rows.cut(key.start, key.stop, place)
        if key.step in (None, 1) and (key.start is None or key.stop is None):
            return _cut_somewhere(rows, key, place)
    elif isinstance(key, range | Listing | tuple) or known_rows(script, key):
        indices = rows_of(script, key, place)
        if (root := indices.root).first is not None and not root.assumed:
            script.needs_rows(root.first + root.size)
        if root.first is not None:
            return rows.select(indices, place)
        is_index = isinstance(key, Unknown) and key.name == "index"
        if is_index and indices.source.picked_by and indices.source.parent == rows:  # df.loc[df[mask].index]
            return indices
    # A filter or a lookup, which cannot be set against another part of the same rows.
    is_mask = isinstance(key, Unknown) and key.test is not None
    test = (key.test if isinstance(key, Unknown) else None) or Test(key_of(key))
    made = rows.derived(script.serial(), place, keeps_order=is_mask, by=test)
    copies = _of_an_unknown(script, key).copies if isinstance(key, Unknown) and not is_mask else None
    return replace(made, copies=made.copies or (known_rows(script, key) or made).copies or copies)


def _cut_somewhere(rows: Rows, key: slice, place: Place) -> Rows:
    """x[:n] and x[n:] are apart whatever n is. The same n gets the same stand-in, and another n is doubted."""
    bound = key.stop if key.start is None else key.start
    at = rows.size * 4 // 5
    part = rows.cut(None, at, place) if key.start is None else rows.cut(at, None, place)
    return replace(part, inexact=True, bound=key_of(bound))

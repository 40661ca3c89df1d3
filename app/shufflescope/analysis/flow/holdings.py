"""What lies in a box. It follows from how many items the cursor has taken and given, so a leap costs no more."""

from collections.abc import Iterable

import numpy as np

from ...core.meter import CALL, COPY
from ...core.trace import Stock
from .cursor import Cursor
from .parts import Holding, Item


def holding(cursor: Cursor) -> Holding:
    state = (cursor.given, cursor.taken, cursor.finished)
    if not cursor.known or cursor.known[0] != state:
        cursor.stage.meter.charge(5 * CALL)
        cursor.known = state, _BY_ROLE.get(cursor.role, lambda cursor: Holding())(cursor)
    return cursor.known[1]


def _arrivals(cursor: Cursor, indices: Iterable[int]) -> list[Item]:
    return [cursor.stage.item(cursor.ledger.arrivals, index, cursor.inside) for index in indices]


def _room(cursor: Cursor) -> int:
    return cursor.stage.room_for(cursor.ledger.arrivals)


def _source(cursor: Cursor) -> Holding:
    """Also a cache that replays. That one keeps its items, and shows them from the next on if they are many."""
    outputs, stage = cursor.ledger.outputs, cursor.stage
    size, between = cursor.visit.stock or Stock(len(outputs), outputs.slice)
    room, keeps = stage.room_for(between(0, 1)), cursor.role == "cache"
    start = max(0, min(cursor.given, size - room)) if keeps else cursor.given
    items = between(start, start + room)
    shown = [stage.item(items, index, cursor.setting) for index in range(len(items))]
    return Holding(shown, size if keeps else size - start)


def _cache(cursor: Cursor) -> Holding:
    if not cursor.visit.inputs:
        return _source(cursor)
    return Holding(_arrivals(cursor, range(cursor.taken)[-_room(cursor) :]), cursor.taken)


def _buffer(cursor: Cursor) -> Holding:
    """Of many, it shows those that are drawn next and the newest."""
    held, room = cursor.taken - cursor.given, _room(cursor)
    if not held:
        return Holding()
    span, leaving = 4 * room, cursor.ledger.leaving[cursor.given :]
    while len(inside := leaving[:span][leaving[:span] < cursor.taken]) < min(held, room):
        cursor.stage.meter.charge(COPY * (span := span * 4))
    shown = inside[:room].tolist()
    has_just_come = not cursor.given or cursor.ledger.needs(cursor.given - 1) < cursor.taken
    if has_just_come and cursor.taken - 1 not in shown:
        shown[-1] = cursor.taken - 1
    return Holding(_arrivals(cursor, sorted(shown)), held)


def _picker(cursor: Cursor) -> Holding:
    room = min(_room(cursor), cursor.taken)
    coming = [pick for pick in cursor.ledger.picks[max(0, cursor.given - 1) :][:room].tolist() if pick < cursor.taken]
    return Holding(_arrivals(cursor, sorted(list(dict.fromkeys([*coming, *range(room)]))[:room])), cursor.taken)


def _batch(cursor: Cursor) -> Holding:
    gathered = range(cursor.ledger.batched(cursor.given), cursor.taken)
    return Holding(_arrivals(cursor, gathered[: _room(cursor)]), len(gathered), dropped=cursor.finished)


def _unbatch(cursor: Cursor) -> Holding:
    if not cursor.taken:
        return Holding()
    arrivals = cursor.ledger.arrivals
    members, left = arrivals.unbatch(), range(cursor.given, int(arrivals.splits[0][cursor.taken]))
    shown = left[: cursor.stage.room_for(members)]
    return Holding([cursor.stage.item(members, index, cursor.setting) for index in shown], len(left))


def _filter(cursor: Cursor) -> Holding:
    dropped = cursor.ledger.unpicked[: cursor.taken - cursor.given] if cursor.taken > cursor.given else np.arange(0)
    return Holding(_arrivals(cursor, dropped[-_room(cursor) :].tolist()), len(dropped), dropped=True)


def _open_files(cursor: Cursor) -> Holding:
    stage, ledger = cursor.stage, cursor.ledger
    if not cursor.taken:
        return Holding()
    stage.meter.charge(3 * COPY * cursor.taken)
    keys = ledger.arrivals.values[: cursor.taken] + cursor.setting.first_pass * stage.stride
    sizes = stage.storage.file_sizes(keys % stage.stride)
    outputs, starts = ledger.by_arrival
    is_read = np.diff(starts[: cursor.taken + 1]) == sizes
    if len(outputs):
        is_read &= (sizes == 0) | (outputs[starts[1 : cursor.taken + 1] - 1] < cursor.given)
    still_open, items = np.flatnonzero(~is_read), []
    each = min(int(sizes.max()), stage.rows_of_a_batch // 2)
    for index in still_open[: max(2, stage.most_rows // (each + 1))].tolist():
        done = int(outputs[starts[index] : starts[index + 1]].searchsorted(cursor.given))
        file, left = keys[index] % stage.stride, int(sizes[index]) - done
        rows = stage.storage.rows_at(stage.storage.file_starts(file) + done + np.arange(min(left, each)))
        shown = tuple((rows + keys[index] - file).tolist())
        items.append(Item(shown, left, file=int(keys[index]), worker=cursor.setting.worker))
    return Holding(items, len(still_open))


_BY_ROLE = {
    "source": _source,
    "cache": _cache,
    "buffer": _buffer,
    "sampler": _buffer,
    "picker": _picker,
    "batch": _batch,
    "unbatch": _unbatch,
    "filter": _filter,
    "open": _open_files,
}

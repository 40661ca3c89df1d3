"""Sources as lanes. An engine reports its joins; sources that are only concatenated are taken apart here."""

from dataclasses import replace

import numpy as np

from ...core.arrays import Ints
from ...core.items import Items, concat
from ...core.storage import Storage
from ...core.trace import LAST, Station, Stock, Visit, stride_of

_ABOUT = "Puts the sources one after another. Only a later shuffle can mix them."


def joins_sources(visit: Visit, storage: Storage) -> bool:
    """Rather than workers, whose turns come after all operators."""
    names = {each.name for each in storage.data.sources or ()}
    return bool(visit.lanes) and set(visit.lanes) <= names and visit.station.place < LAST // 2


def taken_apart(visit: Visit, storage: Storage, of_files: bool) -> Visit:
    """A visit that reads all stored rows or files, as a join of one for each source."""
    starts, stride = storage.source_files if of_files else storage.source_starts, stride_of(storage.data)

    def sources(items: Items) -> Ints:
        return starts[1:-1].searchsorted(items.values % stride, "right")

    read, stock = concat(visit.parts), visit.stock
    is_whole = stock is not None and stock.size == starts[-1] and _is_in_blocks(stock, starts, stride)
    held = read if stock is None or is_whole else stock.between(0, stock.size)
    turns, owners, inputs = sources(read), sources(held), []
    for source, (first, stop) in enumerate(zip(starts.tolist(), starts[1:].tolist(), strict=False)):
        own = held.gather(np.flatnonzero(owners == source))
        part = _window(stock, first, stop) if stock and is_whole else Stock(len(own), own.slice)
        station = replace(visit.station, place=visit.station.place - 1)
        inputs.append(Visit(station, [read.gather(np.flatnonzero(turns == source))], ended=visit.ended, stock=part))
    join = Station(visit.station.place, "Concatenate", "join", _ABOUT)
    names = [each.name for each in storage.data.parts]
    return replace(visit, station=join, inputs=inputs, turns=turns, lanes=names, stock=None)


def _is_in_blocks(stock: Stock, starts: Ints, stride: int) -> bool:
    """Whether it has the sources where they are stored. It may then be too large to look at."""
    ends = np.append(starts[:-1], starts[1:] - 1)
    found = [stock.between(at, at + 1).values[0] % stride for at in ends.tolist()]
    return bool((starts.searchsorted(found, "right") == starts.searchsorted(ends, "right")).all())


def _window(stock: Stock, first: int, stop: int) -> Stock:
    return Stock(stop - first, lambda start, end: stock.between(min(first + start, stop), min(first + end, stop)))

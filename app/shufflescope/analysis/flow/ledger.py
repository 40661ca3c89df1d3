"""One visit in numbers: what arrived, which arrival each output is, and how much had arrived by then."""

from functools import cached_property

import numpy as np

from ...core.arrays import NO_INTS, Ints, ranks, splits_of, stable_order
from ...core.items import Items, concat
from ...core.meter import CALL, COPY, DRAW, Meter
from ...core.storage import Storage
from ...core.trace import Visit, stride_of


class Ledger:
    def __init__(self, visit: Visit, storage: Storage, meter: Meter) -> None:
        meter.charge(CALL * (1 + len(visit.inputs)) + 10 * len(visit.parts))
        self.visit, self.role = visit, visit.station.role
        self._storage, self._meter, self._stride = storage, meter, stride_of(storage.data)
        self.length = visit.length
        self.starts = splits_of(np.array([each.length for each in visit.inputs], np.int64))  # of each input
        self.total = int(self.starts[-1])
        self.turns = None if self.role == "deal" else visit.turns

    @cached_property
    def outputs(self) -> Items:
        return self._joined(self.visit.parts)

    @cached_property
    def arrivals(self) -> Items:
        inputs = self.visit.inputs
        items = self._joined([part.shifted(each.first_pass * self._stride) for each in inputs for part in each.parts])
        return items if self.turns is None else items.gather(ranks(self.turns))

    @cached_property
    def picks(self) -> Ints:
        """The arrival that each output is, or is a part of."""
        if self.visit.picks is not None or not self.length:
            return NO_INTS if self.visit.picks is None else self.visit.picks
        if self.role == "unbatch":
            return np.repeat(np.arange(self.total), np.diff(self.arrivals.splits[0]))[: self.length]
        self._meter.charge(DRAW * (self.total + self.length))
        keys = _first_keys(self.outputs)
        if self.role == "open":
            rows = keys % self._stride
            keys = keys - rows + self._storage.files_of(rows)
        return _places(keys, _first_keys(self.arrivals))

    @cached_property
    def unpicked(self) -> Ints:
        """The arrivals that never left."""
        stays = np.ones(self.total, bool)
        stays[self.picks] = False
        return np.flatnonzero(stays)

    @cached_property
    def leaving(self) -> Ints:
        """All arrivals, in the order in which they leave."""
        return np.concatenate([self.picks, self.unpicked])

    @cached_property
    def by_arrival(self) -> tuple[Ints, Ints]:
        """The outputs sorted by their arrival, and where those of each arrival start."""
        return stable_order(self.picks), splits_of(np.bincount(self.picks, minlength=self.total))

    def batched(self, outputs: int) -> int:
        """How many arrivals its first batches hold. A short one need not be the last."""
        return int(self.outputs.splits[0][outputs]) if outputs else 0

    def needs(self, output: int) -> int:
        """How many items it asks for before this output. More than `total` means that it finds the end."""
        if not self.visit.inputs:
            return 0
        if self.role == "batch":
            stop = self.batched(output + 1)
            return stop + (stop == self.total and stop - self.batched(output) < self.visit.station.size)
        return output + 1 if self._needs is None else int(self._needs[output])

    @cached_property
    def _needs(self) -> Ints | None:
        if self.visit.needs:
            return self.visit.needs(np.arange(self.length))
        return np.maximum.accumulate(self.picks) + 1 if self.role in ("filter", "open", "unbatch") else None

    def _joined(self, parts: list[Items]) -> Items:
        self._meter.hold(sum(len(part.values) for part in parts), COPY)
        return concat(parts)


def _first_keys(items: Items) -> Ints:
    return items.values[items.row_splits()[:-1]] if items.splits else items.values


def _places(keys: Ints, among: Ints) -> Ints:
    """Where each key stands among others that all differ."""
    if (top := int(among.max())) < 16 * len(among):
        table = np.empty(top + 1, np.int64)
        table[among] = np.arange(len(among))
        return table[keys]
    order = stable_order(among)
    return order[among[order].searchsorted(keys)]

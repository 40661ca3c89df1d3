"""Numbers the passes of a run. They are the laps of each source, less those of which no replica gets a row.

A take before a repeat leaps over laps, and a shuffle after an endless repeat draws from 10**18 of them.
"""

import numpy as np

from ....core.arrays import Ints, distinct
from ....core.errors import ScenarioError
from ....core.items import Items
from ....core.meter import CALL, DRAW
from ....core.storage import Storage
from ..map_dataset.datasets import Job


class Passes:
    def __init__(self, delivered: list[Items], storage: Storage, job: Job, by_source: bool) -> None:
        self._storage, self._job, self._by_source = storage, job, by_source
        self._laps: list[Ints] = []  # those that occur, for each source; none if there is only the first
        if any(each.values.max(initial=0) >= job.stride for each in delivered):
            laps, _, sources = self._apart(np.concatenate([each.values for each in delivered]))
            self._laps = [np.unique(laps[own]) if laps.dtype == object else distinct(laps[own]) for own in sources]
        if max(map(len, self._laps), default=0) * job.stride >= 2**62:
            why = "So many passes through so many rows cannot be numbered; shuffle before the repeat, or read fewer."
            raise ScenarioError(("pipeline",), why)

    def numbered(self, items: Items) -> Items:
        """With passes in the place of laps."""
        if items.values.max(initial=0) < self._job.stride and not any(each[:1].any() for each in self._laps):
            return Items(items.values.astype(np.int64, copy=False), items.splits)
        laps, keys, sources = self._apart(items.values)
        for source, own in enumerate(sources):
            keys[own] += self._before(source, laps[own]) * self._job.stride
        return Items(keys, items.splits)

    def finished(self, delivered: Items, laps_done: list[int] | None) -> int:
        """The least over the sources that are drawn from. `laps_done` is None if the iterator has ended."""
        if not self._laps and laps_done is None:
            return 1
        passes, _, sources = self._apart(delivered.values)
        drawn = {source: own for source, each in enumerate(sources) if len(own := passes[each])}
        if laps_done is None:
            return min((int(own.max()) + 1 for own in drawn.values()), default=1)
        return min((int(self._before(each, np.array([laps_done[each]], object))[0]) for each in drawn), default=0)

    def _before(self, source: int, laps: Ints) -> Ints:
        """How many passes of the source come before each of these laps."""
        return (self._laps[source] if self._laps else np.zeros(1, np.int64)).searchsorted(laps)

    def _apart(self, keys: Ints) -> tuple[Ints, Ints, list[Ints | slice]]:
        """Their laps, their rows, and which of them each source has."""
        count = len(self._storage.data.parts) if self._by_source else 1
        price = 60 if keys.dtype == object else 0.5 + count / 16
        self._job.meter.charge(CALL * count + DRAW * price * len(keys))
        laps = keys // self._job.stride
        rows = (keys - laps * self._job.stride).astype(np.int64, copy=False)
        if count == 1:
            return laps, rows, [slice(None)]
        sources = self._storage.sources_of(rows)
        return laps, rows, [np.flatnonzero(sources == each) for each in range(count)]

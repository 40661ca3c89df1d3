"""Dataset.cache, in memory. Only a complete recording is kept."""

from dataclasses import replace

from .....core.items import Items, concat
from .....core.pull import ReplayIterator
from ...model import Cache
from ..dataset import Dataset, DatasetIterator, Saved, Saves
from ..memory import Cell


def apply(dataset: Dataset, op: Cache, index: int) -> Dataset:
    store = dataset.process.memory.new_cell()
    return replace(
        dataset,
        open=lambda: _Record(dataset, store) if store.items is None else _Replay(dataset, store, store.items),
    )


class _Replay(ReplayIterator, Saves):
    def __init__(self, dataset: Dataset, store: Cell, items: Items) -> None:
        super().__init__(dataset.process.meter, items)
        self._store = store

    def saved(self) -> Saved:
        return Saved([], self._store)


class _Record(DatasetIterator):
    def __init__(self, dataset: Dataset, store: Cell) -> None:
        super().__init__(dataset.process, dataset.open())
        self._store, self._input = store, dataset
        self._parts: list[Items] = []
        self._recorded = 0

    def _pull(self, count: int) -> Items:
        items = self.read(count)
        self._parts.append(items.frozen())
        self._recorded += len(items)
        self.meter.keep(len(items.values))
        if self._store.items is None and (len(items) < count or self._recorded == self._input.cardinality):
            self._store.items, self._parts = concat(self._parts).frozen(), []
        return items

    def saved(self) -> Saved:
        if self._store.items is None:
            return Saved([self.upstream] if self.upstream else [], self._store, self._input)
        # It comes back as a replay that is at its end, even if it was validation that filled the cache.
        is_cut_short = self._recorded < len(self._store.items)
        return Saved([], self._store, harm=self._cut_short if is_cut_short else None)

    def _cut_short(self) -> None:
        self.upstream = None

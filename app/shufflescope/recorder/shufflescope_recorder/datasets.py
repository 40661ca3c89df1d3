"""The stored rows beneath a map-style dataset. It is asked for its length alone: a row could draw at random."""

from __future__ import annotations

import bisect
import weakref
from collections.abc import Callable
from typing import Any, NamedTuple

from . import frames, stored
from .journal import Journal
from .kinds import attributes, is_a


class View(NamedTuple):
    size: int
    datasets: list[int]  # those that hold its rows
    checksum: int  # equal where it has the same rows, in any order
    rows: Callable[[list[int]], list[int]]  # from its own indices to this process's numbers for rows
    copies: int = 0  # entries that name a row which an earlier one has named


class _Stored(NamedTuple):
    number: int
    first: int  # the number of its first row
    size: int
    content: str
    is_alive: Callable[[], Any]


class Datasets:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._known: dict[int, _Stored] = {}
        self.classes = stored.Classes()
        self._count = self._rows = 0

    def view_of(self, dataset: Any, with_labels: bool) -> View | None:
        """None for an iterable dataset."""
        if not is_map_style(dataset):
            return None
        own = attributes(dataset)
        if is_a(dataset, "torch.utils.data.ConcatDataset"):
            parts = [self.view_of(each, with_labels) for each in own["datasets"]]
            return _joined([each for each in parts if each]) if all(parts) else None
        if is_a(dataset, stored.HUGGING_FACE):  # `select` hides rows behind a new object
            table = self.stored(own["_data"], own["_data"].num_rows, dataset if with_labels else None)
            return table if own["_indices"] is None else picked(table, own["_indices"].column(0).to_pylist())
        if is_a(dataset, "torch.utils.data.Subset") and (whole := self.view_of(own["dataset"], with_labels)):
            return picked(whole, own["indices"])
        size = len(dataset)
        inner = [each for each in own.values() if is_a(each, "torch.utils.data.Dataset", stored.HUGGING_FACE)]
        # One that only adds a transform is as long as what it wraps, and holds no indices of its own.
        if (
            len(inner) == 1
            and is_map_style(inner[0])
            and len(inner[0]) == size
            and not stored.columns_of(dataset, size)
        ):
            return self.view_of(inner[0], with_labels)
        return self.stored(dataset, size, dataset if with_labels else None)

    def stored(self, holder: Any, size: int, labelled: Any = None) -> View:
        """All rows of an array, or of a dataset that holds its own."""
        known, fingerprint = self._known.get(id(holder)), stored.fingerprint(holder, size)
        if not known or known.is_alive() is not holder or (known.size, known.content) != (size, fingerprint):
            self._count += 1
            known = self._known[id(holder)] = _Stored(self._count, self._rows, size, fingerprint, _reference(holder))
            self._rows += size
            self._journal.event(
                "dataset",
                number=known.number,
                first=known.first,
                size=size,
                content=fingerprint,
                settings=stored.settings(holder),
            )
            if labelled is not None and (labels := self.classes.payload(labelled, size)):
                self._journal.write(frames.LABELS, frames.OWNER.pack(known.number) + labels)
        first = known.first
        return View(size, [known.number], 0, lambda indices: [first + each % size for each in indices])


def _reference(holder: Any) -> Callable[[], Any]:
    """An id is used again once its object is gone. Holding on to a large dataset would change the run's memory."""
    try:
        return weakref.ref(holder)
    except TypeError:
        return lambda: holder


def is_map_style(dataset: Any) -> bool:
    return hasattr(type(dataset), "__len__") and not is_a(dataset, "torch.utils.data.IterableDataset")


def picked(whole: View, indices: Any) -> View:
    listed = indices.tolist() if hasattr(indices, "tolist") else indices
    checksum = whole.checksum + sum(map(int, listed))
    own = list(map(int, listed))
    copies = len(own) - len(set(whole.rows(own) if whole.copies else own))
    return View(len(own), whole.datasets, checksum, lambda at: whole.rows([int(listed[each]) for each in at]), copies)


def _joined(parts: list[View]) -> View:
    starts = [sum(each.size for each in parts[:index]) for index in range(len(parts) + 1)]

    def row(index: int) -> int:
        at = bisect.bisect_right(starts, index % starts[-1]) - 1
        return parts[at].rows([index % starts[-1] - starts[at]])[0]

    datasets = [number for each in parts for number in each.datasets]
    copies = sum(each.copies for each in parts)
    if len(set(datasets)) < len(datasets):
        copies = starts[-1] - len({one for each in parts for one in each.rows(list(range(each.size)))})
    checksum = sum(each.checksum for each in parts)
    return View(starts[-1], datasets, checksum, lambda own: [row(each) for each in own], copies)


def is_plain(dataset: Any) -> bool:
    """Whether it gives its rows as they are stored, with no code of the user's on the way."""
    own, kind = attributes(dataset), type(dataset)
    if kind.__module__ != "torch.utils.data.dataset":
        return kind in (list, tuple)
    inner = [own["dataset"]] if "dataset" in own else own.get("datasets", [])
    return kind.__name__ == "TensorDataset" or (bool(inner) and all(map(is_plain, inner)))

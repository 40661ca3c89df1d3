"""One set of ids for the rows of all processes. Those of the training's dataset keep their row numbers."""

from collections.abc import Callable, Hashable

import numpy as np

from ...core.arrays import NO_INTS, Ints, ranks
from ...core.data import Data
from ...core.labels import Labels, packed_labels
from .epochs import Training
from .model import DatasetEvent, Pass, Replica
from .reading import recording_error

_MOST_LABELLED = 24_000_000  # rows


def first_seen(hashes: list[Ints]) -> list[Ints]:
    """Numbers rows in the order in which they first came."""
    _, firsts, inverse = np.unique(np.concatenate(hashes), return_index=True, return_inverse=True)
    return np.split(ranks(firsts)[inverse], np.cumsum([len(each) for each in hashes[:-1]]))


class Numbering:
    def __init__(self, training: Training) -> None:
        self._first = training.replicas[0]
        self._starts: dict[Hashable, int] = {}
        self._labels: dict[Hashable, tuple[list[int | str], Ints]] = {}
        self.size = self.training_rows = 0  # the second counts all rows of the datasets that training reads
        self._merged = NO_INTS  # the ids that were given up
        self.ids: dict[Pass, Ints] = {}
        passes = [(replica, each) for replica in training.replicas for each in replica.epochs]
        passes += [(replica, each) for replica in training.replicas for own in replica.others for each in own]
        for is_iterable in (training.first.by_content, not training.first.by_content):
            own = [pair for pair in passes if pair[1].by_content == is_iterable]
            if own and is_iterable:
                self._by_content([each for _, each in own])
                self.training_rows = self.size if training.first.by_content else self.training_rows
            for replica, each in own if not is_iterable else ():
                self.ids[each] = self._by_number(replica, each)
                self.training_rows = self.size if each in replica.epochs else self.training_rows

    def merge(self, rows: Ints, into: Ints) -> Callable[[Ints], Ints]:
        """The ascending `rows` take the ids `into`, and later ones move up. Returns what gives an old id's new one."""

        def renumbered(ids: Ints) -> Ints:
            before = rows.searchsorted(ids)
            at = np.minimum(before, len(rows) - 1)
            return np.where(rows[at] == ids, into[at], ids - before)

        if not len(rows):
            return lambda ids: ids
        self.ids = {each: renumbered(ids) for each, ids in self.ids.items()}
        self._merged, self.size = rows, self.size - len(rows)
        return renumbered

    def _by_content(self, passes: list[Pass]) -> None:
        numbered = first_seen([each.rows for each in passes])
        self.ids |= {each: ids + self.size for each, ids in zip(passes, numbered, strict=True)}
        self.size += 1 + max(int(ids.max()) for ids in numbered)

    def _by_number(self, replica: Replica, each: Pass) -> Ints:
        datasets = sorted(
            (replica.process.datasets[number] for number in each.start.datasets), key=lambda one: one.first
        )
        firsts, ends = np.array([[one.first for one in datasets], [one.first + one.size for one in datasets]])
        starts = np.array([self._start(replica, each, one) for one in datasets])
        which = np.searchsorted(firsts, each.rows, "right") - 1 if len(datasets) > 1 else 0
        if each.rows.min() < firsts[0] or (each.rows >= ends[which]).any():
            raise recording_error("The recording is damaged: it has rows that lie in none of its datasets.")
        ids: Ints = each.rows + (starts - firsts)[which]
        return ids

    def _start(self, replica: Replica, each: Pass, dataset: DatasetEvent) -> int:
        key = self._identity(replica, each, dataset)
        if key not in self._starts:
            self._starts[key] = self.size
            self.size += dataset.size
        if labels := replica.process.labels.get(dataset.number):
            self._labels.setdefault(key, labels)
        return self._starts[key]

    def _identity(self, replica: Replica, each: Pass, dataset: DatasetEvent) -> Hashable:
        """Two datasets hold different rows, unless their content is equal, or a sampler divides them as one."""
        twin = self._first.process.datasets.get(dataset.number)
        is_comparable = each.start.key_id == self._first.epochs[0].start.key_id
        if (
            twin
            and twin.size == dataset.size
            and (twin.content == dataset.content or each.is_sharded or not is_comparable)
        ):
            dataset, replica = twin, self._first
        return (dataset.size, dataset.content, dataset.settings) if dataset.content else (replica.rank, dataset.number)

    def data(self) -> Data:
        return Data(size=self.size, labels=self._joined_labels() or self._delivered_labels())

    def named(self, labelled: Data) -> Data | None:
        """The recorded classes under the names that `labelled` gives the first rows, if the two agree."""
        if labelled.labels and len(self._merged) and labelled.size == self.size + len(self._merged):
            names, codes = labelled.labels.numbered(labelled.size)
            return Data(size=self.size, labels=packed_labels(names, np.delete(codes, self._merged)))
        recorded = self._joined_labels()
        if not recorded or not labelled.labels or labelled.size not in self._starts.values():
            return None
        (names, codes), (own, own_codes) = recorded.numbered(self.size), labelled.labels.numbered(labelled.size)
        pairs = np.unique(np.stack([codes[: labelled.size], own_codes]), axis=1)
        if any(len(np.unique(side)) < len(side) for side in pairs):
            return None
        given = {code: own[at] for code, at in pairs.T.tolist()}
        renamed = [given.get(code, f"recorded class {name}") for code, name in enumerate(names)]
        return Data(size=self.size, labels=packed_labels(renamed, codes))

    def _delivered_labels(self) -> Labels | None:
        """Those that came with the rows, if each row came, and always with the same one."""
        own = [each for each in self.ids if len(each.classes)]
        if not own or self.size > _MOST_LABELLED or len({each.start.rank for each in own}) > 1:
            return None
        codes = np.full(self.size, -1)
        for each in own:
            codes[self.ids[each]] = each.classes
        if codes.min() < 0 or any((codes[self.ids[each]] != each.classes).any() for each in own):
            return None
        names, codes = np.unique(codes, return_inverse=True)
        return packed_labels(names.tolist(), codes) if 1 < len(names) <= self.size // 2 else None

    def _joined_labels(self) -> Labels | None:
        """Only if every row has one."""
        rows = sum(len(codes) for _, codes in self._labels.values())
        if rows != self.size + len(self._merged) or self.size > _MOST_LABELLED:
            return None
        parts = [self._labels[key] for key in self._starts]
        names = list(dict.fromkeys(name for own, _ in parts for name in own))
        number = {name: index for index, name in enumerate(names)}
        joined = np.concatenate([np.array([number[name] for name in own])[codes] for own, codes in parts])
        return packed_labels(names, np.delete(joined, self._merged)) if len(names) > 1 else None

"""What a run does with several sources: their shares, their passes, and the classes that their weights ask for."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..core.arrays import Ints, Mask, distinct
from ..core.run import Epoch, Run

Floats = NDArray[np.float64]
_FINE = 10**12  # class shares become sizes of so many rows in all


class Sources:
    """`meant` are the rows for training, in ascending order, where a split sets others aside."""

    def __init__(self, run: Run, trained: Ints, meant: Ints | None) -> None:
        self._run, self._trained, self._meant = run, trained, meant
        self.names = [each.name for each in run.storage.data.parts]
        self.sizes = np.diff(run.storage.source_starts)

    def count(self, rows: Ints) -> Ints:
        """How many of these rows, which are in ascending order, each source has."""
        return np.diff(rows.searchsorted(self._run.storage.source_starts))

    @cached_property
    def asked(self) -> Floats:
        """The share of each: of the weights, or else of the rows."""
        if mixture := self._run.intent.mixture:
            return np.array(mixture.shares)
        if self._run.intent.balances:
            return self._balanced
        sizes = self.sizes if self._meant is None else self.count(self._meant)
        shares: Floats = sizes / sizes.sum()
        return shares

    @property
    def _balanced(self) -> Floats:
        """What each source gets where all classes come equally often."""
        storage = self._run.storage
        assert storage.classes
        rows = np.arange(storage.size) if self._meant is None else self._meant
        weights = 1 / storage.classes.count(rows)[storage.classes.of(rows)]
        shares: Floats = np.bincount(storage.sources_of(rows), weights, len(self.names)) / weights.sum()
        return shares

    @property
    def draws_batches(self) -> bool:
        """Whether each step is one source's batch. The weights then count batches."""
        intent = self._run.intent
        return bool(intent.join and intent.batch_rows and 1 < intent.batch_rows <= intent.join.item_rows)

    def draws(self, epoch: Epoch) -> NDArray[np.int8]:
        """The source of each row, or of each batch where the weights count those."""
        return self._run.storage.narrow_sources_of(epoch.rows[epoch.splits[:-1]] if self.draws_batches else epoch.rows)

    def count_draws(self, epoch: Epoch) -> int:
        return epoch.steps if self.draws_batches else len(epoch.rows)

    def between(self, epoch: Epoch, cuts: Ints) -> Ints:
        """The draws from each source in each part of the epoch, if it is cut before these draws."""
        return np.array([np.bincount(each, minlength=len(self.names)) for each in np.split(self.draws(epoch), cuts)])

    @cached_property
    def tenths(self) -> Ints:
        """Draws by epoch, tenth and source."""
        return np.array(
            [self.between(each, self.count_draws(each) * np.arange(1, 10) // 10) for each in self._run.merged]
        )

    @cached_property
    def passes(self) -> Floats:
        """How often each epoch goes through each source. What replicas or workers deliver twice counts once."""
        run, sizes, counts = self._run, self.sizes, []
        for epoch in run.merged:
            if epoch.is_first_pass and not run.intent.replacement:
                counts.append(self.count(epoch.distinct))
                continue
            keys = epoch.rows if run.intent.replacement else distinct(epoch.keys(run.storage.size))
            counts.append(np.bincount(run.storage.sources_of(keys % run.storage.size), minlength=len(sizes)))
        if run.intent.join and run.intent.join.cut_elsewhere:  # a pass then has fewer rows than the source
            again = run.storage.sources_of(np.concatenate([each.rows[each.passes > 0] for each in run.merged]))
            sizes = np.where(np.bincount(again, minlength=len(sizes)), self.count(self._trained), sizes)
        passes: Floats = np.array(counts) / sizes
        return passes

    @cached_property
    def repeated(self) -> Mask:
        """Those that a join or its weights go through more than once in an epoch."""
        intent = self._run.intent
        if not intent.mixture:
            return np.zeros(len(self.names), bool)
        most = self.passes.max(axis=0)
        if intent.replacement:  # not by luck
            most = np.minimum(most, self.asked * max(len(each.rows) for each in self._run.merged) / self.sizes)
        if intent.mixture.repeated_after and np.ptp(np.ceil(most)) == 0:  # a repeat takes all through alike
            return np.zeros(len(self.names), bool)
        repeated: Mask = most > 1 + 1e-9
        return repeated

    @cached_property
    def class_sizes(self) -> Ints:
        """In the proportions that the weights ask for."""
        storage, classes = self._run.storage, self._run.storage.classes
        assert classes
        if classes.names is None and self._meant is None:  # sorted, and maybe too many rows to list
            before = np.append(0, self.asked.cumsum())
            shares = np.diff(np.interp(np.append(0, classes.sizes.cumsum()), storage.source_starts, before))
        else:
            rows = np.arange(storage.size) if self._meant is None else self._meant
            weights = self.asked / np.maximum(self.count(rows), 1)
            shares = np.bincount(classes.of(rows), weights[storage.sources_of(rows)], len(classes.sizes))
        sizes: Ints = np.round(shares * _FINE).astype(np.int64)
        return sizes if sizes.any() else classes.sizes

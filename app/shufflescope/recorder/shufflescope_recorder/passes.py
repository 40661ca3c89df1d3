"""One trip through training or validation data, whichever framework makes it."""

from __future__ import annotations

import operator
import os
import sys
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from . import columns, content, frames
from .datasets import View
from .journal import Journal
from .sites import Site
from .stored import Classes

TRAINING, VALIDATION = "training", "validation"
_UNWRITTEN = ("site", "view", "shares", "pass_rows", "ranks", "details")
_MOST_READ_AHEAD = 4  # batches
_LAUNCHERS = (
    ("RANK", "WORLD_SIZE"),
    ("HOROVOD_RANK", "HOROVOD_SIZE"),
    ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
)


def rank_and_replicas() -> tuple[int, int]:
    group = sys.modules.get("torch.distributed")
    if group and group.is_available() and group.is_initialized():
        return group.get_rank(), group.get_world_size()
    told = ([os.environ.get(name, "") for name in names] for names in _LAUNCHERS)
    return next(((int(rank), int(size)) for rank, size in told if rank.isdigit() and size.isdigit()), (0, 1))


class Feed(NamedTuple):
    """What a hook knows of a pass before its first batch."""

    library: str  # as users spell it, such as "PyTorch"
    version: str
    site: Site
    view: View | None = None  # gives the rows their numbers; without it they are known by content alone
    role: str | None = None  # TRAINING or VALIDATION where the framework says so; otherwise the optimizer tells
    runs_on: bool = False  # its iterator is not begun anew for each epoch
    samplers: Sequence[str] = ()  # the classes that choose the rows, the outermost first
    batch_size: int | None = None
    drop_last: bool = False
    replacement: bool = False
    workers: int = 0
    shares: int = 1  # into how many a sampler divides the rows
    pass_rows: int = 0  # without a view: how many it gives before it repeats, where that is known
    ranks: tuple[int, int] | None = None  # this replica's and how many there are, where the framework tells
    pipeline: dict[str, object] | None = None  # of Keras and tf.data; see `model.Pipeline`
    details: Mapping[str, object] = {}  # further fields of `model.PassEvent`


class Pass:
    def __init__(self, number: int, journal: Journal, classes: Classes, feed: Feed) -> None:
        self.number, self.feed, self.site, self.is_open, self.is_trained = number, feed, feed.site, True, False
        self.rows = self.batches = 0
        self._steps: Counter[int] = Counter()  # by optimizer
        self._steps_amid = 0  # the most of one optimizer before the latest batch
        self._stepped_at, self._accumulated = 0, 0  # the batches before the latest step; the fewest between two
        self._journal, self._classes, self._flags, self._last_index = journal, classes, 0, -1
        self._marks: set[str] = set()
        (rank, replicas), view = feed.ranks or rank_and_replicas(), feed.view
        self._share = -(-view.size // feed.shares) if view and not feed.role else feed.pass_rows
        journal.event(
            "pass",
            number=number,
            rank=rank,
            replicas=replicas,
            **feed.site._asdict(),
            datasets=view.datasets if view else [],
            rows=view and view.size,
            copies=view.copies if view else 0,
            **feed.details,
            checksum=view.checksum if view else 0,
            key_id=content.hash_of("key") % 2**32,  # shows whether two machines' hashes can be compared
            **{name: value for name, value in feed._asdict().items() if name not in _UNWRITTEN},
        )

    @property
    def looks(self) -> Hashable:
        """Tells two loaders of one line apart, as those of a helper for training and validation."""
        return self.feed.role

    @property
    def is_amid(self) -> bool:
        """Whether its reader is known to have more to get."""
        return self.is_open and self.rows + (self.feed.batch_size or 1) <= self._share

    @property
    def trained_batches(self) -> int:
        """The latest may still wait for its step."""
        return self.batches - (self.is_open and not self._flags & frames.STEPPED)

    @property
    def endless_epochs(self) -> int:
        """How many epochs' rows it has given, if it goes on beyond one, as with an endless sampler."""
        return (self.rows - 1) // self._share if self.is_trained and self._share else 0

    def deliver(
        self,
        indices: Sequence[int] | None = None,
        hashes: Sequence[int] = (),
        labels: Sequence[Hashable] = (),
        worker: int = -1,
    ) -> None:
        """One batch. `indices` are into the feed's view. `hashes` and `labels` have an entry for each row, or none."""
        view = self.feed.view
        rows = view.rows(self._in_order(indices or [])) if view else hashes
        self.rows, self.batches = self.rows + len(rows), self.batches + 1
        self._steps_amid = max(self._steps.values(), default=0)
        beside = (hashes if view else (), self._classes.numbers(labels))
        arrays = (
            [len(rows)],
            [worker + 1],
            [self._flags],
            rows,
            *(own if len(own) == len(rows) else () for own in beside),
        )
        self._journal.write(frames.BATCHES, frames.OWNER.pack(self.number) + b"".join(map(frames.array, arrays)))
        self._flags &= frames.SHUFFLED

    def describe(self, batch: Sequence[Any]) -> None:
        """By the columns that are hashed of its first batch."""
        if batch and not self.batches:
            self.mark("hashed", columns.form(batch))
            if columns.are_varied(batch):
                self.mark("varied")

    def _in_order(self, indices: Sequence[int]) -> list[int]:
        if not self._flags & frames.SHUFFLED and len(indices):
            self._flags |= frames.SHUFFLED * any(map(operator.ge, [self._last_index, *indices], indices))
            self._last_index = indices[-1]
        return list(indices)

    def mark(self, name: str, cause: str = "") -> None:
        """Once for each name. `model.MarkEvent` lists them."""
        if name not in self._marks:
            self._marks.add(name)
            self._journal.event(name, number=self.number, cause=cause)

    def step(self, optimizer: int = 0) -> bool:
        """Whether it is the first on this pass."""
        self._flags |= frames.STEPPED
        is_first, self.is_trained = not self.is_trained, True
        self.mark("trained")
        self._steps[optimizer] += 1
        if self.is_open and self._stepped_at and (between := self.batches - self._stepped_at):
            self._accumulated = min(self._accumulated or between, between)
        self._stepped_at = self.batches
        if not self.is_open and not self.feed.role:
            self._stepped_after_its_end(self._steps[optimizer])
        return is_first

    def _stepped_after_its_end(self, steps: int) -> None:
        """A few such steps are usual: a batch may get several, and a trainer may read ahead."""
        each_batch = max(1, -(-self._steps_amid // max(1, self.batches - 1)))
        if not self._steps_amid and steps > 1 and self.batches > _MOST_READ_AHEAD:
            self.mark("collected")
        elif steps > each_batch * -(-self.batches // (self._accumulated or 1)) + 1:
            self.mark("replayed" if self._steps_amid else "collected")

    def stepped_beside(self) -> None:
        self._flags |= frames.BESIDE

    def close(self, ended: bool) -> None:
        self.is_open = False
        self._journal.event("end", number=self.number, ended=ended, stepped=bool(self._flags & frames.STEPPED))

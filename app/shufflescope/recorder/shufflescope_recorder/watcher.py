"""What one process knows of its loaders: which are being read, and which one the optimizer steps on."""

from __future__ import annotations

import sys
import threading
import weakref
from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Any

from . import stopping
from .datasets import Datasets
from .journal import Journal
from .loaders import LoaderPass, looks_of
from .passes import TRAINING, VALIDATION, Feed, Pass, rank_and_replicas
from .sites import Site, is_called_from, site_of_caller


class Watcher:
    """Any framework's hook calls `before_epoch`, `open`, `deliver` for each batch, and `close`.

    If the feed declares no role, the hook also calls `stepped` after each step of an optimizer.
    """

    def __init__(self) -> None:
        self.journal = Journal()
        self.datasets = Datasets(self.journal)
        self._sites: weakref.WeakKeyDictionary[Any, Site] = weakref.WeakKeyDictionary()
        self._last_sites: dict[int, Site] = {}  # by the id of a dataset
        self._open: dict[int, Pass] = {}  # by the id of its iterator
        self._count = 0
        self._since_step: list[Pass] = []  # those that delivered a batch, the latest last
        self._epochs: dict[Site, int] = {}  # passes that were trained on
        self._uses: dict[tuple[Site, object], set[str]] = defaultdict(set)  # of each kind of loader
        self._training_thread: int | None = None
        self._is_recurrent = False

    def before_epoch(self, site: Site) -> None:
        """Stops the job, if it has trained on as many passes of that line as `--epochs` asks for."""
        self._stop_after(self._epochs.get(site, 0), site)

    def open(self, key: int, feed: Feed) -> Pass:
        """`key` is the hook's own name for the pass, such as the id of its iterator."""
        self.close(key)
        self._count += 1
        self._open[key] = Pass(self._count, self.journal, self.datasets.classes, feed)
        return self._open[key]

    def deliver(
        self, key: int, indices: Sequence[int] | None, hashes: Sequence[int] = (), labels: Sequence[Hashable] = ()
    ) -> None:
        """See `Pass.deliver`. A batch that is declared to be for training counts as a step."""
        if each := self._open.get(key):
            each.deliver(indices, hashes, labels)
            self._after_batch(each)

    def _after_batch(self, each: Pass) -> None:
        if each.feed.role != VALIDATION:
            self._since_step = [*(other for other in self._since_step if other is not each and other.is_open), each]
        if each.feed.role == TRAINING:
            self.stepped()
        self._stop_after(each.endless_epochs, each.site)

    def set_on_loader(self, loader: Any, name: str, value: Any) -> None:
        if name != "dataset":
            return
        site, is_direct = site_of_caller()
        # A trainer copies the user's loader, and the line to change is that of the original.
        site = site if is_direct else self._last_sites.get(id(value), site)
        self._sites[loader] = self._last_sites[id(value)] = site

    def asked_for_epoch(self, loader: Any) -> None:
        """Where it may be validation, the stop waits for a step, lest it come before the last epoch's checkpoint."""
        site = self._sites.get(loader) or site_of_caller()[0]
        if stopping.is_enough(self._epochs.get(site, 0)) and self._uses.get((site, looks_of(loader))) == {"training"}:
            self._stop_after(self._epochs[site], site)

    def _stop_after(self, epochs: int, site: Site) -> None:
        # A thread that reads ahead would end alone, and leave the training to wait for it.
        if stopping.is_enough(epochs) and threading.get_ident() == self._training_thread:
            self._epochs[site] = epochs  # a job that catches the stop meets it again
            self.journal.event("enough")
            stopping.stop(is_rank=rank_and_replicas()[1] > 1)

    def begin(self, iterator: Any, loader: Any) -> None:
        self.close(id(iterator))
        if type(loader.dataset).__module__.startswith("keras.") or is_called_from("keras.src.trainers.data_adapters."):
            return  # Keras is recorded where its steps get a batch
        if sys.modules["torch.utils.data"].get_worker_info():
            return  # a loader inside a worker is part of that one's dataset
        site = self._sites.get(loader) or site_of_caller()[0]
        self._count += 1
        self._open[id(iterator)] = LoaderPass(self._count, self.journal, loader, site, self.datasets)

    def reset(self, iterator: Any, loader: Any, first_iter: bool = False) -> None:
        if not first_iter:  # persistent workers keep their iterator
            self.begin(iterator, loader)

    def drawn(self, iterator: Any, index: Any) -> None:
        if isinstance(each := self._open.get(id(iterator)), LoaderPass):
            each.asked[getattr(iterator, "_send_idx", 0)] = index

    def came_from_worker(self, iterator: Any, data: Any, worker: int = -1) -> None:
        if isinstance(each := self._open.get(id(iterator)), LoaderPass):
            each.worker = worker

    def delivered(self, iterator: Any, batch: Any) -> None:
        if isinstance(each := self._open.get(id(iterator)), LoaderPass):
            each.fetched(iterator, batch)
            self._after_batch(each)

    def ended(self, iterator: Any) -> None:
        self.close(id(iterator), ended=True)

    def close(self, key: int, ended: bool = False) -> None:
        if each := self._open.pop(key, None):
            each.close(ended)
            if ended and not each.is_trained:
                self._uses[each.site, each.looks].add("scoring")

    def close_all(self) -> None:
        for key in list(self._open):
            self.close(key)

    def forget_batches(self) -> None:
        """No step that follows is for one of those so far."""
        self._since_step = []

    def stepped(self) -> None:
        """The step belongs to the loader that delivered last."""
        if not self._since_step:
            return
        *others, last = self._since_step
        for each in others:
            each.stepped_beside()
        if last.step():
            self._epochs[last.site] = self._epochs.get(last.site, 0) + 1
            self._uses[last.site, last.looks].add("training")
            stopping.mark_as_training()
        self._since_step, self._training_thread = [last], threading.get_ident()
        self._stop_after(max(self._epochs[last.site] - 1, last.endless_epochs), last.site)

    def built_recurrent_layer(self, layer: Any, result: None) -> None:
        if not self._is_recurrent:
            self._is_recurrent = True
            self.journal.event("recurrent")

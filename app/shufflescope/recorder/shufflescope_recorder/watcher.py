"""What one process knows of its loaders: which are being read, and which one the optimizer steps on."""

from __future__ import annotations

import contextlib
import sys
import threading
import weakref
from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Any

from . import stopping
from .datasets import Datasets
from .journal import Journal
from .loaders import LoaderPass, kind_of, looks_of
from .passes import TRAINING, VALIDATION, Feed, Pass, rank_and_replicas
from .sites import Site, is_called_from, site_of_caller
from .unread import hints_of_validation
from .weights import parallelism

_A_LOOK = 2  # batches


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
        self._training: Pass | None = None  # the last that was stepped on
        self._hashed: set[Hashable] = set()
        self._read: set[tuple[Site, object]] = set()  # the kinds of loaders that were
        self._loads, self._saved = 0, (0, 0)

    def before_epoch(self, site: Site) -> None:
        """Stops the job, if it has trained on as many passes of that line as `--epochs` asks for."""
        self._stop_after(self._epochs.get(site, 0), site)

    def open(self, key: int, feed: Feed) -> Pass:
        """`key` is the hook's own name for the pass, such as the id of its iterator."""
        self.close(key)
        self._count += 1
        self._read.add((feed.site, None))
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
        if not stopping.is_enough(self._epochs.get(site, 0)) or (self._training and self._training.is_amid):
            return
        if self._uses.get((site, looks_of(loader))) == {"training"}:
            self._stop_after(self._epochs[site], site)

    def _stop_after(self, epochs: int, site: Site) -> None:
        # A thread that reads ahead would end alone, and leave the training to wait for it.
        if stopping.is_enough(epochs) and threading.get_ident() == self._training_thread:
            self._epochs[site] = epochs  # a job that catches the stop meets it again
            self.journal.event("enough")
            self._note_unread()
            stopping.stop(is_rank=rank_and_replicas()[1] > 1)

    def _note_unread(self) -> None:
        """Where the job may validate unseen, or might have gone on to."""
        made = [site for loader, site in list(self._sites.items()) if not self._was_read(loader, site)]
        hints = hints_of_validation({site for site, _ in self._read})
        for name, site in (("unread", next(iter(made), None)), *hints.items()):
            if site and self._training:
                self.journal.event(name, cause=f"{site.file}:{site.line}"[-1000:])

    def _was_read(self, loader: Any, site: Site) -> bool:
        try:
            return kind_of(loader, site) in self._read
        except Exception:  # its dataset may not tell its length, or be closed by now
            return False

    def begin(self, iterator: Any, loader: Any) -> None:
        self.close(id(iterator))
        if type(loader.dataset).__module__.startswith("keras.") or is_called_from("keras.src.trainers.data_adapters."):
            self._sites.pop(loader, None)
            return  # Keras is recorded where its steps get a batch
        if sys.modules["torch.utils.data"].get_worker_info():
            return  # a loader inside a worker is part of that one's dataset
        site = self._sites.get(loader) or site_of_caller()[0]
        self._count += 1
        self._open[id(iterator)] = LoaderPass(self._count, self.journal, loader, site, self.datasets, self._hashed)
        self._read.add(kind_of(loader, site))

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
            if (ended or each.batches > _A_LOOK) and not each.is_trained:
                self._uses[each.site, each.looks].add("scoring")

    def close_all(self) -> None:
        for key in list(self._open):
            self.close(key)
        self._note_unread()

    def forget_batches(self) -> None:
        """No step that follows is for one of those so far."""
        self._since_step = []

    def _stepped_on(self) -> Pass:
        """The loader that delivered last, unless that was a validation between a batch and its step."""
        *others, last = self._since_step
        earlier = others[-1] if others else self._training
        is_scored = not last.is_open and not last.is_trained and last.batches > 1
        is_another = earlier and (earlier.site, earlier.looks) != (last.site, last.looks)
        return earlier if earlier and is_scored and (is_another or earlier.is_open) else last

    def stepped(self, optimizer: Any = None) -> None:
        if not self._since_step:
            return
        last = self._stepped_on()
        for each in self._since_step:
            if each is not last and each.is_open:
                each.stepped_beside()
        if not self._training:
            self._note_the_start(optimizer)
        self._training = last
        if last.step(id(optimizer)):
            self._epochs[last.site] = self._epochs.get(last.site, 0) + 1
            self._uses[last.site, last.looks].add("training")
            stopping.mark_as_training()
        self._since_step, self._training_thread = [last], threading.get_ident()
        self._stop_after(max(self._epochs[last.site] - 1, last.endless_epochs), last.site)

    def _note_the_start(self, optimizer: Any) -> None:
        if self._loads:
            self.journal.event("loaded", count=self._loads)
        with contextlib.suppress(Exception):  # without it, equal batches are taken for a fault
            if rank_and_replicas()[1] > 1 and (mark := parallelism(optimizer)):
                self.journal.event(mark[0], cause=mark[1])

    def loaded(self) -> None:
        self._loads += 1

    def saved(self) -> None:
        """A resumed run goes on from here, and what is trained on later is lost."""
        if self._training and self._saved != (place := (self._training.number, self._training.trained_batches)):
            self._saved = place
            self.journal.event("saved", number=place[0], batches=place[1])

    def averages_gradients(self, model: Any, result: None) -> None:
        with contextlib.suppress(AttributeError):
            self.journal.event("averaged", cause=str(model.process_group.size()))

    def built_recurrent_layer(self, layer: Any, result: None) -> None:
        if not self._is_recurrent:
            self._is_recurrent = True
            self.journal.event("recurrent")

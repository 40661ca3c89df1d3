"""What Keras's `fit` and `evaluate` feed their steps. Each has an epoch iterator, and here a `Fit` beside it."""

from __future__ import annotations

import itertools
import json
import os
import sys
import weakref
from typing import Any

from . import arrays, pipelines, tensors
from .kinds import attributes, is_a
from .passes import TRAINING, VALIDATION, Feed, Pass
from .sites import Site, site_of_caller
from .watcher import Watcher
from .wrapping import Unreadable

_SOURCES = {"ArrayDataAdapter": "arrays", "TFDatasetAdapter": "Dataset", "PyDatasetAdapter": "PyDataset"}
_SOURCES["GeneratorDataAdapter"] = "generator"
_NAMES = {TRAINING: "x", VALIDATION: "validation_data", None: ""}
_DATASET = "tensorflow.python.data.ops.dataset_ops.DatasetV2"
_tables: dict[tuple[int, int], arrays.Table] = {}  # by their identity
_first_sites: weakref.WeakKeyDictionary[Any, Site] = weakref.WeakKeyDictionary()  # where data was first trained on
_models: weakref.WeakKeyDictionary[Any, int] = weakref.WeakKeyDictionary()
_model_numbers = itertools.count(1)


def _rank_and_replicas(model: Any) -> tuple[int, int] | None:
    """Under a strategy that spans machines. The devices of one machine share a batch."""
    if "MultiWorker" not in (name := type(attributes(model).get("_distribute_strategy")).__name__) and (
        name != "CollectiveAllReduceStrategy"
    ):
        return None
    config = json.loads(os.environ.get("TF_CONFIG") or "{}")
    chiefs, workers = (len(config.get("cluster", {}).get(each, ())) for each in ("chief", "worker"))
    task = config.get("task", {})
    return int(task.get("index", 0)) + chiefs * (task.get("type") == "worker"), max(1, chiefs + workers)


class Fit:
    def __init__(self, epochs: Any, data: Any) -> None:
        self._adapter, self._steps = epochs.data_adapter, epochs.steps_per_epoch
        self._source = _SOURCES.get(type(self._adapter).__name__, "other")
        self._data, self._site = data, site_of_caller()[0]
        self._feed: Feed | None = None
        self._table: arrays.Table | None = None
        self._finder: arrays.Finder | None = None
        self._random = ""
        self.handed: Any = None  # what the next step will be called with
        self.last: Pass | None = None

    @property
    def is_a_torch_loader(self) -> bool:
        """The torch backend reads one as it is, and so its row numbers can be recorded."""
        is_loader = type(self._adapter).__name__ == "TorchDataLoaderAdapter"
        return is_loader and sys.modules["keras"].backend.backend() == "torch"

    def before_step(self, watcher: Watcher, model: Any, role: str | None) -> None:
        self._feed = self._feed or self._described(model, role)
        if not (self.last and self.last.is_open):
            self.before_epoch(watcher)

    def before_epoch(self, watcher: Watcher) -> None:
        watcher.close(id(self))
        if self._feed and self._feed.role == TRAINING:
            watcher.before_epoch(self._feed.site)

    def _described(self, model: Any, role: str | None) -> Feed:
        keras, own = sys.modules["keras"], attributes(self._adapter)
        shuffle = own.get("_shuffle", own.get("shuffle"))
        steps = int(self._steps) if self._steps and role == TRAINING else None
        pipeline = {"source": self._source, "shuffle": bool(shuffle) and shuffle != "batch"}
        feed = Feed("Keras", str(keras.__version__), self._site._replace(name=_NAMES[role]), role=role)
        feed = feed._replace(runs_on=steps not in (None, self._adapter.num_batches), ranks=_rank_and_replicas(model))
        if is_a(dataset := attributes(self._data).get("_original_dataset", self._data), _DATASET):
            made = pipelines.Pipeline(dataset)
            pipeline, self._random = made.described(), made.random
            feed = feed._replace(site=made.site, batch_size=made.batch_size, drop_last=made.drop_last)
            feed = feed._replace(runs_on=feed.runs_on or made.repeats)
            if not steps and self._adapter.num_batches is None:  # an epoch without end, which --epochs must stop too
                feed = feed._replace(pass_rows=made.rows_in_a_pass())
        elif self._source == "arrays":
            feed = feed._replace(batch_size=int(self._adapter.batch_size))
            if table := arrays.table_of(own["_inputs"]):
                self._table = _tables.setdefault(table.identity, table)
                self._finder = arrays.Finder(self._table, bool(shuffle))
        known = self._table or (self._data if self._source in ("PyDataset", "generator") else None)
        if role == TRAINING and known is not None and type(known).__hash__ is object.__hash__:
            feed = feed._replace(site=_first_sites.setdefault(known, feed.site))  # as when fine-tuning follows
        if model not in _models:
            _models[model] = next(_model_numbers)
        return feed._replace(pipeline={**pipeline, "fit": True, "steps": steps, "model": _models[model]})

    def deliver(self, watcher: Watcher, rows: tensors.Rows) -> None:
        if not rows.hashes:
            return
        if not (self.last and self.last.is_open):
            self._open(watcher, rows)
        assert self.last
        self.last.describe(rows.columns)
        numbers = self._finder.numbers(rows.hashes) if self._finder else None
        if self._finder and numbers is None:
            raise Unreadable("the arrays changed while Keras read them")
        watcher.deliver(id(self), numbers, rows.hashes, rows.labels)

    def _open(self, watcher: Watcher, first: tensors.Rows) -> None:
        assert self._feed
        if not self.last and self._table and self._finder:
            if self._finder.has(first.hashes):
                view = watcher.datasets.stored(self._table, len(self._table.hashes), self._table)
                self._feed = self._feed._replace(view=view)
            else:  # Keras has made something else of them, as it does of texts
                self._finder = None
        if self._finder and not self._feed.runs_on:
            self._finder.start_over()
        self.last = watcher.open(id(self), self._feed)
        if self._random:
            self.last.mark("changes", self._random)

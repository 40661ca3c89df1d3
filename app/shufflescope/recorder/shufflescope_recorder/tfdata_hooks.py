"""The wrappers around tf.data and Keras's optimizers, for a loop that the user wrote."""

from __future__ import annotations

import atexit
import sys
import weakref
from collections import defaultdict
from types import ModuleType
from typing import Any

from . import pipelines, tensors
from .journal import leave_sign
from .kinds import attributes
from .passes import Feed, Pass
from .sites import is_called_from
from .watcher import Watcher
from .wrapping import Unreadable, guarded, like, wrap

TRACED = "traced"
# Whatever these read is part of another's data, or is recorded where a step gets it.
_READ_BY_THEMSELVES = (
    "keras.src.trainers.",
    "keras.src.layers.",
    "keras.src.backend.tensorflow.trainer.function",
    "tensorflow.python.ops.script_ops.",
)
_passes: dict[int, tuple[Pass, bool]] = {}  # by the id of its iterator, with whether it may give batches
_uses: dict[str, set[bool]] = defaultdict(set)  # of each kind of dataset: whether its passes were trained on
_pipelines: weakref.WeakKeyDictionary[Any, tuple[Feed, str, bool]] = weakref.WeakKeyDictionary()


class _Steps:
    """A step inside a tf.function runs no Python. But each optimizer counts its steps."""

    def __init__(self) -> None:
        self.counted: weakref.WeakKeyDictionary[Any, int] = weakref.WeakKeyDictionary()
        self.optimizers = 0  # how many were ever made
        self.are_due = False  # a batch is at hand that a step may be for

    def have_risen(self) -> bool:
        before = dict(self.counted)
        for each in before:
            self.counted[each] = int(each._iterations.numpy())
        return any(self.counted[each] > steps for each, steps in before.items())


_steps = _Steps()


def watch_optimizers(watcher: Watcher, module: ModuleType) -> None:
    if hasattr(module, "BaseOptimizer"):
        wrap(module.BaseOptimizer, "__init__", after=_made_optimizer)
        if sys.modules["keras.src.backend.config"].backend() == "torch":  # there a DataLoader may feed it
            _watch_applying(module.BaseOptimizer)


def _made_optimizer(watcher: Watcher, optimizer: Any, result: None) -> None:
    _steps.optimizers += 1
    if hasattr(optimizer, "_iterations"):
        _steps.counted[optimizer] = 0


def _watch_applying(optimizers: Any) -> None:
    apply = optimizers.apply

    def watched(*args: Any, **kwargs: Any) -> Any:
        result = apply(*args, **kwargs)
        if not _is_compiling():
            guarded(_applied)
        return result

    optimizers.apply = like(apply, watched)


def _is_compiling() -> bool:
    return bool(getattr(getattr(sys.modules["torch"], "compiler", None), "is_compiling", bool)())


def _applied(watcher: Watcher) -> None:
    if not is_called_from("keras.src.backend.torch.trainer."):
        watcher.stepped()


def watch_datasets(watcher: Watcher, module: ModuleType) -> None:
    if not hasattr(datasets := getattr(module, "DatasetV2", None), "__iter__"):
        return None
    wrap(datasets, "__init__", after=lambda _, dataset, result: pipelines.note_site(dataset))
    iterators = getattr(sys.modules.get("tensorflow.python.data.ops.iterator_ops"), "OwnedIterator", None)
    if not all(hasattr(iterators, name) for name in ("__next__", "get_next")):
        return wrap(datasets, "__iter__", before=_refuse)
    wrap(datasets, "__iter__", after=_opened)
    for name in ("__next__", "get_next"):
        wrap(iterators, name, before=_asked, after=_delivered, at_the_end=_ended)
    if hasattr(iterators, "get_next_as_optional"):
        wrap(iterators, "get_next_as_optional", before=_asked)
    atexit.register(guarded, _close_all)
    return None


def watch_distributed_datasets(watcher: Watcher, module: ModuleType) -> None:
    if hasattr(iterators := getattr(module, "DistributedIteratorBase", None), "get_next"):
        wrap(iterators, "get_next", before=_asked, after=_delivered)
        wrap(iterators, "__next__", at_the_end=_ended)
        for name in ("DistributedDataset", "DistributedDatasetsFromFunction"):
            if hasattr(getattr(module, name, None), "__iter__"):
                wrap(getattr(module, name), "__iter__", after=_opened)


def watch_traced_loops(watcher: Watcher, module: ModuleType) -> None:
    if hasattr(module, "_tf_ag_dataset_for_stmt"):
        wrap(module, "_tf_ag_dataset_for_stmt", before=_traced)


def _refuse(watcher: Watcher, dataset: Any) -> None:
    raise Unreadable("this version of TensorFlow has no OwnedIterator, which the recorder needs. 2.22 has it")


def _is_eager() -> bool:
    return bool(sys.modules["tensorflow"].executing_eagerly())


def _traced(watcher: Watcher, *_: Any) -> None:
    if not is_called_from(*_READ_BY_THEMSELVES, "tensorflow.python.data.ops.structured_function."):
        leave_sign(TRACED)
        watcher.journal.event(TRACED)


def _opened(watcher: Watcher, dataset: Any, iterator: Any) -> None:
    if not _is_eager() or is_called_from(*_READ_BY_THEMSELVES, "tensorflow.python.distribute."):
        return
    _look_for_steps(watcher)
    dataset = attributes(dataset).get("_original_dataset", dataset)
    if dataset not in _pipelines:
        _pipelines[dataset] = _described(dataset)
    feed, random, is_batched = _pipelines[dataset]
    if _uses[_kind(feed)] == {True}:  # or else the stop waits for a step, lest it come before a checkpoint
        watcher.before_epoch(feed.site)
    # A second fold has an optimizer of its own.
    opened = watcher.open(id(iterator), feed._replace(pipeline={**(feed.pipeline or {}), "model": _steps.optimizers}))
    if random:
        opened.mark("changes", random)
    _passes[id(iterator)] = opened, is_batched
    weakref.finalize(iterator, guarded, _close, id(iterator)).atexit = False


def _kind(feed: Feed) -> str:
    """One helper may make the datasets of training and validation, at one line."""
    return repr((feed.site, (feed.pipeline or {}).get("operators")))


def _described(dataset: Any) -> tuple[Feed, str, bool]:
    feed = Feed("TensorFlow", str(sys.modules["tensorflow"].__version__), pipelines.site_of(dataset))
    if not hasattr(dataset, "_inputs"):  # a function makes it, for each machine
        return feed._replace(pipeline={"source": "other"}), "", True
    made = pipelines.Pipeline(dataset)
    feed = feed._replace(batch_size=made.batch_size, drop_last=made.drop_last, pipeline=made.described())
    return feed._replace(runs_on=made.repeats, pass_rows=made.rows_in_a_pass()), made.random, not made.has_single_rows


def _look_for_steps(watcher: Watcher) -> None:
    if _steps.have_risen() and _steps.are_due:
        watcher.stepped()


def _asked(watcher: Watcher, iterator: Any, *_: Any) -> None:
    if not _is_eager():
        _traced(watcher)
    elif id(iterator) in _passes:
        _look_for_steps(watcher)


def _delivered(watcher: Watcher, iterator: Any, batch: Any) -> None:
    if not (known := _passes.get(id(iterator))) or not _is_eager():
        return
    (opened, is_batch), _steps.are_due = known, True
    inputs, targets = tensors.inputs_and_targets(batch)
    if not opened.feed.batch_size:  # then only the shapes tell
        rows = tensors.common_length([*inputs, *targets])
        is_batch &= rows is not None
        if not is_batch and (rows or 0) > 1:
            opened.mark("unclear")
    found = tensors.rows_of(inputs, targets, is_batch)
    opened.describe(found.columns)
    watcher.deliver(id(iterator), None, found.hashes, found.labels)


def _ended(watcher: Watcher, iterator: Any) -> None:
    if known := _passes.pop(id(iterator), None):
        _steps.are_due = False
        _uses[_kind(known[0].feed)].add(known[0].is_trained)
        watcher.close(id(iterator), ended=True)


def _close(watcher: Watcher, key: int) -> None:
    """The loop has left it, perhaps after a last step."""
    if known := _passes.pop(key, None):
        if known[0].is_trained and _is_eager() and _steps.have_risen():
            known[0].step()
        _uses[_kind(known[0].feed)].update([True] * known[0].is_trained)
        watcher.close(key)


def _close_all(watcher: Watcher) -> None:
    for key in list(_passes):
        _close(watcher, key)

"""The wrappers around Keras 3. They note a batch where a step gets it, and so nothing that was only read ahead."""

from __future__ import annotations

import atexit
import functools
import sys
import weakref
from collections.abc import Callable
from types import ModuleType
from typing import Any

from . import tensors
from .fits import Fit
from .kinds import attributes
from .passes import TRAINING, VALIDATION
from .watcher import Watcher
from .wrapping import Unreadable, guarded, like, wrap

_EPOCHS = "keras.src.trainers.epoch_iterator"
_NEEDED = {
    "tensorflow": ("make_train_function", "make_test_function", "_autoconvert_optionals"),
    "torch": ("make_train_function", "make_test_function"),
}
_fits: weakref.WeakKeyDictionary[Any, Fit] = weakref.WeakKeyDictionary()  # by its epoch iterator
_fed: dict[int, list[tensors.Rows]] = {}  # by the id of a model, while a call of its step function lasts
_watched: weakref.WeakSet[Callable[..., Any]] = weakref.WeakSet()


def watch_models(watcher: Watcher, module: ModuleType) -> None:
    backend = sys.modules["keras.src.backend.config"].backend()
    epochs = getattr(sys.modules.get(_EPOCHS), "EpochIterator", None)
    if backend not in _NEEDED:
        return _refuse(module, f"Keras is recorded on the tensorflow and torch backends, and not on {backend}")
    lacking = [f"Model.{name}" for name in _NEEDED[backend] if not hasattr(module.Model, name)]
    lacking += [f"EpochIterator.{name}" for name in ("__next__", "_interrupted_warning") if not hasattr(epochs, name)]
    if lacking or not epochs:
        return _refuse(module, f"this version of Keras has no {lacking[0]}, which the recorder needs. 3.16 has it")
    _watch_making(epochs)
    wrap(epochs, "__iter__", before=_asked_for_epoch)
    wrap(epochs, "_interrupted_warning", before=_ran_dry)
    for each in (epochs, *epochs.__subclasses__()):
        if "__next__" in vars(each):
            wrap(each, "__next__", after=_handed, at_the_end=_ended)
    for kind in ("train", "test"):
        wrap(module.Model, f"make_{kind}_function", after=functools.partial(_watch_steps, kind, backend))
    if backend == "tensorflow":
        _tap_steps(module.Model)
    atexit.register(guarded, Watcher.close_all)
    return None


def watch_old_models(watcher: Watcher, module: ModuleType) -> None:
    _refuse(module, "the fit of Keras 2 is not recorded, only that of Keras 3")


def _refuse(module: ModuleType, why: str) -> None:
    """Only once it trains: many a job imports Keras and never uses it."""

    def refuse(*_: Any) -> None:
        raise Unreadable(why)

    if hasattr(getattr(module, "Model", None), "fit"):
        wrap(module.Model, "fit", before=refuse)


def _watch_making(epochs: Any) -> None:
    make = epochs.__init__

    def watched(self: Any, *args: Any, **kwargs: Any) -> None:
        make(self, *args, **kwargs)
        guarded(_made, self, kwargs.get("x"))

    epochs.__init__ = like(make, watched)


def _made(watcher: Watcher, epochs: Any, x: Any) -> None:
    _fits[epochs] = fit = Fit(epochs, x)
    weakref.finalize(epochs, guarded, Watcher.close, id(fit)).atexit = False


def _asked_for_epoch(watcher: Watcher, epochs: Any) -> None:
    if fit := _fits.get(epochs):
        fit.before_epoch(watcher)


def _handed(watcher: Watcher, epochs: Any, step: tuple[Any, ...]) -> None:
    if fit := _fits.get(epochs):
        fit.handed = id(step[-1])


def _ended(watcher: Watcher, epochs: Any) -> None:
    if fit := _fits.get(epochs):
        fit.handed = None
        watcher.close(id(fit), ended=True)


def _ran_dry(watcher: Watcher, epochs: Any) -> None:
    if (fit := _fits.get(epochs)) and fit.last:
        fit.last.mark("dry")


def _watch_steps(kind: str, backend: str, watcher: Watcher, model: Any, result: Any) -> None:
    steps = getattr(model, f"{kind}_function")
    if steps in _watched:
        return

    def watched(data: Any) -> Any:
        found = [(epochs, fit) for epochs, fit in list(_fits.items()) if fit.handed == id(data)]
        if not found or found[0][1].is_a_torch_loader:  # `train_on_batch`, or a loader that is recorded by itself
            logs = steps(data)
            if kind == "train":
                guarded(Watcher.stepped)
            return logs
        epochs, fit = found[0]
        fit.handed = None
        is_of_fit = attributes(model).get("_eval_epoch_iterator") is epochs
        guarded(fit.before_step, model, TRAINING if kind == "train" else VALIDATION if is_of_fit else None)
        fed = _fed[id(model)] = []
        for batch in data if backend == "torch" else ():
            guarded(_note, model, *tensors.inputs_and_targets(batch))
        try:
            logs = steps(data)
        except StopIteration:
            guarded(_ended, epochs)
            raise
        finally:
            _fed.pop(id(model), None)
        guarded(_deliver, fit, fed)
        return logs

    setattr(model, f"{kind}_function", watched := like(steps, watched))
    _watched.add(watched)


def _note(watcher: Watcher, model: Any, inputs: list[Any], targets: list[Any]) -> None:
    _fed.get(id(model), []).append(tensors.rows_of(inputs, targets))


def _deliver(watcher: Watcher, fit: Fit, fed: list[tensors.Rows]) -> None:
    for rows in fed:
        fit.deliver(watcher, rows)
    watcher.forget_batches()  # what a script trains on by itself is none of these, nor one that it looked at before


def _tap_steps(models: Any) -> None:
    """TensorFlow's step function takes an iterator. This gets each batch from it, outside what XLA compiles."""
    convert = models._autoconvert_optionals

    def with_a_tap(model: Any, *args: Any, **kwargs: Any) -> Any:
        step = convert(model, *args, **kwargs)

        def tapped(batch: Any) -> Any:
            if id(model) in _fed:
                guarded(_tap, model, batch)
            return step(batch)

        return like(step, tapped)

    models._autoconvert_optionals = like(convert, with_a_tap)


def _tap(watcher: Watcher, model: Any, batch: Any) -> None:
    tensorflow, (inputs, targets) = sys.modules["tensorflow"], tensors.inputs_and_targets(batch)
    if tensorflow.executing_eagerly():
        return _note(watcher, model, inputs, targets)
    # With steps_per_execution the steps are a graph, which has to call back.
    for share in tensors.shares_of([*inputs, *targets]):
        tensorflow.py_function(lambda *own: guarded(_note, model, own[: len(inputs)], own[len(inputs) :]), share, [])
    return None


def watch_recurrent_layers(watcher: Watcher, module: ModuleType) -> None:
    """Only a stateful one carries anything from batch to batch."""

    def built(watcher: Watcher, layer: Any, result: None) -> None:
        if attributes(layer).get("stateful"):
            watcher.built_recurrent_layer(layer, None)

    if hasattr(module, "RNN"):
        wrap(module.RNN, "__init__", after=built)

"""The wrappers around torch."""

from __future__ import annotations

import atexit
import weakref
from types import ModuleType
from typing import Any

from . import stopping
from .watcher import Watcher
from .wrapping import Unreadable, guarded, like, wrap

_NEEDED = {"_BaseDataLoaderIter": ("__next__", "_next_index", "_reset"), "DataLoader": ("__setattr__", "__iter__")}


def watch_loaders(watcher: Watcher, module: ModuleType) -> None:
    for owner, names in _NEEDED.items():
        for name in names:
            if not hasattr(getattr(module, owner, None), name):
                raise Unreadable(f"this version of torch has no {owner}.{name}")
    wrap(module.DataLoader, "__setattr__", before=Watcher.set_on_loader)
    wrap(module.DataLoader, "__iter__", before=Watcher.asked_for_epoch)
    wrap(module._BaseDataLoaderIter, "__init__", before=_begin)
    wrap(module._BaseDataLoaderIter, "_reset", before=Watcher.reset)
    wrap(module._BaseDataLoaderIter, "_next_index", after=Watcher.drawn)
    wrap(module._BaseDataLoaderIter, "__next__", after=Watcher.delivered, at_the_end=Watcher.ended)
    if hasattr(workers := getattr(module, "_MultiProcessingDataLoaderIter", None), "_process_data"):
        wrap(workers, "_process_data", before=Watcher.came_from_worker)
    atexit.register(guarded, Watcher.close_all)


def _begin(watcher: Watcher, iterator: Any, loader: Any) -> None:
    watcher.begin(iterator, loader)
    weakref.finalize(iterator, guarded, Watcher.close, id(iterator)).atexit = False


def watch_optimizers(watcher: Watcher, module: ModuleType) -> None:
    """Before torch 2.0 there is no such hook, and the recording then shows no training."""
    if hasattr(module, "register_optimizer_step_post_hook"):
        module.register_optimizer_step_post_hook(lambda optimizer, *_: guarded(Watcher.stepped, optimizer))


def watch_spawned_ranks(watcher: Watcher, module: ModuleType) -> None:
    if hasattr(module, "ProcessContext"):
        wrap(module.ProcessContext, "join", after=lambda _, context, ended: stopping.follow_stopped_ranks(ended))


def watch_recurrent_layers(watcher: Watcher, module: ModuleType) -> None:
    for name in ("RNNBase", "RNNCellBase"):
        wrap(getattr(module, name), "__init__", after=Watcher.built_recurrent_layer)


def watch_checkpoints(watcher: Watcher, module: ModuleType) -> None:
    for name, note in (("save", Watcher.saved), ("load", Watcher.loaded)):
        setattr(module, name, _noting(getattr(module, name), note))


def _noting(original: Any, note: Any) -> Any:
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        result = original(*args, **kwargs)
        guarded(note)
        return result

    return like(original, wrapper)


def watch_data_parallel(watcher: Watcher, module: ModuleType) -> None:
    wrap(module.DistributedDataParallel, "__init__", after=Watcher.averages_gradients)

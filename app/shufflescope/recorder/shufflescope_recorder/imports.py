"""Waits for torch, TensorFlow or Keras to be imported. A process that never does so pays nothing."""

from __future__ import annotations

import importlib
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType

from . import stopping
from .journal import FILE, leave_sign

FRAMEWORK = "framework"
_HOOKS = {
    "torch.utils.data.dataloader": "hooks.watch_loaders",
    "torch.optim.optimizer": "hooks.watch_optimizers",
    "torch.multiprocessing.spawn": "hooks.watch_spawned_ranks",
    "torch.serialization": "hooks.watch_checkpoints",
    "torch.nn.parallel.distributed": "hooks.watch_data_parallel",
    "torch.nn.modules.rnn": "hooks.watch_recurrent_layers",
    "keras.src.models.model": "keras_hooks.watch_models",
    "keras.src.layers.rnn.rnn": "keras_hooks.watch_recurrent_layers",
    "keras.src.optimizers.base_optimizer": "tfdata_hooks.watch_optimizers",
    "keras.engine.training": "keras_hooks.watch_old_models",
    "keras.src.engine.training": "keras_hooks.watch_old_models",
    "tf_keras.src.engine.training": "keras_hooks.watch_old_models",
    "tensorflow.python.data.ops.dataset_ops": "tfdata_hooks.watch_datasets",
    "tensorflow.python.data.ops.dataset_autograph": "tfdata_hooks.watch_traced_loops",
    "tensorflow.python.distribute.input_lib": "tfdata_hooks.watch_distributed_datasets",
}


class _Finder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name in ("torch", "tensorflow", "keras"):
            leave_sign(FRAMEWORK)
        if name not in _HOOKS:
            return None
        others = (
            each.find_spec(name, path, target)
            for each in sys.meta_path
            if each is not self and hasattr(each, "find_spec")
        )
        spec = next(filter(None, others), None)
        if spec and spec.loader:
            _after_loading(spec.loader, name)
        return spec


def _after_loading(loader: object, name: str) -> None:
    load = loader.exec_module  # type: ignore[attr-defined]

    def load_and_watch(module: ModuleType) -> None:
        load(module)
        if module.__name__ == name:
            file, function = _HOOKS[name].split(".")
            hooks = importlib.import_module(f"{__package__}.{file}")
            hooks.guarded(getattr(hooks, function), module)

    loader.exec_module = load_and_watch  # type: ignore[attr-defined]


def wait_for_frameworks() -> None:
    if FILE in os.environ:
        leave_sign("python")
        stopping.prepare()
        sys.meta_path.insert(0, _Finder())

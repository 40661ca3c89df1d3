"""From operators to a dataset, with the rewrites that TensorFlow applies before the first iteration."""

from collections.abc import Callable
from typing import Any

from ...scenario.fields import Operator
from ...scenario.tfdata import Repeat, Shuffle
from .batch import batch
from .dataset import Dataset, Process
from .repeat import repeat
from .shuffle import shuffle
from .shuffle_and_repeat import shuffle_and_repeat
from .source import stored_rows
from .take import take

Stages = list[tuple[int, Operator]]  # each with its place in the scenario's pipeline

_OPERATORS: dict[str, Callable[[Dataset, Any, int], Dataset]] = {
    "shuffle": shuffle,
    "batch": batch,
    "repeat": repeat,
    "take": take,
}


def without_noops(stages: Stages) -> Stages:
    """TensorFlow's noop_elimination. It runs first, so these stages do not stand in the way of fusion."""
    return [(index, op) for index, op in stages if not (isinstance(op, Repeat) and op.count == 1)]


def build(stages: Stages, process: Process) -> Dataset:
    dataset = stored_rows(process)
    left = stages[::-1]
    while left:
        index, op = left.pop()
        if isinstance(op, Shuffle) and left and isinstance(following := left[-1][1], Repeat):
            dataset = shuffle_and_repeat(dataset, op, following, index)
            left.pop()
        else:
            dataset = _OPERATORS[op.op](dataset, op, index)
    return dataset

"""A scenario as tf.data code."""

from collections.abc import Sequence

from ...scenario.document import Scenario, enabled
from ...scenario.fields import Operator
from .python import call, chain, id_range, indent, main, preshuffled_ids


def _call(op: Operator) -> str:
    """The models use tf.data's own names: the first argument goes by position, and defaults are left out."""
    arguments = op.model_dump(exclude_defaults=True)
    first = next(name for name in type(op).model_fields if name not in Operator.model_fields)
    return call(op.op, arguments.pop(first, None), **arguments)


def _seeding(scenario: Scenario) -> list[str]:
    return [] if scenario.global_seed is None else [call("tf.random.set_seed", scenario.global_seed)]


def snippet(scenario: Scenario) -> list[str]:
    return [*_seeding(scenario), ".".join(["ds", *(_call(op) for _, op in enabled(scenario))])]


def script(scenario: Scenario, steps: Sequence[int | None]) -> list[str]:
    data = scenario.data
    source = call("tf.data.Dataset.range", *id_range(data))
    if data.preshuffle_seed is not None:
        source = call("tf.data.Dataset.from_tensor_slices", preshuffled_ids(data))
    items = "ds" if steps[0] is None else f"itertools.islice(iterator, {steps[0]})"
    body = [
        *_seeding(scenario),
        f"ds = {source}",
        *chain("ds", "ds", [_call(op) for _, op in enabled(scenario)]),
        *([] if steps[0] is None else ["iterator = iter(ds)"]),
        f"return [[item.numpy().tolist() for item in {items}] for _ in range({scenario.epochs})]",
    ]
    imports = ["import itertools", "import json", "import sys", "", "import numpy as np", "import tensorflow as tf"]
    return [*imports, "", "", "def run():", *indent(body), "", "", *main(True)]

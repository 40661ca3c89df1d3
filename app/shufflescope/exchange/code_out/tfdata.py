"""A scenario as tf.data code."""

from collections.abc import Sequence

from ...scenario.document import Scenario, enabled
from .python import call, chain, id_range, method, preshuffled_ids, program


def _seeding(scenario: Scenario) -> list[str]:
    return [] if scenario.global_seed is None else [call("tf.random.set_seed", scenario.global_seed)]


def snippet(scenario: Scenario) -> list[str]:
    return [*_seeding(scenario), ".".join(["ds", *(method(op) for _, op in enabled(scenario))])]


def script(scenario: Scenario, steps: Sequence[int | None], exact: bool) -> list[str]:
    data = scenario.data
    source = call("tf.data.Dataset.range", *id_range(data))
    if data.preshuffle_seed is not None:
        source = call("tf.data.Dataset.from_tensor_slices", preshuffled_ids(data))
    items = "ds" if steps[0] is None else f"itertools.islice(iterator, {steps[0]})"
    body = [
        *_seeding(scenario),
        f"ds = {source}",
        *chain("ds", "ds", [method(op) for _, op in enabled(scenario)]),
        *([] if steps[0] is None else ["iterator = iter(ds)"]),
        f'return {{"train": [[item.numpy().tolist() for item in {items}] for _ in range(EPOCHS)]}}',
    ]
    return program(scenario, body, exact)

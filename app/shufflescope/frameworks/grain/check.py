"""What Grain refuses whatever the data's size, and what a run cannot hold."""

from ...core.errors import fail_validation
from ...core.operator import Trait
from ...core.scenario import BaseScenario, enabled
from ...core.sources import joined
from .model import SEEDS, GrainMix, GrainShuffle

_FINEST = 1e-100  # of a weight; not far below this, Grain's own arithmetic overflows


def check(scenario: BaseScenario) -> None:
    stages = enabled(scenario)
    for place, op in stages:
        if isinstance(op, GrainShuffle) and op.seed_per_replica and op.seed + scenario.replicas > SEEDS:
            why = f"Grain takes seeds up to {SEEDS - 1:,}, and seed + rank is above that; lower the seed."
            fail_validation(("pipeline", place, "seed"), why)
        if isinstance(op, GrainMix) and min(op.weights or [1]) < _FINEST:
            why = "Grain's mix takes no weight of 0, or next to it; raise it, or remove that source."
            fail_validation(("pipeline", place, "weights"), why)
    parts = joined(scenario.data, stages)
    if parts and len({sum(op.has(Trait.BATCHES) for _, op in each) for each in parts.branches}) > 1:
        why = "The sources are not batched equally often before mix; batch all of them, or batch after it."
        fail_validation(("pipeline", parts.place), why)

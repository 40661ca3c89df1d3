"""What interleave_datasets refuses, or never gets to the end of."""

from math import fsum

from ...core.errors import fail_validation
from ...core.operator import Trait
from ...core.scenario import BaseScenario, enabled
from ...core.sources import Joined, joined
from .model import InterleaveDatasets

_TOLERANCE = 2**-26  # numpy's, for the sum of probabilities


def check(scenario: BaseScenario) -> None:
    parts = joined(scenario.data, enabled(scenario))
    if parts and isinstance(parts.join, InterleaveDatasets) and scenario.data.sources:
        _check_probabilities(parts.join, parts.place)
        _check_branches(parts, scenario.replicas)


def _check_probabilities(join: InterleaveDatasets, place: int) -> None:
    loc, given = ("pipeline", place, "probabilities"), join.probabilities
    if not given or not any(given):
        return
    if abs((total := fsum(given)) - 1) > _TOLERANCE:
        fail_validation(loc, f"The probabilities add up to {total:.10g}, and must add up to 1; divide each by that.")
    if not all(given) and not join.ends_with_first:
        why = f"A source with probability 0 never runs out, so {join.stopping_strategy} would never end"
        fail_validation(loc, f"{why}; raise it, or use first_exhausted.")


def _check_branches(parts: Joined, replicas: int) -> None:
    for place, op in (stage for branch in parts.branches for stage in branch):
        if op.has(Trait.SPLITS):
            fail_validation(("pipeline", place), "A split of each source is not modelled; move it after the join.")
    batches, splits = (
        [sum(op.has(trait) for _, op in branch) for branch in parts.branches] for trait in (Trait.BATCHES, Trait.SHARDS)
    )
    if len(set(batches)) > 1:
        why = "interleave_datasets needs items of one shape; batch all sources equally often, or batch after it."
        fail_validation(("pipeline", parts.place), why)
    if len({count and replicas**count for count in splits}) > 1:
        why = "interleave_datasets needs its sources split by node alike; split all of them, or split after it."
        fail_validation(("pipeline", parts.place), why)

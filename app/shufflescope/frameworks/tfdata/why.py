"""How this pipeline brings a finding about, in tf.data's words. Each is told only if the run shows that finding."""

from ...core.operator import JoinOperator, Stages, Trait, any_has, before_first
from ...core.scenario import BaseScenario
from ..data_split.why import why_it_leaks
from .model import SampleFromDatasets, Shuffle


def explanations(scenario: BaseScenario, stages: Stages) -> dict[str, str]:
    told = {
        "same-order": _same_order(stages),
        "same-batches": _same_batches(stages),
        "validation-leak": _leak(scenario, stages),
        "replicas-overlap": _overlap(scenario, stages),
        "mixture-drift": _drift(stages),
        "bad-restart": _restart(scenario) if _shuffles(stages) else "",
    }
    return {code: why for code, why in told.items() if why} | why_it_leaks(scenario)


def _drift(stages: Stages) -> str:
    joins = [op for _, op in stages if isinstance(op, JoinOperator)]
    if not joins:
        return "concatenate reads one source to its end before the next, and a buffer mixes only what it holds."
    return "" if joins[0].ends_with_first else f"When a source runs out, {joins[0].op} goes on with the others."


def _restart(scenario: BaseScenario) -> str:
    if scenario.restart is None:
        return ""
    if scenario.restart.restore == "state":
        return (
            "A checkpoint has a shuffle's seeds only while its iterator is alive. One that had been read to its end"
            " is not saved, and goes back to its early orders."
        )
    return "shuffle counts its own openings, not the epochs, so in a new process it starts with its first order again."


def _same_batches(stages: Stages) -> str:
    batched = next((at for at, (_, op) in enumerate(stages) if op.has(Trait.BATCHES)), len(stages))
    return "shuffle comes after batch, so its items are batches." if _shuffles(stages[batched:]) else ""


def _shuffles(stages: Stages) -> list[Shuffle]:
    return [op for _, op in stages if isinstance(op, Shuffle)]


def _same_order(stages: Stages) -> str:
    cached = max((at for at, (_, op) in enumerate(stages) if op.has(Trait.CACHES)), default=0)
    reasons = {
        "cache comes after shuffle, so it keeps the first order and replays it.": _shuffles(stages[:cached]),
        "With reshuffle_each_iteration=False, shuffle draws the same order every time.": any(
            not op.reshuffle_each_iteration for op in _shuffles(stages[cached:])
        ),
        "A shuffle with buffer_size=1 has nothing to choose from.": any(
            op.size == 1 for op in _shuffles(stages[cached:])
        ),
    }
    return " ".join(why for why, holds in reasons.items() if holds)


def _differ_by_replica(scenario: BaseScenario, shuffles: list[Shuffle]) -> bool:
    return any(op.seed_per_replica or (op.seed is None and scenario.global_seed is None) for op in shuffles)


def _leak(scenario: BaseScenario, stages: Stages) -> str:
    before = before_first(stages, Trait.SPLITS)
    if any(op.reshuffle_each_iteration for op in _shuffles(before)):
        why = "take and skip each run the pipeline above them afresh, and its shuffle gives them different orders."
        return why + " A cache counts only once it was read to its end." * any_has(before, Trait.CACHES)
    if any(isinstance(op, SampleFromDatasets) and op.rerandomize_each_iteration for _, op in before):
        return "take and skip each run the pipeline above them afresh, and its join draws anew for each."
    if scenario.replicas > 1 and _differ_by_replica(scenario, _shuffles(before)):
        return "Each replica shuffles with another seed before take and skip, and so makes another split."
    return "repeat comes before take and skip, so both get the same rows." if any_has(before, Trait.REPEATS) else ""


def _overlap(scenario: BaseScenario, stages: Stages) -> str:
    if not any(op.shards_by_replica for _, op in stages):
        return "Nothing calls shard(replicas, rank), so every replica reads the same rows."
    if _differ_by_replica(scenario, _shuffles(before_first(stages, Trait.SHARDS))):
        return "Each replica shuffles with another seed before shard, and so takes its share of another order."
    return ""

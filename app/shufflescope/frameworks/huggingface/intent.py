"""What a stream and its loader ask for, and the library's part in what may go wrong."""

from dataclasses import replace

from ...core.intent import Buffer, Intent, Reason, intent_of_pipeline
from ...core.operator import Trait, any_has
from ...core.scenario import BaseScenario, enabled
from ..torch_loader.intent import SEEDS_DIFFER, do_not_divide, own_buffers, through_loader
from .model import InterleaveDatasets, StreamShuffle, loader_of
from .why import explanations


def intent_of(scenario: BaseScenario) -> Intent:
    data, stages, workers = scenario.data, enabled(scenario), busy_workers(scenario)
    piped = intent_of_pipeline(scenario, stages, workers, shares=workers * shard_sharers(scenario))
    asked = loader_of(scenario).num_workers
    of_shards = Buffer(data.file_count, -(-data.size // data.file_count), of_files=True)
    return replace(
        through_loader(piped, loader_of(scenario), stages),
        early_bound=None,  # chunks overfill the buffer, and shards move
        buffers=(of_shards, *piped.buffers) if _shards_move(scenario) else piped.buffers,
        workers=asked,
        shards_for_all_workers=asked * _replicas_that_share(scenario) if workers < asked else None,
        causes=_causes(scenario),
        explanations=explanations(scenario),
    )


def shard_count(scenario: BaseScenario) -> int:
    """A join has as many as its source with the fewest."""
    data = scenario.data
    return min(each.files for each in data.parts) if any_has(enabled(scenario), Trait.JOINS) else data.file_count


def shard_sharers(scenario: BaseScenario) -> int:
    """How many replicas divide the shards among them. It is 1 where each reads them all."""
    world_size = _replicas_that_share(scenario)
    return 1 if shard_count(scenario) % world_size else world_size


def _replicas_that_share(scenario: BaseScenario) -> int:
    first = scenario.data.parts[0].name  # all sources are split alike
    world_size: int = scenario.replicas ** sum(
        op.shards_by_replica and op.acts_on(first) for _, op in enabled(scenario)
    )
    return world_size


def busy_workers(scenario: BaseScenario) -> int:
    """Those that get a shard, or else the main process."""
    return min(loader_of(scenario).num_workers, shard_count(scenario) // shard_sharers(scenario)) or 1


def _shards_move(scenario: BaseScenario) -> bool:
    """set_epoch reorders them even where there is no shuffle."""
    deciding = [op for _, op in enabled(scenario) if op.has(Trait.SHUFFLES | Trait.DROPS_ROWS)]
    if deciding:
        return scenario.data.file_count > 1 and deciding[0].has(Trait.SHUFFLES)
    return scenario.data.file_count > 1 and scenario.epochs > 1 and loader_of(scenario).set_epoch


def unseeded(scenario: BaseScenario) -> Reason | None:
    shuffles = ((place, op) for place, op in enabled(scenario) if isinstance(op, StreamShuffle))
    reasons = (Reason("the shuffle has no seed", place) for place, op in shuffles if op.seed is None)
    return next(reasons, None) or unseeded_join(scenario)


def unseeded_join(scenario: BaseScenario) -> Reason | None:
    """A shuffle after it lends it its own seed, unless a take or a skip comes before that shuffle."""
    found = None
    is_fixed = False
    for place, op in enabled(scenario):
        is_fixed |= op.has(Trait.DROPS_ROWS)
        if isinstance(op, InterleaveDatasets) and op.seed is None and sum(map(bool, op.probabilities or ())) > 1:
            found = Reason("interleave_datasets has no seed", place)
        elif op.has(Trait.SHUFFLES) and not is_fixed:
            found = None
    return found


def _causes(scenario: BaseScenario) -> dict[str, str]:
    stages, files, sets_epoch = enabled(scenario), shard_count(scenario), loader_of(scenario).set_epoch
    shuffles = [op for _, op in stages if isinstance(op, StreamShuffle)]
    causes = own_buffers(busy_workers(scenario)) if shuffles else {}
    if not sets_epoch:
        causes["same-order"] = "A stream keeps its order until set_epoch is called."
    elif any_has(stages, Trait.REPEATS):
        causes["same-order"] = "repeat does not shuffle again."
    if any_has(stages, Trait.SHARDS) and (unseeded(scenario) or any(op.seed_per_replica for op in shuffles)):
        causes["replicas-overlap"] = SEEDS_DIFFER
    if any_has(stages, Trait.SHARDS) and shard_sharers(scenario) == 1:
        among = f"among {scenario.replicas:,} replicas"
        causes["uneven-steps"] = f"{do_not_divide(files)} {among}, so the rows are dealt out singly."
    split = next((at for at, (_, op) in enumerate(stages) if op.has(Trait.SPLITS)), 0)
    if sets_epoch and scenario.epochs > 1 and any_has(stages[:split], Trait.SHUFFLES):
        causes["validation-leak"] = "set_epoch gives the shuffle before the split a new order, for training alone."
    elif busy_workers(scenario) > 1:
        causes["validation-leak"] = "Each worker takes and skips within its own shards, and validation does not."
    return causes | _of_sources(scenario) | _of_restart(scenario)


def _of_sources(scenario: BaseScenario) -> dict[str, str]:
    join = next((op for _, op in enabled(scenario) if isinstance(op, InterleaveDatasets)), None)
    if join is None:
        return {"mixture-drift": "concatenate_datasets reads whole shards, each of one source."}
    return {
        "first_exhausted": {},
        "all_exhausted": {"source-repeated": "all_exhausted starts a source over until every source has run out."},
        "all_exhausted_without_replacement": {"mixture-drift": "A source that has run out drops out of the join."},
    }[join.stopping_strategy]


def _of_restart(scenario: BaseScenario) -> dict[str, str]:
    restart, loader, told = scenario.restart, loader_of(scenario), []
    if restart is None:
        return {}
    if restart.restore == "epoch":
        told.append("The new process starts that epoch over.")
    elif reason := unseeded(scenario):
        told.append(f"The new process has another order, since {reason.text}.")
    if restart.restore == "state" and restart.step and any_has(enabled(scenario), Trait.SHUFFLES):
        told.append("The saved state loses the shuffle buffer's rows.")
    if restart.restore == "state" and not loader.set_epoch and loader.keeps_its_stream:
        if not restart.step:
            told.append("Before an epoch's first step, the stream's state is still that of the last epoch's end.")
        if restart.epoch + 1 < scenario.epochs:
            told.append("Without set_epoch, each later epoch starts from the saved state too, and comes short.")
    return {"bad-restart": " ".join(told)} if told else {}

"""What a DataPipeline and its loader ask for, and the library's part in what may go wrong."""

from dataclasses import replace

from ...core.intent import Intent, Reason, intent_of_pipeline
from ...core.operator import Stages, Trait, any_has
from ...core.scenario import BaseScenario, enabled
from ..torch_loader.intent import SEEDS_DIFFER, do_not_divide, own_buffers, through_loader
from .model import BufferStage, DetShuffle, PlainShuffle, SplitByNode, SplitByWorker, loader_of
from .why import explanations


def intent_of(scenario: BaseScenario) -> Intent:
    loader, stages = loader_of(scenario), enabled(scenario)
    piped = intent_of_pipeline(scenario, stages, workers=loader.num_workers or 1)
    wanted = loader.num_workers * (scenario.replicas if _deals_shards(stages, SplitByNode) else 1)
    is_short = _deals_shards(stages, SplitByWorker) and loader.num_workers > 1 and scenario.data.file_count < wanted
    return replace(
        through_loader(piped, loader, stages),
        workers=loader.num_workers,
        shards_for_all_workers=wanted if is_short else None,
        causes=_causes(scenario),
        explanations=explanations(scenario),
    )


def is_unseeded(op: object) -> bool:
    return isinstance(op, PlainShuffle) and op.seed is None


def unseeded(scenario: BaseScenario) -> Reason | None:
    why = "a shuffle without a seed takes one from the clock"
    return next((Reason(why, place) for place, op in enabled(scenario) if is_unseeded(op)), None)


def _before(stages: Stages, kind: type) -> Stages | None:
    """The stages before the first of this kind, if there is one."""
    return next((stages[:at] for at, (_, op) in enumerate(stages) if isinstance(op, kind)), None)


def _deals_shards(stages: Stages, kind: type) -> bool:
    """Whether a stage of this kind divides shards, and not their rows."""
    before = _before(stages, kind)
    return before is not None and not any_has(before, Trait.READS_FILES)


def _forgets(stages: Stages) -> bool:
    return any(isinstance(op, DetShuffle) and not op.resumes for _, op in stages)


def _causes(scenario: BaseScenario) -> dict[str, str]:
    loader, stages, files = loader_of(scenario), enabled(scenario), scenario.data.file_count
    by_worker, by_node = _before(stages, SplitByWorker), _before(stages, SplitByNode)
    of_rows = stages[next(at for at, (_, op) in enumerate(stages) if op.has(Trait.READS_FILES)) :]
    has_own_shards, splits_shards = _deals_shards(stages, SplitByWorker), _deals_shards(stages, SplitByNode)
    busy = min(loader.num_workers, -(-files // scenario.replicas) if splits_shards else files)
    causes = own_buffers(busy) if has_own_shards and any_has(of_rows, Trait.SHUFFLES) else {}
    if any(isinstance(op, DetShuffle) for _, op in stages) and not loader.keeps_count:
        causes["same-order"] = "Each epoch starts new workers, so detshuffle never counts beyond the first."
    elif any(isinstance(op, PlainShuffle) and not is_unseeded(op) for _, op in stages):
        causes["same-order"] = "A shuffle with a seed draws alike in every epoch."
    if any(is_unseeded(op) for _, op in stages):
        causes["bad-restart"] = "A shuffle without a seed draws another order in the new process."
    elif scenario.restart and scenario.restart.epoch and loader.keeps_count and _forgets(stages):
        causes["bad-restart"] = "In the new process, detshuffle counts the epochs from 0 again."
    causes["mixture-drift"] = "Each shard holds rows of one source, and is read to its end before the next."
    if by_worker is None:
        causes["rows-repeated"] = "Without split_by_worker, every worker reads every shard."
    elif any(is_unseeded(op) for _, op in by_worker):
        causes["rows-repeated"] = "Each worker takes its share of another order, since the shuffle has no seed."
    if by_node is None:
        causes["replicas-overlap"] = "Without split_by_node, every replica reads every shard."
    elif any(is_unseeded(op) or op.seed_per_replica for _, op in by_node if isinstance(op, BufferStage)):
        causes["replicas-overlap"] = SEEDS_DIFFER
    if splits_shards:
        workers = loader.num_workers or 1 if any_has(by_node or [], Trait.SHARDS) else 1
        among = f"{scenario.replicas:,} replicas" + f" of {workers:,} workers" * (workers > 1)
        if files % (scenario.replicas * workers):
            causes["uneven-steps"] = f"{do_not_divide(files)} among {among}."
    return causes

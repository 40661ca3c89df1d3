"""How this loader brings a finding about, in PyTorch's words. Each is told only if the run shows that finding."""

from ...core.scenario import BaseScenario, enabled
from ..data_split.why import why_it_leaks
from ..torch_loader.restart import is_stateful
from .model import DistributedSampler, Loader, draws_with_replacement, loader_of, saves_its_order

_OF_A_PIPE = (
    "For a DataPipe, the loader's shuffle only switches the pipe's own shuffles on or off. With none to switch on, "
    "PyTorch warns that it adds one, and then does not use it."
)


def causes(scenario: BaseScenario, shuffles: bool) -> dict[str, str]:
    loader = loader_of(scenario)
    told = {"bad-restart": _restarted(scenario, loader, shuffles)}
    if loader.dataset == "map" and not (loader.shuffle or loader.sampler):
        told["mixture-drift"] = "Without shuffle=True, a ConcatDataset gives one source after another."
    return {code: cause for code, cause in told.items() if cause}


def _restarted(scenario: BaseScenario, loader: Loader, shuffles: bool) -> str:
    """Why the new process has another order than the old one, if it has."""
    restart, sampler = scenario.restart, loader.sampler
    if restart is None or not shuffles or saves_its_order(scenario):
        return ""
    if isinstance(sampler, DistributedSampler):
        is_behind = sampler.set_epoch and sampler.late and restart.epoch > 1 and not loader.cycle
        return "set_epoch comes after the epoch, so the new process starts with the first epoch's order." * is_behind
    if loader.dataset == "datapipe" and loader.num_workers and is_stateful(scenario):
        is_second = not (loader.persistent_workers and restart.epoch)
        return "StatefulDataLoader saves another seed than the one that its workers shuffled with." * is_second
    is_private = loader.generator_seed is not None and not sampler
    is_reseeded = (loader.seed_by_epoch or loader.reseed_each_epoch) and not is_private
    if is_reseeded or loader.cycle:
        return ""
    if scenario.global_seed is None and not is_private:
        return "With no seed, the new process draws another order."
    unsaved = "StatefulDataLoader does not restore the generator behind this order. " * is_stateful(scenario)
    return f"{unsaved}The new process starts from the same seed as the first epoch did." * (restart.epoch > 0)


def explanations(scenario: BaseScenario) -> dict[str, str]:
    loader = loader_of(scenario)
    told = {
        "same-order": _same_order(loader),
        "shuffle-ignored": _OF_A_PIPE,
        "rows-repeated": _repeated(loader),
        "replicas-overlap": _overlap(scenario, loader),
    }
    return {code: why for code, why in told.items() if why} | why_it_leaks(scenario)


def _same_order(loader: Loader) -> str:
    sampler = loader.sampler
    if loader.cycle:
        return "itertools.cycle keeps the batches of the first epoch and replays them, so the loader runs only once."
    if not isinstance(sampler, DistributedSampler):
        reseeded = "torch.manual_seed at the top of each epoch puts the generator back to where it started."
        return reseeded * loader.reseed_each_epoch
    start = "DistributedSampler shuffles with its seed plus its epoch"
    if not sampler.set_epoch:
        return f"{start}, which stays 0 until sampler.set_epoch(epoch) is called."
    return f"{start}. set_epoch comes after the epoch here, so the first two both use 0." * sampler.late


def _repeated(loader: Loader) -> str:
    if loader.dataset == "map" or loader.num_workers < 2:
        return ""
    share = "a sharding_filter" if loader.dataset == "datapipe" else "a share by get_worker_info()"
    return f"Each of the loader's workers runs its own copy of the dataset. Without {share}, all deliver the same rows."


def _overlap(scenario: BaseScenario, loader: Loader) -> str:
    is_shared_out = loader.shard_batches or any(op.shards_by_replica for _, op in enabled(scenario))
    if is_shared_out or isinstance(loader.sampler, DistributedSampler) or draws_with_replacement(loader):
        return ""
    lacking = {"map": "a DistributedSampler", "iterable": "a share by rank", "datapipe": "a sharding_filter"}
    return f"Without {lacking[loader.dataset]}, each replica's loader goes through all of the rows."

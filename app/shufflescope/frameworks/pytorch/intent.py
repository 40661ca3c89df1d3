"""What a loader asks for, read from its settings."""

from dataclasses import replace

from ...core.intent import Intent, Mixture, Reason, intent_of_pipeline
from ...core.operator import Stages, Trait, any_has
from ...core.scenario import BaseScenario, enabled
from ..data_split import engine as data_split
from ..torch_loader.intent import batch_rows
from .model import (
    BalancedSampler,
    DistributedSampler,
    Loader,
    RandomSampler,
    WeightedSampler,
    draws_with_replacement,
    loader_of,
)
from .why import causes, explanations

_SHARED_GENERATOR = (
    "This order comes from torch's global generator. Anything else that draws from it, such as building a model or "
    "dropout, shifts the order in a real script. A private generator{where} prevents that."
)


def intent_of(scenario: BaseScenario) -> Intent:
    loader = loader_of(scenario)
    sampler, size = loader.sampler, scenario.data.train_size
    piped = intent_of_pipeline(scenario, active_stages(scenario), workers=loader.num_workers or 1)
    replacement = draws_with_replacement(loader)
    oversamples = isinstance(sampler, RandomSampler) and (sampler.num_samples or 0) > size
    shared_out = piped.shards or isinstance(sampler, DistributedSampler)
    shards_twice = loader.shard_batches and shared_out and scenario.replicas > 1
    return replace(
        piped,
        batch_rows=batch_rows(piped, loader),
        early_bound=piped.early_bound if loader.dataset == "datapipe" else None,
        shuffles=shuffles(scenario),
        mixture=_mixture(sampler) if isinstance(sampler, WeightedSampler) else None,
        omits=None if shards_twice else _omits(loader, size, replacement) or piped.omits,
        repeats="drawing with replacement" if replacement else "num_samples" if oversamples else None,
        replacement=replacement,
        balances=isinstance(sampler, BalancedSampler),
        pads=isinstance(sampler, DistributedSampler),
        shards=piped.shards or loader.shard_batches,
        ignored_shuffle=_ignored_shuffle(scenario),
        causes=causes(scenario, shuffles(scenario)),
        explanations=explanations(scenario),
    )


def _mixture(sampler: WeightedSampler) -> Mixture:
    return Mixture(tuple(each / sum(sampler.weights) for each in sampler.weights), Reason("WeightedRandomSampler"))


def active_stages(scenario: BaseScenario) -> Stages:
    """The operators that have an effect: the loader's shuffle=False switches a DataPipe's shuffles off."""
    allowed = loader_of(scenario).shuffle is not False
    return [(index, op) for index, op in enabled(scenario) if allowed or not op.has(Trait.SHUFFLES)]


def shuffles(scenario: BaseScenario) -> bool:
    loader = loader_of(scenario)
    if loader.dataset == "datapipe":
        return any_has(active_stages(scenario), Trait.SHUFFLES)
    if isinstance(loader.sampler, DistributedSampler):
        return loader.sampler.shuffle
    return bool(loader.sampler or loader.shuffle)


def _ignored_shuffle(scenario: BaseScenario) -> Reason | None:
    loader = loader_of(scenario)
    shuffler = next((index for index, op in enabled(scenario) if op.has(Trait.SHUFFLES)), None)
    if loader.dataset == "datapipe" and loader.shuffle and shuffler is None:
        return Reason("shuffle=True does nothing to a DataPipe that has no shuffle of its own")
    if loader.shuffle is False and shuffler is not None:
        return Reason("The loader's shuffle=False switches off the DataPipe's own shuffle", shuffler)
    return None


def _omits(loader: Loader, size: int, replacement: bool) -> Reason | None:
    if replacement:
        return Reason("drawing with replacement")
    if isinstance(loader.sampler, RandomSampler) and (loader.sampler.num_samples or size) < size:
        return Reason("num_samples")
    if loader.drop_last or (isinstance(loader.sampler, DistributedSampler) and loader.sampler.drop_last):
        return Reason("drop_last")
    return None


def _draws_globally(scenario: BaseScenario) -> bool:
    loader = loader_of(scenario)
    if loader.sampler:
        return not isinstance(loader.sampler, DistributedSampler)  # the loader's generator does not reach a sampler
    return shuffles(scenario) and loader.generator_seed is None


def unseeded(scenario: BaseScenario) -> Reason | None:
    if _draws_globally(scenario) and scenario.global_seed is None:
        return Reason("the order comes from torch's global generator, which has no seed")
    return data_split.unseeded(scenario)


def caveat(scenario: BaseScenario) -> str | None:
    where = ", given to the sampler," if loader_of(scenario).sampler else ""
    if _draws_globally(scenario):
        return _SHARED_GENERATOR.format(where=where)
    return _SHARED_GENERATOR.format(where=", given to the split,") if data_split.draws_globally(scenario) else None

"""What a loader asks for, read from its settings."""

from math import prod

from ...scenario.document import Scenario, enabled, loader_of
from ...scenario.pytorch import Batcher, DistributedSampler, Shuffler
from ..run import Asked, Cause

_SHARED_GENERATOR = (
    "This order comes from torch's global generator. Anything else that draws from it, such as building a model or "
    "dropout, shifts the order in a real script. A private generator{where} prevents that."
)


def asked(scenario: Scenario) -> Asked:
    loader = loader_of(scenario)
    batch_sizes: list[int] = []
    early = 0
    for _, op in enabled(scenario):
        if isinstance(op, Batcher):
            batch_sizes.append(op.batch_size)
        elif isinstance(op, Shuffler):
            early += (op.buffer_size - 1) * prod(batch_sizes)
    if loader.batch_size:
        batch_sizes.append(loader.batch_size)
    bounded = loader.dataset == "datapipe" and loader.num_workers < 2 and scenario.data.preshuffle_seed is None
    return Asked(batch_rows=prod(batch_sizes) if batch_sizes else None, early_bound=early if bounded else None)


def _draws_globally(scenario: Scenario) -> bool:
    loader = loader_of(scenario)
    if loader.sampler:
        return not isinstance(loader.sampler, DistributedSampler)  # the loader's generator does not reach a sampler
    if loader.dataset == "datapipe":
        shuffles = loader.shuffle is not False and any(isinstance(op, Shuffler) for _, op in enabled(scenario))
        return shuffles and loader.generator_seed is None
    return bool(loader.shuffle) and loader.generator_seed is None


def unseeded(scenario: Scenario) -> Cause | None:
    if _draws_globally(scenario) and scenario.global_seed is None:
        return Cause("the order comes from torch's global generator, which has no seed")
    return None


def caveat(scenario: Scenario) -> str | None:
    where = ", given to the sampler," if loader_of(scenario).sampler else ""
    return _SHARED_GENERATOR.format(where=where) if _draws_globally(scenario) else None

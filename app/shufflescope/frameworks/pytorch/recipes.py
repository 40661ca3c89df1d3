"""The usual PyTorch loaders and operators, for where the app has to make one up."""

from ...core.fields import Json
from ...core.scenario import BaseScenario
from ..interface import Summary
from .model import DistributedSampler, Shuffler, WeightedSampler, loader_of


def from_summary(summary: Summary) -> Json:
    order: Json = {"shuffle": summary.shuffles}
    if summary.shares:
        order = {"sampler": WeightedSampler(weights=list(summary.shares))}
    elif summary.replicas > 1:
        order = {"sampler": DistributedSampler(shuffle=summary.shuffles, seed=summary.seed or 0)}
    return {"global_seed": summary.seed, "loader": {"batch_size": summary.batch_size, **order}}


def new_shuffle(scenario: BaseScenario, buffer_size: int) -> Shuffler | None:
    return Shuffler(buffer_size=buffer_size) if loader_of(scenario).dataset == "datapipe" else None

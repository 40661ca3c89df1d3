"""The combinations of a loader, its dataset and the scenario's other fields that cannot run."""

from ...core.errors import fail_validation
from ...core.scenario import BaseScenario, enabled
from ..torch_loader.restart import is_stateful
from .model import BalancedSampler, PipeOperator, loader_of


def check(scenario: BaseScenario) -> None:
    loader, stages = loader_of(scenario), enabled(scenario)
    for index, op in stages:
        assert isinstance(op, PipeOperator)
        if op.dataset() != loader.dataset:
            why = f'{op.op} needs loader.dataset "{op.dataset()}", not "{loader.dataset}"; change that, or remove it.'
            fail_validation(("pipeline", index), why)
    for name in ("reseed_each_epoch", "seed_by_epoch"):
        if getattr(loader, name) and scenario.global_seed is None:
            fail_validation(("loader", name), "Reseeding needs a seed; set global_seed.")
    for name in ("cycle", "shard_batches"):
        if getattr(loader, name) and is_stateful(scenario):
            why = f'The state of a loader does not cover loader.{name} around it; restore by "skip", or unset {name}.'
            fail_validation(("restart", "restore"), why)
    if isinstance(loader.sampler, BalancedSampler) and scenario.data.labels is None:
        fail_validation(
            ("loader", "sampler"), "The balanced sampler needs classes; give the data sorted classes or labels."
        )

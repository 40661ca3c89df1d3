"""What a pipeline asks for, read from its operators."""

from math import prod

from ...scenario.document import Scenario
from ...scenario.tfdata import Batch, Shuffle
from ..run import Asked, Cause
from .build import Stages


def asked(scenario: Scenario, stages: Stages) -> Asked:
    batch_sizes: list[int] = []
    early = 0
    for _, op in stages:
        if isinstance(op, Batch):
            batch_sizes.append(op.batch_size)
        elif isinstance(op, Shuffle):
            early += (op.buffer_size - 1) * prod(batch_sizes)
    return Asked(
        batch_rows=prod(batch_sizes) if batch_sizes else None,
        early_bound=early if scenario.data.preshuffle_seed is None else None,
    )


def unseeded(scenario: Scenario, stages: Stages) -> Cause | None:
    for index, op in stages:
        if isinstance(op, Shuffle) and op.seed is None and scenario.global_seed is None:
            return Cause("a shuffle has no seed, and there is no global seed", index)
    return None

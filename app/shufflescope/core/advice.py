"""What to change in a pipeline that is over a limit. Only what would help, and what the scenario has, is named."""

from enum import StrEnum

from .operator import Trait, any_has
from .scenario import BaseScenario, enabled


class Change(StrEnum):
    FEWER_EPOCHS = "fewer epochs"
    FEWER_ROWS = "fewer rows"
    MORE_ROWS = "more rows"
    FEWER_REPEATS = "fewer repeats"
    FEWER_REPLICAS = "fewer replicas"
    SMALLER_BUFFER = "a smaller buffer"
    FEWER_STEPS = "a smaller steps_per_epoch"
    SET_STEPS = "steps_per_epoch to read only the start"


_LARGE_BUFFER = 10_000  # items; a smaller one adds no work worth naming


def possible_changes(scenario: BaseScenario, has_steps: bool) -> set[Change]:
    """`has_steps` says whether the scenario's framework knows steps_per_epoch."""
    stages, to_the_end = enabled(scenario), scenario.steps_per_epoch is None
    possible = {
        Change.FEWER_EPOCHS: scenario.epochs > 1,
        Change.FEWER_ROWS: to_the_end,
        Change.MORE_ROWS: not to_the_end,
        Change.FEWER_REPEATS: to_the_end and any_has(stages, Trait.REPEATS),
        Change.FEWER_REPLICAS: scenario.replicas > 1 and not any(op.shards_by_replica for _, op in stages),
        Change.SMALLER_BUFFER: any(op.has_buffer() and op.size > _LARGE_BUFFER for _, op in stages),
        Change.FEWER_STEPS: (scenario.steps_per_epoch or 0) > 1,
        Change.SET_STEPS: to_the_end and has_steps,
    }
    return {change for change, holds in possible.items() if holds}


def advice(changes: set[Change]) -> str:
    *others, last = [change for change in Change if change in changes] or [Change.FEWER_ROWS]
    return f"Use {', '.join(others)}{' or ' * bool(others)}{last}."

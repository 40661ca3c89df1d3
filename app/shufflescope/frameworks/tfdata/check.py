"""The arrangements of operators that TensorFlow refuses."""

from ...core.errors import fail_validation
from ...core.operator import Stages, Trait, is_endless, weights_in
from ...core.scenario import BaseScenario, enabled
from ...core.sources import Joined, joined
from .model import Split

_LEAST_SHARE, _LEAST_WEIGHT = 1e-12, 1e-30


def check(scenario: BaseScenario) -> None:
    stages = enabled(scenario)
    if parts := joined(scenario.data, stages):
        _check_join(parts)
    for way in [[*branch, *parts.after] for branch in parts.branches] if parts else [stages]:
        _check_way(way)
    _check_restart(scenario)


def _check_join(parts: Joined) -> None:
    name, loc = parts.join.op, ("pipeline", parts.place)
    for index, op in (each for branch in parts.branches for each in branch if each[1].has(Trait.SPLITS)):
        fail_validation(("pipeline", index), f"A {op.op} of single sources is not modelled; move it after {name}.")
    for index, op in parts.after:
        if op.has(Trait.READS_FILES):
            fail_validation(("pipeline", index), f"A join of files is not modelled; move {op.op} before {name}.")
    if len({sum(op.has(Trait.BATCHES) - op.has(Trait.UNBATCHES) for _, op in each) for each in parts.branches}) > 1:
        fail_validation(loc, f"{name} needs items of one shape; batch all sources alike, or batch after it.")
    weights = weights_in(parts.join) or []
    if any(0 < each < max(_LEAST_WEIGHT, _LEAST_SHARE * sum(weights)) for each in weights):
        fail_validation((*loc, "weights"), "One weight is so small that it would never be drawn; raise it, or use 0.")


def _check_restart(scenario: BaseScenario) -> None:
    restart, steps = scenario.restart, scenario.steps_per_epoch
    if restart is None or scenario.loop != "fit":
        return
    if restart.restore == "state":
        why = "Keras's fit keeps its iterator to itself, so no checkpoint has its state."
        fail_validation(("restart", "restore"), f'{why} Use "skip", or a loop of your own.')
    if steps and not is_endless((op for _, op in enabled(scenario)), scenario.data):
        why = "A restart of fit with steps_per_epoch is modelled only for data that never ends."
        fail_validation(("steps_per_epoch",), f"{why} Add an endless repeat, or leave steps_per_epoch out.")


def _check_way(stages: Stages) -> None:
    """The operators that one source's rows pass."""
    depth = 0
    reader = next(((index, op) for index, op in reversed(stages) if op.has(Trait.READS_FILES)), None)
    for index, op in stages:
        loc = ("pipeline", index)
        of_files = reader is not None and index < reader[0]
        if isinstance(op, Split) and op.files and not of_files:
            fail_validation(loc, "A split of files needs an interleave after it; move it there, or unset files.")
        if isinstance(op, Split) and of_files and not op.files:
            fail_validation(loc, "Before interleave the items are files; move split after it, or set files to true.")
        if reader and of_files and op.has(Trait.BATCHES | Trait.UNBATCHES):
            fail_validation(loc, f"Before {reader[1].op} the items are files, so {op.op} must come after it.")
        depth += op.has(Trait.BATCHES) - op.has(Trait.UNBATCHES)
        if depth < 0:
            fail_validation(loc, f"There are no batches to take apart here; put a batch before {op.op}.")

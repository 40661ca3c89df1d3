"""tf.data's order, bit for bit."""

from dataclasses import replace

from ...scenario.document import Scenario, enabled
from ...scenario.errors import ScenarioError
from ...scenario.tfdata import Batch, is_endless, is_endless_repeat
from ..meter import Meter
from ..run import Run
from ..storage import Storage
from . import facts
from .build import Stages, build, without_noops
from .dataset import ALL, Process
from .loops import ForLoop
from .seeds import GlobalSeed

MODELLED = "TensorFlow 2.22"


def execute(scenario: Scenario, meter: Meter) -> Run:
    stages = without_noops(enabled(scenario))
    process = Process(Storage(scenario.data, meter), meter, GlobalSeed(scenario.global_seed, 0))
    steps = scenario.steps_per_epoch
    if steps is None and is_endless(op for _, op in stages):
        steps = _steps_without_repeats(stages, replace(process, seed=GlobalSeed(scenario.global_seed, 0)))
    loop = ForLoop(build(stages, process), steps)
    for _ in range(scenario.epochs):
        loop.run_epoch()
    streams = [loop.stream("train", 0)]
    return Run(
        process.storage, streams, facts.asked(scenario, stages), MODELLED, steps, facts.unseeded(scenario, stages)
    )


def _steps_without_repeats(stages: Stages, process: Process) -> int:
    """The length of an epoch of an endless pipeline: what it would yield without its endless repeats."""
    dataset = build([(index, op) for index, op in stages if not is_endless_repeat(op)], process)
    may_fail = sum(isinstance(op, Batch) for _, op in stages) > 1
    if dataset.cardinality >= 0 and not may_fail:
        return max(1, dataset.cardinality)
    try:
        return max(1, len(dataset.open().pull(ALL)))
    except ScenarioError as error:
        why = "An epoch is as long as the pipeline without its endless repeat, unless you set steps_per_epoch."
        raise ScenarioError(tuple(error.detail[0]["loc"]), f"{error.detail[0]['msg']} {why}") from None

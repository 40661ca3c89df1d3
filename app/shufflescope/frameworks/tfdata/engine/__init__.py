"""tf.data's order, bit for bit."""

from ....core.edit import changed
from ....core.errors import ScenarioError
from ....core.intent import Reason
from ....core.meter import SOLVE, Meter
from ....core.operator import Stages, Trait, any_has, is_endless
from ....core.options import DEFAULT_OPTIONS, RunOptions
from ....core.pull import ALL
from ....core.run import Run
from ....core.scenario import BaseScenario, enabled
from ....core.storage import Storage
from ...data_split import engine as data_split
from .. import intent
from ..model import Split, running_stages
from . import races
from .build import build
from .dataset import INFINITE, UNKNOWN, Dataset, Process
from .loops import FitLoop, ForLoop
from .seeds import GlobalSeed

MODELLED = "TensorFlow 2.22"


def execute(scenario: BaseScenario, meter: Meter, options: RunOptions) -> Run:
    stages = running_stages(scenario)
    storage = Storage(scenario.data, meter)
    steps, cause = outline(scenario, meter, RunOptions(options.entropy))
    streams, probed = [], False
    parts = data_split.parts_of_replicas(scenario, storage, meter, options.entropy)
    for rank, own in enumerate(parts):
        loops = _train(scenario, stages, start_process(scenario, storage, meter, rank, options, own), steps[rank])
        streams += [loops[0].stream("train", rank), *(each.stream("validation", rank) for each in loops[1:])]
        probed |= any(loop.raced for loop in loops)
    cause = cause or (races.KERAS_PROBE if probed else None)
    intended = intent.intent_of(scenario, sum(len(epoch.rows) for epoch in streams[0].epochs))
    modelled = f"{MODELLED}, Keras 3.16" if scenario.loop == "fit" else MODELLED
    return Run(
        storage, streams, intended, modelled, steps, cause, intent.caveat(scenario), data_split.training_parts(parts)
    )


def outline(
    scenario: BaseScenario, meter: Meter, options: RunOptions = DEFAULT_OPTIONS
) -> tuple[list[int | None], Reason | None]:
    stages = running_stages(scenario)
    steps = [scenario.steps_per_epoch] * scenario.replicas
    if scenario.steps_per_epoch is None and is_endless(op for _, op in stages):
        storage = Storage(changed(scenario.data, preshuffle_seed=None, labels=None), meter)  # neither changes a count
        ranks = scenario.replicas if any_has(stages, Trait.DROPS_ROWS) else 1  # otherwise all count the same rows
        processes = (start_process(scenario, storage, meter, rank, options) for rank in range(ranks))
        steps = [_steps_without_repeats(stages, process) for process in processes]
        steps *= scenario.replicas // ranks
    return steps, data_split.unseeded(scenario) or races.unrepeatable(scenario, stages, steps[0] is not None)


def start_process(
    scenario: BaseScenario,
    storage: Storage,
    meter: Meter,
    rank: int,
    options: RunOptions = DEFAULT_OPTIONS,
    parts: data_split.Parts | None = None,
) -> Process:
    """Without `parts`, its pipeline yields the right number of rows, but not the right ones."""
    parts = parts or data_split.counted_parts(scenario)
    meter.charge(SOLVE / 4 * (1 + len(scenario.pipeline)))
    seed = GlobalSeed(scenario.global_seed, f"{options.entropy} {rank}")
    trace = options.trace if options.trace and rank in options.trace.replicas else None
    return Process(storage, parts, meter, seed, rank, scenario.replicas, trace)


def _train(scenario: BaseScenario, stages: Stages, process: Process, steps: int | None) -> list[ForLoop]:
    """Run all epochs. Returns the training loop, and the validation loop if there is one."""
    train = build(stages, process)
    validation = train.validation
    kind = FitLoop if scenario.loop == "fit" else ForLoop
    if process.rank == 0:
        process.meter.foresee(_least_rows(scenario, train, steps))
    loops = [kind(train, steps)]
    if validation:
        _refuse_endless(validation, stages)
        loops.append(kind(validation, None, validating=True))
    for _ in range(scenario.epochs):
        for loop in loops:
            loop.run_epoch()
    return loops


def _least_rows(scenario: BaseScenario, train: Dataset, steps: int | None) -> int:
    """The fewest rows that the whole run can deliver, as far as one replica's cardinality tells."""
    stages = enabled(scenario)
    ops = [op for _, op in stages]
    if train.cardinality == UNKNOWN or (
        train.cardinality == INFINITE and any_has(stages, Trait.READS_FILES | Trait.UNBATCHES)
    ):
        return 0  # it may even be empty
    items = ALL if train.cardinality == INFINITE else train.cardinality
    items = items * scenario.epochs if steps is None else min(items, steps * scenario.epochs)
    # Where batching comes last, all but one batch of an epoch are full.
    rows = max(items, (items - scenario.epochs) * ops[-1].size) if ops and ops[-1].has(Trait.BATCHES) else items
    return rows * (1 if any_has(stages, Trait.SHARDS) else scenario.replicas)


def _refuse_endless(validation: Dataset, stages: Stages) -> None:
    for place, (index, op) in enumerate(stages):
        to_the_end = isinstance(op, Split) and op.windows.validation.size is None
        if to_the_end and is_endless(earlier for _, earlier in stages[:place]) and len(validation.open().pull(1)):
            why = "Validation would never end, since an endless repeat comes before the split."
            raise ScenarioError(("pipeline", index), f"{why} Move the repeat after it.")


def _steps_without_repeats(stages: Stages, process: Process) -> int:
    """The length of an epoch of an endless pipeline: what it would yield without its endless repeats."""
    dataset = build([(index, op) for index, op in stages if not op.repeats_forever], process)
    may_fail = sum(op.has(Trait.BATCHES) for _, op in stages) > 1
    if dataset.cardinality >= 0 and not may_fail:
        return max(1, min(dataset.cardinality, ALL))
    try:
        return max(1, len(dataset.open().pull(ALL)))
    except ScenarioError as error:
        why = "An epoch is as long as the pipeline without its endless repeat, unless you set steps_per_epoch."
        raise type(error)(tuple(error.detail[0]["loc"]), f"{error.detail[0]['msg']} {why}") from None

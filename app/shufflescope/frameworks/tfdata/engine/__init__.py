"""tf.data's order, bit for bit."""

from collections.abc import Iterator
from dataclasses import replace

from ....core.edit import changed
from ....core.errors import ScenarioError
from ....core.intent import Reason
from ....core.meter import SOLVE, Meter
from ....core.operator import Stages, Trait, any_has, is_endless
from ....core.options import DEFAULT_OPTIONS, RunOptions
from ....core.pull import ALL
from ....core.run import Run, Stream
from ....core.scenario import BaseScenario, enabled
from ....core.storage import Storage
from ...data_split import engine as data_split
from .. import intent
from ..model import Split, running_stages
from . import races, restart
from .build import build
from .dataset import INFINITE, UNKNOWN, Dataset, Process
from .loops import FitLoop, ForLoop
from .memory import Memory
from .seeds import GlobalSeed

MODELLED = "TensorFlow 2.22"
_NEW_PROCESS = 10**6


def execute(scenario: BaseScenario, meter: Meter, options: RunOptions) -> Run:
    storage = Storage(scenario.data, meter)
    steps, cause = _outline(scenario, meter, RunOptions(options.entropy))
    streams, probed = [], False
    parts = data_split.parts_of_replicas(scenario, storage, meter, options.entropy)
    for rank, own in enumerate(parts):
        loops = _loops(scenario, start_process(scenario, storage, meter, rank, options, own), steps[rank])
        if rank == 0:
            meter.foresee(_least_rows(scenario, loops[0].dataset, steps[rank]))
        for _ in range(scenario.epochs):
            for loop in loops:
                loop.run_epoch()
        streams += [each.stream() for each in loops]
        probed |= any(loop.raced for loop in loops)
    cause = cause or (races.KERAS_PROBE if probed else None)
    intended = intent.intent_of(scenario, sum(len(epoch.rows) for epoch in streams[0].epochs))
    modelled = f"{MODELLED}, Keras 3.16" if scenario.loop == "fit" else MODELLED
    run = Run(
        storage, streams, intended, modelled, steps, cause, intent.caveat(scenario), data_split.training_parts(parts)
    )
    return _with_timing(scenario, meter, options, run) if options.dies and run.unrepeatable is None else run


def resume(scenario: BaseScenario, meter: Meter, options: RunOptions, unbroken: Run) -> list[Stream]:
    assert scenario.restart
    if scenario.loop == "fit" and scenario.restart.restore == "epoch" and scenario.restart.step in unbroken.steps:
        why = "fit cannot go on with an epoch that has no steps left."
        raise ScenarioError(("restart", "step"), f"{why} Let the job die earlier, or at step 0 of the next epoch.")
    streams = []
    for loops, old in zip(_afresh(scenario, meter, options, unbroken), unbroken.train, strict=True):
        streams += restart.resume(loops, scenario.restart, scenario.epochs, old)
    return streams


def _afresh(scenario: BaseScenario, meter: Meter, options: RunOptions, run: Run) -> Iterator[list[ForLoop]]:
    """Each replica's loops, as the script has just built them."""
    # What has no seed gets another from the system. Saved state brings the old ones along.
    options = RunOptions(options.entropy + (0 if _loads_state(scenario) else _NEW_PROCESS))
    for rank, own in enumerate(data_split.parts_of_replicas(scenario, run.storage, meter, options.entropy)):
        yield _loops(scenario, start_process(scenario, run.storage, meter, rank, options, own), run.steps[rank])


def _loads_state(scenario: BaseScenario) -> bool:
    return scenario.restart is not None and scenario.restart.restore == "state"


def _may_lose_state(scenario: BaseScenario) -> bool:
    return _loads_state(scenario) and any(races.draws_anew(op) or op.has(Trait.JOINS) for _, op in enabled(scenario))


def _with_timing(scenario: BaseScenario, meter: Meter, options: RunOptions, run: Run) -> Run:
    """The run, with a word on it if what a checkpoint holds hangs on how far threads have read."""
    if not (scenario.restart and _may_lose_state(scenario)):
        return run
    death, stages = scenario.restart, running_stages(scenario)
    again = any_has(stages, Trait.REPEATS | Trait.SPLITS) or (not run.steps[0] and death.epoch + 1 < scenario.epochs)
    if (most := races.most_ahead(stages)) is None:
        return replace(run, unrepeatable=races.SAVED_AHEAD) if again else run
    meter.start_run()
    if not any(restart.hangs_on_timing(each, death, most, again) for each in _afresh(scenario, meter, options, run)):
        return run
    if any_has(stages, Trait.READS_AHEAD):
        return replace(run, unrepeatable=races.SAVED_AHEAD)
    return replace(run, caveat=" ".join(filter(None, [run.caveat, races.AHEAD_CAVEAT])))


def outline(scenario: BaseScenario, meter: Meter) -> tuple[list[int | None], Reason | None]:
    steps, cause = _outline(scenario, meter, DEFAULT_OPTIONS)
    may_race = _may_lose_state(scenario) and any_has(enabled(scenario), Trait.READS_AHEAD)
    return steps, cause or (races.SAVED_AHEAD if may_race else None)


def _outline(scenario: BaseScenario, meter: Meter, options: RunOptions) -> tuple[list[int | None], Reason | None]:
    stages = running_stages(scenario)
    steps = [scenario.steps_per_epoch] * scenario.replicas
    if scenario.steps_per_epoch is None and is_endless((op for _, op in stages), scenario.data):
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
    meter.charge(SOLVE / 4 * (1 + len(scenario.pipeline)) * len(scenario.data.parts))
    memory = Memory(meter)
    seed = GlobalSeed(scenario.global_seed, f"{options.entropy} {rank}", memory)
    trace = options.trace if options.trace and rank in options.trace.replicas else None
    return Process(storage, parts, meter, memory, seed, rank, scenario.replicas, trace)


def _loops(scenario: BaseScenario, process: Process, steps: int | None) -> list[ForLoop]:
    """The training loop, and the validation loop if there is one."""
    stages = running_stages(scenario)
    train = build(stages, process)
    validation = train.validation
    kind = FitLoop if scenario.loop == "fit" else ForLoop
    loops = [kind(train, steps)]
    if validation:
        _refuse_endless(validation, stages)
        loops.append(kind(validation, None, validating=True))
    return loops


def _least_rows(scenario: BaseScenario, train: Dataset, steps: int | None) -> int:
    """The fewest rows that the whole run can deliver, as far as one replica's cardinality tells."""
    stages = enabled(scenario)
    ops = [op for _, op in stages]
    if train.cardinality == UNKNOWN or (
        train.cardinality == INFINITE and any_has(stages, Trait.READS_FILES | Trait.UNBATCHES)
    ):
        return 0  # it may even be empty
    if any_has(stages, Trait.JOINS):
        return 0  # its cardinality may be untrue
    items = ALL if train.cardinality == INFINITE else train.cardinality
    items = items * scenario.epochs if steps is None else min(items, steps * scenario.epochs)
    # Where batching comes last, all but one batch of an epoch are full.
    rows = max(items, (items - scenario.epochs) * ops[-1].size) if ops and ops[-1].has(Trait.BATCHES) else items
    return rows * (1 if any_has(stages, Trait.SHARDS) else scenario.replicas)


def _refuse_endless(validation: Dataset, stages: Stages) -> None:
    for place, (index, op) in enumerate(stages):
        to_the_end = isinstance(op, Split) and op.windows.validation.size is None
        before = (earlier for _, earlier in stages[:place])
        if to_the_end and is_endless(before, validation.process.storage.data) and len(validation.open().pull(1)):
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

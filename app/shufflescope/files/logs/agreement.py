"""A log examined, alone or against a scenario."""

from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np

from ...analysis.findings import Diagnosis
from ...core.arrays import NO_INTS, Ints
from ...core.data import Data
from ...core.edit import changed
from ...core.items import Items
from ...core.meter import Meter
from ...core.run import Epoch, Run
from ...core.words import count
from ...document import Scenario
from ...frameworks import execute
from ..batches_text import stream_name
from . import Log
from .doubts import too_few_epochs, too_few_rows
from .run import logged_run
from .witness import Witnessed

_BY_CONTENT = " The rows have no ids, so a difference would show only where they come again."


@dataclass(frozen=True)
class Difference:
    """Where a real run first parts from its scenario."""

    epoch: int
    replica: int
    step: int


@dataclass(frozen=True)
class ExaminedLog:
    diagnosis: Diagnosis
    read: str  # what was read, in words
    agrees: bool | None = None  # with the scenario, if there is one
    agreement: str = ""  # the same in words, with the place where they part
    difference: Difference | None = None  # if that is in training
    is_repeatable: bool = True  # the scenario's order is the same in each run
    unfit_labels: str = ""  # why the labels that were given are not used
    # The scenario's id for each row that is known by content, if the two agree.
    arrivals: Ints = field(default_factory=lambda: NO_INTS)


def examine_log(
    log: Log, scenario: Scenario | None, data: Data | None, meter: Meter, is_mixed: bool = False
) -> ExaminedLog:
    """The log's findings, and its comparison with the scenario. Without one, `data` may still give it labels."""
    data = scenario.data if scenario else data
    run = logged_run(log, data, meter, is_mixed)
    is_unfit = bool(data and data.labels and not run.storage.classes)
    unfit = "The log's ids lie outside the data, so the labels were not used." * is_unfit
    real = Diagnosis(Scenario(data=run.storage.data), meter, logged=run)
    real.doubts = [*too_few_epochs(real.measures), *too_few_rows(real.measures)]
    return replace(compared(real, f"{log.read} {unfit}".strip(), scenario, meter, log.is_batched), unfit_labels=unfit)


def compared(
    real: Diagnosis, read: str, scenario: Scenario | None, meter: Meter, is_batched: bool = True
) -> ExaminedLog:
    """A real run may stop early, in any epoch; all that it does hold must be the scenario's."""
    if scenario is None:
        return ExaminedLog(real, read)
    noun, epochs = "recording" if isinstance(real, Witnessed) else "log", len(real.run.streams[0].epochs)
    meter.start_run()
    run = execute(changed(scenario, epochs=epochs), meter)
    modelled = {(stream.name, stream.replica): stream for stream in run.streams}
    # A recording has every loader, also one that no scenario would describe.
    streams = [each for each in real.run.streams if noun == "log" or each.name == "train" or run.validation]
    if extra := next((each for each in streams if (each.name, each.replica) not in modelled), None):
        return ExaminedLog(
            real,
            read,
            False,
            f"The {noun} has a {extra.name} stream of replica {extra.replica}, and the scenario has none.",
        )
    arrivals = _arrivals(real.run, run) if real.run.by_content else NO_INTS
    same = longer = 0
    unit, units = ("batch", "batches") if is_batched else ("row", "rows")
    for index, stream in product(range(epochs), streams):
        own = modelled[stream.name, stream.replica]
        there, here = _flat(stream.epochs[index], real.run), _flat(own.epochs[index], run)
        if len(arrivals):  # in the ids that the real run is shown with
            here = Items(_places_in(arrivals, here.values), here.splits)
        if not is_batched:  # one id a line tells the order, but not the batches
            here = Items(here.values, (np.arange(len(here.values) + 1),))
        if (step := _first_difference(there, here)) is not None:
            where = ", ".join(filter(None, [stream_name(run, own), f"epoch {index + 1}", f"{unit} {step + 1:,}"]))
            unsure = " The scenario's order is only one possible one." * bool(run.unrepeatable)
            both = f"the {noun} has {_shown(there, step)}, the scenario {_shown(here, step)}"
            words = f"They first part at {where}: {both}.{unsure}"
            difference = Difference(index, stream.replica, step) if stream.name == "train" else None
            return ExaminedLog(real, read, False, words, difference, not run.unrepeatable)
        same, longer = same + len(there), longer + len(here) - len(there)
    rest = f" The scenario has {count(longer, f'more {unit}', f'more {units}')} in these epochs." if longer else ""
    how = "logged" if noun == "log" else "recorded"
    steps = count(same, f"{how} {unit}", f"{how} {units}")
    rest += _BY_CONTENT * real.run.by_content
    return ExaminedLog(real, read, True, f"The {noun} and the scenario agree on all {steps}.{rest}", arrivals=arrivals)


def _arrivals(real: Run, run: Run) -> Ints:
    """The scenario's ids in the order in which they first come, as far as the real run went."""
    modelled = {(stream.name, stream.replica): stream for stream in run.streams}
    ids = [
        modelled[stream.name, stream.replica].epochs[index].rows[: len(epoch.rows)]
        for stream in (*real.train, *(real.validation if run.validation else ()))
        for index, epoch in enumerate(stream.epochs)
    ]
    rows, firsts = np.unique(np.concatenate(ids), return_index=True)
    arrivals: Ints = rows[np.argsort(firsts)] + run.storage.data.start
    return arrivals


def _places_in(arrivals: Ints, ids: Ints) -> Ints:
    """One that never came gets a place beyond all others."""
    order = np.argsort(arrivals)
    places = order[np.minimum(arrivals.searchsorted(ids, sorter=order), len(order) - 1)]
    return np.where(arrivals[places] == ids, places, len(arrivals))


def _flat(epoch: Epoch, run: Run) -> Items:
    return Items(epoch.rows, (epoch.splits,)).shifted(run.storage.data.start)


def _first_difference(real: Items, modelled: Items) -> int | None:
    steps = min(len(real), len(modelled))
    uneven = np.flatnonzero(real.splits[0][: steps + 1] != modelled.splits[0][: steps + 1])
    steps = int(uneven[0]) - 1 if len(uneven) else steps
    rows = real.splits[0][steps]
    other = np.flatnonzero(real.values[:rows] != modelled.values[:rows])
    step = int(real.splits[0].searchsorted(other[0], "right")) - 1 if len(other) else steps
    return step if step < len(real) else None


def _shown(items: Items, step: int) -> str:
    rows = items.slice(step, step + 1).values
    return f"[{' '.join(map(str, rows[:8]))}{' …' * (len(rows) > 8)}]" if step < len(items) else "has ended"

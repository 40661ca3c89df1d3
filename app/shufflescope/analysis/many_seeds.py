"""How fair a shuffle is: where each stored row lands in the first epoch, counted over many choices of all seeds."""

from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Ints
from ..core.edit import changed
from ..core.errors import ScenarioError
from ..core.meter import Meter, OverLimit
from ..core.options import RunOptions
from ..core.run import Run
from ..document import Scenario
from ..frameworks import execute
from .findings.luck import reseeded

MAX_SEEDS, MAX_BINS = 1_000, 100
_MIN_SEEDS = 4
_ALL_WORK = 150_000_000  # a few seconds. Large data gets few seeds, but each fills its cells with many rows
_FIRST_PART, _LARGEST_PART = 600_000, 4_000_000


@dataclass(frozen=True)
class Landings:
    counts: Ints  # by bin of places, and bin of stored rows
    row_width: int
    place_width: int
    places: int  # in the longest epoch so far
    wanted: int  # seeds
    seeds: int = 0  # counted so far
    refused: int = 0  # seeds under which the pipeline cannot run
    work: float = 0  # so far

    @property
    def is_complete(self) -> bool:
        return self.seeds + self.refused >= self.wanted


def first_epoch(scenario: Scenario, choice: int, meter: Meter) -> Run:
    """Choice 0 is the scenario as it stands, in a job that does not die."""
    once = changed(reseeded(scenario, choice) if choice else scenario, epochs=1)
    return execute(once, meter, RunOptions(entropy=choice, dies=False))


def begin(run: Run, work: float) -> Landings:
    """With the scenario's own first epoch, which took so much work."""
    size, places = run.storage.size, max(len(run.merged[0].rows), 1)
    row_width, place_width = -(-size // MAX_BINS), -(-places // MAX_BINS)
    wanted = min(max(int(_ALL_WORK / work), _MIN_SEEDS), MAX_SEEDS)
    empty = Landings(np.zeros((0, -(-size // row_width)), np.int64), row_width, place_width, 0, wanted, work=work)
    return _with(empty, run)


def more(landings: Landings, scenario: Scenario, meter: Meter) -> Landings:
    """The next seeds. Each part is three times all before it, up to a size that keeps the picture moving."""
    start = meter.work
    enough = min(max(3 * landings.work, _FIRST_PART), _LARGEST_PART)
    while not landings.is_complete and meter.work - start < enough:
        try:
            landings = _with(landings, first_epoch(scenario, landings.seeds + landings.refused, meter))
        except OverLimit:
            raise
        except ScenarioError:  # these seeds put two unequal batches side by side
            landings = replace(landings, refused=landings.refused + 1)
    return replace(landings, work=landings.work + meter.work - start)


def _with(landings: Landings, run: Run) -> Landings:
    rows, (lines, columns) = run.merged[0].rows, landings.counts.shape
    places = max(landings.places, len(rows))  # the length of an epoch may depend on the seeds
    cells = np.arange(len(rows)) // landings.place_width * columns + rows // landings.row_width
    counts = np.bincount(cells, minlength=-(-places // landings.place_width) * columns).reshape(-1, columns)
    counts[:lines] += landings.counts
    return replace(landings, counts=counts, places=places, seeds=landings.seeds + 1)

"""Markers on the heatmap, so that short batches, duplicates and pass boundaries show by shape.

They are looked for in every step in view, whether or not its cells were sampled.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..analysis.positions import pass_starts, twice_in_a_step
from ..core.arrays import Ints, Mask, ranges
from ..core.fields import Json
from ..core.run import Epoch, Run, Stream
from .grid import Grid
from .plot import ALERT, INK, PAPER

Points = tuple[NDArray[Any], NDArray[Any]]  # places and steps, both from 0
SHORT, TWICE, NEW_PASS = "Short batch", "Twice in a batch", "Data starts over: a new pass"
PROBLEM, PARTING = "Part of the finding", "First difference"
Step = tuple[int, int, int]  # the epoch, the replica and the step
_LARGE = 36  # pixels: in a smaller cell a large marker would cover the id
_WIDE = 40  # pixels: in a narrower cell no marker fits beside the id
_ROOMY = 12  # pixels: a cell this large can hold a marker of its own


def find(run: Run, stream: Stream, index: int, grid: Grid, width: int) -> dict[str, Points]:
    """`width` is that of the stream's lane."""
    epoch, batch_rows = stream.epochs[index], run.intent.batch_rows
    if stream.name == "validation":  # it has batches of its own
        batch_rows = int(epoch.sizes.max(initial=1))
    starts, steps = _cells(epoch, pass_starts(run, stream, index))
    narrow = grid.cell[0] < _WIDE
    lift = max(0, 0.49 - 2 / grid.cell[1]) if narrow else 0  # onto the corner, clear of the id
    return {
        SHORT: _gaps(epoch, batch_rows or 1, grid, width),
        TWICE: _cells(epoch, twice_in_a_step(epoch)),
        NEW_PASS: (starts - 0.5 + min(0.5, (1 if narrow else 4) / grid.cell[0]), steps - lift),
    }


def corners(marked: Mask, grid: Grid) -> Points:
    """Where on the axes to mark some of the drawn cells: in a corner, clear of the id, if there is room."""
    lines, columns = np.nonzero(marked)
    edges = grid.edges()
    inset = 8 if min(grid.cell) >= _LARGE else 3  # pixels
    right = np.maximum((edges[columns] + edges[columns + 1]) / 2, edges[columns + 1] - inset / grid.cell[0])
    return right, grid.steps[lines] + 1 - max(0, 0.5 - inset / grid.cell[1])


def style(kind: str, grid: Grid) -> Json:
    cell = min(grid.cell)
    if kind == PROBLEM:
        return {
            "symbol": "diamond",
            "size": 9 if cell >= _LARGE else 6 if max(grid.cell) >= 2 * _ROOMY else 4,  # the cell's colour must show
            "color": ALERT,
            "line": {"color": PAPER, "width": 1 if max(grid.cell) >= 2 * _ROOMY else 0.5},
        }
    if kind == PARTING:
        return {"symbol": "triangle-right", "size": 18, "color": ALERT, "line": {"color": PAPER, "width": 2}}
    if kind == SHORT:
        return {"symbol": "x-thin", "size": 9, "color": ALERT, "line": {"color": ALERT, "width": 2}}
    if kind == TWICE:
        size = min(max(cell + 2, 9), 32)  # around the id, not over it
        return {"symbol": "circle-open", "size": size, "color": ALERT, "line": {"width": 3 if cell > 28 else 2}}
    return {
        "symbol": "triangle-right",
        "size": 12 if cell >= 25 and grid.cell[0] >= _WIDE else 9,
        "color": INK,
        "line": {"color": PAPER, "width": 1},
    }


def _cells(epoch: Epoch, positions: Ints) -> tuple[Ints, Ints]:
    steps = np.searchsorted(epoch.splits, positions, "right") - 1
    return positions - epoch.splits[steps], steps


def _gaps(epoch: Epoch, batch_rows: int, grid: Grid, width: int) -> Points:
    """Each empty cell of a short batch if cells are large, or else the first."""
    steps = np.flatnonzero(epoch.sizes < batch_rows)
    sizes = epoch.sizes[steps]
    if min(grid.cell) < _ROOMY or width > 100:
        return sizes, steps
    missing = min(batch_rows, width) - sizes
    return ranges(sizes, missing), np.repeat(steps, missing)

"""Times seen so far: a band from the least to the most seen row."""

import numpy as np

from ..analysis.positions import occurrences
from ..engine.run import Run, join
from .plot import ACCENT, ACCENT_SOFT, Plot, axis, figure, pack

_TITLE = "Is every row seen equally often?"
_HOW = "The band runs from the least to the most seen row. A fair order keeps them at most 1 apart."
_MOST_POINTS = 500


def times_seen(run: Run) -> Plot:
    rows = join(run.merged).rows
    if not len(rows):
        return Plot(_TITLE, _HOW, "The pipeline delivers nothing.")
    before = occurrences(rows)
    ends = np.concatenate([[0], np.cumsum(np.concatenate(run.rows_per_step))])
    most = np.concatenate([[0], np.maximum.accumulate(before) + 1])[ends]
    # The least seen row goes up by one when the last row reaches that count.
    last = np.zeros(before.max() + 1, np.int64)
    last[before] = np.arange(1, len(rows) + 1)
    least = np.searchsorted(last[np.bincount(before) == run.storage.size], ends, "right")

    steps = np.unique(np.linspace(0, len(ends) - 1, _MOST_POINTS).round().astype(np.int64))
    line = {"type": "scatter", "mode": "lines", "x": pack(steps), "hovertemplate": "%{y:,d}"}
    style = {"color": ACCENT, "width": 2, "shape": "hv"}
    traces = [
        line | {"name": "least seen", "y": pack(least[steps]), "line": style | {"dash": "dot"}},
        line
        | {"name": "most seen", "y": pack(most[steps]), "line": style, "fill": "tonexty", "fillcolor": ACCENT_SOFT},
    ]
    across = axis("Step, over all epochs", (0, len(ends) - 1), fixedrange=True)
    up = axis("Times seen so far", (-0.1, int(most[-1]) + 0.3), fixedrange=True)
    gap = f"Here they get up to {(most - least).max():,} apart."
    reduced = f"Drawn at {len(steps)} of {len(ends) - 1:,} steps." if len(steps) < len(ends) else ""
    summary = f"In the end, rows have been seen between {least[-1]:,} and {most[-1]:,} times. {gap}"
    return Plot(
        _TITLE, f"{_HOW} {gap}", summary, figure(traces, xaxis=across, yaxis=up, hovermode="x unified"), reduced
    )

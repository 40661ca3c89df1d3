"""Times seen so far: a band from the least to the most seen row."""

import numpy as np

from ..analysis.measures import Measures
from ..analysis.positions import seen_so_far
from .plot import ACCENT, ACCENT_SOFT, Plot, axis, figure, pack
from .scales import BARE_BOTTOM, time_title

_TITLE = "Is every row seen equally often?"
_HOW = "The band runs from the least to the most seen row. A fair order keeps them at most 1 apart."
_MAX_POINTS = 500


def times_seen(measures: Measures) -> Plot:
    run = measures.run
    if not any(epoch.steps for epoch in run.merged):
        return Plot(_TITLE, _HOW, "The pipeline delivers nothing.")
    least, most = seen_so_far(run, measures.training_rows)
    steps = np.unique(np.linspace(0, len(most) - 1, _MAX_POINTS).round().astype(np.int64))
    line = {"type": "scatter", "mode": "lines", "x": pack(steps), "hovertemplate": "%{y:,d}"}
    style = {"color": ACCENT, "width": 2, "shape": "hv"}
    traces = [
        line | {"name": "least seen", "y": pack(least[steps]), "line": style | {"dash": "dot"}},
        line
        | {"name": "most seen", "y": pack(most[steps]), "line": style, "fill": "tonexty", "fillcolor": ACCENT_SOFT},
    ]
    across = axis("", (0, len(most) - 1), fixedrange=True)
    up = axis("Times seen so far", (-0.1, int(most[-1]) + 0.3), fixedrange=True)
    gap = f"Here they get up to {(most - least).max():,} apart."
    unit = "batches" if run.intent.batch_rows else "steps"
    reduced = f"Drawn at {len(steps)} of {len(most) - 1:,} {unit}." if len(steps) < len(most) else ""
    summary = f"In the end, rows have been seen between {least[-1]:,} and {most[-1]:,} times. {gap}"
    drawn = figure(traces, xaxis=across, yaxis=up, hovermode="x unified", margin=BARE_BOTTOM)
    return Plot(_TITLE, f"{_HOW} {gap}", summary, drawn, reduced, across=time_title(run))

"""How many rows move how far. All bins are equally wide, so the shape is that of the data."""

from itertools import pairwise

import numpy as np

from ..analysis.measures import Measures
from ..core.words import amount, count
from .plot import ACCENT, Plot, axis, figure, pack

_TITLE = "How many rows move how far?"
_MAX_BARS = 81


def summary(measures: Measures) -> str:
    low, high = measures.displacement_range or (0, 0)
    moved = f"A row moves {amount(measures.mean_displacement or 0)} places on average"
    return f"{moved}, at most {count(max(0, -low), 'place')} early and {max(0, high):,} late."


def _round_above(number: float) -> float:
    """The next of 1, 2, 5, 10 and so on. An axis that ends there moves seldom as a slider does."""
    power = 10.0 ** np.floor(np.log10(number))
    return float(next(power * step for step in (1, 2, 5, 10) if power * step >= number))


def histogram(measures: Measures) -> Plot:
    if measures.displacement_range is None:
        return Plot(_TITLE, "", "The pipeline delivers nothing.")
    early, late = (int(_round_above(max(each, 2))) for each in np.multiply(measures.displacement_range, (-1, 1)))
    width = -(-(early + late + 1) // _MAX_BARS) | 1  # odd, so that one bin has 0 in its middle
    before, after = ((each + width // 2) // width for each in (early, late))
    starts = np.arange(-before, after + 2) * width - width // 2
    counts = np.zeros(len(starts) - 1, np.int64)
    for each in measures.moves:
        counts += np.bincount((each.displacement - starts[0]) // width, minlength=len(counts))
    shares = 100 * counts / counts.sum()
    bars = {"type": "bar", "x": pack(starts[:-1] + width // 2), "width": [0.86 * width] * (len(starts) - 1)}
    bars |= {"y": pack(shares.round(3)), "customdata": pack(counts), "marker": {"color": ACCENT}}
    bars["hovertext"] = [f"{a:+,}" + f" to {b - 1:+,}" * (width > 1) for a, b in pairwise(starts.tolist())]
    bars["hovertemplate"] = "%{customdata:,d} rows moved %{hovertext}<extra></extra>"
    drawn = figure(
        [bars],
        xaxis=axis("", (int(starts[0]) - 0.5, int(starts[-1]) - 0.5), fixedrange=True, showgrid=False),
        yaxis=axis("Percent of the rows", (0, _round_above(float(shares.max())) * 1.03), fixedrange=True),
        margin={"l": 59, "r": 44, "t": 8, "b": 20},
    )
    how = f"Left is early, right is late. On average a row moves {amount(measures.mean_displacement or 0)} places."
    binned = f"All epochs together; each bar is {count(width, 'place')} wide."
    return Plot(_TITLE, how, summary(measures), drawn, binned, across="Places moved", sketchable=True)

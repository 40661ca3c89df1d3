"""Over many runs: how often each stored row lands at each place, and the same for one row."""

import numpy as np
from numpy.typing import NDArray

from ..analysis.many_seeds import Landings
from ..core.arrays import Ints
from ..core.data import Data
from ..core.words import count
from .plot import ACCENT, ACCENT_SOFT, ALERT, DEEP, KeyEntry, Plot, axis, figure, pack
from .scales import BARE_BOTTOM

_PLACE = "Place in epoch 1"
_LEAST_TOP = 4  # of the colour scale, so that the noise of a fair shuffle looks as flat as it is


def _edges(total: int, width: int) -> Ints:
    return np.append(np.arange(0, total, width), total)


def _chances(landings: Landings, data: Data) -> NDArray[np.floating]:
    """That a row comes within a bin of places, by that bin and the row's own."""
    return landings.counts / np.diff(_edges(data.size, landings.row_width)) / landings.seeds


def _fair(landings: Landings, data: Data) -> NDArray[np.floating]:
    """The same chance for each bin of places, if all rows were alike."""
    return np.asarray(landings.counts.sum(1) / data.size / landings.seeds)


def heatmap(landings: Landings, data: Data) -> Plot:
    chances = _chances(landings, data)
    ratios = np.where(chances > 0, chances / _fair(landings, data)[:, None], np.nan)
    top = max(_LEAST_TOP, round(float(np.nanpercentile(ratios, 98))))
    across, up = _edges(data.size, landings.row_width), _edges(landings.places, landings.place_width)
    trace = {"type": "heatmap", "x": pack(across + data.start - 0.5), "y": pack(up + 0.5), "zsmooth": False}
    trace |= {"z": pack(ratios.astype(np.float32)), "customdata": pack(chances.astype(np.float32))}
    trace |= {"zmin": 0, "zmax": top, "colorscale": [[0, ACCENT_SOFT], [0.4, ACCENT], [1, DEEP]], "hoverongaps": False}
    ticks = {"tickvals": [1, top], "ticktext": ["fair", f"{top}×"]}
    trace["colorbar"] = {"thickness": 10, "outlinewidth": 0, "xpad": 8, "ypad": 0, **ticks}
    trace["hovertemplate"] = "Row %{x:,.0f} at place %{y:,.0f}: %{z:.1f} times as often as is fair<extra></extra>"
    drawn = figure(
        [trace],
        xaxis=axis("", (data.start - 0.5, data.start + data.size - 0.5), fixedrange=True, showgrid=False),
        yaxis=axis("Place", (0.5, landings.places + 0.5), fixedrange=True, showgrid=False),
        margin=BARE_BOTTOM,
    )
    summary = f"In {count(landings.seeds, 'run')}, {np.isnan(ratios).mean():.0%} of the cells were never reached."
    cells = f"A cell is {count(landings.row_width, 'row')} by {count(landings.place_width, 'place')}."
    binned = cells if landings.row_width * landings.place_width > 1 else ""
    how = "Even colour is fair; blank is never. Click a row."
    return Plot("Where do rows land?", how, summary, drawn, binned, across="Stored row")


def one_row(landings: Landings, data: Data) -> Plot:
    """Without its bars' heights, which the page takes from the column of the heatmap that is clicked."""
    edges = _edges(landings.places, landings.place_width)
    places = {"x": pack((edges[1:] + edges[:-1] + 1) / 2), "hovertemplate": "Place %{x:,.0f}: %{y:.2%}"}
    bars = {"type": "bar", "name": "This row", "width": pack(np.diff(edges))}
    fair = {"type": "scatter", "mode": "lines", "name": "Fair", "y": pack(_fair(landings, data))}
    drawn = figure(
        [
            places | bars | {"marker": {"color": ACCENT, "line": {"width": 0}}},
            places | fair | {"line": {"color": ALERT, "dash": "dash", "width": 1.5}},
        ],
        xaxis=axis("", (0.5, landings.places + 0.5), fixedrange=True, showgrid=False),
        yaxis=axis("Chance", tickformat="~%", rangemode="tozero", fixedrange=True),
        margin=BARE_BOTTOM,
    )
    key = [KeyEntry("A fair shuffle", "line-ew-open", ALERT)]
    return Plot("And this row?", "", "", drawn, key=key, across=_PLACE)


def reach(landings: Landings, data: Data) -> list[str]:
    """For each column of the heatmap, where its rows landed."""
    rows, places = _edges(data.size, landings.row_width) + data.start, _edges(landings.places, landings.place_width)
    sentences = []
    for first, stop, column in zip(rows, rows[1:], landings.counts.T, strict=False):
        name = f"Row {first:,}" if stop == first + 1 else f"Rows {first:,} to {stop - 1:,}"
        reached = np.flatnonzero(column)
        if not len(reached):
            sentences.append(f"{name} never came.")
            continue
        low, high = places[reached[0]] + 1, places[reached[-1] + 1]
        where = f"always came at place {low:,}" if low == high else f"came within places {low:,} to {high:,}"
        sentences.append(f"{name} {where}.")
    return sentences

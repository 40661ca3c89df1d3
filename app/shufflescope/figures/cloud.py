"""Rows as points on two axes: each drawn while they are few, and counted in cells when they are many."""

from dataclasses import dataclass, replace
from math import ceil, floor

import numpy as np

from ..core.arrays import Ints, Mask
from ..core.fields import Json
from ..core.run import Epoch
from ..core.storage import Storage
from .colours import source_fills
from .origins import Origins, workers_at
from .plot import ACCENT, ACCENT_SOFT, DEEP, PAPER, KeyEntry, Span, of_rows, pack, zoomable
from .ruler import KNEE, Ruler
from .view import ZoomWindow

MAX_POINTS = 3_000
_FEW = 200
_ENOUGH = 8  # rows in a cell, on average, to tell its density
_BINS = (120, 56)  # across all columns, and up
_CHUNK = 2**16  # rows that are binned at once, within the processor's cache
_CLEAR = "rgba(0,0,0,0)"


@dataclass(frozen=True)
class Points:
    epoch: int
    rows: Ints
    x: Ints
    y: Ints
    delivered: Epoch | None = None  # where x is the place in it


@dataclass(frozen=True)
class Cloud:
    traces: list[list[Json]]  # of each column
    x: Ruler
    y: Ruler
    meta: Json
    reduced: str = ""
    key: tuple[KeyEntry, ...] = ()


def cloud(
    columns: list[list[Points]], origins: Origins, whole: tuple[Ruler, Ruler], window: ZoomWindow, hover: str
) -> Cloud:
    """The columns have the same axes and the same colours. `hover` is a template of Plotly's."""
    x, y = _zoomed(whole[0], window.x), _zoomed(whole[1], window.y)
    meta = zoomable(*([(each.low, each.high) for each in rulers] for rulers in ((x, y), whole)))
    meta["knee"] = KNEE if y.stretched else None
    if window.x or window.y:
        columns = [[_within(part, x, y) for part in parts] for parts in columns]
    total = sum(len(part.rows) for parts in columns for part in parts)
    if total > MAX_POINTS:
        return Cloud([[each] for each in _densities(columns, x, y)], x, y, meta, f"All {total:,} rows, as a density.")
    storage = origins.run.storage
    fills = source_fills(storage) if storage.data.sources else {}
    traces = [
        [
            _scatter([_of_source(part, storage, source) for part in parts], origins, y, hover, total <= _FEW, fill)
            for source, fill in enumerate(fills.values() or [ACCENT])
        ]
        for parts in columns
    ]
    return Cloud(traces, x, y, meta, key=tuple(KeyEntry(name, "circle", fill) for name, fill in fills.items()))


def _zoomed(whole: Ruler, span: Span | None) -> Ruler:
    return Ruler(floor(min(span)), ceil(max(span))) if span else whole


def _within(part: Points, x: Ruler, y: Ruler) -> Points:
    return _only(part, (part.x >= x.low) & (part.x <= x.high) & (part.y >= y.low) & (part.y <= y.high))


def _of_source(part: Points, storage: Storage, source: int) -> Points:
    return _only(part, storage.sources_of(part.rows) == source) if storage.data.sources else part


def _only(part: Points, kept: Mask) -> Points:
    return replace(part, rows=part.rows[kept], x=part.x[kept], y=part.y[kept])


def _scatter(parts: list[Points], origins: Origins, up: Ruler, hover: str, few: bool, fill: str) -> Json:
    rows, x, y = (np.concatenate([getattr(part, name) for part in parts]) for name in ("rows", "x", "y"))
    marker: Json = {"color": fill, "symbol": "circle", "size": 9 if few else 3.5}
    marker |= {"line": {"color": PAPER, "width": 0.75}} if few else {}
    trace = {"type": "scatter", "mode": "markers", "name": "", "marker": marker} | of_rows(parts[0].epoch)
    trace |= {"x": pack(x), "y": pack(up.at(y)), "customdata": pack(rows + origins.run.storage.data.start)}
    if up.stretched:  # then y is only where the value lies on the axis
        trace["text"], hover = list(map("{:+,}".format, y.tolist())), hover.replace("%{y:+,d}", "%{text}")
    if origins.are_told:
        workers = [workers_at(each.delivered, each.x - 1) if each.delivered else each.x * 0 - 1 for each in parts]
        trace["hovertext"], hover = origins.in_words(rows, np.concatenate(workers)), f"{hover}%{{hovertext}}"
    return trace | {"hovertemplate": f"Row %{{customdata:d}} · {hover}<extra></extra>"}


def _counts(parts: list[Points], x: Ruler, y: Ruler, across: Ints, up: Ints) -> Ints:
    columns, lines = len(across) - 1, len(up) - 1
    counts = np.zeros(columns * lines, np.int64)
    for part in parts:
        for at in range(0, len(part.rows), _CHUNK):
            cells = x.bins_of(part.x[at : at + _CHUNK], across)
            cells *= lines
            cells += y.bins_of(part.y[at : at + _CHUNK], up)
            counts += np.bincount(cells, minlength=len(counts))
    return counts.reshape(columns, lines).T


def _well_filled(totals: Ints, enough: int) -> list[int]:
    """The lines that start a band. Near 0 a line is one place high, and its few rows would look like a hole."""
    first, last = np.flatnonzero(totals)[[0, -1]].tolist()
    starts, held = [0] * (first > 0), enough
    for line in range(first, last + 1):
        if held >= enough or totals[line] >= enough:
            starts, held = [*starts, line], 0
        held += totals[line]
    return starts + [last + 1] * (last + 1 < len(totals))


def _densities(columns: list[list[Points]], x: Ruler, y: Ruler) -> list[Json]:
    """Colour is rows for each place, not for each cell: on a stretched axis the outer cells hold many more places."""
    across, up = x.starts(_BINS[0] // len(columns)), y.starts(_BINS[1])
    counts = np.array([_counts(parts, x, y, across, up) for parts in columns])
    if y.stretched:
        kept = _well_filled(counts.sum((0, 2)), _ENOUGH * (len(across) - 1) * len(columns))
        up, counts = up[[*kept, len(up) - 1]], np.add.reduceat(counts, kept, axis=1)
    places = np.outer(np.diff(up.clip(y.low, y.high + 1)), np.diff(across.clip(x.low, x.high + 1)))
    density = np.log(np.where(counts > 0, counts / np.maximum(places, 1), 1))
    low, high = density[counts > 0].min(), density[counts > 0].max()
    levels = np.where(counts > 0, 255 - (high - density) * 254 / max(high - low, 1), 0).round().astype(np.int64)
    scale = [[0, _CLEAR], [0.002, _CLEAR], [0.002, ACCENT_SOFT], [0.7, ACCENT], [1, DEEP]]
    trace = {"type": "heatmap", "name": "density", "x": pack(across - 0.5), "y": pack(y.at(up - 0.5))}
    trace |= {"zsmooth": False, "colorscale": scale, "zmin": 0, "zmax": 255, "showscale": False}
    trace["hovertemplate"] = "%{customdata:,d} rows<extra></extra>"
    return [trace | {"z": pack(own), "customdata": pack(rows)} for own, rows in zip(levels, counts, strict=True)]

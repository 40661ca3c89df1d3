"""The batch heatmaps: one for each epoch, with a line for each step."""

from collections.abc import Mapping
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..analysis.findings.rule import Marker
from ..core.arrays import Ints
from ..core.fields import Json
from ..core.run import Run, Stream
from ..core.words import count
from . import marks
from .colours import Colouring
from .columns import columns_for, suffix_of
from .grid import Grid, plan
from .lanes import place_axis, place_title, worker_tags
from .origins import Origins, workers_at
from .plot import ALERT, KeyEntry, Plot, axis, figure, key_of, of_rows, pack, zoomable
from .view import ZoomWindow

TITLE = "What is in each batch?"
_DIES = "The job dies here"
_HEADING = 20  # pixels
_DIGIT = 0.64  # its width, as a share of the font's size
_LEAST_FONT = 11  # for the ids of a small example
_FEW_STEPS = 12
_MAX_MARKS = 150  # of one kind, in one epoch
_MAX_TEXTS = 600


def epochs_in_view(run: Run, first: int, width: int, colouring: Colouring) -> range:
    """Fewer than usual, if that leaves room for the ids of a small example."""
    total, lanes = len(run.streams[0].epochs), len(run.streams)
    shown = 3 if width < 700 or lanes > 1 else 4 if width < 900 else 6
    if width < 700 and lanes > 1:
        shown = 1 if width < 500 else 2
    data = run.storage.data
    cells, room = sum(_lane_widths(run, range(1))) + lanes - 1, columns_for(run, range(1), width, colouring)
    pixels = cells * _width_of_id(len(str(data.start + data.size - 1)), _LEAST_FONT) + room.gap
    with_ids = int((room.inner + room.gap) // pixels)
    if with_ids > 0 and run.streams[0].epochs[0].steps <= _FEW_STEPS:
        shown = min(with_ids, max(shown, 3))
    first = max(0, min(first, total - shown))
    return range(first, min(first + shown, total))


def _width_of_id(digits: int, font: int) -> float:
    """With room beside it. The longer the ids, the more it takes to see where one ends."""
    return 4 + _DIGIT * font * (digits + (digits > 2))


def batches(
    run: Run,
    colouring: Colouring,
    epochs: range,
    size: tuple[int, int],
    window: ZoomWindow,
    among: int = 1,
    findings: Mapping[str, Marker] | None = None,
    problem: str | None = None,
    parting: marks.Step | None = None,
    file_word: str = "file",
    least_steps: int = 0,
) -> Plot:
    """The heatmaps of the given epochs. `among` is the number of such plots that share the page.

    The page can light up the rows of each of the `findings`. Those of `problem`, one of them, are always marked.
    `parting` is where a real run first differs from its scenario. Plots with the same `least_steps` get the same cells.
    """
    shown = [stream.epochs[index] for stream in run.streams for index in epochs]
    steps = max(epoch.steps for epoch in shown)
    unit = "batch" if run.intent.batch_rows else "step"
    how = f"Each line is one {unit}, in the order of delivery. Colour shows the {colouring.name}."
    if not steps:
        return Plot(TITLE, how, "The pipeline delivers nothing here.")

    if run.unbroken and run.restart and run.restart.restore == "epoch" and run.steps_per_epoch is None and among == 1:
        # The epoch grows as its mark is dragged down, and the axis must not move under the hand.
        steps = max(steps, 2 * max(stream.epochs[run.restart.epoch].steps for stream in run.unbroken.train))
    steps = max(steps, least_steps)
    columns = columns_for(run, epochs, size[0], colouring)
    margin = columns.margin(top=_HEADING)
    pixels = (columns.each, max(size[1] - margin["t"] - margin["b"], 40))
    grid = plan(_lane_widths(run, epochs), steps, len(epochs) * among, pixels, window, shown[0].workers is not None)

    traces: list[Json] = []
    layout: Json = {"annotations": columns.headings()}
    thinned = False
    for place, index in enumerate(epochs):
        suffix = suffix_of(place)
        colours, ids, workers = _cells(run, index, grid, colouring)
        rows, filled = ids - run.storage.data.start, ~np.isnan(colours)
        marked = {code: concerns(index, rows) & filled for code, concerns in (findings or {}).items()}
        points = _marked_points(run, index, grid)
        points |= _parting(run, index, grid, parting) if parting else {}
        if problem in marked:
            points[marks.PROBLEM] = marks.corners(marked[problem], grid)
        thinned |= any(len(x) > _MAX_MARKS for x, _ in points.values())
        heatmap = _heatmap(index, grid, (colours, ids), len(epochs), 8 if least_steps else 9) | of_rows(index, marked)
        tooltips = _tooltips(Origins(run, file_word), colouring, (colours, rows, workers), len(epochs))
        own = [heatmap | tooltips | {"meta": heatmap["meta"] | tooltips.get("meta", {})}]
        own += [
            _marker_trace(kind, each, grid) for kind, each in points.items() if len(each[0]) or kind == marks.PROBLEM
        ]
        own += [worker_tags(run, index, grid)] if grid.tagged else []
        own += [_death_line(run.restart.step, grid)] if run.restart and run.restart.epoch == index else []
        traces += [trace | {"xaxis": f"x{suffix}"} for trace in own]
        layout[f"xaxis{suffix}"] = place_axis(run, grid, columns.domain(place))
    layout["yaxis"] = axis(unit.capitalize(), (grid.y[1] + 0.5, grid.y[0] - 0.5), showgrid=False)
    in_view = [(first - 0.5, last + 0.5) for first, last in (grid.x, grid.y)]
    layout["meta"] = zoomable(in_view, [(0.5, grid.columns + 0.5), (0.5, steps + 0.5)])
    drawn = figure(traces, **layout, coloraxis=colouring.axis(), margin=margin)
    reduced = _reduced(grid, thinned, bool(run.intent.batch_rows))
    reduced = f"{reduced} Rows are numbered as they first came.".lstrip() if run.by_content else reduced
    has_ids = any("texttemplate" in trace for trace in traces)
    hint = "" if has_ids else "Drag a box to zoom."
    across = place_title(run, grid)
    key = key_of(traces)
    if run.restart and run.restart.epoch in epochs:
        key.append(KeyEntry(_DIES + ": drag it" * (among == 1), "line-ew-open", ALERT))
    return Plot(TITLE, how, _summary(run, epochs), drawn, reduced, key, hint, across, sketchable=True)


def _lane_widths(run: Run, epochs: range) -> list[int]:
    def widest(streams: list[Stream]) -> int:
        return max(
            (int(stream.epochs[index].sizes.max(initial=1)) for stream in streams for index in epochs), default=1
        )

    train, validation = widest(run.train), widest(run.validation)
    train = min(run.intent.batch_rows or 1, 2 * train if train > 32 else 64)  # leave room for what is missing
    validation = max(validation, train // 2)  # and for the lane's name
    return [train if stream.name == "train" else validation for stream in run.streams]


def _cells(run: Run, index: int, grid: Grid, colouring: Colouring) -> tuple[NDArray[Any], Ints, Ints]:
    """The colour, the id and the worker of each cell that is drawn. An empty one has the colour NaN."""
    colours = np.full(
        (len(grid.steps), sum(len(places) + 1 for _, places in grid.lanes) - 1),
        np.nan,
        np.float32 if colouring.last < 2**24 else float,
    )
    ids, workers = np.full(colours.shape, run.storage.data.start), np.full(colours.shape, -1)
    column = 0
    for lane, places in grid.lanes:
        epoch = run.streams[lane].epochs[index]
        steps = grid.steps[grid.steps < epoch.steps]
        line, place = np.nonzero(places < epoch.sizes[steps, None])
        positions = epoch.splits[steps[line]] + places[place]
        colours[line, column + place] = colouring.values(epoch, positions)
        ids[line, column + place] += epoch.rows[positions]
        workers[line, column + place] = workers_at(epoch, positions)
        column += len(places) + 1
    return colours, ids, workers


def _heatmap(index: int, grid: Grid, cells: tuple[NDArray[Any], Ints], epochs: int, least_font: int) -> Json:
    colours, ids = cells
    trace = {"type": "heatmap", "name": f"Epoch {index + 1}", "z": pack(colours), "customdata": pack(ids)}
    trace |= {"x": grid.edges().tolist(), "y0": grid.y[0], "dy": grid.step_stride, "coloraxis": "coloraxis"}
    gap = 0 if grid.sampled else 2 if min(grid.cell) >= 14 else 1 if min(grid.cell) >= 6 else 0
    trace |= {"xgap": gap, "ygap": gap, "zsmooth": False, "hoverongaps": False}

    digits = max(len(str(ids.max())), len(str(ids.min())))
    fitting = (
        size for size in range(min(17, int(grid.cell[1] - 2)), 0, -1) if _width_of_id(digits, size) <= grid.cell[0]
    )
    font = next(fitting, 0)
    if font >= least_font and not grid.sampled and colours.size * epochs <= _MAX_TEXTS:
        trace["text"] = np.where(np.isnan(colours), "", ids.astype(str)).tolist()
        trace |= {"texttemplate": "%{text}", "textfont": {"size": font}}
    return trace


def _tooltips(origins: Origins, colouring: Colouring, cells: tuple[NDArray[Any], Ints, Ints], epochs: int) -> Json:
    """Few cells get a text each. Many get numbers, to keep the answer small, and then no ids are written in them."""
    colours, rows, workers = cells
    step = "batch" if origins.run.intent.batch_rows else "step"
    said = f"Row %{{customdata:d}} · {step} %{{y:,d}}"
    is_told = colouring.name in ("class", "pass")  # the others are named anyway
    if colours.size * epochs <= _MAX_TEXTS * 3 and (colouring.label or origins.are_told):
        names = (f" · {colouring.name} {colouring.text(int(each))}" * is_told for each in np.nan_to_num(colours).flat)
        texts = list(map(str.__add__, names, origins.in_words(rows.ravel(), workers.ravel())))
        lines = np.array(texts, object).reshape(colours.shape).tolist()
        return {"hovertext": lines, "hovertemplate": f"{said}%{{hovertext}}<extra></extra>"}
    said += f" · {colouring.name} %{{z:d}}" * is_told
    more: Json = {}
    if origins.has_workers:
        said, more["text"] = f"{said} · worker %{{text}}", np.where(workers < 0, "-", workers.astype(str)).tolist()
    if origins.has_files:
        files = origins.run.storage.files_of(rows)
        said, more["hovertext"] = f"{said} · {origins.file_word} %{{hovertext}}", files.astype(str).tolist()
    if origins.sources:  # the page tells each cell's from its id
        storage = origins.run.storage
        more["meta"] = {"sources": origins.sources, "stops": (storage.source_starts[1:] + storage.data.start).tolist()}
    return more | {"hovertemplate": f"{said}<extra></extra>"}


def _marked_points(run: Run, index: int, grid: Grid) -> dict[str, marks.Points]:
    """Where the markers of each kind stand, as far as they are in view."""
    found = [(lane, marks.find(run, run.streams[lane], index, grid, grid.widths[lane])) for lane, _ in grid.lanes]
    in_view = {}
    for kind in found[0][1]:
        if any(len(points[kind][0]) for _, points in found):
            x = np.concatenate([grid.starts[lane] + points[kind][0] + 1 for lane, points in found])
            y = np.concatenate([points[kind][1] + 1 for _, points in found])
            inside = (x > grid.x[0] - 1) & (x <= grid.x[1]) & (y > grid.y[0] - 0.5) & (y <= grid.y[1])
            in_view[kind] = x[inside], y[inside]
    return in_view


def _parting(run: Run, index: int, grid: Grid, parting: marks.Step) -> dict[str, marks.Points]:
    epoch, replica, step = parting
    lanes = (lane for lane, _ in grid.lanes if run.streams[lane].replica == replica)
    lane = next(lanes, None)
    if lane is None or epoch != index or not grid.y[0] - 0.5 < step + 1 <= grid.y[1]:
        return {}
    return {marks.PARTING: (np.array([max(grid.starts[lane] + 1, grid.x[0]) - 0.5]), np.array([step + 1]))}


def _death_line(step: int, grid: Grid) -> Json:
    trace: Json = {"type": "scatter", "mode": "lines", "name": _DIES, "hoverinfo": "skip"}
    trace["line"] = {"color": ALERT, "width": 3}
    return trace | {"x": [grid.x[0] - 0.5, grid.x[1] + 0.5], "y": [step + 0.5] * 2}


def _marker_trace(kind: str, points: marks.Points, grid: Grid) -> Json:
    x, y = (each[:: max(1, ceil(len(each) / _MAX_MARKS))].round(2).tolist() for each in points)
    trace = {"type": "scatter", "mode": "markers", "name": kind, "hoverinfo": "skip", "cliponaxis": False}
    return trace | {"x": x, "y": y, "marker": marks.style(kind, grid)}


def _reduced(grid: Grid, thinned: bool, batched: bool) -> str:
    strides = [
        (grid.step_stride, "batches" if batched else "steps"),
        (grid.place_stride, "places"),
        (grid.lane_stride, "lanes"),
    ]
    parts = [f"1 in {stride:,} {noun}" for stride, noun in strides if stride > 1] + ["some markers"] * thinned
    return f"Sampled: {', '.join(parts)}." if parts else ""


def _summary(run: Run, epochs: range) -> str:
    sentences = []
    for index in epochs:
        epoch = run.merged[index]
        first = " ".join(map(str, epoch.rows[:8] + run.storage.data.start))
        steps = count(epoch.steps, "batch", "batches") if run.intent.batch_rows else count(epoch.steps, "step")
        sizes = f"{steps} and {count(len(epoch.rows), 'row')}"
        sentences.append(f"Epoch {index + 1} has {sizes}{', beginning with ' if first else ''}{first}.")
    return " ".join(sentences)

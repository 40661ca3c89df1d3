"""How rows move, with each epoch under its own heatmap. The axes follow the data, so no buffer's slider moves them."""

from dataclasses import replace

import numpy as np

from ..analysis.measures import Measures
from ..analysis.positions import Moves
from ..core.fields import Json
from .cloud import MAX_POINTS, Cloud, Points, cloud
from .columns import Columns, suffix_of
from .histogram import histogram, summary
from .origins import Origins
from .plot import ALERT, MUTED, KeyEntry, Plot, figure, pack
from .ruler import Ruler
from .view import ZoomWindow

PICTURES = ("positions", "displacement", "histogram", "epochs")
_TITLE = "How far do rows move?"
_UNMOVED, _BOUND = "Not moved", "As early as the buffer allows"
_BY_CONTENT = "Epoch 1 stands in for the stored order, which is unknown, so its rows cannot move."
_LINE_POINTS = 300
_MAX_LINES = 4  # of an epoch, one for each replica


def choose(measures: Measures, wanted: str | None) -> str:
    if wanted in PICTURES:
        return wanted
    # Among many rows, a small buffer would vanish into the diagonal.
    rows = sum(len(epoch.rows) for stream in measures.run.train for epoch in stream.epochs)
    return "positions" if rows <= MAX_POINTS else "displacement"


def displacement(
    measures: Measures, picture: str, window: ZoomWindow, columns: Columns, file_word: str = "file"
) -> Plot:
    origins = Origins(measures.run, file_word)
    if picture == "epochs":
        return _epochs(measures, origins, window, columns)
    plot = _moves(measures, origins, picture, window, columns)
    return replace(plot, how=_BY_CONTENT) if measures.run.by_content else plot


def _moves(measures: Measures, origins: Origins, picture: str, window: ZoomWindow, columns: Columns) -> Plot:
    if picture == "histogram":
        return histogram(measures)
    shown = [[each for each in measures.moves if each.epoch == index] for index in columns.epochs]
    if not (longest := max(len(each.rows) for own in shown for each in own)):
        return Plot(_TITLE, "", "The pipeline delivers nothing here.")
    return (_positions if picture == "positions" else _distances)(
        measures, origins, shown, Ruler(1, longest), window, columns
    )


def _positions(
    measures: Measures, origins: Origins, shown: list[list[Moves]], x: Ruler, window: ZoomWindow, columns: Columns
) -> Plot:
    data, bound = measures.run.storage.data, _bound(measures)
    parts = [[Points(m.epoch, m.rows, m.places, m.rows + data.start, m.delivered) for m in own] for own in shown]
    drawn = cloud(parts, origins, (x, Ruler(data.start, data.start + data.size - 1)), window, "at place %{x:,d}")
    lines: list[list[Json]] = []
    for own in shown:
        unmoved = [_unmoved(measures, each) for each in own if len(each.rows) and len(own) <= _MAX_LINES]
        lines.append([_line(_unmoved_name(measures), places, ids) for places, ids in unmoved])
        if bound is not None and len(unmoved) == 1 and not np.isnan(unmoved[0][1]).any():  # a single pass
            lines[-1].append(_line(_BOUND, unmoved[0][0] - bound, unmoved[0][1]))
    how = "Each dot is a row. Left of the line it came early, right of it late."
    up = "Number of first arrival" if measures.run.by_content else "Id of the row"
    return _plot(_TITLE, how, summary(measures), drawn, lines, columns, _across(measures), up)


def _unmoved_name(measures: Measures) -> str:
    if measures.run.by_content:
        return "As in epoch 1"
    return f"{_UNMOVED} within its source" if measures.run.intent.join else _UNMOVED


def _unmoved(measures: Measures, moves: Moves) -> tuple[np.ndarray, np.ndarray]:
    """The places and ids of an epoch's rows, had nothing moved them. The line breaks where the ids start over."""
    some = slice(None, None, -(-len(moves.rows) // _LINE_POINTS))
    places, rows = moves.places[some] - moves.displacement[some], moves.rows[some]
    sources = measures.run.storage.sources_of(rows) * bool(measures.run.intent.join)  # each has its own line
    order = np.lexsort((rows, places, sources))
    places, ids = places[order].astype(float), rows[order].astype(float) + measures.run.storage.data.start
    breaks = np.flatnonzero((np.diff(ids) < 0) | (np.diff(sources[order]) > 0)) + 1
    return np.insert(places, breaks, np.nan), np.insert(ids, breaks, np.nan)


def _distances(
    measures: Measures, origins: Origins, shown: list[list[Moves]], x: Ruler, window: ZoomWindow, columns: Columns
) -> Plot:
    parts = [[Points(m.epoch, m.rows, m.places, m.displacement, m.delivered) for m in own] for own in shown]
    whole = (x, Ruler.around_zero(_reach(measures)))
    drawn = cloud(parts, origins, whole, window, "at place %{x:,d}, moved %{y:+,d}")
    levels = {_unmoved_name(measures): 0} | ({} if (bound := _bound(measures)) is None else {_BOUND: -bound})
    lines = [_line(name, np.array(drawn.x.span), drawn.y.at([level] * 2)) for name, level in levels.items()]
    how, up = "Above 0 a row came late, below it early.", "Places moved" + ", log scale" * drawn.y.stretched
    return _plot(_TITLE, how, summary(measures), drawn, [lines] * len(shown), columns, _across(measures), up)


def _reach(measures: Measures) -> int:
    """The farthest that a row can move, either way."""
    run = measures.run
    reach = -(-run.storage.size // (len(run.train) if run.intent.shards else 1))
    if any(buffer.spans_passes for buffer in run.intent.buffers):  # its slider ends at two passes
        reach = max(2 * reach, *(each.start + len(each.rows) for each in measures.moves))
    while reach < max(map(abs, measures.displacement_range or (0,))):
        reach *= 2
    return reach


def _epochs(measures: Measures, origins: Origins, window: ZoomWindow, columns: Columns) -> Plot:
    title, how = "Does the order change?", "A line is a frozen order; an even cloud is a fresh one."
    if measures.last_two_epochs is None or measures.epoch_correlation is None:
        return Plot(title, how, "This needs two epochs that have rows in common.")
    rows, before, after = measures.last_two_epochs
    last = len(measures.run.merged)
    x, y = (Ruler(1, len(epoch.rows)) for epoch in measures.run.merged[-2:])
    points = Points(last - 1, rows, before + 1, after + 1)
    drawn = cloud([[points]], origins, (x, y), window, "at %{x:,d}, then at %{y:,d}")
    said = f"The orders of the last two epochs have a rank correlation of {measures.epoch_correlation:.2f}."
    one = replace(columns, epochs=range(1))
    return _plot(title, how, said, drawn, [[]], one, f"Place in epoch {last - 1}", f"Place in epoch {last}")


def _bound(measures: Measures) -> int | None:
    """How many places early the buffers let a row come, if that holds any back."""
    bound = measures.run.intent.early_bound
    return bound if measures.run.intent.buffers and bound is not None and bound < _reach(measures) - 1 else None


def _across(measures: Measures) -> str:
    return "Place in the epoch" + ", on its replica" * (len(measures.run.train) > 1)


def _line(name: str, x: np.ndarray, y: np.ndarray) -> Json:
    style = {"color": ALERT, "width": 1.5, "dash": "dash"} if name == _BOUND else {"color": MUTED, "width": 1}
    return {"type": "scatter", "mode": "lines", "name": name, "hoverinfo": "skip", "line": style} | {
        "x": pack(x),
        "y": pack(y),
    }


def _plot(
    title: str, how: str, said: str, drawn: Cloud, lines: list[list[Json]], columns: Columns, across: str, up: str
) -> Plot:
    traces: list[Json] = []
    layout: Json = {"yaxis": drawn.y.axis(up), "meta": drawn.meta, "margin": columns.margin(top=6)}
    for place, (under, rows) in enumerate(zip(lines, drawn.traces, strict=True)):
        traces += [trace | {"xaxis": f"x{suffix_of(place)}"} for trace in [*under, *rows]]
        layout[f"xaxis{suffix_of(place)}"] = drawn.x.axis("", domain=columns.domain(place), anchor="y")
    if len(lines) > 1:  # the page leaves these out, since the heatmaps above have them
        layout["annotations"] = columns.headings()
    named = {trace["name"]: trace["line"] for trace in traces if "line" in trace}
    key = [*drawn.key, *(KeyEntry(name, "line-ew-open", line["color"]) for name, line in named.items())]
    hint = "Drag a box to zoom." * bool(drawn.reduced)
    return Plot(title, how, said, figure(traces, **layout), drawn.reduced, key, hint, across, sketchable=True)

"""Each source's share through the epoch against the share asked for, with each epoch under its own heatmap."""

from math import ceil

import numpy as np

from ..analysis.findings.mixture import draws_alike
from ..analysis.findings.rule import ONE_IN_A_MILLION
from ..analysis.measures import Measures
from ..analysis.positions import pass_starts
from ..core.arrays import Ints
from ..core.fields import Json
from ..core.words import listed, percent
from .colours import source_fills
from .columns import Columns, suffix_of
from .plot import ALERT, INK, PAPER, KeyEntry, Plot, as_text, axis, figure, pack

_TITLE = "Does each source get its share?"
_HOW = "Each band is a source. Its edges should follow the dashed lines."
ASKED, RAN_OUT, STARTED_OVER = "Asked for", "Runs out", "Starts over"
_MARKERS = {
    RAN_OUT: {"symbol": "diamond", "size": 11, "color": ALERT, "line": {"color": PAPER, "width": 1.5}},
    STARTED_OVER: {"symbol": "triangle-right", "size": 9, "color": INK, "line": {"color": PAPER, "width": 1}},
}
_PARTS = (10, 40)  # of an epoch, at least and at most
_DRAWS = 100  # in a part, for its shares to be steady
_MOST_POINTS = 1_000  # parts of all bands of all epochs
_MOST_MARKS = 400  # of all sources in all epochs


def source_shares(measures: Measures, columns: Columns) -> Plot:
    run = measures.run
    if not run.storage.data.sources:
        return Plot(_TITLE, _HOW, "These rows have only one source. Add another under Data.")
    if not (longest := max(len(run.rows_per_step[index]) for index in columns.epochs)):
        return Plot(_TITLE, _HOW, "The pipeline delivers nothing here.")
    sources = measures.sources
    fills = list(source_fills(run.storage).values())
    traces: list[Json] = []
    layout: Json = {"annotations": columns.headings()}
    is_thinned, most = False, _MOST_MARKS // (len(columns.epochs) * len(fills))
    for place, index in enumerate(columns.epochs):
        own: list[Json] = []
        if run.merged[index].steps:
            marks = {STARTED_OVER: _started_over(measures, index), RAN_OUT: _ran_out(measures, index)}
            is_thinned |= int(np.bincount(marks[STARTED_OVER][1]).max(initial=0)) > most
            own = [*_bands(measures, index, fills, len(columns.epochs)), _asked(measures, index)]
            own += [_markers(measures, kind, *each, most) for kind, each in marks.items() if len(each[0])]
        traces += [trace | {"xaxis": f"x{suffix_of(place)}"} for trace in own]
        options = {"domain": columns.domain(place), "anchor": "y", "showgrid": False, "fixedrange": True}
        layout[f"xaxis{suffix_of(place)}"] = axis("", (0.5, longest + 0.5), **options)
    ticks = {"tickvals": [0, 25, 50, 75, 100], "ticktext": ["0%", "25%", "50%", "75%", "100%"]}
    unit = "batches" if sources.draws_batches else "rows"
    layout["yaxis"] = axis(f"Share of {unit}", (0, 100), showgrid=False, fixedrange=True, **ticks)
    key = [KeyEntry(name, "square", fill) for name, fill in zip(sources.names, fills, strict=True)]
    key.append(KeyEntry(ASKED if run.intent.mixture else "Share of the data", "line-ew-open", INK))
    kinds = {trace["name"] for trace in traces if "marker" in trace}
    key += [KeyEntry(kind, str(each["symbol"]), str(each["color"])) for kind, each in _MARKERS.items() if kind in kinds]
    reduced = ["Only some of the starts are marked."] * is_thinned
    reduced += ["The starts are those of replica 0."] * (STARTED_OVER in kinds and len(run.train) > 1)
    drawn = figure(traces, **layout, margin=columns.margin(top=20))
    across = "Batch" if run.intent.batch_rows else "Step"
    return Plot(_TITLE, _HOW, _summary(measures), drawn, " ".join(reduced), key, across=across, sketchable=True)


def _bands(measures: Measures, index: int, fills: list[str], epochs: int) -> list[Json]:
    sources, epoch = measures.sources, measures.run.merged[index]
    steps, draws = len(measures.run.rows_per_step[index]), sources.count_draws(epoch)
    parts = min(max(draws // _DRAWS, _PARTS[0]), _PARTS[1], _MOST_POINTS // (epochs * len(fills)), steps)
    cuts = steps * np.arange(parts + 1) // parts  # between steps, so that a part shows the batches above it
    stops = measures.run.rows_per_step[index].cumsum()[cuts[1:-1] - 1]
    counts = sources.between(epoch, epoch.splits.searchsorted(stops) if sources.draws_batches else stops)
    edges = np.pad(100 * counts.cumsum(axis=1) / counts.sum(axis=1, keepdims=True), ((0, 0), (1, 0))).repeat(2, axis=0)
    x = (0.5 + cuts).repeat(2)[1:-1]
    band: Json = {"type": "scatter", "mode": "lines", "fill": "toself", "line": {"width": 0}}
    band |= {"x": pack(np.append(x, x[::-1]).round(2)), "hoveron": "fills", "hoverinfo": "text"}
    bands = []
    for source, (name, share) in enumerate(zip(sources.names, counts.sum(axis=0) / draws, strict=True)):
        y = np.append(edges[:, source], edges[::-1, source + 1])
        said = f"{as_text(name, 30)}: {percent(share)} of this epoch, against {percent(sources.asked[source])}"
        bands.append(band | {"name": as_text(name), "y": pack(y.round(1)), "fillcolor": fills[source], "text": said})
    return bands


def _asked(measures: Measures, index: int) -> Json:
    levels, steps = (100 * measures.sources.asked.cumsum()[:-1]).round(2), len(measures.run.rows_per_step[index])
    line = {"color": INK, "width": 2, "dash": "dash"}
    x, y = np.tile([0.5, steps + 0.5, np.nan], len(levels)), np.outer(levels, [1, 1, np.nan]).ravel()
    trace = {"type": "scatter", "mode": "lines", "name": ASKED, "hoverinfo": "skip"}
    return trace | {"x": pack(x), "y": pack(y), "line": line}


def _started_over(measures: Measures, index: int) -> tuple[Ints, Ints]:
    """The steps, from 1, and the sources."""
    run = measures.run
    epoch, at = run.train[0].epochs[index], pass_starts(run, run.train[0], index)
    at = at if run.intent.join else at[:0]  # without one, passes are not a source's own
    return epoch.splits.searchsorted(at, "right"), run.storage.sources_of(epoch.rows[at])


def _ran_out(measures: Measures, index: int) -> tuple[Ints, Ints]:
    """Where each gives its last row, if all its rows have then come, or if it stays away beyond luck."""
    run, sources, epoch = measures.run, measures.sources, measures.run.merged[index]
    last = np.full(len(sources.names), -1)
    last[run.storage.sources_of(epoch.rows)] = np.arange(len(epoch.rows))
    gone = (sources.passes[index] % 1 == 0) & (run.steps_per_epoch is None) & (not run.intent.replacement)
    if run.intent.join:
        left = (len(epoch.rows) - last) / (run.intent.join.item_rows if sources.draws_batches else 1)
        gone |= left * sources.asked / draws_alike(measures) > ONE_IN_A_MILLION
    which = np.flatnonzero(gone & (last >= 0))
    return run.rows_per_step[index].cumsum().searchsorted(last[which], "right") + 1, which


def _markers(measures: Measures, kind: str, steps: Ints, which: Ints, most: int) -> Json:
    """Each stands in the middle of the band that its source should have. A source gets so many at most."""
    asked, names = measures.sources.asked, measures.sources.names
    own = (np.flatnonzero(which == source) for source in range(len(names)))
    kept = np.concatenate([each[:: max(1, ceil(len(each) / most))] for each in own])
    steps, which = steps[kept], which[kept]
    trace = {"type": "scatter", "mode": "markers", "name": kind, "marker": _MARKERS[kind], "cliponaxis": False}
    unit = "batch" if measures.run.intent.batch_rows else "step"
    said = [
        f"{as_text(names[at], 12)} {kind.lower()} in {unit} {step:,}" for at, step in zip(which, steps, strict=True)
    ]
    y = (100 * (asked.cumsum() - asked / 2))[which].round(1)
    return trace | {"x": pack(steps), "y": pack(y), "hovertext": said, "hoverinfo": "text"}


def _summary(measures: Measures) -> str:
    sources = measures.sources
    tenths = sources.tenths.reshape(-1, len(sources.names))
    shares = (filled := tenths[tenths.any(axis=1)]) / filled.sum(axis=1, keepdims=True)
    each = zip(sources.names, shares.min(axis=0), shares.max(axis=0), sources.asked, strict=True)
    said = [
        f"{name} has {percent(low)} to {percent(high)} (against {percent(asked)})" for name, low, high, asked in each
    ]
    return f"In a tenth of an epoch, {listed(said)}."

"""Training: held-out accuracy against the step, in all and for each digit."""

import numpy as np

from ..analysis.training import SHUFFLES, Cost, words
from ..core.fields import Json
from ..core.storage import Classes
from .plot import ACCENT, ALERT, GRID, MUTED, VIRIDIS, KeyEntry, Plot, axis, figure, pack
from .scales import BARE_BOTTOM
from .shares import classes_name

_MAX_EPOCH_MARKS, _MAX_EPOCH_NAMES, _MAX_CLASS_NAMES = 30, 6, 5
_BAND = "rgba(128,140,160,0.35)"


def accuracy(cost: Cost, across: str) -> Plot:
    line = {"type": "scatter", "mode": "lines", "x": pack(cost.checked_at), "hovertemplate": "%{y:.0%}"}
    edge = line | {"line": {"width": 0, "color": MUTED}}
    low, high = cost.shuffled.min(0).round(4), cost.shuffled.max(0).round(4)
    outline = {"x": pack(np.append(cost.checked_at, cost.checked_at[::-1])), "y": pack(np.append(low, high[::-1]))}
    band = f"{SHUFFLES} full shuffles"
    traces = [
        edge
        | outline
        | {"name": band, "fill": "toself", "fillcolor": _BAND, "hovertemplate": None, "hoverinfo": "skip"},
        edge | {"name": "Worst full shuffle", "y": pack(low)},
        edge | {"name": "Best full shuffle", "y": pack(high)},
        line | {"name": "This order", "y": pack(cost.curve.round(4)), "line": {"color": ACCENT, "width": 2.5}},
    ]
    key = [KeyEntry("This order", "circle", ACCENT), KeyEntry(band, "square", _BAND)]
    if leak := cost.leak:
        for entry, values in (
            (KeyEntry("Validation, as shown", "diamond", ALERT), leak.seen),
            (KeyEntry("Validation, in truth", "diamond-open", ALERT), leak.true),
        ):
            marker = {"symbol": entry.symbol, "color": entry.colour, "size": 9}
            points = {"mode": "markers", "x": pack(leak.steps), "y": pack(values.round(4)), "cliponaxis": False}
            traces.append(line | points | {"name": entry.label, "marker": marker})
            key.append(entry)
    up = axis("Test accuracy", range=[0, 1.03], tickformat=".0%", fixedrange=True)
    drawn = figure(traces, yaxis=up, hovermode="x unified", **_steps_and_epochs(cost, GRID))
    how = "A stand-in model. Sound orders stay in the band."
    return Plot("What does this order cost?", how, words.result(cost), drawn, key=key, across=across)


def by_class(cost: Cost, classes: Classes, across: str) -> Plot:
    names = _names(cost, classes)
    lines = list(range(len(names)))
    # A cell reaches from the check before up to its own, so that it never shows what was learnt later.
    trace = {"type": "heatmap", "x": pack(cost.checked_at), "y": lines, "z": pack(cost.by_digit[1:].T.round(3))}
    trace |= {"zmin": 0, "zmax": 1, "zsmooth": False, "hovertemplate": "Class %{text}: %{z:.0%}<extra></extra>"}
    trace["text"] = [[name] * (len(cost.checked_at) - 1) for name in names]
    trace["colorscale"] = [[index / (len(VIRIDIS) - 1), colour] for index, colour in enumerate(VIRIDIS)]
    trace["colorbar"] = {"thickness": 10, "outlinewidth": 0, "xpad": 8, "ypad": 0, "tickformat": ".0%", "dtick": 0.5}
    named = slice(None, None, -(-len(lines) // _MAX_CLASS_NAMES))
    up = axis("Class", tickvals=lines[named], ticktext=names[named], fixedrange=True, showgrid=False, automargin=True)
    drawn = figure([trace], yaxis=up, **_steps_and_epochs(cost, "#ffffffb0"))
    last = cost.by_digit[-1]
    summary = f"In the end, accuracy runs from {last.min():.0%} for the worst class to {last.max():.0%} for the best."
    how = "A line that turns dark again was learnt, and lost."
    return Plot("Which classes are forgotten?", how, summary, drawn, across=across)


def _names(cost: Cost, classes: Classes) -> list[str]:
    """Of the classes that each digit stands for."""
    total, groups = len(classes.sizes), len(cost.digits)
    firsts = (-(-np.arange(groups + 1) * total // groups)).tolist()
    return [classes_name(classes, firsts[group], firsts[group + 1] - 1, 10) for group in range(groups)]


def _steps_and_epochs(cost: Cost, colour: str) -> Json:
    """The layout's x axis, with a line where an epoch ends."""
    ends = cost.steps.epoch_ends.tolist()
    every = -(-len(ends) // _MAX_EPOCH_MARKS)
    style = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "line": {"color": colour, "width": 1.5}}
    above = {"yref": "paper", "y": 1, "yanchor": "bottom", "xanchor": "right", "showarrow": False, "borderpad": 0}
    named = range(len(ends) - 1, -1, -len(ends) // _MAX_EPOCH_NAMES)
    prefix = "Epoch " if len(ends) <= 3 else "Ep. "
    return {
        "xaxis": axis("", (0, ends[-1]), fixedrange=True, showgrid=False),
        "shapes": [style | {"x0": end, "x1": end} for end in ends[every - 1 : -1 : every]],
        "annotations": [above | {"x": ends[index], "text": f"{prefix}{index + 1}"} for index in named],
        "margin": BARE_BOTTOM | {"t": 18},
    }

"""Class share against the step, beside what a full shuffle would give."""

import html

import numpy as np

from ..analysis.findings.classes import to_even_out
from ..analysis.measures import Measures
from ..core.arrays import splits_of
from ..core.fields import Json
from ..core.run import join
from ..core.storage import Classes
from .plot import CATEGORIES, VIRIDIS, KeyEntry, Plot, as_text, axis, figure, pack
from .scales import time_title

_TITLE = "Are the classes spread over the epoch?"
_HOW = "Each band is a class. Where one swells, that class comes more often than its share."
_MAX_BARS = 60


def class_shares(measures: Measures) -> Plot:
    run, classes = measures.run, measures.run.storage.classes
    if classes is None:
        return Plot(_TITLE, _HOW, "These rows have no classes. Give them some under Data.")
    if measures.class_drift is None:
        return Plot(_TITLE, _HOW, "The pipeline delivers nothing.")

    total = len(classes.sizes)
    groups = min(total, len(CATEGORIES))
    firsts = -(-np.arange(groups + 1) * total // groups)
    group_of_row = classes.of(join(run.merged).rows) * groups // total
    splits = splits_of(np.concatenate(run.rows_per_step))
    edges = np.unique(np.linspace(0, len(splits) - 1, _MAX_BARS + 1).round().astype(np.int64))
    sizes = np.diff(splits[edges])
    cells = np.repeat(np.arange(len(sizes)), sizes) * groups + group_of_row
    shares = np.bincount(cells, minlength=len(sizes) * groups).reshape(-1, groups) / sizes[:, None]
    wholes = {"Full<br>shuffle": measures.training_classes}
    if run.intent.mixture:
        wholes = {"By the<br>weights": measures.sources.class_sizes}
    elif len(measures.validated):
        wholes = {"All<br>train": measures.training_classes, "All<br>val": classes.count(measures.validated)}
    expected = np.array([np.add.reduceat(each, firsts[:-1]) / each.sum() for each in wholes.values()])
    beside = list(range(len(wholes)))

    traces: list[Json] = []
    key = []
    for group in range(groups):
        name = classes_name(classes, int(firsts[group]), int(firsts[group + 1]) - 1)
        colour = CATEGORIES[group] if groups == total else VIRIDIS[group]
        bar: Json = {"type": "bar", "name": name, "marker": {"color": colour, "line": {"width": 0}}}
        bar["hovertemplate"] = f"Class {name}: %{{y:.0%}}<extra></extra>"
        places = {"x": pack((edges[1:] + edges[:-1]) / 2), "width": pack(np.diff(edges))}
        traces.append(bar | places | {"y": pack(shares[:, group].round(4))})
        traces.append(bar | {"x": beside, "y": expected[:, group].tolist(), "width": 0.9, "xaxis": "x2"})
        key.append(KeyEntry(html.unescape(name), "square", colour))
    left = 1 - 0.12 * len(wholes)
    drawn = figure(
        traces,
        barmode="stack",
        xaxis=axis(time_title(run), (0, int(edges[-1])), domain=[0, left - 0.04], fixedrange=True, showgrid=False),
        xaxis2=axis(
            "", domain=[left, 1], anchor="y", fixedrange=True, tickvals=beside, ticktext=list(wholes), tickangle=0
        ),
        yaxis=axis("Share of rows", range=[0, 1], tickformat=".0%", fixedrange=True),
    )
    summary = f"Where classes come early or late, {to_even_out(measures.class_drift)}."
    reduced = f"{total:,} classes in {groups} groups." if groups < total else ""
    return Plot(_TITLE, _HOW, summary, drawn, reduced, key)


def classes_name(classes: Classes, first: int, last: int, most: int = 18) -> str:
    return " – ".join(as_text(classes.name(index), most) for index in sorted({first, last}))

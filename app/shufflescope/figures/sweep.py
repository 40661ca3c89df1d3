"""The sweep: class mix, class drift, memory and accuracy against one setting, in a small plot each."""

from collections.abc import Callable
from dataclasses import dataclass
from math import log10

from ..analysis.findings.classes import MAX_DRIFT, MIN_MIX
from ..analysis.sweep import SETTINGS, Axis, Outcome, Plan
from ..core.fields import Json
from ..core.words import count, size_text
from .plot import ALERT, CATEGORIES, CHARACTER, INK, KeyEntry, Plot, axis, figure, key_of

_SERIES = [(False, "As stored", "circle", CATEGORIES[0]), (True, "Pre-shuffled", "diamond", CATEGORIES[1])]
_SHADE = "rgba(224,52,31,0.14)"
_SHARE: Json = {"range": [-0.08, 1.15], "tickvals": [0, 0.5, 1], "ticktext": ["0", "0.5", "1"]}
_PERCENT = _SHARE | {"ticktext": ["0%", "50%", "100%"]}
_MOST_TICKS = 3  # four of these plots stand side by side on a projector

_Point = tuple[int, Plan, Outcome]  # with the plan's number


@dataclass(frozen=True)
class _Panel:
    measure: str
    title: str
    how: str
    label: str
    scale: Json
    spell: Callable[..., str] = "{:.2f}".format
    least: float | None = None  # that is good enough
    most: float | None = None
    note: str = ""


_MIX = _Panel(
    "class_mix", "Are batches mixed?", "At 1, as well as by a full shuffle.", "Class mix", _SHARE, least=MIN_MIX
)
_DRIFT = _Panel(
    "class_drift", "Do classes drift?", "At 0, none comes early or late.", "Class drift", _SHARE, most=MAX_DRIFT
)


def sweep(name: Axis, plans: list[Plan], outcomes: list[Outcome], best: int | None) -> dict[str, Plot]:
    """A plot for each measure that there is. `outcomes` are those of the first plans, as far as the sweep has come."""
    done = [(index, plans[index], each) for index, each in enumerate(outcomes) if plans[index].axis == name]
    values = [plan.value for plan in plans if plan.axis == name]
    return {
        f"swept_{panel.measure}": _plot(panel, SETTINGS[name], values, done, best)
        for panel in (_MIX, _DRIFT, _memory(plans, outcomes), _accuracy(plans, outcomes))
        if any(getattr(each, panel.measure) is not None for each in outcomes)
    }


def _memory(plans: list[Plan], outcomes: list[Outcome]) -> _Panel:
    budget = plans[0].scenario.memory_budget
    sizes = [size for size in (budget, *(each.buffer_bytes for each in outcomes)) if size] or [1]
    how = "What all buffers hold at least."
    return _Panel("buffer_bytes", "How much memory?", how, "Memory", _log(sizes, size_text), size_text, most=budget)


def _accuracy(plans: list[Plan], outcomes: list[Outcome]) -> _Panel:
    how = f"A stand-in model, after {count(plans[0].scenario.epochs, 'epoch')}."
    note = "Thinned." * any(outcome.is_thinned for outcome in outcomes)
    return _Panel("accuracy", "Does it learn?", how, "Accuracy", _PERCENT, "{:.0%}".format, note=note)


def _short(number: int) -> str:
    unit, letter = next(
        ((10**power, each) for power, each in ((9, "B"), (6, "M"), (3, "k")) if number >= 10**power), (1, "")
    )
    return f"{number / unit:g}{letter}"


def _log(values: list[int], spell: Callable[[int], str]) -> Json:
    """A log axis around the values, with a few round ticks. Plotly's own run into each other on so small a plot."""
    low, high = min(values), max(values)
    powers = [10**power for power in range(len(str(high))) if 10**power >= low]
    ticks = powers[:: -(-len(powers) // _MOST_TICKS)] if len(powers) > 1 else sorted({low, high})
    pad = 0.1 * log10(high / low) or 0.3
    span = [log10(low) - pad, log10(high) + pad]
    return {"type": "log", "range": span, "tickvals": ticks, "ticktext": [spell(each) for each in ticks]}


def _plot(panel: _Panel, across: str, values: list[int], done: list[_Point], best: int | None) -> Plot:
    traces = _series(panel, done, across)
    traces += [_ring(plan.value, getattr(each, panel.measure)) for number, plan, each in done if number == best]
    shaded = _shaded(panel)
    left = 26 + CHARACTER * max(map(len, panel.scale["ticktext"]))
    drawn = figure(
        traces,
        xaxis=axis("", fixedrange=True, tickangle=0, **_log(values, _short)),
        yaxis=axis(panel.label, fixedrange=True, **panel.scale),
        shapes=shaded,
        margin={"l": left, "r": 10, "t": 4, "b": 20},
    )
    drawn["layout"]["yaxis"]["title"]["standoff"] = 1000  # which is at the figure's edge
    key = key_of(traces) + [KeyEntry("Falls short", "square", _SHADE)] * bool(shaded)
    summary = f"{len(done)} of {len(values)} plans are measured; the table lists them."
    return Plot(panel.title, panel.how, summary, drawn, panel.note, key, across=across)


def _shaded(panel: _Panel) -> list[Json]:
    """The wrong side of the panel's bound, behind a dashed line."""
    if (bound := panel.least or panel.most) is None:
        return []
    edge = panel.scale["range"][panel.least is None]
    across = {"xref": "paper", "x0": 0, "x1": 1, "y0": bound, "layer": "below"}
    far = 10**edge if panel.scale.get("type") == "log" else edge
    return [
        across | {"type": "rect", "y1": far, "fillcolor": _SHADE, "line": {"width": 0}},
        across | {"type": "line", "y1": bound, "line": {"color": ALERT, "dash": "dash", "width": 1}},
    ]


def _ring(x: int, y: float | None) -> Json:
    marker = {"symbol": "circle-open", "color": INK, "size": 15, "line": {"width": 2}}
    trace = {"type": "scatter", "mode": "markers", "name": "That plan", "hoverinfo": "skip", "cliponaxis": False}
    return trace | {"x": [x], "y": [y], "marker": marker}


def _series(panel: _Panel, done: list[_Point], across: str) -> list[Json]:
    traces = []
    for preshuffled, series, symbol, colour in _SERIES:
        points = [
            (number, plan.value, y)
            for number, plan, outcome in done
            if plan.preshuffled == preshuffled and (y := getattr(outcome, panel.measure)) is not None
        ]
        numbers, xs, ys = ([point[part] for point in points] for part in range(3))
        trace: Json = {"type": "scatter", "mode": "lines+markers", "name": series, "x": xs, "y": ys}
        trace |= {"customdata": numbers, "hovertext": [panel.spell(y) for y in ys]}
        # The circles show from behind the diamonds, where the two agree.
        trace["marker"] = {"symbol": symbol, "color": colour, "size": 6 if preshuffled else 9}
        trace["line"] = {"color": colour, "width": 1.5}
        traces.append(trace | {"hovertemplate": f"{across} %{{x:,d}}: %{{hovertext}}<br>{series}<extra></extra>"})
    return traces

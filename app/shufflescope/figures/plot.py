"""What all figures share: their frame, their colours, and how arrays travel."""

import base64
import html
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.arrays import Mask
from ..core.fields import Json

Span = tuple[float, float]

INK, MUTED, GRID, PAPER = "#1b2330", "#566173", "#e3e7ee", "#ffffff"
ACCENT, ACCENT_SOFT, ALERT = "#2458d3", "#c5d5f8", "#e0341f"
DEEP = "#0a1f57"
# The page swaps these in dark mode. Colours that stand for data stay as they are.
DARK = {
    INK: "#e8ecf3",
    MUTED: "#a3adbd",
    GRID: "#2b3442",
    PAPER: "#171d27",
    ACCENT: "#7ea4ff",
    ACCENT_SOFT: "#2c4070",
    ALERT: "#ff5c45",
    DEEP: "#f2f6ff",
}
# Okabe and Ito's colour-blind-safe set, with three of Paul Tol's.
CATEGORIES = [
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9"),
    *("#d55e00", "#f0e442", "#882255", "#999999", "#6a58c4"),
]
VIRIDIS = ["#440154", "#482878", "#3e4989", "#31688e", "#26828e", "#1f9e89", "#35b779", "#6ece58", "#b5de2b", "#fde725"]
FONT = 'system-ui, -apple-system, "Segoe UI", Roboto, sans-serif'
CHARACTER = 7.7  # pixels, in the widest of the usual system fonts; static/js/figure/fit.js has the same
_MAX_LISTED = 600  # longer arrays travel as base64


@dataclass(frozen=True)
class KeyEntry:
    label: str
    symbol: str
    colour: str


@dataclass(frozen=True)
class Plot:
    title: str  # the question that it answers
    how: str  # how to read it, in one line
    summary: str  # what it shows, for those who cannot see it
    figure: Json | None = None  # None where there is nothing to draw; the summary then says why
    reduced: str = ""  # what was sampled, binned or left out
    key: list[KeyEntry] = field(default_factory=list)  # each marker in use
    hint: str = ""  # how to see more; only a plot that can be zoomed shows it
    across: str = ""  # the title of the x axis, where the page writes it beside the key to save a line
    sketchable: bool = False  # the figure keeps to what static/js/figure/sketch.js can paint


def figure(traces: list[Json], **layout: Any) -> Json:
    frame = {
        "font": {"family": FONT, "size": 12, "color": MUTED},
        "margin": {"l": 56, "r": 12, "t": 8, "b": 40},
        "paper_bgcolor": PAPER,
        "plot_bgcolor": PAPER,
        "showlegend": False,
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": INK, "bordercolor": INK, "font": {"color": PAPER, "family": FONT}},
    }
    return {"data": traces, "layout": frame | layout}


def axis(title: str, span: Span | None = None, **options: Any) -> Json:
    settings = {"title": {"text": title, "font": {"size": 12}}, "gridcolor": GRID, "zeroline": False, "type": "linear"}
    settings["ticks"] = ""
    settings["ticklabelstandoff"] = 3
    if span:
        settings["range"] = list(span)
        if abs(span[1] - span[0]) < 8:  # counts have no halves
            settings["dtick"] = 1
    return settings | options


def of_rows(epoch: int | None, marked: Mapping[str, Mask] | None = None) -> Json:
    """Says of a trace that its customdata are ids, so that the page can light them up.

    `marked` has, for each finding, which of them it is about. They travel as one bit each.
    """
    bits = {code: base64.b64encode(np.packbits(mask).tobytes()).decode() for code, mask in (marked or {}).items()}
    return {"meta": {"rows": True, "epoch": epoch, "marked": bits}}


def zoomable(window: Sequence[Span], whole: Sequence[Span]) -> Json:
    """A layout's meta, for zooming and panning by keyboard: what is in view and all there is, along x and y."""
    return {"window": dict(zip("xy", window, strict=True)), "whole": dict(zip("xy", whole, strict=True))}


def key_of(traces: list[Json]) -> list[KeyEntry]:
    """The named markers among the traces. The page draws the key itself, which is faster than Plotly's legend."""
    markers = {trace["name"]: trace["marker"] for trace in traces if "marker" in trace and trace["name"]}
    return [KeyEntry(name, marker["symbol"], marker["color"]) for name, marker in markers.items()]


def note(text: str, x: float, y: float, **options: Any) -> Json:
    return {"text": text, "x": x, "y": y, "xref": "paper", "yref": "paper", "showarrow": False} | options


def pack(array: NDArray[Any]) -> Any:
    """An array as plotly.js reads it. NaN is a gap."""
    if array.size <= _MAX_LISTED:
        return np.where(np.isnan(array), None, array).tolist() if array.dtype.kind == "f" else array.tolist()  # type: ignore[call-overload]
    if array.dtype.kind in "iu":
        low, high = array.min(), array.max()
        fits = (kind for kind in ("u1", "u2", "i4") if np.iinfo(kind).min <= low and high <= np.iinfo(kind).max)
        array = array.astype(next(fits, "f8"))  # plotly.js has no int64
    packed = {"dtype": array.dtype.str[1:], "bdata": base64.b64encode(array.tobytes()).decode()}
    return packed | ({"shape": ",".join(map(str, array.shape))} if array.ndim > 1 else {})


def as_text(label: str, most: int = 18) -> str:
    """Plotly reads tags such as <b> and <a href> in any text, and %{...} in templates."""
    short = label if len(label) <= most else f"{label[: most - 1]}…"
    return html.escape(short, quote=False).replace("%", "&#37;")

"""Axes that several figures share, and figures that stand side by side."""

from ..core.fields import Json
from ..core.run import Run
from .plot import Plot

BARE_BOTTOM = {"l": 60, "r": 12, "t": 8, "b": 20}  # margins, where the page writes the x axis's title
_LEAST_FONT = 7
_SPARED = (43, 14)  # pixels of its margins that a thumbnail gives to its cells


def time_title(run: Run) -> str:
    """Of an axis that runs through the whole training."""
    if not run.intent.batch_rows:
        return "Step, over all epochs"
    return f"Batch{' of each replica' * (len(run.train) > 1)}, over all epochs"


def share_scales(plots: list[Plot]) -> None:
    """Changes the plots so that each axis has one range that covers them all."""
    figures = [plot.figure for plot in plots if plot.figure]
    layouts: list[Json] = [each["layout"] for each in figures]
    spans = [_spans(layout) for layout in layouts]
    for name in {name for layout in layouts for name in layout if name.startswith(("xaxis", "yaxis"))}:
        axes = [layout[name] for layout in layouts if name in layout]
        ends = [end for axis in axes for end in axis["range"]]
        downwards = axes[0]["range"][0] > axes[0]["range"][1]
        for axis in axes:
            axis["range"] = sorted([min(ends), max(ends)], reverse=downwards)
            if max(ends) - min(ends) >= 8:
                axis.pop("dtick", None)
    for drawn, before in zip(figures, spans, strict=True):
        _shrink_ids(
            drawn["data"], min(own / shared for own, shared in zip(before, _spans(drawn["layout"]), strict=True))
        )
    for layout in layouts:
        for name in layout:
            if name.startswith(("xaxis", "yaxis")):
                layout[name]["fixedrange"] = True


def _spans(layout: Json) -> list[float]:
    return [abs(end - start) for start, end in (layout[name]["range"] for name in ("xaxis", "yaxis"))]


def _shrink_ids(traces: list[Json], factor: float) -> None:
    """A wider range makes smaller cells."""
    for trace in traces:
        if "texttemplate" in trace:
            trace["textfont"] = {"size": int(trace["textfont"]["size"] * factor)}
            if trace["textfont"]["size"] < _LEAST_FONT:
                del trace["text"], trace["texttemplate"]


def before_trimming(size: tuple[int, int]) -> tuple[int, int]:
    """The size to draw heatmaps for, so that they fit the given one once `trim` has taken their margins."""
    return size[0] + _SPARED[0], size[1] + _SPARED[1]


def trim(heatmaps: Plot) -> None:
    """Makes a thumbnail, without the colour bar and the numbers of the places."""
    if not heatmaps.figure:
        return
    layout = heatmaps.figure["layout"]
    layout["margin"] = layout["margin"] | {"l": 36, "r": 24}
    nothing: Json = {"tickvals": [], "ticktext": []}
    layout["coloraxis"] |= {
        "showscale": False,
        "colorbar": layout["coloraxis"]["colorbar"] | nothing | {"thickness": 0},
    }
    if "tickvals" not in layout["xaxis"]:  # or else they name the lanes
        layout["margin"]["b"] = 6
        for name in layout:
            if name.startswith("xaxis"):
                layout[name] |= nothing

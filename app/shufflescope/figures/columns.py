"""A column for each epoch in view. The heatmaps and the displacement share it, so each stands under its own."""

from dataclasses import dataclass

from ..core.fields import Json
from ..core.run import Run
from .colours import Colouring
from .plot import CHARACTER, INK, note

_GAP = 14  # pixels between epochs
_LEAST_LABEL = 5  # characters, so that the plots stay put while their numbers grow


@dataclass(frozen=True)
class Columns:
    epochs: range
    total: int  # of the run's epochs
    width: int  # of the whole figure, in pixels
    left: int  # room for the y axis
    right: int  # for the colour bar
    gap: int

    @property
    def inner(self) -> int:
        return max(self.width - self.left - self.right, 120)

    @property
    def each(self) -> float:
        """The width of one column."""
        return (self.inner - self.gap * (len(self.epochs) - 1)) / len(self.epochs)

    def domain(self, place: int) -> list[float]:
        start = place * (self.each + self.gap) / self.inner
        return [start, min(1, start + self.each / self.inner)]

    def margin(self, top: int) -> Json:
        return {"l": self.left, "r": self.right, "t": top, "b": 20}

    def headings(self) -> list[Json]:
        of = f" of {self.total:,}" * (len(self.epochs) < self.total)
        style = {"xanchor": "center", "yanchor": "bottom", "font": {"color": INK, "size": 12, "weight": 600}}
        return [
            note(f"Epoch {index + 1}{of}", sum(self.domain(place)) / 2, 1, **style)
            for place, index in enumerate(self.epochs)
        ]


def suffix_of(place: int) -> str:
    """As in Plotly's names for the x axes: xaxis, xaxis2, and so on."""
    return str(place + 1) if place else ""


def columns_for(run: Run, epochs: range, width: int, colouring: Colouring) -> Columns:
    steps = max(epoch.steps for stream in run.streams for epoch in stream.epochs)
    left = 20 + CHARACTER * max(_LEAST_LABEL, min(len(f"{steps:,}"), 9))
    right = max(44, 24 + CHARACTER * colouring.longest_tick)
    gap = _GAP * (3 if len(run.streams) > 1 else 1)
    return Columns(epochs, len(run.streams[0].epochs), width, round(left + 0.5), round(right + 0.5), gap)

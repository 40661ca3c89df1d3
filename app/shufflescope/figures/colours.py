"""What the colour of a row stands for. The scales are the same in every view."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from html import unescape
from itertools import pairwise

import numpy as np

from ..analysis.findings.classes import class_drift, poor_class_mix
from ..analysis.measures import Measures
from ..core.arrays import Ints
from ..core.fields import Json
from ..core.run import Epoch, Run
from ..core.storage import Storage
from .origins import workers_at
from .plot import CATEGORIES, VIRIDIS, as_text

COLOURS = ("id", "source", "class", "pass", "file", "worker")
_TICK = 10  # characters of a name on the colour bar


@dataclass(frozen=True)
class Colouring:
    name: str
    first: int
    last: int
    values: Callable[[Epoch, Ints], Ints]  # of the rows at the given positions
    label: Callable[[int], str] | None = None  # where values have names

    @property
    def _categorical(self) -> bool:
        return self.name != "id" and self.last - self.first < len(CATEGORIES)

    def text(self, value: int, most: int = 30) -> str:
        return as_text(self.label(value), most) if self.label else f"{value:,}"

    @property
    def _ticks(self) -> list[int]:
        if self._categorical:
            return list(range(self.first, self.last + 1))
        return sorted({min(self.first + (self.last - self.first + 1) * part // 4, self.last) for part in range(5)})

    @property
    def longest_tick(self) -> int:
        """In characters."""
        return max(len(unescape(self.text(tick, _TICK))) for tick in self._ticks)

    def axis(self) -> Json:
        """A Plotly coloraxis."""
        count = self.last - self.first + 1
        if self._categorical:
            scale = [[(index + edge) / count, CATEGORIES[index]] for index in range(count) for edge in (0, 1)]
        else:
            scale = [[index / (len(VIRIDIS) - 1), colour] for index, colour in enumerate(VIRIDIS)]
        ticks = self._ticks
        texts = [self.text(tick, _TICK) for tick in ticks]
        bar = {"thickness": 10, "outlinewidth": 0, "x": 1, "xpad": 8, "ypad": 0, "tickvals": ticks, "ticktext": texts}
        return {"cmin": self.first - 0.5, "cmax": self.last + 0.5, "colorscale": scale, "colorbar": bar}

    def fills(self, values: list[int]) -> list[str]:
        """The colour of each, or "" for one that is not on the scale."""
        axis = self.axis()
        shares = {value: (value - axis["cmin"]) / (axis["cmax"] - axis["cmin"]) for value in set(values)}
        known = {value: _colour(axis["colorscale"], share) for value, share in shares.items()}
        return [known[value] for value in values]


def _colour(scale: list[tuple[float, str]], share: float) -> str:
    for (low, start), (high, stop) in pairwise(scale):
        if low <= share < high:
            ends = zip(bytes.fromhex(start[1:]), bytes.fromhex(stop[1:]), strict=True)
            return "#" + bytes(round(a + (share - low) / (high - low) * (b - a)) for a, b in ends).hex()
    return ""


def _by_source(storage: Storage) -> Colouring:
    names = [each.name for each in storage.data.parts]
    return Colouring(
        "source", 0, len(names) - 1, lambda epoch, at: storage.sources_of(epoch.rows[at]), names.__getitem__
    )


def source_fills(storage: Storage) -> dict[str, str]:
    """The colour of each, by its name."""
    names = [each.name for each in storage.data.parts]
    return dict(zip(names, _by_source(storage).fills(list(range(len(names)))), strict=True))


def colourings(run: Run) -> dict[str, Colouring]:
    start, classes = run.storage.data.start, run.storage.classes
    last_pass = max(int(epoch.passes.max(initial=0)) for stream in run.streams for epoch in stream.epochs)
    found = [Colouring("id", start, start + run.storage.size - 1, lambda epoch, at: epoch.rows[at] + start)]
    if run.storage.data.sources:
        found.append(_by_source(run.storage))
    if classes:
        label = classes.name if classes.names else None
        found.append(Colouring("class", 0, len(classes.sizes) - 1, lambda epoch, at: classes.of(epoch.rows[at]), label))
    found.append(Colouring("pass", 1, last_pass + 1, lambda epoch, at: epoch.passes[at] + np.int64(1)))
    if (files := run.storage.data.file_count) > len(run.storage.data.parts):
        found.append(Colouring("file", 0, files - 1, lambda epoch, at: run.storage.files_of(epoch.rows[at])))
    workers = [epoch.workers for stream in run.train for epoch in stream.epochs if epoch.workers is not None]
    if workers:
        found.append(Colouring("worker", 0, max(int(each.max(initial=0)) for each in workers), workers_at))
    return {each.name: each for each in found}


def on_one_scale(colourings: list[Colouring]) -> list[Colouring]:
    """For figures that stand side by side. Where values have names, each figure keeps its own."""
    first, last = min(each.first for each in colourings), max(each.last for each in colourings)
    return [each if each.label else replace(each, first=first, last=last) for each in colourings]


def choose(measures: Measures, available: dict[str, Colouring], wanted: str | None) -> Colouring:
    if wanted in available:
        return available[wanted]
    if "source" in available and not (poor_class_mix.check(measures) or class_drift.check(measures)):
        return available["source"]
    return available["class" if "class" in available else "pass" if measures.passes_mix else "id"]

"""The three ways to restore a job, beside the job that never died."""

from dataclasses import replace

import numpy as np
from pydantic import BaseModel

from ...analysis.findings.restart import in_words
from ...analysis.findings.rule import in_every_epoch
from ...analysis.restarts import Damage, damage_of
from ...core.arrays import Ints
from ...core.edit import changed
from ...core.errors import ScenarioError
from ...core.fields import controls_of
from ...core.meter import Meter
from ...core.run import Run
from ...core.scenario import Restart
from ...document import Scenario, from_document
from ...figures import batches, colours
from ...figures.plot import Plot
from ...figures.scales import before_trimming, share_scales, trim
from ...figures.view import ZoomWindow
from ...frameworks import execute

_LISTED, _HEADING = 12, 18
_WAYS = controls_of(Restart)["restore"].choice_labels


class Restored(BaseModel):
    title: str
    restore: str | None  # None for the job that never died
    is_bad: bool = False
    said: str
    listed: list[str] = []
    plot: Plot | None = None


def ways_to_restore(scenario: Scenario, run: Run, colour: str, size: tuple[int, int], meter: Meter) -> list[Restored]:
    """`run` is the scenario's own, and `size` that of one plot."""
    if not (run.unbroken and run.restart):
        return []
    epoch, lost = run.restart.epoch, damage_of(run).too_seldom
    said = "The marked rows are those that your way misses." if len(lost) else "What the job would have got."
    plot = _heatmap(run.unbroken, epoch, lost, colour, size)
    sides = [Restored(title="Never died", restore=None, said=said, plot=plot)]
    for way, label in _WAYS.items():
        try:
            other = dict(changed(scenario, restart=changed(run.restart, restore=way)))
            own = run if way == run.restart.restore else execute(from_document(other), meter)
        except ScenarioError as error:
            sides.append(Restored(title=label.capitalize(), restore=way, said=error.detail[0]["msg"]))
            continue
        damage = damage_of(own)
        sides.append(
            Restored(
                title=label.capitalize(),
                restore=way,
                is_bad=bool(damage),
                said=_verdict(own, damage),
                listed=_listed(damage, own.storage.data.start),
                plot=_heatmap(own, epoch, damage.too_often, colour, size),
            )
        )
    plots = [side.plot for side in sides if side.plot]
    share_scales(plots)
    for plot in plots:
        trim(plot)
        if plot.figure:  # all show one epoch, which the page names once
            plot.figure["layout"]["annotations"], plot.figure["layout"]["margin"]["t"] = [], 2
    return sides


def _verdict(run: Run, damage: Damage) -> str:
    if damage:
        words = in_words(damage)
        return f"{words[0].upper()}{words[1:]}."
    assert run.unbroken
    pairs = zip(run.merged, run.unbroken.merged, strict=True)
    is_same = all(np.array_equal(one.rows, other.rows) for one, other in pairs)
    return "It goes on as if it had never died." if is_same else "Another order, and no row is the worse for it."


def _listed(damage: Damage, start: int) -> list[str]:
    lists = {"Too often": damage.too_often, "Too seldom": damage.too_seldom}
    return [
        f"{name}: {', '.join(map(str, rows[:_LISTED] + start))}{', …' * (len(rows) > _LISTED)}"
        for name, rows in lists.items()
        if len(rows)
    ]


def _heatmap(run: Run, epoch: int, marked: Ints, colour: str, size: tuple[int, int]) -> Plot:
    available = colours.colourings(run)
    plot = batches.batches(
        run,
        available.get(colour, available["id"]),
        range(epoch, epoch + 1),
        before_trimming((size[0], size[1] + _HEADING)),
        ZoomWindow(),
        among=1 + len(_WAYS),
        findings={"marked": in_every_epoch(marked)},
        problem="marked",
    )
    return replace(plot, hint="")

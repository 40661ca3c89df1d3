"""The three ways to restore a job, beside the job that never died."""

from dataclasses import replace

import numpy as np
from pydantic import BaseModel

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

_LISTED, _CHARACTERS = 12, 32  # the most ids of one list, and the room that they have
_HEADING = 18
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
    said = "Marked: the rows that your restart loses." if len(lost) else "What the job would have got."
    sides = [Restored(title="Never died", restore=None, said=said)]
    drawn = [(sides[0], run.unbroken, lost)]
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
                said=_verdict(own, damage, run.unbroken),
                listed=_listed(damage, own.storage.data.start),
            )
        )
        drawn.append((sides[-1], own, damage.too_often))
    steps = max(stream.epochs[epoch].steps for _, own, _ in drawn for stream in own.streams)
    for side, own, marked in drawn:
        side.plot = _heatmap(own, epoch, marked, colour, size, steps)
    plots = [side.plot for side in sides if side.plot]
    share_scales(plots)
    for plot in plots:
        trim(plot)
        if plot.figure:  # all show one epoch, which the page names once
            plot.figure["layout"]["annotations"], plot.figure["layout"]["margin"]["t"] = [], 2
    return sides


def _verdict(run: Run, damage: Damage, never_died: Run) -> str:
    if damage.replays is not None:
        return f"The order of epoch {damage.replays + 1} comes back."
    if damage:
        return "It gets the wrong rows."
    if _is_alike(run, never_died):
        return "It goes on as if it had never died."
    if run.unbroken and _is_alike(run, run.unbroken):
        return "With this loader the order is another from the start. It goes on as if it had never died."
    return "Another order, and no row is the worse for it."


def _is_alike(one: Run, other: Run) -> bool:
    return all(np.array_equal(own.rows, its.rows) for own, its in zip(one.merged, other.merged, strict=True))


def _listed(damage: Damage, start: int) -> list[str]:
    lists = {"too often": damage.too_often, "too seldom": damage.too_seldom}
    return [f"{len(rows):,} {name}: {_some(rows + start)}" for name, rows in lists.items() if len(rows)]


def _some(ids: Ints) -> str:
    """As many as fit in two lines, and a count of the rest."""
    names = list(map(str, ids[:_LISTED]))
    if len(names) == len(ids) and len(", ".join(names)) <= _CHARACTERS + len(" and 10 more"):
        return ", ".join(names)
    while len(", ".join(names)) > _CHARACTERS:
        names.pop()
    return f"{', '.join(names)} and {len(ids) - len(names):,} more"


def _heatmap(run: Run, epoch: int, marked: Ints, colour: str, size: tuple[int, int], steps: int) -> Plot:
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
        least_steps=steps,
    )
    return replace(plot, hint="")

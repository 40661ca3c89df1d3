"""The rule about a job that died and was restarted."""

from dataclasses import replace

import numpy as np

from ...core.arrays import Ints, occurrences_of, union
from ...core.concerned import Concerned
from ...core.words import count
from ..measures import Measures
from ..restarts import Damage, damage_of
from .rule import Observation, among, rule


@rule(
    "bad-restart",
    when="a restart has rows trained on more or less often than without it, or brings an earlier order back",
    usual_fix="save and load the iterator's state; seed by the epoch's number",
    why="A checkpoint of the model does not say where the data stood. A new process begins with its first seeds, so "
    "unless it is led back to that place, it trains on some rows again and never gets to others. A job that dies "
    "often sees the same few rows over and over.",
)
def bad_restart(measures: Measures) -> Observation | None:
    run, unbroken = measures.run, measures.run.unbroken
    if not (damage := damage_of(run)) or not (unbroken and run.restart):
        return None

    def in_excess(epoch: int) -> Ints:
        got, meant = (occurrences_of(damage.too_often, each.merged[epoch].rows) for each in (run, unbroken))
        return damage.too_often[np.flatnonzero(got > meant)]

    found = observed(damage, run.restart.epoch)
    return replace(found, marks=found.marks and among(in_excess))


def observed(damage: Damage, broken: int) -> Observation:
    """Only the rows that come too often are marked. The others are not there."""
    rows, extra = union([damage.too_often, damage.too_seldom]), damage.too_often
    return Observation(
        f"After the restart, {in_words(damage)}.",
        marks=among(lambda epoch: extra if epoch == broken else extra[:0]) if len(extra) else None,
        rows=(lambda: Concerned("trained on more or less often because of the restart", rows)) if len(rows) else None,
        replays=damage.replays,
    )


def in_words(damage: Damage) -> str:
    parts: list[str] = []
    for how, rows in (("too often", len(damage.too_often)), ("too seldom", len(damage.too_seldom))):
        if rows:
            parts.append(
                f"{rows:,} {how}" if parts else f"{count(rows, 'row')} {'comes' if rows == 1 else 'come'} {how}"
            )
    said = " and ".join(parts)
    return (
        said
        if damage.replays is None
        else f"{said}{', and ' * bool(said)}epoch {damage.replays + 1}'s order comes back"
    )

"""The rule about a job that died and was restarted."""

from ...core.arrays import union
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
    if not (damage := damage_of(measures.run)):
        return None
    return observed(damage, measures.run.restart.epoch if measures.run.restart else 0)


def observed(damage: Damage, since: int) -> Observation:
    rows = union([damage.too_often, damage.too_seldom])
    return Observation(
        f"After the restart, {in_words(damage)}.",
        marks=among(lambda epoch: rows if epoch >= since else rows[:0]),
        rows=(lambda: Concerned("trained on more or less often because of the restart", rows)) if len(rows) else None,
    )


def in_words(damage: Damage) -> str:
    often = (("too often", len(damage.too_often)), ("too seldom", len(damage.too_seldom)))
    parts = [f"{count(rows, 'row')} {'comes' if rows == 1 else 'come'} {how}" for how, rows in often if rows]
    if damage.replays is not None:
        parts.append(f"the order of epoch {damage.replays + 1} comes back")
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))

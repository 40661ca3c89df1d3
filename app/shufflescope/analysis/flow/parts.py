"""What a replay is told in: boxes, the items in them, and moves."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ...core.trace import Station


class SourceLane(NamedTuple):
    """Its name is the user's, and so must not pass for one of ours."""

    name: str


Lane = tuple[str | SourceLane, ...]  # such as ("Replica 0", "Worker 1"); its start names the lane that it is a part of
TRAINING, VALIDATION = "Training", "Validation"


class Box(NamedTuple):
    """One lane's copy of a station."""

    station: Station
    lane: Lane


class Item(NamedTuple):
    """A row, a batch, a file, or an open file with the rows that it has left."""

    keys: tuple[int, ...]  # of its first rows
    rows: int  # how many it has in all
    is_batch: bool = False
    file: int | None = None
    worker: int | None = None


class Holding(NamedTuple):
    items: Sequence[Item] = ()  # some of them, if there are many
    total: int = 0
    dropped: bool = False


Kind = Literal[
    "begin",  # an epoch, or the window
    "move",  # one item travels
    "deliver",  # and reaches the loop
    "rush",  # many travel at once
    "again",  # an input starts over
    "note",
]


@dataclass(frozen=True)
class Move:
    kind: Kind
    sentence: str
    route: Sequence[Box] = ()
    item: Item | None = None


def lane_name(lane: Lane) -> str:
    ours = [part for part in lane if isinstance(part, str)]
    if source := source_of(lane):
        return ", ".join(filter(None, [lane_name(tuple(part for part in ours if part != TRAINING)), source.name]))
    return ", ".join([part for part in ours if part != TRAINING] or ours).capitalize()


def source_of(lane: Lane) -> SourceLane | None:
    return next((part for part in lane if isinstance(part, SourceLane)), None)

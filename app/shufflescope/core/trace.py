"""What entered and left each part of a pipeline, as an engine reports it for Flow.

An engine reports a `Visit` for each opening of a `Station`, linked to the visits that fed it, and hands the last one
to `Trace.deliver`. It need not report an operator that changes nothing: rows are shown passing through it.
Values are keys, pass * stride + row, and number files up to a station that opens them.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from inspect import cleandoc
from typing import Literal, NamedTuple

from .arrays import Ints
from .data import Data
from .items import Items
from .operator import Operator, Trait

Role = Literal[
    "source",  # has no input
    "open",  # turns files into their rows
    "buffer",  # holds items, and hands them out in another order
    "sampler",  # a buffer that takes all of its input at once
    "picker",  # a sampler that keeps what it draws
    "batch",
    "unbatch",
    "filter",  # hands on some items, and drops the others
    "cache",  # keeps a copy of what passes; with no input, it replays
    "repeat",  # reads one input after another
    "deal",  # sends each item through one of its lanes
    "join",  # takes from its inputs in turns
    "pass",
    "loop",  # where items are delivered
]
_ROLES: dict[Trait, Role] = {
    Trait.SHUFFLES: "buffer",
    Trait.BATCHES: "batch",
    Trait.UNBATCHES: "unbatch",
    Trait.REPEATS: "repeat",
    Trait.CACHES: "cache",
    Trait.READS_FILES: "open",
    Trait.JOINS: "join",
    Trait.DROPS_ROWS | Trait.SHARDS: "filter",
}
FIRST, LAST = -100, 10**9  # stations that are no operators count their places from one of these
DROPPED, NOT_ITS_SHARE = "dropped", "not in this lane's share"


@dataclass(frozen=True)
class Station:
    place: float  # stations stand in this order; an operator's is its place in the pipeline
    name: str
    role: Role
    about: str  # what it does, in a sentence or two
    size: int = 0  # of a buffer or a batch
    fate: str = DROPPED  # what the items are that a filter does not hand on
    operator: int | None = None


def station_of(op: Operator, place: int) -> Station:
    role: Role = next((role for traits, role in _ROLES.items() if op.has(traits)), "pass")
    if role == "buffer" and not op.has_buffer():
        role = "sampler"
    fate = (
        NOT_ITS_SHARE if op.has(Trait.SHARDS) else "not in this part of the split" if op.has(Trait.SPLITS) else DROPPED
    )
    size = op.size if role in ("buffer", "batch") else 0
    return Station(place, op.op, role, " ".join(cleandoc(op.__doc__ or "").split()), size, fate, place)


def stored_rows(data: Data) -> Station:
    if data.split:
        about = "The split was made once, before training. Each lane reads only its own part of the stored rows."
        return Station(FIRST, "Split data", "source", about)
    return Station(FIRST, "Data", "source", "The rows in the order in which they are stored.")


def validation_batches(size: int) -> Station:
    return Station(LAST, "batch", "batch", "Groups the validation rows into batches of their own size.", size)


def stride_of(data: Data) -> int:
    """Leaves room for every row and every file, and one value to spare."""
    return max(data.size, data.file_count) + 1


class Stock(NamedTuple):
    """All that a source or a cache has, of which only the start may have been read."""

    size: int
    between: Callable[[int, int], Items]


@dataclass(eq=False)
class Visit:
    """One opening of a station. Inputs are read one after another, unless there are `turns`."""

    station: Station
    parts: list[Items] = field(default_factory=list)  # what left it
    inputs: list["Visit"] = field(default_factory=list)
    ended: bool = True  # it was asked for more than it had
    # For a buffer or a sampler: how many items it had asked for before each of the given outputs.
    needs: Callable[[Ints], Ints] | None = None
    picks: Ints | None = None  # which arrival each output is; needed only where a key can arrive twice
    turns: Ints | None = None  # the input that each arrival comes from, or the lane that each item is dealt to
    lanes: Sequence[str] = ()  # the names of those, if each is to be a lane of its own
    first_pass: int = 0  # whoever reads it adds this to its passes
    stock: Stock | None = None

    @property
    def length(self) -> int:
        return sum(map(len, self.parts))

    def then(self, station: Station, items: Items, picks: Ints | None = None) -> "Visit":
        return Visit(station, [items], [self], picks=picks)


class Delivery(NamedTuple):
    """The outputs of a visit that one epoch of one loop read."""

    visit: Visit
    start: int
    stop: int


class Trace:
    """Keeps the deliveries of some replicas in some epochs. An engine may skip the others."""

    def __init__(self, replicas: range, epochs: range) -> None:
        self.replicas, self.epochs = replicas, epochs
        self.deliveries: dict[tuple[int, int, bool], Delivery] = {}  # by replica, epoch and whether it validates
        self.current: Visit | None = None

    def wants(self, replica: int, epoch: int) -> bool:
        return replica in self.replicas and epoch in self.epochs

    def deliver(self, replica: int, epoch: int, visit: Visit, start: int = 0, validating: bool = False) -> None:
        """The loop has read all of the visit's outputs so far, from `start` on."""
        if self.wants(replica, epoch):
            self.deliveries[replica, epoch, validating] = Delivery(visit, start, visit.length)

    def open(self, station: Station) -> Visit:
        """A new visit, as the next input of the one that is at work."""
        visit = Visit(station, ended=False)
        if self.current:
            self.current.inputs.append(visit)
        return visit

    @contextmanager
    def at_work(self, visit: Visit) -> Iterator[None]:
        outer, self.current = self.current, visit
        try:
            yield
        finally:
            self.current = outer

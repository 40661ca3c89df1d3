"""What all cursors of one replay share: the run's data, how much is shown, and the boxes met so far."""

from dataclasses import dataclass, field, replace

from ...core.items import Items
from ...core.meter import Meter
from ...core.operator import Stages, Trait, before_first
from ...core.storage import Storage
from ...core.trace import Station, station_of, stride_of
from .parts import VALIDATION, Box, Item, Lane, source_of

_ROWS_OF_A_BATCH = 16


@dataclass(frozen=True)
class Setting:
    """What a visit's place in the pipeline tells about it."""

    lane: Lane
    first_pass: int = 0
    of_files: bool = False
    worker: int | None = None
    later: frozenset[int | None] = frozenset()  # the operators that come after it


@dataclass
class Stage:
    storage: Storage
    meter: Meter
    stages: Stages
    file_noun: str
    most_lanes: int  # of one station's, such as workers
    most_sources: int
    most_rows: int  # shown in one box
    boxes: dict[Box, None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.stride = stride_of(self.storage.data)
        self.rows_of_a_batch = min(_ROWS_OF_A_BATCH, self.most_rows // 2)
        self.join = next((place for place, op in self.stages if op.has(Trait.JOINS)), -1)
        self.stations = [station_of(op, place) for place, op in self.stages]

    def box(self, station: Station, lane: Lane) -> Box:
        self.boxes[box := Box(station, lane)] = None
        return box

    def stands_in(self, operator: Station, lane: Lane) -> bool:
        """An operator before a join stands in the lanes of its sources, and any other in no source's lane."""
        if not (source := source_of(lane)):
            return operator.place >= self.join
        return operator.place < self.join and dict(self.stages)[int(operator.place)].acts_on(source.name)

    def between(self, first: Station, last: Station, setting: Setting) -> list[Box]:
        """The operators that the engine did not report, since they change nothing."""
        count = len(before_first(self.stages, Trait.SPLITS) if VALIDATION in setting.lane else self.stages)
        own = (each for each in self.stations[:count] if self.stands_in(each, setting.lane))
        unreported = (each for each in own if first.place < each.place < last.place)
        return [self.box(idle(each), setting.lane) for each in unreported if each.operator not in setting.later]

    def item(self, items: Items, index: int, setting: Setting) -> Item:
        start, stop = index, index + 1
        for level in items.splits:
            start, stop = int(level[start]), int(level[stop])
        shown = items.values[start : min(stop, start + self.rows_of_a_batch)].tolist()
        keys = tuple(key + setting.first_pass * self.stride for key in shown)
        if setting.of_files:
            return Item((), 0, file=keys[0], worker=setting.worker)
        return Item(keys, stop - start, bool(items.splits), worker=setting.worker)

    def room_for(self, items: Items) -> int:
        """How many such items one box shows."""
        rows = len(items.values) // max(len(items), 1)
        return max(2, self.most_rows // max(1, min(rows, self.rows_of_a_batch)))

    def noun(self, items: Items, setting: Setting) -> tuple[str, str]:
        """For one such item, and for several."""
        if setting.of_files:
            return self.file_noun, f"{self.file_noun}s"
        return ("batch", "batches") if items.splits else ("row", "rows")


def idle(station: Station) -> Station:
    """An operator that holds nothing and drops nothing in this run."""
    if station.role in ("pass", "repeat"):
        return station
    return replace(station, role="pass", about=f"{station.about} In this picture it holds nothing and drops nothing.")

"""Flow as the page plays it: stations, lanes, and a frame for each move. The page only lays these out."""

from dataclasses import dataclass, field

import numpy as np

from ..analysis.flow import Place, Replay
from ..analysis.flow.parts import VALIDATION, Box, Holding, Item, Kind, Lane, Move, lane_name, source_of
from ..analysis.flow.stage import idle
from ..core.items import Items
from ..core.run import Epoch
from ..core.trace import Role, Station
from .colours import Colouring, source_fills

_MOST_FRAMES = 320
_MOST_BYTES = 110_000  # two more frames may follow, and each can be large
_MORALS = {
    "buffer": "Nothing can be drawn before it has come in, so a small buffer mixes only neighbours.",
    "batch": "It changes no order, and hands on each batch as one item.",
    "repeat": "Each trip through the data is a pass.",
    "cache": "While it replays, the stations before it do not run.",
    "filter": "What it does not hand on is shown struck out.",
}


@dataclass(frozen=True)
class FlowStation:
    name: str
    role: Role
    size: int  # of a buffer or a batch
    detail: str
    about: str


@dataclass(frozen=True)
class FlowBox:
    """A station's copy in one lane, or in several neighbouring ones."""

    station: int
    first_lane: int
    lanes: int
    lane_name: str
    source: str  # with which that name ends, in a source's lane
    source_fill: str


@dataclass(frozen=True)
class FlowChips:
    """A chip is a row or a file. These lists have an entry for each."""

    ids: list[int] = field(default_factory=list)
    passes: list[int] = field(default_factory=list)
    fills: list[str] = field(default_factory=list)  # empty where the colouring says nothing about it
    files: list[int] = field(default_factory=list)  # the chips that are files


@dataclass(frozen=True)
class FlowItem:
    chips: list[int]
    more: int  # rows that it has beyond those
    grouped: bool  # a batch, or an open file


@dataclass(frozen=True)
class FlowContent:
    box: int
    slots: list[int]  # the item in each; -1 where one has left
    total: int
    dropped: bool


@dataclass(frozen=True)
class FlowFrame:
    kind: Kind
    sentence: str
    epoch: int
    step: int
    route: list[int]  # boxes
    item: int | None  # that travels along it
    changes: list[FlowContent]


@dataclass(frozen=True)
class FlowFilm:
    stations: list[FlowStation]
    boxes: list[FlowBox]
    chips: FlowChips
    items: list[FlowItem]
    frames: list[FlowFrame]
    file_noun: str
    note: str  # on the lanes that are not drawn
    start: Place
    next: Place | None
    epochs: int
    steps: int  # of training, in the first epoch of the window
    step_noun: str
    replicas: int  # how many there are to choose from, or 0 if all are drawn


def film(replay: Replay, colouring: Colouring) -> FlowFilm:
    reel = _Reel(replay)
    for move in replay.moves(lambda: reel.is_full):
        reel.add(move)
    boxes = _with_idle_operators(
        [*reel.boxes, *(each for each in replay.stage.boxes if each not in reel.boxes)], replay
    )
    lanes = _leaves([box.lane for box in replay.stage.boxes])
    # An operator stands in one column, even if the framework runs it differently for some source.
    columns = {_column(box.station): box.station for box in reversed(boxes)}
    stations = sorted(dict.fromkeys(columns[_column(box.station)] for box in boxes), key=lambda station: station.place)
    boxes = [Box(columns[_column(box.station)], box.lane) for box in boxes]
    run = replay.run
    fills = source_fills(run.storage)
    return FlowFilm(
        stations=[FlowStation(each.name, each.role, each.size, _detail(each), _about(each)) for each in stations],
        boxes=[_placed(box, stations, lanes, fills) for box in boxes],
        chips=_chips(list(reel.chips), replay, colouring),
        items=reel.listed,
        frames=reel.frames,
        file_noun=replay.stage.file_noun,
        note=_note(replay),
        start=replay.start,
        next=replay.next,
        epochs=len(run.train[0].epochs),
        steps=replay.steps,
        step_noun="batch" if run.intent.batch_rows else "step",
        replicas=len(run.train) * (len(replay.replicas) < len(run.train)),
    )


def _column(station: Station) -> object:
    return station if station.operator is None else (station.operator, station.role)


_Chip = tuple[int, bool, int | None]  # its key, whether it is a file, and its worker


class _Reel:
    """Numbers the boxes, items and chips, and keeps of each frame only what has changed."""

    def __init__(self, replay: Replay) -> None:
        self._replay = replay
        self.boxes: dict[Box, int] = {}
        self.chips: dict[_Chip, int] = {}
        self.listed: list[FlowItem] = []
        self.frames: list[FlowFrame] = []
        self._items: dict[Item, int] = {}
        self._held: dict[Box, Holding] = {}
        self._slots: dict[Box, list[int]] = {}
        self._bytes = 0
        self._chip_bytes = 20 + len(str(replay.run.storage.data.start + replay.run.storage.size))

    @property
    def is_full(self) -> bool:
        return len(self.frames) >= _MOST_FRAMES or self._bytes + self._chip_bytes * len(self.chips) > _MOST_BYTES

    def add(self, move: Move) -> None:
        held, changes = self._replay.holdings(), []
        for box in self._held | held:
            now = held.get(box, Holding())
            if now != self._held.get(box, Holding()):
                items = [self._item(item) for item in now.items]
                before = [] if move.kind == "begin" and box.station.role == "source" else self._slots.get(box, [])
                self._slots[box] = _in_slots(items, before, box.station.role)
                changes.append(FlowContent(self._box(box), self._slots[box], now.total, now.dropped))
        self._held, replay = held, self._replay
        route, item = [self._box(box) for box in move.route], move.item and self._item(move.item)
        self.frames.append(FlowFrame(move.kind, move.sentence, replay.epoch, replay.step, route, item, changes))
        self._bytes += 100 + len(move.sentence) + 4 * len(route) + sum(60 + 5 * len(each.slots) for each in changes)

    def _box(self, box: Box) -> int:
        return self.boxes.setdefault(box, len(self.boxes))

    def _item(self, item: Item) -> int:
        if item not in self._items:
            chips = [(item.file, True, item.worker)] if item.file is not None else []
            chips += [(key, False, item.worker) for key in item.keys]
            self._items[item] = len(self.listed)
            numbers = [self.chips.setdefault(chip, len(self.chips)) for chip in chips]
            self.listed.append(FlowItem(numbers, item.rows - len(item.keys), item.is_batch or len(numbers) > 1))
            self._bytes += 42 + 5 * len(numbers)
        return self._items[item]


def _in_slots(items: list[int], before: list[int], role: Role) -> list[int]:
    """Items that wait stay in their slots, so that only what moves is seen to move. A newcomer takes a free one."""
    newcomers = [item for item in items if item not in before]
    if role not in ("source", "buffer", "sampler", "picker", "unbatch") or len(set(items)) < len(items):
        return items
    if len(newcomers) == len(items) or (newcomers and role in ("source", "unbatch")):
        return items
    kept = set(items)
    return [*(item if item in kept else newcomers.pop(0) if newcomers else -1 for item in before), *newcomers]


def _leaves(lanes: list[Lane]) -> list[Lane]:
    """The lanes that do not part any further, with validation last."""
    lanes = list(dict.fromkeys(lanes))
    leaves = [lane for lane in lanes if not any(other != lane and other[: len(lane)] == lane for other in lanes)]
    return sorted(leaves, key=lambda lane: VALIDATION in lane)


def _with_idle_operators(boxes: list[Box], replay: Replay) -> list[Box]:
    """Every operator is a station, also one that nothing reaches, such as those before a cache that replays."""
    known = {box.station.operator: box.station for box in boxes if VALIDATION not in box.lane}
    present = {(box.station.operator, box.lane) for box in boxes}
    leaves = [lane for lane in _leaves([box.lane for box in boxes]) if VALIDATION not in lane]
    lanes = dict.fromkeys([*leaves, *(lane[:-1] for lane in leaves if source_of(lane))])
    is_parted = any(map(source_of, lanes))  # a join that is never opened has no lanes, so all stand in one
    return boxes + [
        Box(known.get(station.operator) or idle(station), lane)
        for station in replay.stage.stations
        for lane in lanes
        if (station.operator, lane) not in present and (not is_parted or replay.stage.stands_in(station, lane))
    ]


def _placed(box: Box, stations: list[Station], lanes: list[Lane], fills: dict[str, str]) -> FlowBox:
    own = [index for index, lane in enumerate(lanes) if lane[: len(box.lane)] == box.lane]
    name, fill = (source.name, fills[source.name]) if (source := source_of(box.lane)) else ("", "")
    return FlowBox(stations.index(box.station), own[0], len(own), lane_name(box.lane), name, fill)


def _detail(station: Station) -> str:
    return {"buffer": f"buffer of {station.size:,}", "batch": f"{station.size:,} to a batch"}.get(station.role, "")


def _about(station: Station) -> str:
    return f"{station.about} {_MORALS.get(station.role, '')}".strip()


def _chips(chips: list[_Chip], replay: Replay, colouring: Colouring) -> FlowChips:
    passes, numbers = np.divmod(np.array([key for key, _, _ in chips], np.int64), replay.stage.stride)
    is_file = np.array([is_file for _, is_file, _ in chips], bool)
    workers = np.array([-1 if worker is None else worker for _, _, worker in chips], np.int64)
    rows = Epoch(Items(np.where(is_file, 0, numbers)), passes, workers)
    values = colouring.values(rows, np.arange(len(chips)))
    if colouring.name != "pass":
        of_files = {"file": numbers, "source": replay.run.storage.source_files[1:].searchsorted(numbers, "right")}
        values = np.where(is_file, of_files.get(colouring.name, -1), values)
    ids = np.where(is_file, numbers, numbers + replay.run.storage.data.start)
    return FlowChips(
        ids.tolist(), (passes + 1).tolist(), colouring.fills(values.tolist()), np.flatnonzero(is_file).tolist()
    )


def _note(replay: Replay) -> str:
    replicas, said = len(replay.run.train), []
    if len(replay.replicas) < replicas:
        said.append(f"{len(replay.replicas)} of {replicas:,} replicas")
    if replay.drawn_workers < replay.workers:
        said.append(f"{replay.drawn_workers} of {replay.workers:,} workers")
    drawn = max(1, len({source_of(box.lane) for box in replay.stage.boxes} - {None}))  # none without weight is read
    if drawn < (sources := len(replay.run.storage.data.parts)):
        said.append(f"{drawn} of {sources} sources")
    if replay.run.validation and replicas > 1:
        said.append("one replica's validation")
    notes = ["This is the job that never died: Flow leaves the restart out."] * bool(replay.restart)
    return " ".join(notes + [f"Drawn here: {', '.join(said)}."] * bool(said))

"""The sentence for each move."""

from dataclasses import dataclass, field

from ...core.trace import DROPPED, Station
from ...core.words import count
from .parts import TRAINING, VALIDATION, Box, Item, Lane, lane_name
from .stage import Stage

_LISTED = 6


@dataclass
class Parcel:
    """An item on its way."""

    item: Item
    route: list[Box]
    origin: str  # how it set out, such as "is read"
    through: list[str] = field(default_factory=list)  # such as "from web" and "through worker 1"


def _drawer(station: Station) -> str:
    """A station that draws from all of its input: a loader's sampler, or an operator."""
    return "the sampler" if station.operator is None else f"the {station.name}"


def origin(station: Station, held: int, noun: tuple[str, str]) -> str:
    match station.role:
        case "buffer":
            return (
                f"is drawn from the buffer's {count(held, *noun)}"
                if held > 1
                else "is drawn as the only one in the buffer"
            )
        case "sampler":
            whose = f"{_drawer(station)}'s"
            return f"is drawn from {whose} {count(held, *noun)}" if held > 1 else f"is {whose} last"
        case "picker":
            return f"is drawn from all {count(held, *noun)}, with replacement"
        case "batch":
            return "is full" if held == station.size else "is left short, since its input has ended"
        case "unbatch":
            return "is taken out of its batch"
        case "cache":
            return "is replayed from memory"
    return "is read"


def arrival(parcel: Parcel, box: Box, gathered: int, stage: Stage) -> str:
    station = box.station
    ends = {
        "buffer": f"joins the {'next ' * any(each.station.role == 'buffer' for each in parcel.route)}buffer",
        "batch": f"joins the batch ({gathered:,} of {station.size:,})",
        "open": "opened",
        "unbatch": "is taken apart",
        "filter": f"is dropped by {station.name}" if station.fate == DROPPED else f"leaves, since it is {station.fate}",
    }
    end = ends.get(station.role, f"goes to {_drawer(station)}")
    if station.role == "open" and parcel.origin != "is read":
        end = "is opened"
    return _sentence(box.lane, parcel, end, stage)


def delivery(parcel: Parcel, lane: Lane, step: int, stage: Stage) -> str:
    loop = (VALIDATION if VALIDATION in lane else TRAINING).lower()
    end = f"reaches {loop} as {'batch' if parcel.item.is_batch else 'step'} {step + 1:,}"
    return _sentence(tuple(part for part in lane if part != VALIDATION), parcel, end, stage)


def rush(box: Box, number: int, noun: tuple[str, str], follows_others: bool, starts_over: bool) -> str:
    station, more = box.station, "more " * follows_others
    items = count(number, more + noun[0], more + noun[1])
    said = {
        "buffer": f"the buffer takes in {items} before it draws",
        "batch": f"{items} join the batch in the same way",
        "open": f"{items} are opened",
        "filter": f"{items} are dropped by {station.name}"
        if station.fate == DROPPED
        else f"{items} leave, since they are {station.fate}",
    }.get(station.role, f"{_drawer(station)} {'gets' if follows_others else 'has all'} {items} to choose from")
    return _in_lane(box.lane, said + ", and the input starts over on the way" * starts_over)


def again(box: Box, begun: int | None) -> str:
    if begun is None:
        return _in_lane(box.lane, "the sampler needs more rows than there are, and starts over")
    return _in_lane(box.lane, f"the input has run out, and starts over: pass {begun:,} through the data begins")


def spilled(box: Box, number: int, noun: tuple[str, str]) -> str:
    return _in_lane(box.lane, f"the input has ended, so the short batch of {count(number, *noun)} is dropped")


def _sentence(lane: Lane, parcel: Parcel, end: str, stage: Stage) -> str:
    so_far = ", ".join(filter(None, [parcel.origin, f"comes {' '.join(parcel.through)}" * bool(parcel.through)]))
    return _in_lane(lane, f"{_name(parcel.item, stage)} {so_far}{',' * (',' in so_far)} and {end}")


def _name(item: Item, stage: Stage) -> str:
    if item.file is not None:
        return f"{stage.file_noun} {item.file % stage.stride}"
    ids = [str(key % stage.stride + stage.storage.data.start) for key in item.keys[:_LISTED]]
    return f"the batch [{' '.join(ids)}{' …' * (item.rows > len(ids))}]" if item.is_batch else f"row {ids[0]}"


def _in_lane(lane: Lane, said: str) -> str:
    name = "" if lane == (TRAINING,) else lane_name(lane)
    return f"{name}: {said}." if name else f"{said[0].upper()}{said[1:]}."

"""A fix is one list of small edits. A scenario applies them, code renders them as a diff, and advice words them.

Each edit counts places in the pipeline as the edits before it have left it.
"""

from dataclasses import dataclass
from typing import Literal, TypeVar

from .fields import Json
from .operator import Operator

Part = Literal["scenario", "data", "split", "loader", "sampler", "restart"]
T = TypeVar("T")


@dataclass(frozen=True)
class Set:
    """Arguments of the operator at a place, or settings of another part."""

    target: int | Part
    fields: Json


@dataclass(frozen=True)
class Insert:
    at: int
    op: Operator


@dataclass(frozen=True)
class Remove:
    place: int


@dataclass(frozen=True)
class Move:
    places: tuple[int, ...]
    to: int  # they come just before the one that is now here

    def applied(self, items: list[T]) -> list[T]:
        keys = [self.to - 0.5 if index in self.places else index for index in range(len(items))]
        return [items[index] for index in sorted(range(len(items)), key=keys.__getitem__)]


Edit = Set | Insert | Remove | Move

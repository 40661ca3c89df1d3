"""Looking things up in a pipeline, and editing it. Operators that are switched off stay where they are."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, Self

from .edit import changed
from .fields import Json, Model
from .operator import Operator, Trait
from .remedy import Edit, Insert, Move, Part, Remove, Set
from .scenario import BaseScenario

AMPLE_BYTES = 8 * 10**9  # what a fix may ask for in buffers, where there is no budget

Candidates = Iterator[tuple[str, "PipelineEditor"]]  # each with the label of its button
Remedy = Callable[["PipelineEditor"], Candidates]

_PATHS: dict[Part, tuple[str, ...]] = {
    "scenario": (),
    "data": ("data",),
    "split": ("data", "split"),
    "restart": ("restart",),
    "loader": ("loader",),
    "sampler": ("loader", "sampler"),
}


@dataclass(frozen=True)
class PipelineEditor:
    """A scenario and the edits that led to it. Each edit gives a new editor. It also holds figures for remedies."""

    scenario: BaseScenario
    largest_buffer: int  # that the framework takes
    default_loader: Model | None = None
    steps: list[int] = field(default_factory=list)  # of each replica's first epoch
    buffer_bytes: dict[int, int] = field(default_factory=dict)
    validation_rows: int = 0  # in the first epoch
    edits: tuple[Edit, ...] = ()  # none of them changes nothing

    @property
    def ops(self) -> list[Operator]:
        return self.scenario.pipeline

    def places(self, traits: Trait, after: int = -1, before: int | None = None) -> list[int]:
        stop = len(self.ops) if before is None else before
        return [index for index in range(after + 1, stop) if self.ops[index].enabled and self.ops[index].has(traits)]

    def first(self, traits: Trait, after: int = -1) -> int:
        """The place of the first operator with one of the traits, or the end of the pipeline if there is none."""
        return min(self.places(traits, after=after), default=len(self.ops))

    def last(self, traits: Trait, before: int | None = None) -> int:
        """The place of the last operator with one of the traits, or -1 if there is none."""
        return max(self.places(traits, before=before), default=-1)

    def place_for_a_shuffle(self) -> int:
        """Where a new shuffle of rows belongs: before batching, and after all that needs a fixed order."""
        fixed = Trait.READS_FILES | Trait.CACHES | Trait.SPLITS | Trait.SHARDS
        return self.last(fixed, before=self.first(Trait.BATCHES)) + 1

    def argument(self, place: int, name: str) -> Any:
        return getattr(self.ops[place], name)

    def moved(self, places: Iterable[int], to: int) -> Self:
        move, order = Move(tuple(places), to), list(range(len(self.ops)))
        return self if move.applied(order) == order else self._after(move, pipeline=move.applied(self.ops))

    def inserted(self, op: Operator, at: int) -> Self:
        return self._after(Insert(at, op), pipeline=[*self.ops[:at], op, *self.ops[at:]])

    def removed(self, places: Iterable[int]) -> Self:
        for place in sorted(places, reverse=True):
            self = self._after(Remove(place), pipeline=[*self.ops[:place], *self.ops[place + 1 :]])
        return self

    def replaced(self, place: int, op: Operator) -> Self:
        return self.removed([place]).inserted(op, place)

    def resized(self, places: Iterable[int], size: int) -> Self:
        for place in places:
            self = self.set([place], **dict(self.ops[place].resized(size)))
        return self

    def set(self, places: Iterable[int], **fields: Any) -> Self:
        for place in places:
            if new := _differing(self.ops[place], fields):
                ops = [changed(op, **new) if index == place else op for index, op in enumerate(self.ops)]
                self = self._after(Set(place, new), pipeline=ops)
        return self

    def configured(self, part: Part, **fields: Any) -> Self:
        path, whole = _PATHS[part], changed(self.scenario, loader=self.scenario.loader or self.default_loader)
        new = values = _differing(reduce(getattr, path, whole), fields)
        for depth in range(len(path), 0, -1):
            values = {path[depth - 1]: changed(reduce(getattr, path[:depth], whole), **values)}
        return self._after(Set(part, new), **values) if new else self

    def _after(self, edit: Edit, **fields: Any) -> Self:
        return replace(self, scenario=changed(self.scenario, **fields), edits=(*self.edits, edit))


def _differing(model: Model, fields: Json) -> Json:
    return {name: value for name, value in fields.items() if getattr(model, name) != value}

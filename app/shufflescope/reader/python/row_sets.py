"""Sets of rows: where they are stored, and how they were cut and permuted since."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from .places import Doubt, Fault, Place
from .script import Group
from .values import Kept, Test

_LONGEST_LINEAGE = 40


@dataclass(frozen=True)
class Source:
    """Stored rows. Two sources hold different rows unless they are equal, or were made from others."""

    key: object
    size: int
    place: Place = field(compare=False)
    assumed: bool = field(default=False, compare=False)  # its size
    classes: int | None = field(default=None, compare=False)  # it is sorted into so many
    is_mixed: bool = field(default=False, compare=False)  # it is known to be stored in random order
    first: int | None = field(default=None, compare=False)  # it holds consecutive numbers, from this one
    is_untold: bool = field(default=False, compare=False)  # code that is not followed may have cut it from other rows
    born: int = field(default=0, compare=False)  # the memory's clock when code that is not followed made it

    parent: "Rows | None" = field(default=None, hash=False)  # it is a part, or another order, of other rows
    is_derived: bool = field(default=False, compare=False)  # from its parent, in a way that is not followed
    picked_by: Test | None = field(default=None, compare=False)  # a mask, or indices that cannot be told
    parts: tuple["Rows", ...] = field(default=(), compare=False)  # other rows that went into it
    kin: object = field(default=None, compare=False)  # sources made alike, which are one if both are cut
    is_kin_exact: bool = field(default=False, compare=False)  # they were made by equal calls, so may be one anyway


@dataclass(frozen=True)
class Permutation:
    kind: Literal["torch", "numpy"]
    identity: Hashable  # equal where two are sure to be the same
    seed: int | None = field(compare=False)  # None: each process draws its own
    place: Place = field(compare=False)
    exact: bool = field(default=False, compare=False)
    per_replica: bool = field(default=False, compare=False)
    seeding: int | None = field(default=None, compare=False)  # which seeding of a global generator it is drawn from
    born: int = field(default=0, compare=False)  # the memory's clock when it was drawn
    is_told: bool = field(default=True, compare=False)  # so that another identity means another order
    mixes: bool = field(default=True, compare=False)  # it is random, unlike a sort

    def was_drawn_before(self, group: Group | None) -> bool:
        """Of one without a seed: processes that were spawned after it all have the same."""
        return bool(group and isinstance(self.identity, tuple) and self.identity[1] < group.since)


def untold_order(identity: Hashable, place: Place) -> Permutation:
    """One that is not random, and that the code does not tell, such as that of a sort."""
    return Permutation("numpy", identity, 0, place, is_told=False, mixes=False)


@dataclass(frozen=True)
class Stride(Kept):
    """The slice [rank::step], or the same from a worker's id."""

    by: Literal["replica", "worker"]
    step: int


@dataclass(frozen=True)
class Rows(Kept):
    source: Source
    start: int
    stop: int
    permutation: Permutation | None = None
    cut_at: Place | None = field(default=None, compare=False)
    inexact: bool = field(default=False, compare=False)  # the right rows by number, but not by id
    bound: str = field(default="", compare=False)  # it was cut at this number, which cannot be told
    strides: tuple[Stride, ...] = field(default=(), compare=False)
    folds: int = field(default=0, compare=False)  # it is the first of so many consecutive folds

    # What stays with the rows, however they are cut.
    doubt: Doubt | None = field(default=None, compare=False)
    copies: Fault | Doubt | None = field(default=None, compare=False)  # what a split of them would be
    is_paired: bool = field(default=False, compare=False)
    remarks: tuple[Fault | Doubt, ...] = field(default=(), compare=False)  # on single questions

    @property
    def size(self) -> int:
        return self.stop - self.start

    @property
    def is_whole(self) -> bool:
        return self.size == self.source.size

    @property
    def is_mixed(self) -> bool:
        """Whether they are known to be in random order."""
        if self.permutation:
            return self.permutation.mixes
        parent = None if self.source.is_derived else self.source.parent
        return parent.is_mixed if parent else self.source.is_mixed

    def cut(self, start: int | None, stop: int | None, place: Place) -> "Rows":
        kept = range(self.start, self.stop)[start:stop]
        cut = replace(self, start=kept.start, stop=max(kept.start, kept.stop))
        return cut if cut == self else replace(cut, cut_at=place)

    def permuted(self, permutation: Permutation) -> "Rows":
        if not self.permutation and self.is_whole:
            return replace(self, permutation=permutation, bound="", strides=())
        source = Source("part", self.size, self.source.place, self.source.assumed, parent=self)
        return replace(self._all_of(source), permutation=permutation)

    def derived(self, key: object, place: Place, keeps_order: bool = False, by: Test | None = None) -> "Rows":
        """Some of them, or what is made from each."""
        mixed = keeps_order and self.is_mixed
        source = Source(key, self.size, place, True, is_mixed=mixed, parent=self, is_derived=True, picked_by=by)
        return self._all_of(source)

    def _all_of(self, source: Source) -> "Rows":
        made = replace(self, source=source, start=0, stop=source.size, permutation=None, bound="", strides=())
        if len(self.lineage()) < _LONGEST_LINEAGE:
            return made
        shortened = replace(made, source=replace(source, key=object(), parent=None))
        return shortened.doubted(source.place, "These rows went through too many steps to be followed.")

    def holding(self, parts: Iterable["Rows"]) -> "Rows":
        """With other rows that may be among them."""
        return replace(self, source=replace(self.source, parts=tuple(dict.fromkeys([*self.source.parts, *parts]))))

    def doubted(self, place: Place, message: str) -> "Rows":
        return replace(self, doubt=self.doubt or Doubt(place, message))

    def remarked(self, *remarks: Fault | Doubt) -> "Rows":
        return replace(self, remarks=tuple(dict.fromkeys([*self.remarks, *remarks])))

    def select(self, indices: "Rows", place: Place) -> "Rows":
        """The rows at these indices."""
        numbers = indices.source
        if numbers.is_derived or (not numbers.parent and numbers.first is None):
            picked = self.derived(numbers, place, by=Test(f"indices of {numbers.place.key}"))
            base = replace(picked, source=replace(picked.source, size=numbers.size), stop=numbers.size)
        elif numbers.parent:
            base = self.select(numbers.parent, place)
        else:
            base = self.cut(numbers.first, (numbers.first or 0) + numbers.size, place)
        base = base.permuted(indices.permutation) if indices.permutation else base
        chosen = base.cut(indices.start, indices.stop, indices.cut_at or place)
        return replace(
            chosen,
            doubt=chosen.doubt or indices.doubt,
            copies=chosen.copies or indices.copies,
            inexact=chosen.inexact or indices.inexact,
            bound=indices.bound,
            folds=indices.folds,
        )

    def lineage(self) -> list["Rows"]:
        found = [self]
        while parent := found[-1].source.parent:
            found.append(parent)
        return found

    @property
    def root(self) -> Source:
        return self.lineage()[-1].source


def whole(source: Source) -> Rows:
    return Rows(source, 0, source.size)


def sure_copies(place: Place) -> Fault:
    why = "Rows are copied here, before the split, so validation holds copies of training rows. Split first."
    return Fault("validation-leak", place, why)


def possible_copies(place: Place) -> Doubt:
    why = "This may make copies of rows before the split, and validation would then hold copies of training rows."
    return Doubt(place, why, frozenset({"apart"}))

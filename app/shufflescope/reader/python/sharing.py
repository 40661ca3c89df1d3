"""How two sets of rows stand to each other: apart, overlapping, or in a way that cannot be told."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from .places import Place
from .row_sets import Rows, Source, possible_copies, sure_copies, whole
from .script import Script

_MOST_PARTS = 30  # that are set against each other
MOST_PAIRS = _MOST_PARTS**2  # beyond them, two sets of rows are taken to share some


@dataclass(frozen=True)
class Relation:
    """Two parts of one source. Either may be larger than what is really read, if that was cut from it."""

    train: Rows
    held: Rows
    train_is_widened: bool
    held_is_widened: bool
    is_derived: bool  # one of them, in a way that is not followed
    by_opposite_masks: bool

    @property
    def are_apart(self) -> bool:
        same_order = self.train.permutation == self.held.permutation
        by_position = self.train.stop <= self.held.start or self.held.stop <= self.train.start
        return self.by_opposite_masks or (same_order and by_position and self.train.bound == self.held.bound)

    @property
    def is_certain(self) -> bool:
        """Whether what holds for these two holds for the rows that are really read."""
        orders = {self.train.permutation, self.held.permutation}
        if self.are_apart:
            return True
        if self.train.bound != self.held.bound and not (self.train.is_whole or self.held.is_whole):
            return False
        if len(orders) > 1 and not all(each.mixes for each in orders if each) and not self.is_nested:
            return False
        if not (self.train_is_widened or self.held_is_widened):
            return True
        inner, outer = (self.train, self.held) if self.train_is_widened else (self.held, self.train)
        is_inside = outer.is_whole or _lies_in(inner, outer)
        return not self.is_derived and not (self.train_is_widened and self.held_is_widened) and is_inside

    @property
    def is_nested(self) -> bool:
        """Whether one holds all of the other, as when a model is scored on its training data."""
        if self.train.is_whole or self.held.is_whole:
            return True
        inner, outer = sorted((self.train, self.held), key=lambda each: each.size)
        return _lies_in(inner, outer)


def _lies_in(inner: Rows, outer: Rows) -> bool:
    return inner.permutation == outer.permutation and outer.start <= inner.start and inner.stop <= outer.stop


def _rebased(rows: Rows, old: Source, new: Source) -> Rows:
    parent = rows.source.parent and _rebased(rows.source.parent, old, new)
    return replace(rows, source=new if rows.source == old else replace(rows.source, parent=parent))


def _are_kin(one: Source, other: Source) -> bool:
    return one != other and bool(one.kin) and one.kin == other.kin and one.size == other.size


def relate(train: Rows, held: Rows) -> Relation | None:
    if _are_kin(train.root, held.root) and train.cut_at and held.cut_at:
        held = _rebased(held, held.root, train.root)
    own, its = train.lineage(), held.lineage()
    for at, one in enumerate(own):
        for to, other in enumerate(its):
            if one.source == other.source:
                masks = [each[index - 1].source.picked_by if index else None for each, index in ((own, at), (its, to))]
                opposite = one == other and bool(masks[0] and masks[1] and masks[0].excludes(masks[1]))
                is_derived = any(each.source.is_derived for each in (*own[:at], *its[:to]))
                return Relation(one, other, at > 0, to > 0, is_derived, opposite)
    return None


def _ingredients(rows: Rows, below: Source | None) -> Iterator[Rows]:
    """It, and the other rows that went into it after it was cut from `below`."""
    seen, waiting = set[int](), [rows]
    while waiting:
        yield (found := waiting.pop())
        for step in found.lineage():
            if step.source == below:
                break
            waiting += [each for each in step.source.parts if id(each) not in seen]
            seen.update(map(id, step.source.parts))


def untold_source(rows: Rows) -> Source | None:
    """One that went into them, and that code which is not followed may have cut from any rows."""
    return next((each.root for each in _ingredients(rows, None) if each.root.is_untold), None)


def may_share(train: Rows, held: Rows) -> bool:
    """False only where the two are sure to have no row in common."""
    first = relate(train, held)
    own, its = (list(_ingredients(each, first.train.source if first else None)) for each in (train, held))
    if len(own) * len(its) > MOST_PAIRS:
        return True
    return any(_may_share_directly(one, other) for one in own for other in its)


def _may_share_directly(one: Rows, other: Rows) -> bool:
    relation = relate(one, other)
    return not relation.are_apart if relation else _are_kin(one.root, other.root) and one.root.is_kin_exact


def joined(script: Script, parts: Sequence[Rows], place: Place, size: int | None = None) -> Rows:
    """One after the other."""
    parts = [each for each in parts if each.size]
    is_told = size is not None or script.given.size_is_known
    source = Source(script.serial(), size or script.given.size, place, not is_told, parts=tuple(parts))
    copies = next((each.copies for each in parts if each.copies), None)
    for one, other in combinations(parts[:_MOST_PARTS], 2):
        if not copies and may_share(one, other):
            copies = sure_copies(place) if one == other else possible_copies(place)
    doubt = next((each.doubt for each in parts if each.doubt), None)
    made = replace(whole(source), doubt=doubt, copies=copies, inexact=True, is_paired=any(p.is_paired for p in parts))
    return made.remarked(*(remark for each in parts for remark in each.remarks))

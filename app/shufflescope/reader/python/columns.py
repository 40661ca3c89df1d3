"""Arrays that stand side by side, such as inputs and labels. Their rows are paired by position."""

from dataclasses import replace

from .places import Doubt, Fault, Place, doubt_of
from .row_sets import Permutation, Rows
from .rows import new_rows, rows_of
from .script import Script
from .values import Mapping, Stored, Test, bare


def together(script: Script, columns: list[Stored], place: Place, by_index: bool = False) -> Rows:
    """With `by_index`, rows may meet by their labels and not by their position, so another order proves nothing."""
    found = [rows_of(script, script.use(each), place) for each in _flat(script, columns)] or [new_rows(script, place)]
    # The first array tells which rows these are, unless only another was cut or has a known size.
    rows = max(found, key=lambda each: (bool(each.cut_at or each.permutation), not each.source.assumed))
    classes = next((each.source.classes for each in found if each.source.classes and each.size == rows.size), None)
    if not rows.source.parent:
        is_mixed = any(each.source.is_mixed for each in found)
        rows = replace(rows, source=replace(rows.source, classes=classes, is_mixed=is_mixed))
    return paired(rows, found, place, by_index)


def paired(rows: Rows, columns: list[Rows], place: Place, by_index: bool = False) -> Rows:
    """`rows`, with all that is known of the columns that make them up."""
    # They are equally long, so one that is known to hold no copies speaks for all.
    copies = columns[0].copies if all(each.copies or each.root.born for each in columns) else None
    doubt = next((each.doubt for each in (rows, *columns) if each.doubt), None)
    is_paired = len(columns) > 1 or columns[0].is_paired
    mismatches = filter(None, (_mismatch(columns[0], each, place, by_index) for each in columns[1:]))
    remarks = [*(remark for each in columns for remark in each.remarks), *mismatches]
    return replace(rows, doubt=doubt, copies=copies, is_paired=is_paired).remarked(*remarks)


def _reorderings(rows: Rows) -> list[Permutation | Test]:
    """All that has moved its rows, the last first."""
    steps = (step for each in rows.lineage() for step in (each.permutation, each.source.picked_by))
    return list(filter(None, steps))


def _mismatch(one: Rows, other: Rows, place: Place, by_index: bool) -> Fault | Doubt | None:
    own, its = _reorderings(one), _reorderings(other)
    starts = {sum(step.start for step in each.lineage()) for each in (one, other)}
    if own == its and (len(starts) == 1 or one.root == other.root or one.root.size != other.root.size):
        return None
    differing = [each for each in (*own, *its) if own.count(each) != its.count(each)]
    shuffles = [each for each in differing if isinstance(each, Permutation) and each.mixes]
    # What was made after the shuffle, by code that is not followed, may have been made from its result.
    is_older = shuffles and max(one.root.born, other.root.born) < min(each.born for each in shuffles)
    counts_rows = any(each.root.first is not None and not _reorderings(each) for each in (one, other))
    are_other_orders = len(shuffles) == 1 or all(each.is_told for each in shuffles)
    if is_older and shuffles == differing and are_other_orders and not (counts_rows or by_index):
        why = f"This shuffles one array but not its partner in line {place.line}, so rows get the labels of others."
        why += " Index both with one permutation, or leave the shuffling to the loader."
        return Fault("pairs-broken", shuffles[0].place, why)
    return doubt_of(place, "Whether these arrays hold their rows in the same order cannot be told.", "paired")


def _flat(script: Script, columns: list[Stored]) -> list[Stored]:
    found = []
    for stored in columns:
        value = bare(stored)
        if isinstance(value, Mapping) and (known := script.entries(value)):
            found += _flat(script, list(known.values()))
        elif (
            isinstance(value, tuple) and value and not any(isinstance(bare(each), int | float | str) for each in value)
        ):
            script.use(stored)
            found += _flat(script, list(value))
        else:
            found.append(stored)
    return found

"""Array routines that numpy lacks."""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]
NO_INTS: Ints = np.zeros(0, np.int64)
_FEW = 5_000


def splits_of(sizes: Ints) -> Ints:
    """The boundaries of parts of the given sizes: 2, 3 gives 0, 2, 5."""
    splits = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=splits[1:])
    return splits


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """Several ranges, one after another: starts 7, 0 and sizes 2, 3 give 7, 8, 0, 1, 2."""
    splits = splits_of(sizes)
    shifts = starts - splits[:-1]
    if splits[-1] > _FEW and shifts.dtype != object and (shifts == shifts[0]).all():  # they adjoin, as batches do
        return np.arange(shifts[0], shifts[0] + splits[-1])
    values = np.repeat(shifts, sizes)
    values += np.arange(len(values))
    return values


def stable_order(keys: Ints) -> Ints:
    """A stable argsort of keys >= 0. Sorting key and index packed into one integer is several times as fast."""
    bits = len(keys).bit_length()
    if not len(keys) or int(keys.max()).bit_length() + bits > 63:
        return np.argsort(keys, kind="stable")
    packed = keys.astype(np.int64) << bits
    packed |= np.arange(len(keys))
    packed.sort()
    packed &= (1 << bits) - 1
    return packed


def ranks(keys: Ints) -> Ints:
    """The place of each key in sorted order; equal keys keep their order."""
    result = np.empty(len(keys), np.int64)
    result[stable_order(keys)] = np.arange(len(keys))
    return result


def run_starts(values: Ints) -> Mask:
    """True wherever a value differs from the one before it."""
    starts = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts


def repeated(values: Ints) -> Ints:
    """Each value that occurs again, once for each time after its first."""
    is_narrow = len(values) > _FEW and values.min() >= 0 and values.max() < 2**31  # then it sorts in half the time
    ordered: Ints = values.astype(np.int32 if is_narrow else values.dtype)
    ordered.sort()
    return ordered.compress(~run_starts(ordered)).astype(values.dtype, copy=False)


def union(sets: list[Ints]) -> Ints:
    """The values that are in any of the arrays, sorted. Each array must be sorted, and have no value twice."""
    sets = [each for each in sets if len(each)]
    return sets[0] if len(sets) == 1 else distinct(np.concatenate([NO_INTS, *sets]))


def common(one: Ints, other: Ints) -> Ints:
    """The values that are in both arrays. Neither may have a value twice."""
    return repeated(np.concatenate([one, other]))


def distinct(values: Ints) -> Ints:
    """np.unique. Ticking dense values off, or else sorting, is much faster than its hash table."""
    if len(values) > _FEW and values.min() >= 0 and (top := int(values.max())) < 2 * len(values):
        seen = np.zeros(top + 1, bool)
        seen[values] = True
        return np.flatnonzero(seen)
    values = np.sort(values)
    return values[run_starts(values)]


def occurrences_of(wanted: Ints, values: Ints) -> Ints:
    """How often each of `wanted` is among `values`, of which none is negative."""
    if int(values.max(initial=0)) < 2 * len(values):
        return np.bincount(values, minlength=int(wanted.max(initial=0)) + 1)[wanted]
    values = np.sort(values)
    return values.searchsorted(wanted, "right") - values.searchsorted(wanted)

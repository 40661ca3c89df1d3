"""Fisher-Yates without a loop over the rows. It serves shuffle buffers and torch.randperm alike."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from .arrays import Ints, run_starts, stable_order

_BITS = 15  # the steps of one chunk fit the processor's cache
_CHUNK = 1 << _BITS
_STEPS = np.arange(_CHUNK)
_DIAGONAL = (_STEPS << _BITS | _STEPS).astype(np.uint32)


def draw(array: Ints, count: int, window: int, words: Callable[[int], NDArray[np.uint32]]) -> None:
    """In place: each step t < count swaps array[t] with array[t + next word % min(window, len(array) - t)]."""
    for start in range(0, count, _CHUNK):
        steps = _STEPS[: count - start]
        chunk, left = words(len(steps)), len(array) - start
        if left - len(steps) >= window:
            offsets = chunk - chunk // np.uint32(window) * np.uint32(window)  # numpy vectorises // but not %
        else:
            offsets = chunk % np.minimum(left - steps, min(window, left)).astype(np.uint32)
        # Target and step share one integer, for a fast sort. Half as wide sorts twice as fast.
        packed = offsets if min(window, left) + _CHUNK <= 1 << (32 - _BITS) else offsets.astype(np.int64)
        packed <<= _BITS
        packed += _DIAGONAL[: len(steps)]
        packed.sort()
        _swap(array[start:], steps, (packed >> _BITS).astype(np.int64), (packed & (_CHUNK - 1)).astype(np.int64))


def swap_in(buffer: Ints, slots: Ints, newcomers: Ints) -> Ints:
    """Each newcomer in turn pushes out the item in its slot. Returns those, and updates the buffer."""
    steps = stable_order(slots)
    slots, newcomers = slots[steps], newcomers[steps]
    out = np.empty(len(slots), np.int64)
    out[steps] = np.where(run_starts(slots), buffer[slots], np.roll(newcomers, 1))
    buffer[slots] = newcomers  # numpy keeps the last of several
    return out


def _swap(array: Ints, steps: Ints, target: Ints, step: Ints) -> None:
    """In place and in the order of the steps: swap array[step] with array[target]. Both come sorted by target."""
    # A step moves the front item to its target. That item was put there by the last step that aimed at the front,
    # which had it from the last step that aimed at its own front, and so on: follow these chains by doubling.
    # Of several assignments to one index, numpy keeps the last.
    origin = steps.copy()
    inside = np.searchsorted(target, len(steps))
    origin[target[:inside]] = step[:inside]
    while not ((further := _take(origin, origin)) == origin).all():
        origin = further
    leaves = _take(array, _take(origin, step))

    # A step finds what the previous step with the same target left there, or else the original item.
    finds = _take(array, target)
    finds[1:] += (target[1:] == target[:-1]) * (leaves[:-1] - finds[1:])  # np.where, without its branches
    array[target] = leaves
    array[step] = finds


def _take(array: Ints, indices: Ints) -> Ints:
    return array.take(indices, mode="wrap")  # nothing is out of bounds, and this mode is the fastest

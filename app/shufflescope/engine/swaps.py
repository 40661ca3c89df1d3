"""Fisher-Yates without a loop over the rows. It serves tf.data's buffer and torch.randperm alike."""

import numpy as np
from numpy.typing import NDArray

from .arrays import Ints

_BITS = 15  # the steps of one chunk fit the processor's cache
_CHUNK = 1 << _BITS


def draw(held: int, window: int, words: NDArray[np.uint32]) -> Ints:
    """The order of `held` items after step t has swapped item t with item t + words[t] % min(window, held - t)."""
    order = np.arange(held)
    for start in range(0, len(words), _CHUNK):
        chunk = words[start : start + _CHUNK]
        steps = np.arange(len(chunk))
        left = held - start
        if left - len(chunk) >= window:
            offsets = chunk % np.uint32(window)
        else:
            offsets = chunk % np.minimum(left - steps, window).astype(np.uint32)
        _swap(order[start:], steps, steps + offsets)
    return order


def _swap(array: Ints, steps: Ints, targets: Ints) -> None:
    """In place: for t in steps, swap array[t] with array[targets[t]], where targets[t] >= t."""
    packed = targets << _BITS | steps
    packed.sort()
    target, step = packed >> _BITS, packed & (_CHUNK - 1)

    # A step moves the front item to its target. That item was put there by the last step that aimed at the front,
    # which had it from the last step that aimed at its own front, and so on: follow these chains by doubling.
    # Of several assignments to one index, numpy keeps the last.
    origin = steps.copy()
    inside = np.searchsorted(target, len(steps))
    origin[target[:inside]] = step[:inside]
    while not ((further := origin[origin]) == origin).all():
        origin = further
    leaves = array[origin[step]]

    # A step finds what the previous step with the same target left there, or else the original item.
    finds = array[target]
    finds[1:] = np.where(target[1:] == target[:-1], leaves[:-1], finds[1:])
    array[target] = leaves
    array[step] = finds

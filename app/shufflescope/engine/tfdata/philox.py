"""Philox-4x32-10, the generator behind tf.data's shuffle (Salmon et al., 2011)."""

import numpy as np
from numpy.typing import NDArray

Pair = tuple[int, int]

_MULTIPLIERS = np.array([[0xD2511F53], [0xCD9E8D57]], np.uint64)
_KEY_STEPS = np.array([[0x9E3779B9], [0xBB67AE85]], np.uint64) * np.arange(10, dtype=np.uint64)[:, None, None]
_LOW, _HALF = np.uint64(0xFFFFFFFF), np.uint64(32)
_CHUNK = 8192  # blocks that fit the processor's cache
_FEWEST = 16  # fewer blocks would take just as long


def _blocks(seeds: Pair, first: int, out: NDArray[np.uint32]) -> None:
    """Fill each line of `out` with the four words of one block, from block `first` on."""
    even = np.empty((2, len(out)), np.uint64)  # counter words 0 and 2
    even[0], even[1] = np.arange(first, first + len(out)), seeds[1]
    odd = np.zeros_like(even)  # words 1 and 3; their upper halves are never read
    for key in _KEY_STEPS + np.array([[seeds[0]], [0]], np.uint64):
        products = (even * _MULTIPLIERS)[::-1]
        even = products >> _HALF
        even ^= odd
        even ^= key
        even &= _LOW
        odd = products
    out[:, 0], out[:, 1], out[:, 2], out[:, 3] = even[0], odd[0], even[1], odd[1]


class Words:
    """The endless stream of 32-bit words of one seed pair."""

    def __init__(self, seeds: Pair) -> None:
        self._seeds = seeds
        self._block = 0
        self._spare = np.zeros(0, np.uint32)

    def take(self, count: int) -> NDArray[np.uint32]:
        if count > len(self._spare):
            fresh = np.empty((max(-(-(count - len(self._spare)) // 4), _FEWEST), 4), np.uint32)
            for start in range(0, len(fresh), _CHUNK):
                _blocks(self._seeds, self._block + start, fresh[start : start + _CHUNK])
            self._block += len(fresh)
            self._spare = np.concatenate([self._spare, fresh.ravel()])
        words, self._spare = self._spare[:count], self._spare[count:].copy()
        return words

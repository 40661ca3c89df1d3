"""Philox-4x32-10, the generator behind tf.data's shuffle (Salmon et al., 2011)."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ....core.remembered import remembered

T = TypeVar("T")
Pair = tuple[int, int]
Wide = NDArray[np.uint64]

_MULTIPLIERS = np.array([[0xD2511F53], [0xCD9E8D57]], np.uint64)
_KEY_STEPS = np.array([[0x9E3779B9], [0xBB67AE85]], np.uint64) * np.arange(10, dtype=np.uint64)[:, None, None]
_SCRAMBLING_KEY = np.array([[0x3EC8F720], [0x02461E29]], np.uint64)
_LOW, _HALF = np.uint64(0xFFFFFFFF), np.uint64(32)
_FEWEST = 16  # fewer blocks would take just as long
_MOST_KEPT = 2**13  # blocks in a piece that is remembered


def _rounds(even: Wide, odd: Wide, keys: Iterable[Wide]) -> tuple[Wide, Wide]:
    """`even` has the words 0 and 2 of each block, and `odd` the words 1 and 3, whose upper halves are never read."""
    for key in keys:
        products = (even * _MULTIPLIERS)[::-1]
        even = products >> _HALF
        even ^= odd
        even ^= key
        even &= _LOW
        odd = products
    return even, odd


def _doubles(seeds: Pair, first: int, count: int) -> NDArray[np.float64]:
    """For each two words of these blocks, the first double of a stateless operation that has them as its seeds."""
    even = _blocks(seeds, first, count).reshape(-1, 2).T.astype(np.uint64, order="C")
    mixed, more = _rounds(even, np.zeros_like(even), _KEY_STEPS + _SCRAMBLING_KEY)
    key = np.stack([mixed[0], more[0]])
    mixed[0] = more[0] = 0
    even, odd = _rounds(mixed, more, (key + step for step in _KEY_STEPS))
    mantissas: Wide = (even[0] & np.uint64(0xFFFFF)) << _HALF | odd[0] & _LOW
    doubles: NDArray[np.float64] = np.multiply(mantissas.view(np.int64), 2.0**-52, dtype=np.float64)
    return doubles


def _blocks(seeds: Pair, first: int, count: int) -> NDArray[np.uint32]:
    """The four words of each of `count` blocks, from block `first` on."""
    even = np.empty((2, count), np.uint64)  # counter words 0 and 2
    even[0], even[1] = np.arange(first, first + count, dtype=np.uint64), seeds[1]
    even, odd = _rounds(even, np.zeros_like(even), _KEY_STEPS + np.array([[seeds[0]], [0]], np.uint64))
    pairs = np.empty((count, 2), "<u8")
    pairs[:, 0], pairs[:, 1] = even | odd << _HALF
    return pairs.view("<u4").ravel()


# Tiny passes would spend most of their time on the set-up of ten rounds, and a slider asks for the same ones again.
_few_blocks = lru_cache(maxsize=4096)(_blocks)


def pair_at(seeds: Pair, index: int) -> Pair:
    """The words 2 * index and 2 * index + 1 of a seed pair's stream."""
    group, within = divmod(2 * index, 4 * _FEWEST)
    first, second = _few_blocks(seeds, group * _FEWEST, _FEWEST)[within : within + 2].tolist()
    return first, second


class Words:
    """The endless stream of 32-bit words of one seed pair."""

    def __init__(self, seeds: Pair) -> None:
        self._seeds = seeds
        self._block = 0
        self._spare = np.zeros(0, np.uint32)

    def take(self, count: int) -> NDArray[np.uint32]:
        if count > len(self._spare):
            blocks = max(-(-(count - len(self._spare)) // 4), _FEWEST)
            fresh = _few_blocks(self._seeds, self._block, blocks) if blocks == _FEWEST else self._made(_blocks, blocks)
            self._spare = np.concatenate([self._spare, fresh])
            self._block += blocks
        words, self._spare = self._spare[:count], self._spare[count:]
        return words

    def doubles(self, count: int) -> NDArray[np.float64]:
        """An even number of them, for a stream from which nothing else is taken."""
        doubles = self._made(_doubles, count // 2)
        self._block += count // 2
        return doubles

    def _made(self, make: Callable[[Pair, int, int], T], blocks: int) -> T:
        where = self._seeds, self._block, blocks
        return remembered(make, *where) if blocks <= _MOST_KEPT else make(*where)

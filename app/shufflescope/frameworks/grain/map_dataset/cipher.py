"""Grain's index_shuffle: four rounds of a Simon cipher on an index, applied again until the result is in range."""

from functools import lru_cache
from math import ceil, log2
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....core.arrays import Ints
from ....core.meter import COPY, DRAW, SOLVE, Meter

Words = NDArray[np.unsignedinteger[Any]]
_WORD = 2**32 - 1
_LEAST_BITS = 16
_FEW = 1024  # items, whose tables are small enough to keep for thousands of seeds
_AT_ONCE = 2**17  # indices, whose scratch arrays stay in the processor's cache
_TABLE = 7 * SOLVE  # the price of one seed's table


def _bits(length: int) -> int:
    """Grain takes the logarithm of the last index, not of the length, and in floating point."""
    bits = ceil(log2(float(max(length - 1, 1))))
    return max(_LEAST_BITS, bits + bits % 2)


def loses_last(length: int) -> bool:
    """Whether the last index is too wide for the cipher, which then reads it as 0: at 4**k + 1 from 65,537 on."""
    return length - 1 == 1 << _bits(length)


class Cipher:
    """The shuffles of one run. Its replicas mostly share their seeds, and pay for a table only once."""

    def __init__(self, meter: Meter) -> None:
        self._meter = meter
        self._tables: dict[tuple[int, int], Words] = {}

    def shuffled(self, indices: Ints, length: int, seed: int) -> Ints:
        bits = _bits(length)
        if length > 1 << _LEAST_BITS:
            self._meter.charge(4 * SOLVE + len(indices) * DRAW * 2**bits / length / 2)
            keys, result = _keys(seed), np.empty(len(indices), np.int64)
            for at in range(0, len(indices), _AT_ONCE):
                result[at : at + _AT_ONCE] = _walked(indices[at : at + _AT_ONCE], length, keys, bits)
            return result
        if (seed, length) not in self._tables:
            self._meter.charge(_TABLE + COPY * length)
            self._tables[seed, length] = _of_few(seed, length) if length <= _FEW else _table(seed, length)
        return self._tables[seed, length][indices].astype(np.int64)


def _keys(seed: int) -> list[int]:
    """The four words that C++'s std::seed_seq makes of one."""
    words = [0x8B8B8B8B] * 4
    for turn in range(8):
        at, after, opposite, before = ((turn + step) % 4 for step in range(4))
        if turn < 4:
            mixed = words[at] ^ words[after] ^ words[before]
            first = 1664525 * (mixed ^ mixed >> 27) & _WORD
            second = first + (1, 1 + seed, 2, 3)[at] & _WORD
            words[after], words[opposite] = words[after] + first & _WORD, words[opposite] + second & _WORD
        else:
            mixed = words[at] + words[after] + words[before] & _WORD
            first = 1566083941 * (mixed ^ mixed >> 27) & _WORD
            second = first - at & _WORD
            words[after], words[opposite] = words[after] ^ first, words[opposite] ^ second
        words[at] = second
    return words


def _encrypted(blocks: Words, keys: list[int], bits: int) -> Words:
    half = bits // 2
    mask = (1 << half) - 1
    narrow: Any = np.uint16 if half <= 16 else np.uint32
    left, right = (blocks >> half).astype(narrow) & mask, blocks.astype(narrow) & mask
    for key in keys:
        one, two, eight = (right << by | right >> half - by for by in (1, 2, 8))
        left, right = right, (left ^ (one & eight) ^ two ^ (key & mask)) & mask
    result: Words = left.astype(blocks.dtype) << half | right
    return result


def _walked(indices: Ints, length: int, keys: list[int], bits: int) -> Words:
    """At least a quarter of all blocks are in range, so few steps are needed."""
    result = _encrypted(indices.astype(np.uint32 if bits <= 32 else np.uint64), keys, bits)
    outside = np.flatnonzero(result > min(length, 1 << bits) - 1)
    while len(outside):
        result[outside] = further = _encrypted(result.take(outside), keys, bits)
        outside = outside.compress(further >= length)
    return result


def _table(seed: int, length: int) -> Words:
    """An index would take 65,536 / length steps. Leaving out half of the blocks at a time takes only a few each."""
    table = _encrypted(np.arange(1 << _LEAST_BITS, dtype=np.uint16), _keys(seed), _LEAST_BITS)
    while len(table) > length:
        kept = table[: max(length, len(table) // 2)].copy()
        outside = np.flatnonzero(kept >= len(kept))
        while len(outside):
            kept[outside] = further = table.take(kept.take(outside))
            outside = outside.compress(further >= len(kept))
        table = kept
    return table


@lru_cache(maxsize=2048)  # 4 MB. A slider changes the length, and seldom the seed.
def _small_table(seed: int) -> Words:
    return _table(seed, _FEW)


def _of_few(seed: int, length: int) -> Words:
    table = _small_table(seed).tolist()
    for index in range(length):
        while table[index] >= length:
            table[index] = table[table[index]]
    return np.array(table[:length], np.uint16)

"""torch.Generator on the CPU: MT19937, and the values that torch makes of its words."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...core import swaps
from ...core.arrays import Ints
from ...core.meter import DRAW, SOLVE, Meter
from ...core.scenario import BaseScenario

_WIDE_RANDINT = 2**28  # from here on, randint uses two words
_WIDE_RANDPERM = 2**32 // 20  # from here on, randperm is another algorithm


def global_seed(scenario: BaseScenario, rank: int, entropy: int) -> int:
    """Unseeded, torch asks the system. We stand in for it: each replica differs, each run is alike."""
    return 1_000_003 * (entropy + 1) + rank if scenario.global_seed is None else scenario.global_seed


class Generator:
    def __init__(self, seed: int, meter: Meter, words_drawn: int = 0) -> None:
        self._seed, self._meter, self._words_drawn = seed, meter, words_drawn

    @cached_property
    def _state(self) -> np.random.RandomState:
        self._meter.charge(2 * SOLVE + self._words_drawn * DRAW / 4)
        state = np.random.RandomState(self._seed % 2**32)  # seeds MT19937 just as torch does
        state.randint(0, 2**32, self._words_drawn, np.uint32)
        return state

    def words(self, count: int) -> NDArray[np.uint32]:
        return self._state.randint(0, 2**32, count, np.uint32)

    def _wide(self, count: int) -> NDArray[np.uint64]:
        self._meter.hold(count, DRAW)
        return self._state.randint(0, 2**64, count, np.uint64)  # two words each, the high one first, as in torch

    def seed(self) -> int:
        """torch.empty((), dtype=torch.int64).random_(), which is how every seed is made."""
        self._meter.charge(SOLVE / 10)
        return int(self._wide(1)[0]) % 2**63

    def uniform(self, count: int) -> NDArray[np.float64]:
        wide = self._wide(count).view(np.int64)
        wide &= 2**53 - 1
        uniforms: NDArray[np.float64] = wide * np.float64(2**-53)
        return uniforms

    def randint(self, high: int, count: int) -> Ints:
        self._meter.hold(count, DRAW / 2)
        words = self.words(count) if high < _WIDE_RANDINT else self._wide(count)
        return (words % np.uint64(high)).astype(np.int64)

    def randperm(self, size: int) -> Ints:
        self._meter.hold(size, DRAW, most=_WIDE_RANDPERM - 1)
        self._meter.charge(SOLVE)
        order = np.arange(size)
        swaps.draw(order, size - 1, size, self.words)
        return order

"""From the user's seeds to the seed pair of each pass."""

import random

from ..model import SEED_MODULUS
from .memory import Cell, Memory
from .philox import Pair, Words, pair_at

_DEFAULT_GRAPH_SEED = 87654321
Place = tuple[int, int | None]  # in the pipeline, and the source whose branch it is in


class GlobalSeed:
    """tf.random.set_seed in one process."""

    def __init__(self, seed: int | None, entropy: str, memory: Memory) -> None:
        self._seed, self._memory = seed, memory
        self._generators: dict[Place, SeedGenerator] = {}
        # With no seed at all, TensorFlow asks the system. We stand in for it: each replica differs, each run is alike.
        self._op_seeds = random.Random(entropy if seed is None else seed)

    def generator(self, place: Place, op_seed: int | None, reshuffle: bool) -> "SeedGenerator":
        """That of the shuffle at this place. Call it in the order in which they are built."""
        if place in self._generators:
            return self._generators[place]
        if op_seed is None:
            op_seed = self._op_seeds.randint(0, SEED_MODULUS)
        pair = (_DEFAULT_GRAPH_SEED if self._seed is None else self._seed % SEED_MODULUS, op_seed % SEED_MODULUS)
        cell = self._memory.new_cell() if reshuffle else None
        self._generators[place] = SeedGenerator((0, SEED_MODULUS) if pair == (0, 0) else pair, cell)
        return self._generators[place]

    @property
    def pairs_used(self) -> int:
        return sum(cell.used for cell in self._memory.cells)


class SeedGenerator:
    """Belongs to one shuffle for its whole life, so what an epoch draws depends on all that was opened before."""

    def __init__(self, base: Pair, cell: Cell | None) -> None:
        """`cell` counts the pairs that it has handed out. Without one it gives the same every time."""
        self._base, self.cell = base, cell

    def next_words(self) -> Words:
        if self.cell is None:
            return Words(self._base)
        self.cell.used += 1
        return Words(pair_at(self._base, self.cell.used - 1))

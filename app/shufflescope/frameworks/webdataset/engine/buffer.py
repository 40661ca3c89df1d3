"""The shuffle buffer. It starts drawing early, takes two items a draw until it is full, and refills from its end."""

import random

import numpy as np
from numpy.typing import NDArray

from ....core import swaps
from ....core.arrays import Ints
from ....core.meter import DRAW, SOLVE, Meter
from ....core.python_random import randbelow
from ..model import BufferStage


def shuffle(count: int, op: BufferStage, seed: int, meter: Meter) -> Ints:
    """The order in which `count` items come out. Each draw leaves a gap, which the buffer's last item fills."""
    held = min(op.bufsize, count)
    meter.charge(SOLVE * (2 + held.bit_length()) + DRAW * (3 * count + held * 4))
    arrived = np.minimum(asked_for(op, np.arange(count)), count)
    lengths = arrived - np.arange(count)
    slots = randbelow(lengths, random.Random(seed))
    fed = int(arrived.searchsorted(count)) + 1  # so many draws have just had a newcomer, which is then the last item
    places = np.arange(lengths[fed - 1] - 1)
    buffer = np.maximum(places, 2 * places + 2 - lengths[0])  # while it grows, every other item gets a slot of its own
    out = arrived[:fed] - 1
    pushes = np.flatnonzero(slots[:fed] < lengths[:fed] - 1)
    out[pushes] = swaps.swap_in(buffer, slots[pushes], out[pushes])
    return np.concatenate([out, _drain(buffer, slots[fed:])])


def asked_for(op: BufferStage, draws: Ints) -> Ints:
    """How many items it has asked for before each of these draws."""
    return np.minimum(op.initial + op.initial % 2 + draws, op.bufsize) + draws


def _drain(buffer: Ints, slots: Ints) -> Ints:
    """With no newcomers it is Fisher-Yates, from the back."""
    backwards = buffer[::-1].copy()
    offsets = (np.arange(len(slots))[::-1] - slots).astype(np.uint32)
    used = 0

    def words(count: int) -> NDArray[np.uint32]:
        nonlocal used
        used += count
        return offsets[used - count : used]

    swaps.draw(backwards, len(slots), len(slots), words)
    return backwards

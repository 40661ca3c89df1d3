"""Whose turn it is in interleave_datasets, and when it stops."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....core.arrays import NO_INTS, Ints, Mask, ranks, splits_of
from ....core.items import Items, concat
from ....core.meter import COPY, DRAW, SOLVE, Meter
from ....core.pull import ALL
from .stream import Choice

_FIRST_BLOCK, _LARGEST_BLOCK = 2**8, 2**16


class Supply(NamedTuple):
    """What each source has to give."""

    left: Ints  # items, before it runs out for the next time
    whole: Ints  # items, each time that it starts over
    has_run_out: Mask


def untouched(lengths: list[int]) -> Supply:
    return Supply(np.array(lengths), np.array(lengths), np.zeros(len(lengths), bool))


class Turns(NamedTuple):
    sources: Ints
    draws: Ints  # the number of each, counting those that were passed over since their source had ended
    gives: Mask  # an empty source is only found to be so when its turn comes


def turns_of(choice: Choice, supply: Supply, meter: Meter, most: int = ALL, first_draw: int = 0) -> Turns:
    """Up to the end, or until at least `most` items are given. A source has run out once it gives its last item."""
    count = len(supply.left)
    last = np.where(supply.has_run_out, -1, np.maximum(supply.left, 1) - 1)  # the turn in which each runs out
    to_run_out = (1 if choice.strategy == "first_exhausted" else count) - int(supply.has_run_out.sum())
    seen, given, parts = np.zeros(count, np.int64), 0, [Turns(NO_INTS, NO_INTS, np.zeros(0, bool))]
    blocks = _draws(choice, count, first_draw, meter)
    while to_run_out > 0 and given < most:
        sources, draws = next(blocks)
        if not choice.starts_over:
            is_open = (seen <= last)[sources]
            sources, draws = sources[is_open], draws[is_open]
        meter.charge(DRAW * len(sources))
        counts = np.bincount(sources, minlength=count)
        turn = ranks(sources) + (seen - splits_of(counts)[:-1])[sources]  # counted for each source
        ending = np.flatnonzero(turn == last[sources])
        kept = np.ones(len(turn), bool) if choice.starts_over else turn <= last[sources]
        if len(ending) >= to_run_out:
            kept[ending[to_run_out - 1] + 1 :] = False
        gives = (turn < supply.left[sources]) | ((turn > 0) & (supply.whole > 0)[sources])
        parts.append(Turns(sources[kept], draws[kept], gives[kept]))
        seen, to_run_out, given = seen + counts, to_run_out - len(ending), given + int(parts[-1].gives.sum())
        meter.hold(given)
    return Turns(*map(np.concatenate, zip(*parts, strict=True)))


def _draws(choice: Choice, count: int, start: int, meter: Meter) -> Iterator[tuple[Ints, Ints]]:
    """Block after block of sources, with the numbers of their draws."""
    size, bits = _FIRST_BLOCK, np.random.PCG64(choice.seed)
    bits.advance(start)
    while True:
        meter.charge(SOLVE + DRAW * size * (1 + min(count, 32) / 32))
        draws = np.arange(start, start + size)
        if choice.probabilities is None:
            yield draws % count, draws
        else:
            bounds = np.cumsum(choice.probabilities)
            yield (bounds / bounds[-1]).searchsorted(np.random.Generator(bits).random(size), "right"), draws
        start, size = start + size, min(4 * size, _LARGEST_BLOCK)


def in_turns(inputs: list[Items], sources: Ints, meter: Meter) -> Items:
    """Each input has as many items as it has turns."""
    meter.hold(sum(len(each.values) for each in inputs), 2 * COPY)
    meter.charge(DRAW * (len(sources) + sum(len(level) for each in inputs for level in each.splits)))
    return concat(inputs).gather(ranks(sources))

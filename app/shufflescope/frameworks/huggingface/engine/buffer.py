"""The shuffle buffer. It takes whole chunks until it is full, is permuted, and hands out all but half its size."""

from bisect import bisect_left

import numpy as np

from ....core.arrays import Ints, ranges, splits_of, stable_order
from ....core.meter import COPY, DRAW, MERGE, SOLVE, Meter
from .stream import Buffer

_PERMUTE = 40  # the price of one call


def in_turns(lengths: list[int], chunk: int, meter: Meter) -> tuple[Ints, Ints]:
    """For lanes that lie one after another: the order in which their items arrive, and where each chunk ends."""
    meter.charge(COPY * sum(lengths) + 2 * MERGE * sum(lengths) / chunk)
    bounds = splits_of(np.array(lengths, np.int64))
    chunks = -(-np.diff(bounds) // chunk)
    turns, lanes = ranges(np.zeros_like(chunks), chunks), np.repeat(np.arange(len(chunks)), chunks)
    order = stable_order(turns)
    starts, lanes = bounds[lanes[order]] + turns[order] * chunk, lanes[order]
    sizes = np.minimum(bounds[lanes + 1] - starts, chunk)
    return ranges(starts, sizes), np.cumsum(sizes)


def rounds(buffer: Buffer, ends: Ints, meter: Meter) -> list[tuple[int, int]]:
    """The span of arrivals that each permutation covers. It starts with those that the last one kept."""
    size, kept, total = buffer.size, buffer.size // 2, int(ends[-1])
    meter.charge(SOLVE + _PERMUTE * total / max(size - kept, buffer.chunk))
    chunk_ends = range(1, total + 1) if buffer.chunk == 1 else ends.tolist()
    spans, start, at = [], 0, 0
    while (at := bisect_left(chunk_ends, start + size, at, min(at + size + 1, len(ends)))) < len(ends):
        spans.append((start, chunk_ends[at]))
        start = chunk_ends[at] - kept
    return [*spans, (start, total)]


def permute(order: Ints, buffer: Buffer, spans: list[tuple[int, int]], meter: Meter) -> None:
    """In place. What a round hands out stays where it is, in front of the next round's span."""
    meter.charge(2 * DRAW * len(order))
    generator = np.random.default_rng(buffer.seed)
    for start, stop in spans:
        generator.shuffle(order[start:stop])


def asked_for(spans: list[tuple[int, int]], draws: Ints) -> Ints:
    """How many items it has asked for before each of these draws. The last round begins when it finds the end."""
    starts, stops = np.array(spans).T
    stops[-1] += 1
    asked: Ints = stops[starts.searchsorted(draws, "right") - 1]
    return asked

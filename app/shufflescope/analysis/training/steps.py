"""The steps that the stand-in model takes: a run's own, thinned if it is long, and those of full shuffles."""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Ints, Mask, splits_of
from ...core.run import Run
from ..measures import Measures
from .network import Floats

MAX_STEPS, MAX_ROWS = 2_000, 32  # rows of one step


@dataclass(frozen=True)
class Steps:
    rows: Ints  # by step and place
    weights: Floats  # each row's share of its step's gradient; 0 where a step is shorter than others
    numbers: Ints  # of these steps in the whole run, from 0
    epoch_ends: Ints  # the steps of the whole run up to the end of each epoch
    widest: int  # the most rows that a step of the whole run has
    batches: int  # in a step: one of each replica, or none where nothing batches

    @property
    def is_thinned(self) -> bool:
        return bool(len(self.numbers) < self.epoch_ends[-1] or self.widest > MAX_ROWS)


def steps_of(run: Run) -> Steps:
    """One step takes the batches of all replicas, and averages their gradients."""
    random = np.random.default_rng(0)
    starts = splits_of(np.array([len(sizes) for sizes in run.rows_per_step]))
    widest = max(int(sizes.max(initial=0)) for sizes in run.rows_per_step)
    numbers, _ = _spread(starts[-1:], min(int(starts[-1]), MAX_STEPS), random)
    rows, weights = [], []
    for epoch, sizes, first in zip(run.merged, run.rows_per_step, starts, strict=False):
        own = numbers[(first <= numbers) & (numbers < first + len(sizes))] - first
        if len(own):
            places, is_there = _spread(sizes[own], min(widest, MAX_ROWS), random)
            places += splits_of(sizes)[own, None]
            rows.append(epoch.rows[places])
            weights.append(is_there / epoch.sizes[np.searchsorted(epoch.splits, places, "right") - 1])
    shares = np.concatenate(weights)
    batches = len(run.train) if run.intent.batch_rows else 0
    return Steps(np.concatenate(rows), shares / shares.sum(1, keepdims=True), numbers[0], starts[1:], widest, batches)


def _spread(lengths: Ints, most: int, random: np.random.Generator) -> tuple[Ints, Mask]:
    """For each length, all places or one from each of `most` equal stretches, and which of the `most` are used.

    A fixed stride could fall in step with a pattern in the rows, and always hit the same class.
    """
    counts = np.minimum(lengths, most)[:, None]
    edges = np.minimum(np.arange(most + 1), counts) * lengths[:, None] // counts
    widths = np.diff(edges)
    return np.where(widths > 0, edges[:, :-1] + random.integers(np.maximum(widths, 1)), 0), widths > 0


def full_shuffles(measures: Measures, steps: Steps, count: int) -> Ints:
    """By shuffle, step and place. Each goes through the training rows again and again, in a fresh order each time."""
    is_there = steps.weights > 0
    wanted, pool = int(is_there.sum()), _training_rows(measures)
    size = measures.run.storage.size if pool is None else len(pool)
    rows = np.zeros((count, *is_there.shape), np.int64)
    for seed in range(count):
        random = np.random.default_rng(seed)
        if size > wanted:
            drawn = random.choice(size, wanted, replace=False)
        else:
            drawn = random.permuted(np.tile(np.arange(size), (-(-wanted // size), 1)), axis=1).ravel()[:wanted]
        rows[seed][is_there] = drawn if pool is None else pool[drawn]
    return rows


def _training_rows(measures: Measures) -> Ints | None:
    """None for all. A run that stops within its first pass has met only some of the rows that a shuffle would mix."""
    if measures.finished_passes:
        return measures.trained
    if measures.run.training_parts:
        return measures.training_part
    if len(held_out := np.setdiff1d(measures.validated, measures.trained, assume_unique=True)):
        size = measures.run.storage.size
        return np.delete(np.arange(size), held_out) if size <= 20_000_000 else None
    return None

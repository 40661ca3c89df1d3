"""Rules about single batches and where passes meet."""

import numpy as np

from ...core.arrays import Ints, distinct
from ...core.operator import Trait
from ...core.run import Epoch
from ...core.words import count
from ..measures import Measures
from ..positions import twice_in_a_step
from .mixture import of_the_others, oversampled
from .rule import Observation, all_of, among, rule


@rule(
    "short-batch",
    when="a batch is smaller than asked",
    note_if="none has just one row",
    usual_fix="repeat first; drop the remainder",
    why="Each row of a short batch pulls at the model more than the others. With a single row, batch normalization"
    " has no variance to work with, and may fail or spoil its statistics.",
    suspects=[Trait.BATCHES],
)
def short_batch(measures: Measures) -> Observation | None:
    run, full = measures.run, measures.run.intent.batch_rows or 1
    sizes = np.concatenate([epoch.sizes for stream in run.train for epoch in stream.epochs])
    short = sizes[sizes < full]
    if not len(short):
        return None
    smallest = int(short.min())
    number = int((short == 1).sum()) if smallest == 1 else len(short)
    holds = "a single row" if smallest == 1 else f"{'as few as ' * (smallest < int(short.max()))}{smallest:,} rows"

    def rows(index: int) -> Ints:
        epoch = run.merged[index]
        return epoch.rows[np.repeat(epoch.sizes < full, epoch.sizes)]

    message = f"{number:,} of {count(len(sizes), 'batch', 'batches')} {'has' if number == 1 else 'have'} {holds}"
    return Observation(
        f"{message} instead of {full:,}.",
        smallest == 1,
        among(rows),
        rows=lambda: all_of("in short batches", map(rows, range(len(run.merged)))),
    )


def _twice(measures: Measures, epoch: Epoch) -> Ints:
    """The positions of copies within a batch, but for those that come of a mixture's repeating a source."""
    run = measures.run
    if run.intent.join and not measures.passes_mix:
        keys = epoch.keys(run.storage.size)
        return twice_in_a_step(epoch, keys) if len(distinct(keys)) < len(keys) else keys[:0]
    at = twice_in_a_step(epoch)
    return at[~oversampled(measures, epoch.rows[at])]


@rule(
    "duplicate-in-batch",
    when="a batch has a row twice",
    note_if="the sampler asks for repeats, or the batch spans passes that do not mix",
    usual_fix="shuffle before repeating",
    why="A row that is in a batch twice counts double there, and the batch is less varied than its size suggests.",
    suspects=[Trait.REPEATS],
)
def duplicate_in_batch(measures: Measures) -> Observation | None:
    run = measures.run
    if not any(len(epoch.distinct) < len(epoch.rows) for stream in run.train for epoch in stream.epochs):
        return None
    twice = [_twice(measures, epoch) for epoch in run.merged]
    steps = [len(distinct(epoch.splits.searchsorted(at, "right"))) for epoch, at in zip(run.merged, twice, strict=True)]
    if not any(steps):
        return None
    total = count(sum(epoch.steps for epoch in run.merged), "batch", "batches")
    hold = "holds" if sum(steps) == 1 else "hold"
    message = f"{sum(steps):,} of {total} {hold} the same row{of_the_others(measures)} twice"
    several_passes = any(epoch.passes.any() for epoch in run.merged)
    excuse = f"through {run.intent.repeats}" if run.intent.repeats else None
    if several_passes and not measures.passes_mix and not run.intent.join:
        excuse = "where one pass through the data ends and the next begins"

    def rows(index: int) -> Ints:
        return run.merged[index].rows[twice[index]]

    return Observation(
        f"{message}, {excuse}." if excuse else f"{message}.",
        not excuse,
        among(rows),
        rows=lambda: all_of("twice in one batch", map(rows, range(len(twice)))),
    )


@rule(
    "passes-mix",
    when="a pass begins before an earlier one has ended",
    usual_fix="shuffle before repeating",
    why="A pass is one trip through the data. When a repeat comes before a buffer, the next pass flows in while the"
    " last is still there. Some rows are then seen twice before others are seen once, and an epoch no longer means"
    " all the data.",
    suspects=[Trait.REPEATS],
)
def passes_mix(measures: Measures) -> Observation | None:
    if not measures.passes_mix:
        return None
    late = sum(len(measures.overtaken(span)) for span in measures.iterators)
    total = sum(len(span.rows) for span in measures.iterators)

    def own(epoch: Epoch) -> Ints:
        return epoch.rows[measures.overtaken(epoch)]

    message = f"Passes through the data mix: {late:,} of {total:,} rows come after the next pass has begun."
    return Observation(
        message,
        marks=among(lambda i: np.concatenate([own(stream.epochs[i]) for stream in measures.run.train])),
        rows=lambda: all_of("overtaken by the next pass", map(own, measures.iterators)),
    )

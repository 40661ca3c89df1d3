"""Rules about the training loop around the pipeline, and its memory."""

import numpy as np

from ...core.arrays import Ints
from ...core.operator import Trait
from ...core.words import count, size_text
from ..measures import Measures
from .rule import Observation, all_of, among, rule


@rule(
    "uneven-steps",
    when="replicas differ in their number of batches in an epoch",
    usual_fix="shard rows instead of files",
    why="Replicas wait for each other after every batch. When one has run out of batches, the others hang, or go "
    "on without it.",
    suspects=[Trait.SHARDS],
)
def uneven_steps(measures: Measures) -> Observation | None:
    steps = [[epoch.steps for epoch in replicas] for replicas in measures.epochs]
    uneven = next((index for index, own in enumerate(steps) if min(own) < max(own)), None)
    if uneven is None:
        return None

    def surplus(index: int) -> Ints:
        return np.concatenate([epoch.rows[epoch.splits[min(steps[index])] :] for epoch in measures.epochs[index]])

    own = steps[uneven]
    most, fewest = (
        f"replica {np.argmax(own)} gets {measures.run.count_steps(max(own))}",
        f"replica {np.argmin(own)} gets {min(own):,}",
    )
    return Observation(
        f"In epoch {uneven + 1}, {most} and {fewest}.",
        marks=among(surplus),
        rows=lambda: all_of(f"left when the first replica ends epoch {uneven + 1}", [surplus(uneven)]),
    )


@rule(
    "runs-dry",
    when="an epoch falls short of `steps_per_epoch`",
    usual_fix="repeat",
    why="With steps_per_epoch, each epoch goes on where the last stopped. When the data ends, epochs are cut short "
    "or are empty, and the model trains less than you asked.",
    suspects=[Trait.REPEATS, Trait.STOPS_EARLY, Trait.BATCHES],
)
def runs_dry(measures: Measures) -> Observation | None:
    for index, replicas in enumerate(measures.epochs):
        for epoch, wanted in zip(replicas, measures.run.steps, strict=False):
            if wanted and epoch.steps < wanted:
                return Observation(
                    f"The data runs out in epoch {index + 1}, after {epoch.steps:,} of its {count(wanted, 'step')}."
                )
    return None


@rule(
    "empty-epoch",
    when="a replica trains on nothing in some epoch, or a split leaves no validation",
    usual_fix="keep the remainder; cut off fewer rows",
    why="A loop over no batches raises no error. The model learns nothing in that epoch, or is scored on nothing, "
    "and the loss that is reported is stale, zero or not a number.",
    suspects=[Trait.SPLITS, Trait.DROPS_ROWS, Trait.BATCHES],
)
def empty_epoch(measures: Measures) -> Observation | None:
    run, split = measures.run, measures.run.storage.data.split
    empty = [(index, stream) for stream in run.train for index, epoch in enumerate(stream.epochs) if not epoch.steps]
    if len(empty) == len(run.train) * len(measures.epochs):
        return Observation("Training gets no rows at all.")
    if empty:
        index, stream = min(empty, key=lambda each: each[0])
        who = f"replica {stream.replica}" if len(run.train) > 1 else "training"
        return Observation(f"In epoch {index + 1}, {who} gets no rows.")
    if (run.validation or (split and split.validation != 0)) and not len(measures.validated):
        return Observation("The split leaves no rows for validation.")
    return None


@rule(
    "idle-workers",
    when="a loader's worker gets no shard, and so no row",
    note_if="always",
    usual_fix="more shards, or fewer workers",
    why="Workers divide whole shards among them, so no more of them can work than there are shards. The others take "
    "memory and load nothing, and loading is slower than their number suggests.",
)
def idle_workers(measures: Measures) -> Observation | None:
    run, wanted = measures.run, measures.run.intent.shards_for_all_workers
    if wanted is None:
        return None
    seen = [[epoch.workers for epoch in replicas if epoch.workers is not None] for replicas in measures.epochs]
    busy = max(sum(np.count_nonzero(np.bincount(each)) for each in replicas) for replicas in seen)
    workers = run.intent.workers * len(run.train)
    if not 0 < busy < workers:
        return None
    idle = f"{workers - busy:,} of the {workers:,} workers {'gets' if workers - busy == 1 else 'get'} no rows"
    return Observation(f"{idle}. {wanted:,} shards would occupy them all.", problem=False)


@rule(
    "endless-epoch",
    when="`fit` gets endless data and no `steps_per_epoch`",
    usual_fix="set `steps_per_epoch`",
    why="fit ends an epoch when the data ends, and repeated data never does. It needs steps_per_epoch to know"
    " where to stop.",
    suspects=[Trait.REPEATS],
)
def endless_epoch(measures: Measures) -> Observation | None:
    if not measures.run.intent.endless_epoch:
        return None
    shown = count(measures.run.steps_per_epoch or 0, "step")
    return Observation(f"fit would never end its first epoch; what is shown assumes {shown} an epoch.")


@rule(
    "buffer-memory",
    when="`buffer_bytes` exceeds `memory_budget`",
    usual_fix="decode later; shrink the buffer",
    why="A shuffle buffer or a cache holds whole rows, in every replica and worker. After decoding, rows are "
    "often many times larger. The framework needs more on top of this figure.",
)
def buffer_memory(measures: Measures) -> Observation | None:
    needed, intent = measures.buffer_bytes, measures.run.intent
    if not needed or not intent.buffer_bytes or not measures.budget or needed <= measures.budget:
        return None
    largest = max(intent.buffer_bytes, key=intent.buffer_bytes.__getitem__)
    return Observation(
        f"Buffers need at least {size_text(needed)}, and the budget is {size_text(measures.budget)}.", operator=largest
    )


@rule(
    "shuffle-ignored",
    when="a loader's `shuffle=True` finds no shuffle in its DataPipe, `False` switches one off, or code throws a "
    "shuffle's result away",
    usual_fix="add a shuffle to the pipe",
    why="The code reads as if it shuffled, so nobody looks again, while the rows come as they did before.",
)
def shuffle_ignored(measures: Measures) -> Observation | None:
    cause = measures.run.intent.ignored_shuffle
    return Observation(f"{cause.text}.", operator=cause.operator) if cause else None


@rule(
    "not-repeatable",
    when="the real order changes from run to run, so `exact` is false",
    note_if="always",
    why="Training is none the worse for it, but you cannot replay a run, and your framework will print other "
    "numbers than these.",
)
def not_repeatable(measures: Measures) -> Observation | None:
    cause = measures.run.unrepeatable
    message = "The real order changes from run to run, because {}."
    return Observation(message.format(cause.text), problem=False, operator=cause.operator) if cause else None

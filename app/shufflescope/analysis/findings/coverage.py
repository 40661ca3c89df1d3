"""Rules about who gets which rows, and how often."""

import numpy as np

from ...core.arrays import Ints, Mask, common, distinct, occurrences_of, repeated, union
from ...core.concerned import Concerned
from ...core.intent import Reason
from ...core.operator import Trait
from ...core.run import Epoch, Run
from ...core.words import count
from ..measures import Measures
from ..passes import EpochOrPass
from .mixture import cut_short, lacking, never_drawn, of_the_others, oversampled
from .rule import Observation, among, in_every_epoch, rule


@rule(
    "validation-leak",
    when="some row is both trained on and validated on, in any epochs",
    usual_fix="freeze the order before the split; one seed for all replicas",
    why="The model is validated on rows that it has learnt, so its scores look better than they are. The two parts "
    "must be cut from one order, in every epoch and on every replica.",
    suspects=[Trait.SPLITS],
)
def validation_leak(measures: Measures) -> Observation | None:
    if not measures.run.validation:
        return None
    validated = measures.validated
    leaked = common(validated, measures.trained)
    if not len(leaked):
        return None
    over = f"Over {len(measures.epochs):,} epochs, " * (len(measures.epochs) > 1)
    verb = "is" if len(leaked) == 1 else "are"
    message = f"{over}{len(leaked):,} of the {count(len(validated), 'row')} validated on {verb} also trained on."
    if len(leaked) == len(validated) > 1:
        message = f"Every one of the {len(validated):,} validation rows is also trained on."
    return Observation(
        message, marks=in_every_epoch(leaked), rows=lambda: Concerned("in both training and validation", leaked)
    )


def _shared(run: Run, replicas: EpochOrPass) -> Ints:
    """The rows that reach two replicas in the same pass."""
    size = run.storage.size
    own = [distinct(epoch.keys(size)) if epoch.passes.any() else epoch.distinct for epoch in replicas]
    return distinct(repeated(np.concatenate(own)) % size)


@rule(
    "replicas-overlap",
    when="two replicas get a row of the same pass in one epoch",
    note_if="a sampler pads or draws with replacement, and no two streams are identical",
    usual_fix="shard, with a shared seed",
    why="Replicas should divide the data among them. Each must shard, and all must see the same order before "
    "they do. Otherwise they repeat each other's work, and more GPUs do not mean more data.",
    suspects=[Trait.SHARDS, Trait.SHUFFLES],
)
def replicas_overlap(measures: Measures) -> Observation | None:
    run = measures.run
    if len(run.train) < 2:
        return None
    shared = [_shared(run, replicas) for replicas in measures.epochs]
    worst = int(np.argmax([len(rows) for rows in shared]))
    if not len(shared[worst]):
        return None

    def rows() -> Concerned:
        return Concerned(f"on more than one replica in epoch {worst + 1}", shared[worst])

    streams = [b"".join(epoch.rows.tobytes() for epoch in stream.epochs) for stream in run.train]
    if len(set(filter(None, streams))) < sum(map(bool, streams)):
        message = f"Replicas get identical batches: {len(shared[worst]):,} of the rows reach more than one replica."
        return Observation(message, marks=among(shared.__getitem__), rows=rows)
    shared = [each[~oversampled(measures, each)] for each in shared]
    worst = int(np.argmax([len(each) for each in shared]))
    if not len(shared[worst]):
        return None
    padded = run.intent.pads and len(shared[worst]) < len(run.train)
    excuse = "the sampler's padding" if padded else run.intent.repeats if run.intent.replacement else None
    reach = "reaches" if len(shared[worst]) == 1 else "reach"
    which = count(len(shared[worst]), "row") + of_the_others(measures)
    message = f"In epoch {worst + 1}, {which} {reach} more than one replica"
    return Observation(
        f"{message}, through {excuse}." if excuse else f"{message}.", not excuse, among(shared.__getitem__), rows=rows
    )


@rule(
    "rows-missed",
    when="an epoch lacks rows; where an iterator spans epochs, a finished pass does",
    note_if="a dropped remainder, `take`, `skip`, `split`, a fixed `shard` or a sampler's settings leave rows "
    "out, no shards overlap, no join stops early, and no source has a weight of 0",
    usual_fix="share the seed; let the join go on",
    why="The model cannot learn from rows that it does not get. That is harmless when they are few and differ"
    " each time, or when you left them out on purpose.",
    suspects=[Trait.SHARDS, Trait.SHUFFLES],
)
def rows_missed(measures: Measures) -> Observation | None:
    run, size = measures.run, measures.run.storage.size
    by_pass = run.steps_per_epoch is not None
    periods = measures.finished_passes if by_pass else measures.epochs
    if by_pass and run.intent.join and run.intent.join.repeated_after and not run.intent.join.ends_with_first:
        periods = periods[:1]  # a join that starts sources over ends in the midst of their later passes

    def delivered(index: int) -> Ints:
        validated = [measures.validated] if by_pass else [stream.epochs[index].distinct for stream in run.validation]
        return union([*(epoch.distinct for epoch in periods[index]), *validated])

    missed = [size - len(delivered(index)) for index in range(len(periods))]
    if not any(missed):
        return never_drawn(measures)
    worst = int(np.argmax(missed))
    present = delivered(worst)
    # Shards that overlap have lost as many rows elsewhere, whatever else leaves rows out.
    omits = None if run.intent.shards and len(_shared(run, periods[worst])) else run.intent.omits
    if run.training_parts and len(common(measures.training_part, present)) == len(measures.training_part):
        omits = Reason("the split")  # all that it leaves for training is there
    elif run.training_parts and omits and len(union([measures.training_part, measures.validated])) < size:
        omits = Reason(f"the split and {omits.text}", omits.operator)
    period = f"pass {worst + 1} through the data" if by_pass else f"epoch {worst + 1}"
    share = f"{missed[worst]:,} of the {size:,} rows"
    message = f"{period.capitalize()} lacks {share}"
    if run.validation:
        message = f"In {period}, {share} {'reaches' if missed[worst] == 1 else 'reach'} neither training nor validation"

    def missing(epoch: int, rows: Ints) -> Mask:
        """The missing rows are not there to be marked, so they are marked in the epochs that do have them."""
        return ~np.isin(rows, present)

    cause = cut_short(measures, missed[worst], explained=omits is not None)
    omits = None if cause else omits
    message += f", through {omits.text}." if omits else "."
    message += f" That is {lacking(measures, present)}." if run.storage.data.sources else ""
    return Observation(
        f"{message} {cause.text}" if cause else message,
        not omits,
        missing,
        blamed.operator if (blamed := cause or omits) else None,
        rows=lambda: Concerned(f"missing from {period}", present, missing_from=size),
    )


@rule(
    "rows-repeated",
    when="a replica gets a row of one pass twice in an epoch",
    note_if="the sampler's settings ask for it",
    usual_fix="shard by worker",
    why="Rows that come several times weigh more than the others. If all do, one epoch is really several, and "
    "whatever counts epochs, such as the learning rate's schedule, is off.",
    suspects=[Trait.SHARDS],
)
def rows_repeated(measures: Measures) -> Observation | None:
    run, size = measures.run, measures.run.storage.size

    def again(epoch: Epoch) -> Ints:
        keys = epoch.rows[:0] if len(epoch.distinct) == len(epoch.rows) else repeated(epoch.keys(size))
        return keys[~oversampled(measures, keys % size)]

    twice = [distinct(np.concatenate([again(epoch) for epoch in replicas])) for replicas in measures.epochs]
    worst = int(np.argmax([len(keys) for keys in twice]))
    if not len(keys := twice[worst]):
        return None
    # Counted over all replicas, since the model learns from them all.
    delivered = np.concatenate([epoch.keys(size) for epoch in measures.epochs[worst]])
    rows, times = distinct(keys % size), occurrences_of(keys, delivered)
    often = "up to " * int(times.min() < times.max()) + ("twice" if times.max() == 2 else f"{times.max():,} times")
    comes = f"comes {often}" if len(rows) == 1 else f"come {often} each"
    message = f"{count(len(rows), 'row')}{of_the_others(measures)} {comes} in one epoch"
    return Observation(
        f"{message}, through {run.intent.repeats}." if run.intent.repeats else f"{message}.",
        not run.intent.repeats,
        among(lambda index: twice[index] % size),
        rows=lambda: Concerned(f"repeated in epoch {worst + 1}", rows),
    )

"""A recording as a run, with what its loaders tell beside their rows."""

from dataclasses import replace

import numpy as np

from ...analysis.findings import Diagnosis
from ...analysis.positions import occurrences
from ...core.arrays import NO_INTS, Ints, union
from ...core.data import Data
from ...core.edit import changed
from ...core.held_out import sounds_held_out
from ...core.intent import Intent
from ...core.items import EMPTY, Items, concat
from ...core.meter import SOLVE, Meter
from ...core.questions import Question
from ...core.run import Epoch, IteratorSpan, Run, Stream, one_pass
from ...core.storage import Storage
from ...core.words import count
from ...document import Scenario
from ..logs.agreement import ExaminedLog, compared
from ..logs.witness import Said, Witness, Witnessed
from .advice import of_samplers, scenario_like
from .as_pipeline import loaders_like
from .coverage import excuse_copies, judge_missed
from .epochs import Training, doubt, said, training_of
from .groups import one_of_each_group
from .identity import OTHER_KEYS, identify, judge_identity
from .keras import judge_pipelines
from .model import Pass, Recording, Replica
from .numbering import Numbering
from .restart import first_damage, judge_restart

_NONE = one_pass(Items(NO_INTS, (np.zeros(1, np.int64),)))
_MOST_LATE_COPIES = 8
_ONLY_TRAINED_ROWS = (
    "This loader has only rows that are trained on, and is not shown. If it is for validation, that is a leak. "
    "If it only scores the training, a recording without it settles the rest."
)


def examine(
    recording: Recording, scenario: Scenario | None, labelled: Data | None, meter: Meter, is_mixed: bool
) -> ExaminedLog:
    training = training_of(recording)
    _keep_to_the_limit(training, meter)
    numbering = Numbering(training)
    identity = identify(training, numbering)
    scores = _set_scoring_aside(training, numbering)
    data, unfit = _data(training, numbering, labelled)
    training.notes.extend([Said(unfit)] * bool(unfit))
    run = _run(training, numbering, changed(data, mixed=is_mixed), meter)
    counted = one_of_each_group(run, training)
    restart = first_damage(counted, training)
    counted = _first_epochs(counted, max(1, restart[0].epoch)) if restart else _without_cut_off(counted, training)
    judged = Diagnosis(Scenario(data=run.storage.data), meter, logged=counted)
    hidden: dict[Question, bool] = {"shared": training.first.start.replicas > 1, "apart": scores}
    witness = Witness(
        judged,
        said(training.first, ""),
        is_trained=training.is_trained,
        doubts=training.doubts,
        hidden_questions=frozenset(question for question, arises in hidden.items() if arises),
        notes=training.notes,
        like=scenario_like(training.first, len(run.train)),
    )
    _judge_order(witness, training, recording)
    _judge_coverage(witness, training, numbering)
    judge_identity(witness, training, numbering, identity)
    _judge_unread(witness, training, recording)
    if restart:
        judge_restart(witness, *restart)
    judge_pipelines(witness, training)
    _prepare_remedies(witness, training)
    if not training.is_trained:
        witness.own |= {"not-shuffled": None} if "collected" in training.first.marks else {}
        witness.excuses = dict.fromkeys(witness.found, "Nothing shows that it is trained on in this order.")
    steps, epochs = sum(each.steps for stream in run.train for each in stream.epochs), len(run.merged)
    read = f"{run.count_steps(steps, 'training')} in {count(epochs, 'epoch')}, on {count(len(run.train), 'replica')}."
    return replace(compared(Witnessed(run, witness), read, scenario, meter), unfit_labels=unfit)


def _prepare_remedies(witness: Witness, training: Training) -> None:
    first, replicas = training.first, len(witness.judged.run.train)
    witness.remedies = of_samplers(first, replicas) | witness.remedies
    witness.training_rows = (first.start.rows or 0) - first.start.copies
    is_frozen = "same-order" in witness.found
    witness.likes = [witness.like] if first.start.pipeline else loaders_like(first, replicas, is_frozen)


def _judge_unread(witness: Witness, training: Training, recording: Recording) -> None:
    """A job that ends early may not have come to its validation."""
    marks = {name: cause for each in training.replicas for name, cause in each.process.marks.items()}
    hint = None if witness.judged.run.validation else marks.get("hint")
    if not recording.ran_to_its_end and (where := marks.get("unread") or hint):
        sign = f"the loader of {where} was read" if "unread" in marks else f"any validation, of which {where} speaks"
        witness.doubt(f"The job ended before {sign}. Record until it has validated.", "apart", "alike")
        witness.hidden_questions |= {"apart"}


def _keep_to_the_limit(training: Training, meter: Meter) -> None:
    most = max(1, min(meter.limits.epochs, meter.limits.passes // (2 * len(training.replicas))))
    if any(len(each.epochs) > most for each in training.replicas):
        why = f"Only the first {most:,} epochs were read, which is the limit. Record fewer, or raise --max-epochs."
        training.doubts.append(doubt(training.first, why))
    for each in training.replicas:
        del each.epochs[most:], each.others[most:]
        meter.charge(SOLVE * (4 * len(each.epochs) + sum(map(len, each.others))))


def _set_scoring_aside(training: Training, numbering: Numbering) -> bool:
    """A loader that has only training rows is a leak, or scores the training. Returns whether that stays open.

    A name such as val_loader admits the leak, and so does a part of those rows that is all the validation there is.
    No name rules it out.
    """
    others = [
        each
        for replica in training.replicas
        for own in replica.others
        for each in own
        if not each.start.role and not sounds_held_out(each.start.name)
    ]
    if not others:
        return False
    trained = np.zeros(numbering.size, bool)
    for each in (each for replica in training.replicas for each in replica.epochs):
        trained[numbering.ids[each]] = True
    first = training.first.start
    scoring = {
        each
        for each in others
        if trained[numbering.ids[each]].all()
        or (
            not each.by_content
            and (each.start.rows, each.start.checksum, each.start.datasets)
            == (first.rows, first.checksum, first.datasets)
        )
    }
    every = [each for replica in training.replicas for own in replica.others for each in own]
    whole = first.rows or int(trained.sum())
    if len(scoring) == len(every) and all(
        (each.start.rows or len(each.rows) * first.replicas) < 0.9 * whole
        and each.is_whole
        and "train" not in each.start.name.lower()
        for each in every
    ):
        return False
    for each in (each for each in others if each in scoring):
        training.doubts.append(doubt(each, _ONLY_TRAINED_ROWS, "apart"))
    for replica in training.replicas:
        replica.others = [[each for each in own if each not in scoring] for own in replica.others]
    return bool(scoring)


def _data(training: Training, numbering: Numbering, labelled: Data | None) -> tuple[Data, str]:
    """With the reason, if the labels are not used."""
    if not labelled:
        return numbering.data(), ""
    if labelled.size == numbering.size and not training.first.by_content:
        return labelled, ""
    if named := numbering.named(labelled):
        return named, ""
    return (
        numbering.data(),
        f"The labels are for {labelled.size:,} numbered rows, and do not fit these {numbering.size:,}.",
    )


def _run(training: Training, numbering: Numbering, data: Data, meter: Meter) -> Run:
    epochs = max(len(each.epochs) for each in training.replicas)
    streams = [stream for each in training.replicas for stream in _streams(each, numbering, epochs)]
    for stream in streams:
        meter.deliver(sum(len(each.rows) for each in stream.epochs), sum(each.steps for each in stream.epochs))
    first, passes = training.first.start, [each for replica in training.replicas for each in replica.epochs]
    is_plain = training.first.has_even_batches
    widest = max(int(each.sizes.max()) for each in passes)
    is_read_by_workers = first.workers > 1 and all(each.by_content and each.ended for each in passes)
    intent = Intent(
        batch_rows=max(widest, first.batch_size or 1 if is_plain else 1) if widest > 1 else None,
        shuffles=any(each.is_shuffled or each.by_content for each in passes),
        repeats="drawing with replacement" if first.replacement else None,
        replacement=first.replacement,
        pads=training.first.is_sharded,
        splits=first.rows is not None and first.rows < numbering.size,
        workers=first.workers,
        shards_for_all_workers=first.workers * len(training.replicas) if is_read_by_workers else None,
    )
    parts = (
        [union([each.distinct for stream in streams if stream.name == "train" for each in stream.epochs])]
        if intent.splits
        else []
    )
    return Run(
        Storage(data, meter),
        streams,
        intent,
        f"{first.library} {first.version.partition('+')[0]}, as recorded",
        steps=[stream.epochs[0].steps if first.runs_on else None for stream in streams if stream.name == "train"],
        training_parts=parts,
        by_content=training.first.by_content,
    )


def _streams(replica: Replica, numbering: Numbering, epochs: int) -> list[Stream]:
    def stream(name: str, own: list[Epoch]) -> Stream:
        own += [_NONE] * (epochs - len(own))
        spans = [
            IteratorSpan(range(index, index + 1), NO_INTS, max(1, int(each.passes.max(initial=0))))
            for index, each in enumerate(own)
        ]
        return Stream("train" if name == "train" else "validation", replica.rank, own, spans)

    train = stream("train", [_epoch(each, numbering.ids[each]) for each in replica.epochs])
    if replica.epochs[0].start.runs_on:
        train = _running_on(train, replica.epochs[0].share)
    held = [concat([each.items(numbering.ids[each]) for each in own]) for own in replica.others]
    validation = [_NONE if each is EMPTY else one_pass(each) for each in held]
    return [train, *([stream("validation", validation)] if any(replica.others) else [])]


def _running_on(stream: Stream, share: int) -> Stream:
    """One iterator serves all epochs. A row's second coming is its second pass, unless the data holds it twice."""
    rows = np.concatenate([each.rows for each in stream.epochs])
    passes = np.arange(len(rows)) // share if share else _passes_by_content(rows)
    own = np.split(passes, np.cumsum([len(each.rows) for each in stream.epochs[:-1]]))
    epochs = [replace(each, passes=passes) for each, passes in zip(stream.epochs, own, strict=True)]
    return replace(stream, epochs=epochs, iterators=[IteratorSpan(range(len(epochs)), NO_INTS, int(passes.max()))])


def _passes_by_content(rows: Ints) -> Ints:
    comings, seen = occurrences(rows), np.maximum.accumulate(rows)
    # Ids count the rows as they first came. Copies in the data lengthen a pass beyond its last new row.
    last_new = int(np.argmax(seen)) + 1
    for length in range(last_new, min(len(rows), last_new + _MOST_LATE_COPIES)):
        left = np.bincount(rows[:length]) - np.bincount(rows[length : 2 * length], minlength=seen[-1] + 1)
        if left.min() >= 0:
            return np.arange(len(rows)) // length
    return comings if last_new < len(rows) - _MOST_LATE_COPIES else comings * 0


def _epoch(each: Pass, ids: Ints) -> Epoch:
    epoch = one_pass(each.items(ids))
    if not each.ended and 0 < each.share < len(epoch.rows) - int(each.sizes.max()):  # an endless sampler
        epoch = replace(epoch, passes=np.arange(len(epoch.rows)) // each.share)
    return replace(epoch, workers=each.workers[: epoch.steps] if each.workers.min() >= 0 else None)


def _last(training: Training, run: Run) -> list[Pass | None]:
    """The last epoch of each replica that has begun it."""
    epochs, ranks = max(len(each.epochs) for each in training.replicas), {each.replica for each in run.train}
    return [each.epochs[-1] if len(each.epochs) == epochs else None for each in training.replicas if each.rank in ranks]


def _without_cut_off(run: Run, training: Training) -> Run:
    """The job may have ended amid an epoch, and on each replica at another step."""
    last, steps = _last(training, run), [stream.epochs[-1].steps for stream in run.train]
    ended = [count for each, count in zip(last, steps, strict=True) if each and each.ended]
    if all(each and each.is_whole for each in last) or (ended and min(steps) == min(ended)):
        return run
    epochs = len(run.train[0].epochs)
    is_usual = epochs > 1 and steps == [stream.epochs[-2].steps for stream in run.train]  # as with a cap on the steps
    if is_usual:
        return run
    training.notes.append(
        said(training.first, f"Epoch {epochs:,} was cut off{', and is shown but not judged' * (epochs > 1)}.")
    )
    if epochs > 1:
        return _first_epochs(run, epochs - 1)

    def kept(stream: Stream) -> Stream:
        items = stream.epochs[0].items.slice(0, min(steps))
        return replace(stream, epochs=[Epoch(items, stream.epochs[0].passes[: len(items.values)])])

    return replace(run, streams=[kept(each) if each.name == "train" else each for each in run.streams])


def _first_epochs(run: Run, epochs: int) -> Run:
    def kept(stream: Stream) -> Stream:
        spans = [
            replace(each, epochs=range(each.epochs.start, min(each.epochs.stop, epochs))) for each in stream.iterators
        ]
        own = stream.epochs[:epochs]
        finished = int(max(each.passes.max(initial=0) for each in own))
        spans = [each if len(each.epochs) < 2 else replace(each, finished=finished) for each in spans if each.epochs]
        return replace(stream, epochs=own, iterators=spans)

    return replace(run, streams=list(map(kept, run.streams)))


def _judge_order(witness: Witness, training: Training, recording: Recording) -> None:
    run, first, passes = witness.judged.run, training.first, training.replicas[0].epochs
    epochs = max(len(run.merged), run.train[0].iterators[0].finished)
    if epochs < 2 and not recording.ran_to_its_end:
        why = "Fewer than two epochs were recorded, so whether they differ cannot be told. Record two."
        witness.doubt(why, "fresh")
    if any("unclear" in each.marks for each in passes):
        why = "This dataset seems to make its own batches, and their rows are not told apart."
        witness.doubts.append(doubt(first, f"{why} shufflescope.observe can tell them apart, with a key."))
    is_permuted = (np.diff(run.train[0].epochs[0].rows) < 0).any()
    if run.merged[0].steps <= len(run.train) or (epochs < 2 and is_permuted and recording.ran_to_its_end):
        witness.own["not-shuffled"] = None  # one batch has no order, and a random split gives a fresh one once
    if first.start.replacement or not all(each.is_whole for each in passes[: len(run.merged)]):
        why = (
            "That may be what the sampler's weights ask for."
            if first.start.replacement
            else "Only a part of each epoch was read."
        )
        witness.excuses |= dict.fromkeys(
            ["class-drift", "split-skew", *["poor-class-mix"] * first.start.replacement], why
        )
    if not first.has_even_batches:
        witness.own["short-batch"] = None
    if any("recurrent" in each.process.marks for each in training.replicas):
        why = "The model has recurrent layers. If they carry state from batch to batch, the stored order is right."
        witness.doubt_problems(f"{why} If not, shuffle.", "not-shuffled")
    if len({tuple(each.start.datasets) for each in passes}) > 1:
        why = "The dataset is another one in each epoch, or changes its rows, so epochs cannot be compared."
        witness.doubt_problems(f"{why} Record it with one dataset.", "not-shuffled", "same-order", "same-batches")


def _judge_coverage(witness: Witness, training: Training, numbering: Numbering) -> None:
    run, first, start = witness.judged.run, training.first, training.first.start
    judge_missed(witness, training)
    excuse_copies(witness, training)
    for each in numbering.ids:
        if "changes" in each.marks and each.by_content:
            why = f"These rows change at random as they are read, by {each.marks['changes']}. Record without that."
            is_blind = "trained" in each.marks
            witness.doubts += [doubt(each, why, *() if is_blind else ("apart",))] * (is_blind or bool(run.validation))
    if first.by_content and not training.has_one_key:
        witness.doubt(OTHER_KEYS, "complete", "shared", "apart")
    if len(run.train) == 1 or first.by_content:
        return
    twice = max(len(each.rows) - len(each.distinct) for each in run.merged)
    if first.is_sharded and twice < min(len(run.train) * (start.batch_size or 1), (start.rows or 0) / 2):
        witness.excuses |= dict.fromkeys(
            ["replicas-overlap", "rows-repeated", "duplicate-in-batch"], "That fills up the last round."
        )
    elif not first.is_sharded and not training.has_one_key:
        witness.doubt_problems(OTHER_KEYS, "replicas-overlap")
    elif not first.is_sharded and not training.replicas[0].process.datasets[start.datasets[0]].content:
        why = "The replicas ask for the same indices, and whether their datasets hold the same rows cannot be told."
        witness.doubt_problems(f"{why} If they do, give the loader a DistributedSampler.", "replicas-overlap")

"""The passes of a recording as a run, and the part of it that can be judged."""

from dataclasses import replace

import numpy as np

from ...analysis.positions import occurrences
from ...core.arrays import NO_INTS, Ints, union
from ...core.data import Data
from ...core.intent import Intent
from ...core.items import EMPTY, Items, concat
from ...core.meter import Meter
from ...core.run import Epoch, IteratorSpan, Run, Stream, one_pass
from ...core.storage import Storage
from .epochs import Training, said
from .model import Pass, Replica
from .numbering import Numbering

_NONE = one_pass(Items(NO_INTS, (np.zeros(1, np.int64),)))
_MOST_LATE_COPIES = 8


def recorded_run(training: Training, numbering: Numbering, data: Data, meter: Meter) -> Run:
    epochs = max(len(each.epochs) for each in training.replicas)
    streams = [stream for each in training.replicas for stream in _streams(each, numbering, epochs)]
    for stream in streams:
        meter.deliver(sum(len(each.rows) for each in stream.epochs), sum(each.steps for each in stream.epochs))
    first, passes = training.first.start, training.epochs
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


def without_cut_off(run: Run, training: Training) -> Run:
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
        return first_epochs(run, epochs - 1)

    def kept(stream: Stream) -> Stream:
        items = stream.epochs[0].items.slice(0, min(steps))
        return replace(stream, epochs=[Epoch(items, stream.epochs[0].passes[: len(items.values)])])

    return replace(run, streams=[kept(each) if each.name == "train" else each for each in run.streams])


def first_epochs(run: Run, epochs: int) -> Run:
    def kept(stream: Stream) -> Stream:
        spans = [
            replace(each, epochs=range(each.epochs.start, min(each.epochs.stop, epochs))) for each in stream.iterators
        ]
        own = stream.epochs[:epochs]
        finished = int(max(each.passes.max(initial=0) for each in own))
        spans = [each if len(each.epochs) < 2 else replace(each, finished=finished) for each in spans if each.epochs]
        return replace(stream, epochs=own, iterators=spans)

    return replace(run, streams=list(map(kept, run.streams)))

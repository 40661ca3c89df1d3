"""A job that died and was restarted: the steps of the old process, and then those of the new one."""

from dataclasses import replace

import numpy as np

from .arrays import NO_INTS
from .errors import ScenarioError
from .run import Epoch, IteratorSpan, Run, Stream, join
from .scenario import Restart


def check_reached(restart: Restart, unbroken: Run) -> None:
    steps = min(stream.epochs[restart.epoch].steps for stream in unbroken.train)
    if restart.step > steps:
        why = f"Epoch {restart.epoch + 1} has only {unbroken.count_steps(steps)}, so the job cannot die after"
        raise ScenarioError(("restart", "step"), f"{why} {restart.step:,}; use at most {steps:,}.")


def spliced(unbroken: Run, resumed: list[Stream], restart: Restart) -> Run:
    """`resumed` has the epochs of the new process. Its first holds only the steps after the restart."""
    streams = [_spliced(old, new, restart) for old, new in zip(unbroken.streams, resumed, strict=True)]
    return replace(unbroken, streams=streams, unbroken=unbroken, restart=restart)


def _spliced(old: Stream, new: Stream, restart: Restart) -> Stream:
    at = restart.epoch
    before = old.epochs[at].between(0, restart.step if old.name == "train" else 0)
    epochs = [*old.epochs[:at], _followed_by(before, new.epochs[0]), *new.epochs[1:]]
    spans = [each for each in old.iterators if each.epochs.stop <= at]
    # The two iterators of the broken epoch count as one, since a span holds whole epochs.
    start = spans[-1].epochs.stop if spans else 0
    for each in new.iterators or [IteratorSpan(range(len(new.epochs)), NO_INTS, 0)]:
        spans.append(replace(each, epochs=range(start, start := each.epochs.stop + at)))
    return replace(old, epochs=epochs, iterators=spans)


def _followed_by(before: Epoch, after: Epoch) -> Epoch:
    workers = [each.workers for each in (before, after) if each.workers is not None]
    return replace(join([before, after]), workers=np.concatenate(workers) if len(workers) == 2 else None)

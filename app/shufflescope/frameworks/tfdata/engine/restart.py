"""One replica's new process, after the job died."""

from contextlib import suppress
from dataclasses import replace

from ....core.items import EMPTY
from ....core.pull import Iterator, SkipIterator
from ....core.run import Stream
from ....core.scenario import Restart
from .checkpoint import Prefetched, restored
from .loops import ForLoop
from .memory import Cell
from .operators.batch import RaggedBatch


def resume(loops: list[ForLoop], restart: Restart, epochs: int, old: Stream) -> list[Stream]:
    """`loops` have not run yet, and `old` is this replica's training in the job that never died."""
    train, *validation = loops
    if restart.restore == "state":
        iterator = _restored_iterator(loops, restart)
        train, *validation = (ForLoop(each.dataset, each.steps, each.validating) for each in loops)
        train.iterator = iterator
    elif restart.restore == "skip" and train.steps:
        train.iterator = train.dataset.open()
        if delivered := sum(each.steps for each in old.epochs[: restart.epoch]) + restart.step:
            SkipIterator(train.iterator.meter, train.iterator, delivered - 1).pull(1)
    for epoch in range(restart.epoch, epochs):
        train.run_epoch(done=restart.step if epoch == restart.epoch else 0)
        for loop in validation:
            loop.run_epoch()
    new, *others = (each.stream() for each in (train, *validation))
    if restart.restore == "skip" and not train.steps:
        new = replace(new, epochs=[new.epochs[0].between(restart.step), *new.epochs[1:]])
    return [new, *others]


def _until_death(loops: list[ForLoop], restart: Restart) -> tuple[Iterator, bool]:
    """The old process's iterator, and whether its thread has begun to read ahead."""
    for _ in range(restart.epoch):
        for loop in loops:
            loop.run_epoch()
    iterator = loops[0].iterator or loops[0].dataset.open()
    iterator.pull(restart.step)
    return iterator, bool(restart.step or loops[0].iterator)


def _restored_iterator(loops: list[ForLoop], restart: Restart) -> Iterator:
    iterator, is_ahead = _until_death(loops, restart)
    held = iterator.pull(1) if is_ahead else EMPTY
    contents, harms = restored(loops[0].dataset, iterator)
    loops[0].dataset.process.memory.load(contents)
    for harm in harms:
        harm()
    return Prefetched(iterator, held)


def hangs_on_timing(loops: list[ForLoop], restart: Restart, most: int, opens_again: bool) -> bool:
    """Whether a restore loses other things as threads have read up to `most` items ahead when the state is saved."""
    iterator, is_ahead = _until_death(loops, restart)
    memory, losses = loops[0].dataset.process.memory, set[tuple[frozenset[tuple[Cell, int, int]], int]]()
    with suppress(RaggedBatch):
        for _ in range(most + 1 if is_ahead else 0):
            (new, harms), old = restored(loops[0].dataset, iterator), memory.contents()
            lost: set[tuple[Cell, int, int]] = set()
            shuffled = False  # so far; without that a cache is filled again just as it was
            for cell, (used, items) in old.items() if opens_again else ():
                shuffled |= used > 0
                if new[cell][0] != used or (shuffled and new[cell][1] is not items):
                    lost.add((cell, used, new[cell][0]))
            losses.add((frozenset(lost), len(harms)))
            if iterator.ended:
                break
            iterator.pull(1)
    return len(losses) > 1

"""What a restart changes, against the same job if it had never died."""

from dataclasses import dataclass, field

import numpy as np

from ..core.arrays import NO_INTS, Ints, distinct
from ..core.run import Run, Stream

_COMPARED, _BEYOND_LUCK = 64, 6  # rows in a row, for an order to count as the same


@dataclass(frozen=True)
class Damage:
    too_often: Ints = field(default_factory=NO_INTS.copy)
    too_seldom: Ints = field(default_factory=NO_INTS.copy)
    replays: int | None = None  # the epoch whose order comes back

    def __bool__(self) -> bool:
        return bool(len(self.too_often) or len(self.too_seldom) or self.replays is not None)


def damage_of(run: Run) -> Damage:
    """Another fresh order is no damage, even if luck then picks other rows to drop or to draw."""
    if not (run.unbroken and run.restart):
        return Damage()
    unbroken = run.unbroken
    got, wanted = _rows(*run.train), _rows(*unbroken.train)
    if np.array_equal(got, wanted):
        return Damage()
    rows = distinct(np.concatenate([got, wanted]))
    times, meant = (np.bincount(rows.searchsorted(np.sort(each)), minlength=len(rows)) for each in (got, wanted))
    at = run.restart.epoch, run.restart.step
    replays = None if replayed(unbroken.train[0], *at) is not None else replayed(run.train[0], *at)
    is_drawn = run.intent.replacement and len(got) == len(wanted)
    as_even = _sizes(run) == _sizes(unbroken) and all(len(each.distinct) == len(each.rows) for each in run.merged)
    as_even &= run.steps_per_epoch is None  # or else a row may come again in the next epoch, and the same pass
    if replays is None and (is_drawn or as_even or np.array_equal(np.bincount(times), np.bincount(meant))):
        return Damage()
    return Damage(rows[times > meant], rows[times < meant], replays)


def _sizes(run: Run) -> list[int]:
    return [len(epoch.rows) for epoch in run.merged]


def _rows(*streams: Stream) -> Ints:
    return np.concatenate([epoch.rows for stream in streams for epoch in stream.epochs])


def replayed(stream: Stream, epoch: int, step: int) -> int | None:
    """The epoch in which the rows after that step have come before, in the same order."""
    ends = np.cumsum([len(each.rows) for each in stream.epochs])
    rows, broken = _rows(stream), stream.epochs[epoch]
    old, new = np.split(rows, [ends[epoch] - len(broken.rows) + broken.splits[step]])
    least = max(2, min(_BEYOND_LUCK, len(broken.rows)))
    for start in np.flatnonzero(old == new[0]).tolist() if len(new) else ():
        length = min(_COMPARED, len(new), len(old) - start)
        if length >= least and np.array_equal(old[start : start + length], new[:length]):
            return int(ends.searchsorted(start, "right"))
    return None

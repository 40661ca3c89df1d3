"""What torchdata's StatefulDataLoader saves of a stream, for each worker, and in which epochs the stream obeys it."""

from dataclasses import dataclass
from typing import NoReturn

import numpy as np

from ....core.errors import ScenarioError
from ....core.run import Epoch
from ....core.scenario import Restart
from ..model import StreamLoader
from .saved import ENDED
from .stream import Buffer, Stream


@dataclass(frozen=True)
class Checkpoint:
    """Of one replica. The stream starts from it whenever its own epoch is the one that was saved with it."""

    items: list[int]  # that each worker had handed on
    next_worker: int
    has_ended: bool  # the loader itself, which then does not ask the stream again in that epoch


def checkpoint_of(old: Epoch, restart: Restart, loader: StreamLoader) -> Checkpoint:
    """`old` is the epoch in which the job died, had it gone on."""
    copies, step = loader.num_workers or 1, restart.step
    workers = np.zeros(old.steps, np.int64) if old.workers is None else old.workers
    sizes = np.diff(old.items.splits[0]) if loader.batch_size and old.steps else np.ones(old.steps, np.int64)
    done, steps = (np.bincount(each, minlength=copies) for each in (workers[:step], workers))
    items = np.bincount(workers[:step], sizes[:step], minlength=copies).astype(np.int64)
    items[workers[:step][sizes[:step] < (loader.batch_size or 1)]] = ENDED
    last = int(workers[step - 1]) if step else -1
    if step:  # a worker's end is known once its turn has come again
        items[steps * copies + np.arange(copies) < (done[last] - 1) * copies + last] = ENDED
    has_ended = not loader.num_workers and items[0] == ENDED
    if restart.epoch and not loader.set_epoch and loader.keeps_its_stream:
        items[items == 0] = ENDED  # until it is first read, a stream still has the state from the last epoch's end
    return Checkpoint(items.tolist(), (last + 1) % copies, bool(has_ended))


def check_loads(whole: Stream, own: Stream, items: int, epoch: int) -> None:
    """A worker loads its state into the replica's whole stream, and then into its own share of that."""
    if not own.shard_count:
        return
    is_first_state = not items and not epoch  # it had not begun, so the state is that of the whole stream
    if (items and _listed(whole) > _listed(own)) or (is_first_state and _listed(own) > _listed(whole)):
        _refuse("datasets fails with an IndexError as a worker loads its state, which lists another number of shards")
    if is_first_state and own.join and own.join.choice.probabilities and not _outermost_lanes(own):
        _refuse("The join's draws in a worker that had not begun when its state was saved are not modelled")


def _outermost_lanes(stream: Stream) -> int:
    return next((step.lanes for step in stream.steps[::-1] if isinstance(step, Buffer) and step.lanes > 1), 0)


def _listed(stream: Stream) -> int:
    """The length of the one list that loading walks through: of a shuffle's lanes, or of what was concatenated."""
    if lanes := _outermost_lanes(stream):
        return min(lanes, stream.shard_count)
    return stream.concatenated


def _refuse(why: str) -> NoReturn:
    raise ScenarioError(("restart", "restore"), f'{why}. Restore by "skip", or use no workers.')

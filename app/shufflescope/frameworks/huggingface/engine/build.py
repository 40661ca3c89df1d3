"""What each method does to the stream, when the script calls it."""

import zlib
from dataclasses import dataclass, replace

import numpy as np

from ....core.arrays import NO_INTS
from ....core.meter import Meter
from ....core.operator import Operator, Stages
from ....core.sources import Joined, joined
from ....core.storage import Storage
from ..model import (
    InterleaveDatasets,
    SplitDatasetByNode,
    StreamBatch,
    StreamRepeat,
    StreamShuffle,
    StreamSkip,
    StreamSplit,
    StreamTake,
)
from .stream import Buffer, Choice, Cut, Join, Stream, Unpacked


@dataclass(frozen=True)
class Process:
    rank: int
    replicas: int
    entropy: str  # for the shuffles
    join_entropy: str

    def any_seed(self, entropy: str, place: int) -> int:
        """Without a seed, numpy asks the system once, and we stand in for it."""
        return zlib.crc32(f"{entropy} {self.rank} {place}".encode())


def build(storage: Storage, stages: Stages, process: Process, meter: Meter) -> tuple[Stream, Stream | None]:
    """The streams for training and for validation."""
    if parts := joined(storage.data, stages):
        return _chain(_join(storage, parts, process, meter), parts.after, process)
    stored = Stream(meter, np.arange(storage.data.file_count), concatenated=len(storage.data.sources or ()))
    return _chain(stored, stages, process)


def _join(storage: Storage, parts: Joined, process: Process, meter: Meter) -> Stream:
    op, files = parts.join, storage.source_files
    assert isinstance(op, InterleaveDatasets)
    branches = [
        _chain(
            Stream(meter, np.arange(files[at], files[at + 1])),
            stages,
            replace(process, entropy=f"{process.entropy} {at}"),
        )[0]
        for at, stages in enumerate(parts.branches)
    ]
    in_tables = all(each.is_arrow for each in branches)
    if not in_tables:
        branches = [_row_by_row(each) if each.is_arrow else each for each in branches]
    seed = process.any_seed(process.join_entropy, parts.place) if op.seed is None else op.seed
    join = Join(tuple(branches), Choice(op.probabilities, seed, op.stopping_strategy), parts.place)
    return replace(
        branches[0], shards=NO_INTS, steps=(), places=(), join=join, unpacked=None, starts_as_tables=in_tables
    )


def _row_by_row(stream: Stream) -> Stream:
    """One source that gives no tables makes the join read none from the others, whose shuffles then differ."""
    steps = (replace(step, chunk=1) if isinstance(step, Buffer) else step for step in stream.steps)
    return replace(stream, steps=tuple(steps), starts_as_tables=False)


def _chain(stream: Stream, stages: Stages, process: Process) -> tuple[Stream, Stream | None]:
    validation = None
    for place, op in stages:
        if isinstance(op, StreamSplit):
            stream, validation = (_cut(stream, *window.cuts[0], place) for window in op.windows)
        else:
            stream = _apply(stream, op, place, process)
    return stream, validation


def _apply(stream: Stream, op: Operator, place: int, process: Process) -> Stream:
    match op:
        case StreamShuffle():
            return _shuffle(stream, op, place, process)
        case StreamTake() | StreamSkip():
            return _cut(stream, op.op, op.count, place)
        case StreamRepeat():
            return stream.then(op, place)
        case StreamBatch():
            return _unpacked(stream, op.batch_size).then(op, place)
        case SplitDatasetByNode():
            rank, world_size = stream.rank * process.replicas + process.rank, stream.world_size or 1
            return replace(stream, rank=rank, world_size=world_size * process.replicas, node_place=place)
    return _unpacked(stream, 1)  # a map


def _unpacked(stream: Stream, size: int) -> Stream:
    return replace(stream, unpacked=Unpacked(len(stream.steps), size)) if stream.is_arrow else stream


def _cut(stream: Stream, name: str, count: int, place: int) -> Stream:
    return stream.then(Cut(name == "take", count, is_divided=stream.world_size is None), place)


def _shuffle(stream: Stream, op: StreamShuffle, place: int, process: Process) -> Stream:
    seed = process.any_seed(process.entropy, place) if op.seed is None else op.seed + process.rank * op.seed_per_replica
    lanes = 1 if stream.has_fixed_shards else op.max_buffer_input_shards
    chunk = max(1, op.buffer_size // lanes) if stream.is_arrow else 1
    return stream.with_shuffled_shards(seed).then(Buffer(op.buffer_size, seed, lanes, chunk), place)

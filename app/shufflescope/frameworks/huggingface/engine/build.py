"""What each method does to the stream, when the script calls it."""

import zlib
from dataclasses import dataclass, replace

from ....core.operator import Operator, Stages
from ..model import (
    SplitDatasetByNode,
    StreamBatch,
    StreamRepeat,
    StreamShuffle,
    StreamSkip,
    StreamSplit,
    StreamTake,
)
from .stream import Buffer, Cut, Stream


@dataclass(frozen=True)
class Process:
    rank: int
    replicas: int
    entropy: int


def build(stream: Stream, stages: Stages, process: Process) -> tuple[Stream, Stream | None]:
    """The streams for training and for validation."""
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
            return replace(stream.then(op, place), is_arrow=False)
        case SplitDatasetByNode():
            rank, world_size = stream.rank * process.replicas + process.rank, stream.world_size or 1
            return replace(stream, rank=rank, world_size=world_size * process.replicas, node_place=place)
    return replace(stream, is_arrow=False)  # a map


def _cut(stream: Stream, name: str, count: int, place: int) -> Stream:
    return stream.then(Cut(name == "take", count, is_divided=stream.world_size is None), place)


def _shuffle(stream: Stream, op: StreamShuffle, place: int, process: Process) -> Stream:
    if op.seed is None:  # numpy asks the system once, and we stand in for it
        seed = zlib.crc32(f"{process.entropy} {process.rank} {place}".encode())
    else:
        seed = op.seed + process.rank * op.seed_per_replica
    lanes = 1 if stream.has_fixed_shards else op.max_buffer_input_shards
    chunk = max(1, op.buffer_size // lanes) if stream.is_arrow else 1
    return stream.with_shuffled_shards(seed).then(Buffer(op.buffer_size, seed, lanes, chunk), place)

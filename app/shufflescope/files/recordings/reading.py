"""From the bytes of a recording to its passes, and back to fewer bytes."""

import json
import re
import struct
import zlib
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from pydantic import TypeAdapter

from ...core.arrays import NO_INTS, Ints
from ...core.errors import ScenarioError
from ...core.labels import LabelValues
from ...core.meter import CALL, COPY, Meter
from ...recorder.shufflescope_recorder import frames
from .model import (
    DatasetEvent,
    EndEvent,
    Event,
    ExitEvent,
    FaultEvent,
    LoadedEvent,
    Pass,
    PassEvent,
    Process,
    Recording,
    SavedEvent,
)

Frame = tuple[int, int, memoryview]  # kind, process and payload
CUT_BEFORE_BATCHES = "The recording is cut off before its first batch. Copy the whole file again, or record anew."
_FIRST_LINES = [frames.NAME + b"%d\n" % each for each in range(1, frames.VERSION + 1)]
_EVENT: TypeAdapter[Event] = TypeAdapter(Event)
_NAMES: TypeAdapter[list[int | str]] = TypeAdapter(LabelValues)


def recording_error(message: str) -> ScenarioError:
    return ScenarioError(("recording",), message)


def is_recording(data: bytes) -> bool:
    return data.startswith(frames.NAME)


def frames_of(data: bytes) -> Iterator[Frame]:
    """A last frame that is cut short is left out. Recordings of several machines may be joined end to end."""
    version = re.match(rb"(\d{1,9})\n", data[len(frames.NAME) : len(frames.NAME) + 10])
    if data and len(data) < len(frames.FIRST_LINE) and any(line.startswith(data) for line in _FIRST_LINES):
        raise recording_error(CUT_BEFORE_BATCHES)
    if not is_recording(data):
        raise recording_error("This is not a recording. `shufflescope record -- python train.py` makes one.")
    if not version:
        raise _damaged("in its first line")
    if not 1 <= int(version[1]) <= frames.VERSION:
        raise recording_error(
            f"This recording has format {int(version[1])}, and this Shufflescope reads up to {frames.VERSION}. "
            "Upgrade it."
        )
    view, at = memoryview(data), 0
    while at + frames.HEAD.size <= len(data):
        if any(line.startswith(data[at : at + len(line)]) for line in _FIRST_LINES):
            at += len(frames.FIRST_LINE)
            continue
        kind, process, length, checksum = frames.HEAD.unpack_from(data, at)
        payload = view[at + frames.HEAD.size : at + frames.HEAD.size + length]
        is_known = kind in (frames.EVENT, frames.BATCHES, frames.LABELS)
        if is_known and len(payload) < length and data.find(b'{"event":"exit"', at + frames.HEAD.size + 1) < 0:
            return
        if not is_known or zlib.crc32(payload) != checksum:
            raise _damaged(f"at byte {at:,}")
        yield kind, process, payload
        at += frames.HEAD.size + length


def _damaged(where: str) -> ScenarioError:
    return recording_error(f"The recording is damaged {where}. Copy it again, as a binary file, or record anew.")


def _arrays(payload: memoryview, at: int, count: int) -> list[np.ndarray]:
    found = []
    for _ in range(count):
        width, length = frames.ARRAY.unpack_from(payload, at)
        found.append(np.frombuffer(payload, f"<u{width}", length, at + frames.ARRAY.size))
        at += frames.ARRAY.size + width * length
    return found


def _batch_arrays(payload: memoryview) -> list[np.ndarray]:
    """Format 1 lacks the last two."""
    return _arrays(memoryview(bytes(payload) + 2 * frames.array([])), frames.OWNER.size, 6)


def read_recording(data: bytes, meter: Meter) -> Recording:
    statuses: list[int] = []
    processes: dict[int, Process] = defaultdict(lambda: Process(part=len(statuses)))
    batches: dict[Pass, list[list[np.ndarray]]] = defaultdict(list)
    rows, parts = 0, sum(map(data.count, _FIRST_LINES))
    meter.charge(COPY * len(data))
    try:
        for kind, number, payload in frames_of(data):
            meter.charge(CALL)
            if kind == frames.BATCHES:
                arrays = _batch_arrays(payload)
                batches[processes[number].passes[frames.OWNER.unpack_from(payload)[0]]].append(arrays)
                rows += len(arrays[3]) or len(arrays[0])
                _check_size(rows, meter)
            elif kind == frames.LABELS:
                _add_labels(processes[number], payload)
            elif isinstance(event := _EVENT.validate_json(bytes(payload)), ExitEvent):
                statuses.append(event.status)
            else:
                _add_event(processes[number], event)
        for each, own in batches.items():
            _add_batches(each, own)
    except ScenarioError:
        raise
    except (ValueError, TypeError, KeyError, struct.error, RecursionError):
        raise _damaged("in what it says") from None
    for process in processes.values():
        process.has_failed = any(statuses[process.part : process.part + 1])
    return Recording(list(processes.values()), None if len(statuses) < parts else next(filter(None, statuses), 0))


def _check_size(rows: int, meter: Meter) -> None:
    if rows > meter.limits.rows:
        raise recording_error(
            f"The recording has over {meter.limits.rows:,} rows, the limit. Record fewer epochs, or raise --max-rows."
        )


def _add_event(process: Process, event: Event) -> None:
    if isinstance(event, DatasetEvent):
        process.datasets[event.number] = event
    elif isinstance(event, PassEvent):
        if not set(event.datasets) <= process.datasets.keys() or bool(event.datasets) != (event.rows is not None):
            raise ValueError("a pass over no dataset")
        process.passes[event.number] = Pass(event)
    elif isinstance(event, EndEvent):
        process.passes[event.number].end = event
    elif isinstance(event, SavedEvent):
        process.passes[event.number].saved = event.batches
    elif isinstance(event, LoadedEvent):
        process.loads = event.count
    elif isinstance(event, FaultEvent):
        process.fault = event.message
    elif not isinstance(event, ExitEvent):
        (process.passes[event.number] if event.number else process).marks[event.event] = event.cause


def _add_labels(process: Process, payload: memoryview) -> None:
    (number,), text = frames.OWNER.unpack_from(payload), bytes(payload[frames.OWNER.size :]).partition(b"\n")[0]
    names, (codes,) = _NAMES.validate_python(json.loads(text)), _arrays(payload, frames.OWNER.size + len(text) + 1, 1)
    if len(codes) != process.datasets[number].size or codes.max() >= len(set(names)):
        raise ValueError("labels that do not fit")
    process.labels[number] = names, codes.astype(np.int64)


def _add_batches(each: Pass, parts: list[list[np.ndarray]]) -> None:
    sizes, workers, flags, rows, hashes, classes = (
        np.concatenate(own, dtype=np.int64, casting="unsafe") for own in zip(*parts, strict=True)
    )
    if (
        not len(sizes) == len(workers) == len(flags)
        or sizes.max(initial=0) > len(rows)
        or sizes.min(initial=0) < 0
        or sizes.sum() != len(rows)
        or workers.max(initial=0) > each.start.workers
    ):
        raise ValueError("batches that do not add up")
    kept = sizes > 0
    each.sizes, each.workers, each.flags, each.rows = sizes[kept], workers[kept] - 1, flags[kept], rows
    each.hashes = rows if each.by_content else hashes[: len(rows)]
    each.classes = classes if len(classes) == len(rows) else NO_INTS


def _array(numbers: Ints) -> bytes:
    width = frames.width_for(int(numbers.max(initial=0)))
    return frames.ARRAY.pack(width, len(numbers)) + numbers.astype(f"<u{width}").tobytes()


def compacted(data: bytes) -> bytes:
    """The same recording, with one frame for all batches of a pass."""
    batches: dict[tuple[int, bytes], list[list[np.ndarray]]] = defaultdict(list)
    others = []
    for kind, process, payload in frames_of(data):
        if kind == frames.BATCHES:
            batches[process, bytes(payload[: frames.OWNER.size])].append(_batch_arrays(payload))
        else:
            others.append(frames.frame(kind, process, bytes(payload)))
    joined = (
        frames.frame(
            frames.BATCHES,
            process,
            owner
            + b"".join(
                _array(np.concatenate(own, dtype=np.int64, casting="unsafe")) for own in zip(*parts, strict=True)
            ),
        )
        for (process, owner), parts in batches.items()
    )
    return b"".join([frames.FIRST_LINE, *others, *joined])

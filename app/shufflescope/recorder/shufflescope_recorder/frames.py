"""How a recording is laid out: a line that names the format, then frames that any process may append."""

from __future__ import annotations

import json
import struct
import zlib
from collections.abc import Sequence

NAME = b"shufflescope recording "
VERSION = 2
FIRST_LINE = NAME + b"%d\n" % VERSION

HEAD = struct.Struct("<BIII")  # kind, process, length of the payload, its CRC-32
EVENT, BATCHES, LABELS = 1, 2, 3
OWNER = struct.Struct("<I")  # the pass or the dataset that a payload belongs to
ARRAY = struct.Struct("<BI")  # bytes of one number, and how many numbers
_CODES = {1: "B", 2: "H", 4: "I", 8: "Q"}

# The flags of a batch.
STEPPED = 1  # the optimizer stepped on this pass since the batch before
SHUFFLED = 2  # the indices of this pass have not all been rising
BESIDE = 4  # it stepped on another loader, while the batch before was at hand too


def frame(kind: int, process: int, payload: bytes) -> bytes:
    return HEAD.pack(kind, process, len(payload), zlib.crc32(payload)) + payload


def event(process: int, name: str, /, **fields: object) -> bytes:
    return frame(EVENT, process, json.dumps({"event": name, **fields}, separators=(",", ":")).encode())


def width_for(largest: int) -> int:
    return next(width for width in _CODES if largest < 256**width)


def array(numbers: Sequence[int]) -> bytes:
    width = width_for(max(numbers, default=0))
    return ARRAY.pack(width, len(numbers)) + struct.pack(f"<{len(numbers)}{_CODES[width]}", *numbers)

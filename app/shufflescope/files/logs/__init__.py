"""The batches that a real run printed."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...core.arrays import splits_of
from ...core.items import Items
from ...core.meter import Meter
from ...core.words import count
from .lines import MAX_DEPTH, log_error
from .orders import read_order
from .printed import Role, read_printed
from .streams import StreamKey

MAX_CHARACTERS = 10_000_000
MAX_LINES = 300_000


@dataclass(frozen=True)
class Log:
    streams: dict[StreamKey, list[Items]]  # of ids, replica by replica
    read: str  # what was read, in words
    roles: dict[int, Role] = field(default_factory=dict)  # what each printed line was taken for

    @property
    def is_batched(self) -> bool:
        return any(epoch.splits for own in self.streams.values() for epoch in own)

    @property
    def epochs(self) -> int:
        return len(next(iter(self.streams.values())))


def read_log(text: str, meter: Meter) -> Log:
    if len(text) > MAX_CHARACTERS or text.count("\n") + text.count("[") > 2 * MAX_LINES:
        raise log_error(
            f"A log may have up to {MAX_CHARACTERS:,} characters and {MAX_LINES:,} lines. Give fewer epochs."
        )
    meter.charge(8 * len(text))
    printed = read_order(text) or read_printed(text)
    streams = printed.streams
    epochs = max(map(len, streams.values()), default=0)
    check_epochs(epochs, len(streams), meter)
    ordered = sorted(streams, key=lambda key: key[::-1])
    items = {key: [_items(epoch) for epoch in streams[key] + [[]] * (epochs - len(streams[key]))] for key in ordered}
    rows = sum(len(epoch.values) for (name, _), own in items.items() for epoch in own if name == "train")
    if not rows and any(name == "validation" for name, _ in streams):
        raise log_error('Only validation was found. Print "Training" or "Epoch 1" above the other batches.')
    if not rows:
        raise log_error("No batches were found. Print one on each line, as in [3 1 2] or tensor([3, 1, 2]).")
    steps = sum(len(epoch) for own in items.values() for epoch in own)
    are_batches = any(len(epoch.values) > len(epoch) for own in items.values() for epoch in own)
    counted = count(steps, "batch", "batches") if are_batches else count(steps, "step")
    read = f"Read {counted} in {count(epochs, 'epoch')}."
    return Log(items, " ".join([read, *printed.remarks]), printed.roles)


def check_epochs(epochs: int, streams: int, meter: Meter) -> None:
    if epochs > meter.limits.epochs or epochs * streams > meter.limits.passes:
        raise log_error(
            f"The log has {epochs:,} epochs, which is over the limit. If blank lines stand "
            "between its batches, remove them."
        )


def _items(epoch: list[Any]) -> Items:
    """The epoch with each step made flat, since a log does not tell whether its inner brackets were batches."""
    steps = [_flat(item, MAX_DEPTH) for item in epoch]
    steps = [step for step in steps if step]
    values = np.array([each for step in steps for each in step], np.int64)
    batched = any(isinstance(item, list) for item in epoch)
    return Items(values, (splits_of(np.array([len(step) for step in steps], np.int64)),) if batched else ())


def _flat(item: Any, depth: int) -> list[int]:
    if type(item) is int and abs(item) < 2**53:
        return [item]
    if not isinstance(item, list) or not depth:
        raise log_error(f"Every item must be an id, or a list of items at most {MAX_DEPTH} deep.")
    if set(map(type, item)) == {int} and max(map(abs, item)) < 2**53:  # a plain batch, without a call for each id
        return item
    return [each for part in item for each in _flat(part, depth - 1)]

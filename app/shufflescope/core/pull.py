"""The pull protocol, with the plain iterators that every framework has: range, replay, take, skip, batch and shard."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from .arrays import Ints
from .items import EMPTY, Items
from .meter import CALL, COPY, Meter
from .trace import Stock, Visit

ALL = 2**62  # a pull of this many reads to the end
_SKIPPED_AT_ONCE = 2**22  # what is thrown away need not all be in memory


class Iterator(ABC):
    """`pull(k)` does just what k requests to the real iterator do, down to what it asks of its input.

    `pull` charges the meter for the call and for the items that it hands on. An operator adds a charge of its own only
    for work beyond moving them, and calls `meter.hold` before it makes more rows than it has read.
    """

    # For Flow; `Visit` explains `needs` and `stock`.
    visit: Visit | None = None  # of what it yields, if the run is traced
    needs: Callable[[Ints], Ints] | None = None
    stock: Stock | None = None

    def __init__(self, meter: Meter, upstream: "Iterator | None") -> None:
        meter.charge(CALL / 3)
        self.meter = meter
        self.upstream = upstream
        self.ended = False

    def pull(self, count: int) -> Items:
        """The next `count` items. Fewer means that a request found the end."""
        items = EMPTY
        if count > 0 and not self.ended:
            count = min(count, ALL)
            items = self._pull(count)
            self.ended = len(items) < count
        self.meter.charge(CALL * (1 + len(items.splits)) + COPY * (len(items.values) + sum(map(len, items.splits))))
        return items

    @abstractmethod
    def _pull(self, count: int) -> Items: ...

    def read(self, count: int) -> Items:
        """Pull from the input."""
        return self.upstream.pull(count) if self.upstream else EMPTY

    def waiting(self) -> list[Ints]:
        """The values held in buffers, here and upstream."""
        return self.upstream.waiting() if self.upstream else []


class RangeIterator(Iterator):
    """Yields `lookup` of the numbers from 0 to `size`, making no more of them than are asked for."""

    def __init__(self, meter: Meter, size: int, lookup: Callable[[Ints], Ints]) -> None:
        super().__init__(meter, None)
        self._next, self._size, self._lookup = 0, size, lookup
        self.stock = Stock(size, lambda start, stop: Items(lookup(np.arange(start, min(stop, size)))))

    def _pull(self, count: int) -> Items:
        start, self._next = self._next, min(self._next + count, self._size)
        self.meter.hold(self._next - start)
        return Items(self._lookup(np.arange(start, self._next)))


class ReplayIterator(Iterator):
    """Yields items that are already in memory."""

    def __init__(self, meter: Meter, items: Items, visit: Visit | None = None) -> None:
        super().__init__(meter, None)
        self._items, self._next = items, 0
        self.visit, self.stock = visit, Stock(len(items), items.slice)

    def _pull(self, count: int) -> Items:
        items = self._items.slice(self._next, self._next + count)
        self._next += len(items)
        return items


class TakeIterator(Iterator):
    def __init__(self, meter: Meter, upstream: Iterator | None, count: int) -> None:
        super().__init__(meter, upstream)
        self._left = count

    def _pull(self, count: int) -> Items:
        items = self.read(min(count, self._left))  # it never probes its input for the end
        self._left -= len(items)
        return items


class SkipIterator(Iterator):
    def __init__(self, meter: Meter, upstream: Iterator, count: int) -> None:
        super().__init__(meter, upstream)
        self._left = count

    def _pull(self, count: int) -> Items:
        while self._left:
            wanted = min(self._left, _SKIPPED_AT_ONCE)
            if len(self.read(wanted)) < wanted:
                return EMPTY
            self._left -= wanted
        return self.read(count)


class BatchIterator(Iterator):
    def __init__(self, meter: Meter, upstream: Iterator, size: int, drop_remainder: bool) -> None:
        super().__init__(meter, upstream)
        self.size, self.drop_remainder = size, drop_remainder

    def _pull(self, count: int) -> Items:
        return self.group(self.read(count * self.size))

    def group(self, members: Items) -> Items:
        self.meter.hold(sum(map(len, members.splits)) + len(members) // self.size)
        return members.batch(self.size, self.drop_remainder)


class ShardIterator(Iterator):
    """Keeps item `index`, and every `shards`-th after it."""

    def __init__(self, meter: Meter, upstream: Iterator, shards: int, index: int) -> None:
        super().__init__(meter, upstream)
        self._shards, self._before_next = shards, index

    def _pull(self, count: int) -> Items:
        items = self.read(self._before_next + (count - 1) * self._shards + 1)  # no further than the last one it keeps
        kept, self._before_next = items.every(self._shards, self._before_next), self._shards - 1
        return kept

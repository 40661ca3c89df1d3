"""Reports an iterator's pulls to a trace. Only a traced run has taps, so they cost any other run nothing."""

from collections.abc import Callable

from .items import Items
from .pull import Iterator
from .trace import Station, Trace


class Tap(Iterator):
    """Stands behind an iterator. The taps that are opened while that one works become the inputs of its visit."""

    def __init__(self, trace: Trace, station: Station, open_iterator: Callable[[], Iterator]) -> None:
        self._trace, self._own, self._rows = trace, trace.open(station), 0
        with trace.at_work(self._own):
            tapped = open_iterator()
        super().__init__(tapped.meter, tapped)
        self.visit = self._own
        self.visit.needs, self.visit.stock = tapped.needs, tapped.stock

    def _pull(self, count: int) -> Items:
        with self._trace.at_work(self._own):
            items = self.read(count)
        self._rows += len(items.values)
        self.meter.hold(self._rows)
        self._own.parts.append(Items(items.values.copy(), items.splits))  # a shuffle works in place
        self._own.ended = len(items) < count
        return items

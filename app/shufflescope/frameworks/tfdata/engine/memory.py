"""What outlives an iterator: how many seed pairs each shuffle has used, and what each cache holds."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ....core.items import Items
from ....core.meter import Meter


@dataclass(eq=False)
class Cell:
    used: int = 0
    items: Items | None = None


Contents = dict[Cell, tuple[int, Items | None]]


class Memory:
    def __init__(self, meter: Meter) -> None:
        self._meter = meter
        self.cells: list[Cell] = []  # in the order in which they were built

    def new_cell(self) -> Cell:
        self.cells.append(Cell())
        return self.cells[-1]

    def contents(self) -> Contents:
        self._meter.charge(10 * len(self.cells))
        return {cell: (cell.used, cell.items) for cell in self.cells}

    def load(self, contents: Contents) -> None:
        for cell in self.cells:
            cell.used, cell.items = contents.get(cell, (0, None))

    @contextmanager
    def aside(self, contents: Contents) -> Iterator[None]:
        """Work on other contents, which are updated, and leave no mark on these."""
        own = self.contents()
        self.load(contents)
        try:
            yield
            contents |= self.contents()
        finally:
            self.load(own)

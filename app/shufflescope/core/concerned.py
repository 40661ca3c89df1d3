"""The rows that a finding is about."""

from dataclasses import dataclass, field

import numpy as np

from .arrays import Ints


@dataclass(frozen=True)
class Concerned:
    what: str  # it follows "12 rows"
    rows: Ints = field(compare=False)  # ascending, and each once
    missing_from: int | None = None  # the other rows of so many are meant, which may be too many to hold
    start: int = 0  # the id of row 0

    @property
    def total(self) -> int:
        return len(self.rows) if self.missing_from is None else self.missing_from - len(self.rows)

    def ids(self, most: int) -> Ints:
        """The lowest ones."""
        if self.missing_from is None:
            return self.rows[:most] + self.start
        places = np.arange(min(most, self.total))
        missing_before = self.rows - np.arange(len(self.rows))
        return places + missing_before.searchsorted(places, "right") + self.start

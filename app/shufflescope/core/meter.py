"""The work meter: charged before anything is allocated, it stops every runaway pipeline."""

from collections.abc import Callable
from typing import NoReturn

from .advice import Change, advice
from .errors import ScenarioError
from .limits import Limits

# Prices, in rows drawn through a shuffle.
DRAW = 1.0
FAR_DRAW, CACHED = 1.6, 500_000  # from so many rows on, a buffer no longer fits the processor's cache
MERGE = 1.5  # a row of one of several workers or replicas
COPY = 0.1  # a row read, moved or regrouped
ANALYSE = 3.0  # a delivered row, for the measures, findings and figures to come
CALL = 150  # one request to an operator, however few rows it moves
SOLVE = 2_500  # setting up random words and the swap solver

# The changes that help against each limit.
_SHORTER = {Change.FEWER_EPOCHS, Change.FEWER_REPEATS, Change.FEWER_STEPS, Change.SET_STEPS}
_DELIVER_LESS = _SHORTER | {Change.FEWER_ROWS, Change.FEWER_REPLICAS}
_WORK_LESS = _DELIVER_LESS | {Change.SMALLER_BUFFER}
_HOLD_LESS = _WORK_LESS - {Change.FEWER_EPOCHS, Change.FEWER_REPLICAS}
_FEWER_PASSES = _SHORTER | {Change.MORE_ROWS, Change.FEWER_REPLICAS, Change.SMALLER_BUFFER}


class Meter:
    def __init__(self, limits: Limits, watch: Callable[[float], None] = lambda work: None) -> None:
        """`watch` hears of the work so far at each charge, and may end the job by raising."""
        self.limits, self._watch = limits, watch
        self.work = 0.0
        self._passes = 0
        self._delivered = 0
        self._kept = 0
        self.possible: set[Change] = set()  # for the advice in a refusal

    def afresh(self) -> "Meter":
        """Frees a fifth of the work, for a small job after one that was refused."""
        self.work = min(self.work, self.limits.work * 0.8)
        self.start_run()
        return self

    def for_a_part(self, work_so_far: float) -> "Meter":
        """One with the whole limit to itself, whose work is still watched as this one's."""
        return Meter(self.limits, lambda work: self._watch(self.work + work_so_far + work))

    def start_run(self) -> None:
        """Work adds up over all runs of a request; the other counts are those of one run."""
        self._passes = self._delivered = self._kept = 0

    def charge(self, work: float) -> None:
        self.work += work
        self.reserve(0)

    def reserve(self, work: float) -> None:
        """Stop now if so much more work would not fit."""
        if self.work + work > self.limits.work:
            self._stop(
                f"takes more work than the limit, which is that of shuffling {self.limits.work:,} rows.", _WORK_LESS
            )
        self._watch(self.work)

    def hold(self, rows: int, price: float = 0, most: int = 2**31) -> None:
        """Refuse an array that is too large before it is made, and charge `price` for each of its rows."""
        # Twice the limit on rows, since it may hold a full buffer beside all that is delivered.
        if rows > (most := min(most, 2 * max(self.limits.rows, Limits.rows))):
            self._stop(f"needs {rows:,} rows at once, and the limit is {most:,}.", _HOLD_LESS)
        self.charge(rows * price)

    def keep(self, rows: int, price: float = COPY) -> None:
        """Charge for rows that stay in memory until the run ends."""
        self._kept += rows
        self.hold(self._kept)
        self.charge(rows * price)

    def count_pass(self) -> None:
        self.charge(SOLVE / 2)
        self._passes += 1
        if self._passes > self.limits.passes:
            self._stop(f"makes more passes through the data than the limit of {self.limits.passes:,}.", _FEWER_PASSES)

    def foresee(self, rows: int) -> None:
        """Refuse now what would be refused after the work."""
        if self._delivered + rows > self.limits.rows:
            what = f"delivers {self._delivered + rows:,} rows or more, and the limit is {self.limits.rows:,}."
            self._stop(what, _DELIVER_LESS)

    def deliver(self, rows: int, steps: int) -> None:
        self.foresee(rows)
        self._delivered += rows
        self.charge(SOLVE + rows * ANALYSE + steps * DRAW)

    def _stop(self, what: str, helpful: set[Change]) -> NoReturn:
        raise OverLimit(("pipeline",), f"This pipeline {what} {advice(helpful & self.possible)}")


class OverLimit(ScenarioError):
    pass

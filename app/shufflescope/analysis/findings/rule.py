"""What a rule is: a small function from the measures of a run to what it observed there, or None."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import log
from typing import Literal

import numpy as np

from ...core.arrays import NO_INTS, Ints, Mask, distinct
from ...core.concerned import Concerned
from ...core.operator import Trait
from ..measures import Measures

ONE_IN_A_MILLION = log(10**6)  # how surprising a run must be, as -log of its chance, to rule out luck by itself

Severity = Literal["problem", "note"]
Marker = Callable[[int, Ints], Mask]  # which of the given rows are concerned, in the given epoch


@dataclass(frozen=True)
class Observation:
    message: str  # one sentence, with the measured numbers
    problem: bool = True  # or else a note
    marks: Marker | None = None
    operator: int | None = None  # the place of the one to point at, where the run itself tells
    places: frozenset[int] = frozenset([0])  # where in the run; it was luck unless other seeds show it in the same one
    rows: Callable[[], Concerned] | None = None  # all that it is about, where `marks` may only illustrate
    replays: int | None = None  # the epoch whose order a restart brings back, which `fresh` does not judge

    @property
    def severity(self) -> Severity:
        return "problem" if self.problem else "note"


@dataclass(frozen=True)
class Luck:
    """How to tell a fault from an accident, for a rule that a sound pipeline can trip by chance."""

    ruled_out: Callable[[Measures], bool]  # whether this one run already shows that it was no accident
    rows_in_a_log: int  # a log cannot be run again, so it needs this many rows instead
    spares_large_runs: bool = True  # whether a long epoch makes an accident unlikely, so that no more runs are needed


@dataclass(frozen=True, eq=False, kw_only=True)
class Rule:
    code: str
    check: Callable[[Measures], Observation | None]
    why: str  # it matters, for the user
    suspects: Sequence[Trait] = ()  # of the operators to point at, likeliest first
    luck: Luck | None = None
    advises: bool = False  # it gets a fix even as a note
    # docs/findings.md is written from these.
    when: str
    note_if: str = ""
    usual_fix: str = ""


def rule(
    code: str,
    *,
    why: str,
    when: str,
    note_if: str = "",
    usual_fix: str = "",
    suspects: Sequence[Trait] = (),
    luck: Luck | None = None,
    advises: bool = False,
) -> Callable[[Callable[[Measures], Observation | None]], Rule]:
    return lambda check: Rule(
        code=code,
        check=check,
        why=why,
        suspects=suspects,
        luck=luck,
        advises=advises,
        when=when,
        note_if=note_if,
        usual_fix=usual_fix,
    )


def among(concerned: Callable[[int], Ints]) -> Marker:
    """Marks the rows that `concerned` gives for each epoch."""
    return lambda epoch, rows: np.isin(rows, concerned(epoch))


def all_of(what: str, parts: Iterable[Ints]) -> Concerned:
    return Concerned(what, distinct(np.concatenate([NO_INTS, *parts])))


def in_every_epoch(concerned: Ints) -> Marker:
    return among(lambda epoch: concerned)

"""An operator of a pipeline, and the traits by which the rest of the app knows what it does."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntFlag, auto
from importlib import import_module
from math import inf, prod
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

from pydantic import Field, model_validator

from .data import Data
from .edit import changed
from .errors import fail_validation
from .fields import Control, Flag, Model, Needs, controls_of
from .split import Window, Windows

HUGE = 10**30  # more rows than this count as endless, which keeps products of many counts within floats


class Trait(IntFlag):
    """What an operator does. Findings, fixes, the sweep and Flow look for traits, never for names."""

    SHUFFLES = auto()  # draws at random: from a buffer of `size` items, or from all if it has no size
    BATCHES = auto()  # groups `size` items into one
    UNBATCHES = auto()
    REPEATS = auto()
    CACHES = auto()  # holds all of its input, and replays it
    MAPS = auto()  # changes each item, and keeps their order
    READS_AHEAD = auto()  # pulls from its input on a thread of its own
    READS_FILES = auto()  # turns files into their rows, with `size` files open at once if it has a size
    DROPS_ROWS = auto()  # hands on only some of its items
    STOPS_EARLY = auto()  # ends after so many items, even if its input never does
    SHARDS = auto()
    SPLITS = auto()  # sets rows aside for validation
    JOINS = auto()  # makes one stream of several sources; the operators before it act on each by itself


@dataclass(frozen=True)
class Flow:
    """What passes one place in one copy of a pipeline, as far as the operators' settings tell."""

    data: Data
    replicas: int
    workers: int  # copies of the pipeline in each replica
    rows: float
    row_bytes: int
    of_files: bool = False  # then `rows` counts files
    batch_sizes: tuple[int, ...] = ()  # innermost first

    @property
    def rows_per_item(self) -> int:
        return prod(self.batch_sizes)

    def with_rows(self, rows: float) -> Self:
        return replace(self, rows=rows if rows < HUGE else inf)

    def cut(self, window: Window) -> Self:
        """The copies of the pipeline divide the window's counts among them."""
        left = max(0, self.rows - min(window.start * self.rows_per_item, HUGE) / self.workers)
        kept = inf if window.size is None else min(window.size * self.rows_per_item, HUGE) / self.workers
        return self.with_rows(min(left, kept))


class Operator(Model):
    always_written = ("op",)

    traits: ClassVar[Trait] = Trait(0)
    size_field: ClassVar[str] = ""  # the field that holds its `size`, where its traits speak of one
    needs: ClassVar[Needs] = {}  # what the scenario must be like to have it
    only_once: ClassVar[bool] = False  # a pipeline may not have two
    goes_before: ClassVar[Trait] = Trait(0)  # the page puts a new one before the first operator with such a trait

    op: str
    enabled: Annotated[Flag, Control("On", "An operator that is switched off is left out before anything runs.")] = True
    sources: list[str] | None = Field(None, description="Before a join: the sources that it acts on, if not on all.")

    def acts_on(self, source: str) -> bool:
        return self.sources is None or source in self.sources

    @classmethod
    def has(cls, traits: Trait) -> bool:
        """Whether it has at least one of the traits."""
        return bool(int(cls.traits) & int(traits))

    @classmethod
    def argument_names(cls) -> list[str]:
        """Its own fields. They are named and ordered as the arguments of the real call are."""
        return [name for name in cls.model_fields if name not in Operator.model_fields]

    @classmethod
    def has_buffer(cls) -> bool:
        """A shuffle without one permutes all of its input by index, and holds no rows."""
        return cls.has(Trait.SHUFFLES) and bool(cls.size_field)

    @property
    def size(self) -> int:
        return int(getattr(self, self.size_field))

    def resized(self, size: int) -> Self:
        return changed(self, **{self.size_field: size})

    @property
    def omits(self) -> str | None:
        """The setting by which it leaves rows out on purpose, so that missing them is no problem."""
        return self.op if self.has(Trait.DROPS_ROWS) else None

    @property
    def shards_by_replica(self) -> bool:
        return False

    @property
    def repeats_forever(self) -> bool:
        return False

    @property
    def stops_early(self) -> bool:
        return self.has(Trait.STOPS_EARLY)

    def flow_after(self, flow: Flow) -> Flow:
        """What comes out, given what goes in. Override it where the number or the size of the rows changes."""
        return replace(flow, batch_sizes=(*flow.batch_sizes, self.size)) if self.has(Trait.BATCHES) else flow


class SeededOperator(Operator):
    """One with a `seed` and a `seed_per_replica`. Each declares them in the order of its real call."""

    if TYPE_CHECKING:
        seed: int | None
        seed_per_replica: bool

    @model_validator(mode="after")
    def _has_a_seed_to_add_to(self) -> Self:
        if self.enabled and self.seed_per_replica and self.seed is None:
            fail_validation(("seed_per_replica",), "seed_per_replica adds the rank to the seed; set a seed.")
        return self

    @property
    def written_seed(self) -> int | str | None:
        return f"{self.seed} + rank" if self.seed_per_replica else self.seed


class SplitOperator(Operator):
    """Training goes on from one window of its input, and validation reads the other after each epoch."""

    traits = Trait.DROPS_ROWS | Trait.STOPS_EARLY | Trait.SPLITS
    only_once = True
    goes_before = Trait.BATCHES | Trait.REPEATS

    @property
    def windows(self) -> Windows:
        raise NotImplementedError

    @property
    def stops_early(self) -> bool:
        return self.windows.train.size is not None

    def flow_after(self, flow: Flow) -> Flow:
        return flow.cut(self.windows.train)


class JoinOperator(Operator):
    """Takes items from the sources in turns, or at random."""

    traits = Trait.JOINS
    goes_before = Trait.BATCHES | Trait.SPLITS

    def shares(self, sources: int) -> tuple[float, ...]:
        """Those that it is asked to give the sources."""
        return shares_of(weights_in(self) or [1] * sources)

    @property
    def ends_with_first(self) -> bool:
        """Whether it ends as soon as one source runs out."""
        raise NotImplementedError

    def rows_of(self, rows: Sequence[float]) -> float:
        """About how many rows come out, given those of each source. Override it if it starts sources over."""
        drawn = [(own, share) for own, share in zip(rows, self.shares(len(rows)), strict=True) if share]
        return min(own / share for own, share in drawn) if self.ends_with_first else sum(own for own, _ in drawn)


def shares_of(weights: Sequence[float]) -> tuple[float, ...]:
    return tuple(each / sum(weights) for each in weights)


def weights_in(model: Model) -> list[float] | None:
    return next((getattr(model, name) for name, each in controls_of(type(model)).items() if each.per_source), None)


Stages = list[tuple[int, Operator]]  # operators that run, each with its place in the scenario's pipeline


def any_has(stages: Stages, traits: Trait) -> bool:
    return any(op.has(traits) for _, op in stages)


def is_endless(ops: Iterable[Operator], data: Data | None = None) -> bool:
    """Whether there is an endless repeat with nothing after it to end it. A join needs the `data`."""
    ops, endless = list(ops), False
    for place, op in enumerate(ops):
        if isinstance(op, JoinOperator) and data:
            own = (is_endless(each for each in ops[:place] if each.acts_on(source.name)) for source in data.parts)
            endless = op.rows_of([inf if each else 1 for each in own]) == inf
        else:
            endless = op.repeats_forever or (endless and not op.stops_early)
    return endless


def engine_of(package: str, names: Iterable[str]) -> dict[str, Any]:
    """The `apply` of each operator, from the module of its name. A model without its module fails on import."""
    return {name: import_module(f"{package}.{name}").apply for name in names}


def before_first(stages: Stages, traits: Trait) -> Stages:
    """The stages before the first that has one of the traits. There are none if no stage has."""
    return next((stages[:at] for at, (_, op) in enumerate(stages) if op.has(traits)), [])

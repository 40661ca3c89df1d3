"""What a recording holds, once its frames are put together."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Literal

import numpy as np
from pydantic import AliasChoices, BaseModel, Field

from ...core.arrays import NO_INTS, Ints, splits_of
from ...core.items import Items
from ...recorder.shufflescope_recorder import frames

_Number = Annotated[int, Field(ge=0, le=2**40)]
_Name = Annotated[str, Field(max_length=1000)]
_KNOWN_SAMPLERS = (
    *("BatchSampler", "BatchSamplerShard", "SkipBatchSampler", "_IndexBatchSamplerWrapper", "SequentialSampler"),
    *("RandomSampler", "SeedableRandomSampler", "SubsetRandomSampler", "WeightedRandomSampler"),
    *("DistributedSampler", "DistributedSamplerWrapper"),
)
_MOST_READ_AHEAD = 4  # batches


class DatasetEvent(BaseModel):
    event: Literal["dataset"]
    number: _Number
    first: _Number
    size: _Number
    content: _Name
    settings: _Name


class Operator(BaseModel):
    """A method of a tf.data Dataset."""

    op: _Name
    size: Annotated[int, Field(ge=-2, le=2**63)] | None  # of its buffer or its batch, or its count
    drop_remainder: bool
    reshuffles: bool
    seeds: tuple[int, int] | None = None  # the global one and its own
    by_keras: bool = False  # a function such as image_dataset_from_directory calls it
    file: _Name
    line: _Number


class Pipeline(BaseModel):
    """What Keras, a loop over a Dataset or `observe` was given."""

    source: Literal["arrays", "Dataset", "PyDataset", "generator", "other", "observed ids", "observed rows"]
    fit: bool = False
    shuffle: bool = False  # the argument of `fit`, where it has an effect
    steps: _Number | None = None  # asked for in each epoch
    model: _Number = 0  # another number is another training
    operators: Annotated[list[Operator], Field(max_length=64)] = []
    maps: _Number = 0  # equal where the maps do the same to a row


class PassEvent(BaseModel):
    event: Literal["pass"]
    number: _Number
    library: _Name = "PyTorch"
    version: _Name = Field(validation_alias=AliasChoices("version", "torch"))  # "torch" in format 1
    role: Literal["training", "validation"] | None = None  # where the framework says so
    runs_on: bool = False  # its iterator is not begun anew for each epoch
    rank: _Number
    replicas: Annotated[int, Field(ge=1, le=2**20)]
    file: _Name
    line: _Number
    name: _Name
    datasets: list[_Number]  # none if it is iterable
    rows: _Number | None
    checksum: int
    samplers: Annotated[list[_Name], Field(max_length=8)]
    batch_size: int | None
    drop_last: bool
    replacement: bool
    workers: _Number
    pipeline: Pipeline | None = None
    copies: _Number = 0  # entries of its dataset that name a row again
    shares: _Number | None = None  # into how many its sampler divides the rows
    reach: _Number | None = None  # how many rows a weighted sampler has weights for
    seed: _Number | None = None  # the global one
    sampler_seed: _Number | None = None  # that of its sampler or its generator
    sampler_drops: bool = False  # a DistributedSampler's own drop_last
    key_id: _Number = 0  # equal where hashes were made under one key


class EndEvent(BaseModel):
    event: Literal["end"]
    number: _Number
    ended: bool  # the loader had no more; otherwise its reader left
    stepped: bool


class MarkEvent(BaseModel):
    # unclear: its batches' rows are not told apart. changes: its rows change at random as they are read.
    # dry: it had fewer batches than `fit` asked for. traced: a tf.function reads a Dataset, unseen.
    # collected: no step came before its last batch, and several after. replayed: more steps than batches.
    # hashed: the form of its batches. varied: its rows take many values. plain: no code of the user's makes them.
    # transforms: a hash of those of its dataset.
    # unread: a loader that was never read. hint: a line that speaks of validation. handed-on: one that passes such
    # rows to a call.
    # averaged: the replicas of a DistributedDataParallel. weights: their hash. split-layers: tensor parallelism.
    event: Literal[
        "trained",
        "unclear",
        "changes",
        "dry",
        "traced",
        "recurrent",
        "enough",
        "collected",
        "replayed",
        "hashed",
        "varied",
        "plain",
        "transforms",
        "unread",
        "hint",
        "handed-on",
        "averaged",
        "weights",
        "split-layers",
    ]
    number: _Number = 0  # of the pass, or 0 for the process
    cause: _Name = ""


class SavedEvent(BaseModel):
    """A checkpoint, after so many batches of that pass."""

    event: Literal["saved"]
    number: _Number
    batches: _Number


class LoadedEvent(BaseModel):
    """How many files torch had loaded at the first step."""

    event: Literal["loaded"]
    count: _Number


class FaultEvent(BaseModel):
    event: Literal["fault"]
    message: _Name


class ExitEvent(BaseModel):
    event: Literal["exit"]
    status: int


Event = Annotated[
    DatasetEvent | PassEvent | EndEvent | MarkEvent | SavedEvent | LoadedEvent | FaultEvent | ExitEvent,
    Field(discriminator="event"),
]


@dataclass(eq=False)
class Pass:
    """One trip through a loader."""

    start: PassEvent
    end: EndEvent | None = None
    marks: dict[str, str] = field(default_factory=dict)  # with their causes
    # The first three have an entry for each batch.
    sizes: Ints = field(default_factory=lambda: NO_INTS)
    workers: Ints = field(default_factory=lambda: NO_INTS)
    flags: Ints = field(default_factory=lambda: NO_INTS)
    rows: Ints = field(default_factory=lambda: NO_INTS)  # numbers, or hashes if it is known by content alone
    hashes: Ints = field(default_factory=lambda: NO_INTS)  # of its first rows
    classes: Ints = field(default_factory=lambda: NO_INTS)  # of each row, or of none
    saved: int | None = None  # its batches before the last checkpoint

    @property
    def site(self) -> tuple[str, int]:
        return self.start.file, self.start.line

    @property
    def by_content(self) -> bool:
        return self.start.rows is None

    @property
    def ended(self) -> bool:
        return bool(self.end and self.end.ended)

    @property
    def is_shuffled(self) -> bool:
        return bool((self.flags & frames.SHUFFLED).any())

    @property
    def is_sharded(self) -> bool:
        return any("Distributed" in name or "Shard" in name for name in self.start.samplers)

    @property
    def has_even_batches(self) -> bool:
        """A batch sampler of one's own may vary their sizes."""
        return self.start.library != "PyTorch" or self.start.samplers[:1] in (["BatchSampler"], ["BatchSamplerShard"])

    @property
    def sampler(self) -> str:
        """The class that picks the rows."""
        return "".join(self.start.samplers[-1:])

    @property
    def own_sampler(self) -> str:
        """The class of one that is no library's, if it has one."""
        own = [each for each in self.start.samplers if each not in _KNOWN_SAMPLERS]
        return own[0] if own and self.start.library == "PyTorch" and not self.by_content else ""

    @property
    def share(self) -> int:
        """The rows of an epoch, for this replica."""
        return -(-(self.start.rows or 0) // ((self.start.shares or self.start.replicas) if self.is_sharded else 1))

    @property
    def is_whole(self) -> bool:
        """A trainer that knows the length does not ask for more, and so never hears of the end."""
        dropped = (self.start.batch_size or 1) if self.start.drop_last else 0
        return self.ended or (not self.by_content and len(self.rows) >= self.share - dropped)

    @cached_property
    def steps_before(self) -> Ints:
        """The batches that came right after a step of the optimizer."""
        return np.flatnonzero(self.flags & frames.STEPPED)

    @cached_property
    def used(self) -> int:
        """How many of its batches reached the training. A loop that leaves early may have fetched more."""
        steps = self.steps_before
        if self.is_whole or self.start.role or not self.end or len(steps) < 2:
            return len(self.sizes)
        read_ahead = int(np.clip(2 * steps[0] - steps[1], 0, _MOST_READ_AHEAD))
        return (len(self.sizes) if self.end.stepped else int(steps[-1])) - read_ahead

    def items(self, rows: Ints) -> Items:
        """`rows` are its own, numbered anew."""
        return Items(rows, (splits_of(self.sizes),)).slice(0, self.used)


@dataclass(eq=False)
class Process:
    datasets: dict[int, DatasetEvent] = field(default_factory=dict)
    labels: dict[int, tuple[list[int | str], Ints]] = field(default_factory=dict)  # names, and each row's index
    passes: dict[int, Pass] = field(default_factory=dict)
    marks: dict[str, str] = field(default_factory=dict)  # with their causes
    fault: str | None = None
    loads: int = 0
    part: int = 0  # of the recordings that were joined
    has_failed: bool = False  # the command of that part


@dataclass(eq=False)
class Replica:
    process: Process
    epochs: list[Pass]
    others: list[list[Pass]]  # that were read after the start of each epoch

    @property
    def rank(self) -> int:
        return self.epochs[0].start.rank


@dataclass(frozen=True)
class Resumption:
    """Where a later run goes on."""

    epoch: int
    step: int
    is_certain: bool  # that it is a resumed run, and no job of its own
    has_checkpoint: bool  # the place is that of a checkpoint, and not just where the earlier run ended


@dataclass(eq=False)
class Recording:
    processes: list[Process]
    status: int | None  # of the command; None if a part of the file lacks its end

    @property
    def has_batches(self) -> bool:
        return any(len(each.sizes) for process in self.processes for each in process.passes.values())

    @property
    def ran_to_its_end(self) -> bool:
        return self.status == 0 and not any("enough" in each.marks for each in self.processes)

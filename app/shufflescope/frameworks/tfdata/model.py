"""tf.data's operators. The palette, its help and the reference docs follow from these models."""

from dataclasses import replace
from math import inf
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from ...core import write
from ...core.errors import fail_validation
from ...core.fields import LARGEST, WHOLE, Control, Count, Flag, Natural, Seed, Weights, by_tag
from ...core.operator import Flow, JoinOperator, Operator, SeededOperator, SplitOperator, Stages, Trait
from ...core.scenario import BaseScenario, enabled
from ...core.split import FreeSplit, Window

NAME = "tf.data"
LARGEST_BUFFER = 2**30  # TensorFlow refuses more
SEED_MODULUS = 2**31 - 1  # TensorFlow reduces every seed by this
BufferSize = Annotated[int, Field(strict=True, ge=1, le=LARGEST_BUFFER), WHOLE]
_STOP = Control("Stop on an empty source", "End when one source runs out. Otherwise the others go on without it.")


class DatasetOperator(Operator):
    """A method of tf.data.Dataset. Override `write_call` only where its arguments are not simply its fields."""

    def is_noop(self, replicas: int) -> bool:
        """Whether TensorFlow removes it before the first iteration."""
        return False

    def write_call(self) -> str:
        return write.method(self)


class Shuffle(DatasetOperator, SeededOperator):
    """Keeps a buffer of items (rows, batches or files) and hands out a random one of them at each request."""

    traits = Trait.SHUFFLES
    size_field = "buffer_size"
    goes_before = Trait.BATCHES | Trait.REPEATS

    op: Literal["shuffle"] = "shuffle"
    buffer_size: Annotated[
        BufferSize, Control("Buffer size", "How many items wait to be drawn from.", slider="rows", initial=10)
    ]
    seed: Annotated[
        Seed | None,
        Control(
            "Seed", "With no seed here and no global seed, every run differs.", initial=42, empty="none", unit="seed"
        ),
    ] = None
    reshuffle_each_iteration: Annotated[
        Flag, Control("Reshuffle each iteration", "Draw a new order for every pass through the data.", more=True)
    ] = True
    seed_per_replica: Annotated[
        Flag, Control("Seed per replica", "Each replica adds its rank to the seed.", more=True)
    ] = False

    def write_call(self) -> str:
        reshuffle = None if self.reshuffle_each_iteration else False
        return write.call("shuffle", self.buffer_size, seed=self.written_seed, reshuffle_each_iteration=reshuffle)


class Batch(DatasetOperator):
    """Groups consecutive items into batches."""

    traits = Trait.BATCHES
    size_field = "batch_size"

    op: Literal["batch"] = "batch"
    batch_size: Annotated[Count, Control("Batch size", "Items in a batch.", slider=1024, initial=4)]
    drop_remainder: Annotated[Flag, Control("Drop remainder", "Throw away a short last batch.", more=True)] = False

    @property
    def omits(self) -> str | None:
        return "drop_remainder" if self.drop_remainder else None


class Repeat(DatasetOperator):
    """Starts its input over when it ends."""

    traits = Trait.REPEATS

    op: Literal["repeat"] = "repeat"
    count: Annotated[
        Count | None,
        Control("Count", "How many passes, or trips through the data. Empty repeats without end.", empty="endless"),
    ] = None

    @property
    def repeats_forever(self) -> bool:
        return self.count is None

    def is_noop(self, replicas: int) -> bool:
        return self.count == 1

    def flow_after(self, flow: Flow) -> Flow:
        return flow.with_rows(flow.rows * (self.count or inf) if flow.rows else 0)


class Take(DatasetOperator):
    """Ends after the first items."""

    traits = Trait.DROPS_ROWS | Trait.STOPS_EARLY

    op: Literal["take"] = "take"
    count: Annotated[Natural, Control("Count", "How many items to keep.", initial=10)]

    def flow_after(self, flow: Flow) -> Flow:
        return flow.cut(Window(0, self.count))


class Skip(DatasetOperator):
    """Throws away the first items."""

    traits = Trait.DROPS_ROWS

    op: Literal["skip"] = "skip"
    count: Annotated[Natural, Control("Count", "How many items to throw away.", initial=1)]

    def is_noop(self, replicas: int) -> bool:
        return self.count == 0

    def flow_after(self, flow: Flow) -> Flow:
        return flow.cut(Window(self.count, None))


class Unbatch(DatasetOperator):
    """Takes batches apart again."""

    traits = Trait.UNBATCHES

    op: Literal["unbatch"] = "unbatch"

    def flow_after(self, flow: Flow) -> Flow:
        return replace(flow, batch_sizes=flow.batch_sizes[:-1])


class Cache(DatasetOperator):
    """Records its input in memory once, and from then on replays it in that same order."""

    traits = Trait.CACHES
    goes_before = Trait.SHUFFLES | Trait.BATCHES | Trait.REPEATS

    op: Literal["cache"] = "cache"


class Shard(DatasetOperator):
    """Deals the items out in turns, like cards, and keeps one share: by default, the replica's own."""

    traits = Trait.DROPS_ROWS | Trait.SHARDS
    goes_before = Trait.BATCHES | Trait.REPEATS

    op: Literal["shard"] = "shard"
    num_shards: Annotated[
        Count | None,
        Control(
            "Shards",
            "Into how many shares to deal the items. Empty makes one for each replica.",
            empty="replicas",
            more=True,
        ),
    ] = None
    index: Annotated[
        Natural | None,
        Control("Index", "Which share to keep, from 0. Empty gives each replica its own.", empty="rank", more=True),
    ] = None

    @model_validator(mode="after")
    def _names_a_shard(self) -> Self:
        if self.enabled and (self.num_shards is None) != (self.index is None):
            missing = "index" if self.index is None else "num_shards"
            fail_validation((missing,), "Give both num_shards and index, or neither to shard by replica.")
        if self.enabled and self.num_shards and (self.index or 0) >= self.num_shards:
            fail_validation(("index",), f"index must be below num_shards ({self.num_shards:,}), not {self.index:,}.")
        return self

    @property
    def shards_by_replica(self) -> bool:
        return self.num_shards is None

    @property
    def omits(self) -> str | None:
        return None if self.shards_by_replica else self.op

    def is_noop(self, replicas: int) -> bool:
        return (self.num_shards or replicas) == 1

    def flow_after(self, flow: Flow) -> Flow:
        return flow.with_rows(flow.rows / (self.num_shards or flow.replicas))

    def write_call(self) -> str:
        return write.call("shard", self.num_shards or "REPLICAS", "rank" if self.index is None else self.index)


class Map(DatasetOperator):
    """A function of each item, such as decoding. It keeps the order, and may change a row's size."""

    traits = Trait.MAPS | Trait.READS_AHEAD

    op: Literal["map"] = "map"
    row_bytes: Annotated[
        Count | None, Control("Row size after", "Bytes of a row from here on.", empty="the same", unit="bytes")
    ] = None

    def flow_after(self, flow: Flow) -> Flow:
        return replace(flow, row_bytes=self.row_bytes) if self.row_bytes and not flow.of_files else flow

    def write_call(self) -> str:
        return "map(decode)"


class Prefetch(DatasetOperator):
    """Reads ahead on a thread. It keeps the order."""

    traits = Trait.READS_AHEAD

    op: Literal["prefetch"] = "prefetch"
    buffer_size: Annotated[
        Annotated[int, Field(strict=True, ge=-1, le=LARGEST), WHOLE],
        Control("Items ahead", "How far to read ahead; -1 lets TensorFlow choose (AUTOTUNE).", more=True),
    ] = -1

    @field_validator("buffer_size")
    @classmethod
    def _not_zero(cls, size: int) -> int:
        return size or fail_validation((), "buffer_size must be at least 1, or -1 for AUTOTUNE, not 0.")

    def write_call(self) -> str:
        return write.call("prefetch", "tf.data.AUTOTUNE" if self.buffer_size == -1 else self.buffer_size)


class Interleave(DatasetOperator):
    """Reads several files at once, in turns. The operators before it act on files."""

    traits = Trait.READS_FILES
    size_field = "cycle_length"
    only_once = True
    goes_before = Trait.SHUFFLES | Trait.BATCHES | Trait.REPEATS | Trait.SPLITS | Trait.CACHES | Trait.MAPS

    op: Literal["interleave"] = "interleave"
    cycle_length: Annotated[
        Annotated[int, Field(strict=True, ge=1, le=10**6), WHOLE],
        Control("Cycle length", "How many files are open at once.", slider=1024, initial=2),
    ]
    block_length: Annotated[Count, Control("Block length", "Rows from a file in one turn.", more=True)] = 1

    def flow_after(self, flow: Flow) -> Flow:
        rows = flow.rows * flow.data.size / flow.data.file_count
        return replace(flow, of_files=False, row_bytes=flow.data.row_bytes or 0).with_rows(rows)

    def write_call(self) -> str:
        return write.call("interleave", "read_file", **self.model_dump(exclude_defaults=True, exclude={"sources"}))


class Split(FreeSplit, SplitOperator, DatasetOperator):
    """Trains on the first items (take), and validates on the rest (skip). Each part runs the pipeline above anew."""

    op: Literal["split"] = "split"
    train: Annotated[
        Count | None,
        Control("Train on", "How many items are for training. Empty takes all the rest.", initial=10, empty="the rest"),
    ]
    files: Annotated[
        Flag,
        Control("Split files", "Divide whole files. The split then comes before interleave.", more=True),
    ] = False

    @model_validator(mode="after")
    def _says_where_validation_is(self) -> Self:
        if self.enabled and self.train is None and self.validation_start is None and self.validation != 0:
            why = "Training runs to the end, so validation cannot come after it; set train, or validation_start."
            fail_validation(("train",), why)
        return self


class SampleFromDatasets(DatasetOperator, JoinOperator):
    """Joins the sources: each item comes from one that is drawn at random, by weight."""

    op: Literal["sample_from_datasets"] = "sample_from_datasets"
    weights: Annotated[
        Weights | None,
        Control("Weights", "How often each source is drawn, against the others.", empty="equal", per_source=True),
    ] = None
    seed: Annotated[
        Seed | None,
        Control(
            "Seed", "With no seed here and no global seed, every run differs.", initial=42, empty="none", unit="seed"
        ),
    ] = None
    stop_on_empty_dataset: Annotated[Flag, _STOP] = False
    rerandomize_each_iteration: Annotated[
        Flag,
        Control(
            "Draw anew each iteration", "Otherwise the sources come in one order every time.", initial=True, more=True
        ),
    ] = False

    @property
    def ends_with_first(self) -> bool:
        return self.stop_on_empty_dataset

    def write_call(self) -> str:
        return write.call(self.op, "sources", **self.model_dump(exclude_defaults=True, exclude={"op"}))


class ChooseFromDatasets(DatasetOperator, JoinOperator):
    """Joins the sources: it takes one item from each, in turns."""

    op: Literal["choose_from_datasets"] = "choose_from_datasets"
    stop_on_empty_dataset: Annotated[Flag, _STOP] = True

    @property
    def ends_with_first(self) -> bool:
        return self.stop_on_empty_dataset

    def write_call(self) -> str:
        turns = "tf.data.Dataset.range(len(sources)).repeat()"
        return write.call(self.op, "sources", turns, **self.model_dump(exclude_defaults=True, exclude={"op"}))


OPERATORS = by_tag("op", *DatasetOperator.__subclasses__())


def running_stages(scenario: BaseScenario) -> Stages:
    """What is left after TensorFlow's noop_elimination. That runs first, so a no-op never prevents a fusion."""
    stages = enabled(scenario)
    return [
        (index, op) for index, op in stages if isinstance(op, DatasetOperator) and not op.is_noop(scenario.replicas)
    ]

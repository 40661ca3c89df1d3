"""The methods of grain.MapDataset. The palette, its help and the reference docs follow from these models."""

from dataclasses import replace
from math import inf
from typing import Annotated, Literal

from pydantic import Field

from ...core import write
from ...core.fields import WHOLE, Control, Count, Flag, Natural, Weights, by_tag
from ...core.operator import Flow, JoinOperator, Operator, SeededOperator, Trait
from ...core.split import Window

NAME = "grain"
MODELLED = "Grain 0.2.19"
SEEDS = 2**32  # Grain takes those below this


class GrainOperator(Operator):
    def write_call(self) -> str:
        """What follows the dataset's name."""
        return f".{write.method(self)}"


class GrainShuffle(GrainOperator, SeededOperator):
    """Permutes all items by their index, with no buffer. Only a repeat after it brings a new order."""

    traits = Trait.SHUFFLES
    goes_before = Trait.BATCHES | Trait.REPEATS | Trait.SHARDS | Trait.JOINS

    op: Literal["shuffle"] = "shuffle"
    seed: Annotated[
        Annotated[int, Field(strict=True, ge=0, lt=SEEDS), WHOLE],
        Control("Seed", "Grain needs one. Each pass of a later repeat adds one to it.", initial=42, unit="seed"),
    ]
    seed_per_replica: Annotated[
        Flag, Control("Seed per replica", "Each replica adds its rank to the seed.", more=True)
    ] = False

    def write_call(self) -> str:
        return f".shuffle(seed={self.written_seed})"


class GrainBatch(GrainOperator):
    """Groups consecutive items into batches."""

    traits = Trait.BATCHES
    size_field = "batch_size"

    op: Literal["batch"] = "batch"
    batch_size: Annotated[Count, Control("Batch size", "Items in a batch.", slider=1024, initial=4)]
    drop_remainder: Annotated[Flag, Control("Drop remainder", "Throw away a short last batch.", more=True)] = False

    @property
    def omits(self) -> str | None:
        return "drop_remainder" if self.drop_remainder else None


class GrainRepeat(GrainOperator):
    """Reads on past the end of its input, which then starts over. Each shuffle before it gives a new order."""

    traits = Trait.REPEATS

    op: Literal["repeat"] = "repeat"
    count: Annotated[
        Count | None,
        Control("Count", "How many passes, or trips through the data. Empty repeats without end.", empty="endless"),
    ] = None

    @property
    def repeats_forever(self) -> bool:
        return self.count is None

    def flow_after(self, flow: Flow) -> Flow:
        return flow.with_rows(flow.rows * (self.count or inf) if flow.rows else 0)


class GrainTake(GrainOperator):
    """Keeps the first items: ds[:count]."""

    traits = Trait.DROPS_ROWS | Trait.STOPS_EARLY

    op: Literal["take"] = "take"
    count: Annotated[Natural, Control("Count", "How many items to keep.", initial=10)]

    def flow_after(self, flow: Flow) -> Flow:
        return flow.cut(Window(0, self.count))

    def write_call(self) -> str:
        return f"[:{self.count}]"


class GrainSkip(GrainOperator):
    """Leaves out the first items: ds[count:]."""

    traits = Trait.DROPS_ROWS

    op: Literal["skip"] = "skip"
    count: Annotated[Natural, Control("Count", "How many items to leave out.", initial=1)]

    def flow_after(self, flow: Flow) -> Flow:
        return flow.cut(Window(self.count, None))

    def write_call(self) -> str:
        return f"[{self.count}:]"


class GrainShard(GrainOperator):
    """Deals the items out to the replicas in turns: ds[rank::replicas]."""

    traits = Trait.SHARDS
    goes_before = Trait.BATCHES | Trait.REPEATS

    op: Literal["shard"] = "shard"

    @property
    def shards_by_replica(self) -> bool:
        return True

    def flow_after(self, flow: Flow) -> Flow:
        return flow.with_rows(flow.rows / flow.replicas)

    def write_call(self) -> str:
        return "[rank::REPLICAS]"


class GrainMap(GrainOperator):
    """A function of each item, such as decoding. It keeps the order, and may change a row's size."""

    traits = Trait.MAPS

    op: Literal["map"] = "map"
    row_bytes: Annotated[
        Count | None, Control("Row size after", "Bytes of a row from here on.", empty="the same", unit="bytes")
    ] = None

    def flow_after(self, flow: Flow) -> Flow:
        return replace(flow, row_bytes=self.row_bytes or flow.row_bytes)

    def write_call(self) -> str:
        return ".map(decode)"


class GrainMix(JoinOperator):
    """Takes from the sources in a fixed pattern that follows the weights. It ends when the first runs out."""

    op: Literal["mix"] = "mix"
    weights: Annotated[
        Weights | None,
        Control("Weights", "Each source's share, above 0. Empty gives all the same.", empty="equal", per_source=True),
    ] = None

    @property
    def ends_with_first(self) -> bool:
        return True


OPERATORS = by_tag("op", GrainShuffle, GrainBatch, GrainRepeat, GrainTake, GrainSkip, GrainShard, GrainMap, GrainMix)

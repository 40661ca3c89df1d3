"""The methods of a streaming IterableDataset, and the loader that reads it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Literal, Self

from pydantic import model_validator

from ...core import write
from ...core.errors import fail_validation
from ...core.fields import Control, Count, Flag, Natural, Weights, by_tag
from ...core.operator import Flow, JoinOperator, Operator, SeededOperator, SplitOperator, Trait
from ...core.scenario import BaseScenario
from ...core.split import Window, Windows
from ..torch_loader.model import LoaderSettings

NAME = "huggingface"
Strategy = Literal["first_exhausted", "all_exhausted", "all_exhausted_without_replacement"]


class StreamOperator(Operator):
    """A method of datasets.IterableDataset."""

    def write_call(self) -> str:
        return write.method(self)


class StreamShuffle(StreamOperator, SeededOperator):
    """Reorders the shards, reads several of them in turns into a buffer, and hands out half of it when it is full."""

    traits = Trait.SHUFFLES
    size_field = "buffer_size"
    goes_before = Trait.BATCHES | Trait.REPEATS

    op: Literal["shuffle"] = "shuffle"
    buffer_size: Annotated[Count, Control("Buffer size", "How many items are mixed at a time.", slider="rows")] = 1000
    seed: Annotated[
        Natural | None,
        Control("Seed", "Without one, each replica and each run differs.", initial=42, empty="none", unit="seed"),
    ] = None
    max_buffer_input_shards: Annotated[
        Count, Control("Shards at once", "How many shards feed the buffer in turns.", more=True)
    ] = 10
    seed_per_replica: Annotated[
        Flag, Control("Seed per replica", "Each replica adds its rank to the seed.", more=True)
    ] = False

    def write_call(self) -> str:
        shards = self.model_dump(exclude_defaults=True, include={"max_buffer_input_shards"})
        return write.call("shuffle", seed=self.written_seed, buffer_size=self.buffer_size, **shards)


class StreamBatch(StreamOperator):
    """Groups consecutive items into batches."""

    traits = Trait.BATCHES
    size_field = "batch_size"

    op: Literal["batch"] = "batch"
    batch_size: Annotated[Count, Control("Batch size", "Items in a batch.", slider=1024, initial=4)]
    drop_last_batch: Annotated[Flag, Control("Drop last batch", "Throw away a short last batch.", more=True)] = False

    @property
    def omits(self) -> str | None:
        return "drop_last_batch" if self.drop_last_batch else None


class StreamRepeat(StreamOperator):
    """Reads its input several times, in the same order each time."""

    traits = Trait.REPEATS

    op: Literal["repeat"] = "repeat"
    count: Annotated[Count, Control("Count", "How many passes, or trips through the data.", initial=2)]

    def flow_after(self, flow: Flow) -> Flow:
        return flow.with_rows(flow.rows * self.count)


class StreamTake(StreamOperator):
    """Ends after the first items. The shards then keep their order for good."""

    traits = Trait.DROPS_ROWS | Trait.STOPS_EARLY

    op: Literal["take"] = "take"
    count: Annotated[Natural, Control("Count", "How many items to keep.", initial=10)]

    def flow_after(self, flow: Flow) -> Flow:
        return flow.cut(Window(0, self.count))


class StreamSkip(StreamOperator):
    """Throws away the first items. The shards then keep their order for good."""

    traits = Trait.DROPS_ROWS

    op: Literal["skip"] = "skip"
    count: Annotated[Natural, Control("Count", "How many items to throw away.", initial=1)]

    def flow_after(self, flow: Flow) -> Flow:
        return flow.cut(Window(self.count, None))


class StreamMap(StreamOperator):
    """A function of each item. It keeps the order, but a later shuffle gets its shards row by row."""

    traits = Trait.MAPS

    op: Literal["map"] = "map"
    row_bytes: Annotated[
        Count | None, Control("Row size after", "Bytes of a row from here on.", empty="the same", unit="bytes")
    ] = None

    def flow_after(self, flow: Flow) -> Flow:
        return replace(flow, row_bytes=self.row_bytes or flow.row_bytes)

    def write_call(self) -> str:
        return "map(decode)"


class StreamSplit(SplitOperator, StreamOperator):
    """Trains on the first items (take), and validates on the rest (skip), with no loader and no set_epoch."""

    op: Literal["split"] = "split"
    train: Annotated[
        Count | None,
        Control("Train on", "How many items are for training. Empty takes all the rest.", initial=10, empty="the rest"),
    ] = None
    validation: Annotated[
        Count | None,
        Control(
            "Validate first",
            "Validate on this many first items instead, and train on the rest.",
            empty="no",
            more=True,
        ),
    ] = None

    @model_validator(mode="after")
    def _cuts_once(self) -> Self:
        if self.enabled and (self.train is None) == (self.validation is None):
            fail_validation(("train",), "A split counts the items of its first part; set either train or validation.")
        return self

    @property
    def windows(self) -> Windows:
        count = self.train or self.validation or 0
        head, tail = Window(0, count), Window(count, None)
        return Windows(head, tail) if self.train else Windows(tail, head)


class SplitDatasetByNode(StreamOperator):
    """Gives each replica whole shards if they divide evenly, and else deals out items. Its place hardly matters."""

    traits = Trait.SHARDS
    goes_before = Trait.BATCHES | Trait.REPEATS

    op: Literal["split_by_node"] = "split_by_node"

    @property
    def shards_by_replica(self) -> bool:
        return True


class InterleaveDatasets(JoinOperator, StreamOperator):
    """Takes items from the sources in turns, or at random. It has as many shards as the source with the fewest."""

    op: Literal["interleave_datasets"] = "interleave_datasets"
    probabilities: Annotated[
        Weights | None,
        Control("Probabilities", "Each source's chance; they add up to 1.", empty="in turns", per_source=True),
    ] = None
    seed: Annotated[
        Natural | None,
        Control(
            "Seed",
            "For the probabilities. A later shuffle or set_epoch replaces it.",
            initial=42,
            empty="none",
            unit="seed",
        ),
    ] = None
    stopping_strategy: Annotated[
        Strategy,
        Control(
            "Stop",
            "When the first source runs out, or when all have. Until then, those start over or drop out.",
            choice_labels={
                "first_exhausted": "with the first",
                "all_exhausted": "with the last, starting over",
                "all_exhausted_without_replacement": "with the last, each once",
            },
        ),
    ] = "first_exhausted"

    @property
    def ends_with_first(self) -> bool:
        return self.stopping_strategy == "first_exhausted"

    def rows_of(self, rows: Sequence[float]) -> float:
        if self.stopping_strategy != "all_exhausted":
            return super().rows_of(rows)
        return max(own / share for own, share in zip(rows, self.shares(len(rows)), strict=True) if share)


OPERATORS = by_tag("op", *StreamOperator.__subclasses__())


class StreamLoader(LoaderSettings):
    """torch.utils.data.DataLoader over the stream. Each worker reads shards of its own."""

    set_epoch: Annotated[Flag, Control("Call set_epoch", "Call dataset.set_epoch(epoch) before each epoch.")] = True

    @property
    def keeps_its_stream(self) -> bool:
        """From one epoch to the next. Workers that do not persist get a new copy each time."""
        return not self.num_workers or self.persistent_workers


def loader_of(scenario: BaseScenario) -> StreamLoader:
    return scenario.loader if isinstance(scenario.loader, StreamLoader) else _DEFAULT_LOADER


_DEFAULT_LOADER = StreamLoader()

"""The stages of a DataPipeline over a SimpleShardList, and the loader that reads it."""

from dataclasses import replace
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator

from ...core import write
from ...core.edit import changed
from ...core.fields import Control, Count, Flag, Seed, by_tag
from ...core.operator import Flow, Operator, SeededOperator, Trait
from ...core.scenario import BaseScenario
from ..torch_loader.model import LoaderSettings

NAME = "webdataset"


class Stage(Operator):
    """One stage of a DataPipeline. Those before tarfile_to_samples act on shards."""

    def write_call(self) -> str:
        return write.method(self)


class BufferStage(Stage, SeededOperator):
    traits = Trait.SHUFFLES
    size_field = "bufsize"
    goes_before = Trait.BATCHES

    bufsize: Annotated[Count, Control("Buffer size", "The most items that wait to be drawn from.", slider="rows")] = (
        1000
    )
    initial: Annotated[
        Count,
        Control(
            "Start drawing at", "Drawing starts at so many items, and the buffer then grows by one a draw.", more=True
        ),
    ] = 100
    seed: Annotated[
        Seed | None, Control("Seed", "Without one, it draws anew each time.", empty="none", unit="seed")
    ] = None
    seed_per_replica: Annotated[
        Flag, Control("Seed per replica", "Each replica adds its rank to the seed.", more=True)
    ] = False

    def resized(self, size: int) -> Self:
        """A buffer that starts drawing early hardly gains from its size."""
        return changed(self, bufsize=size, initial=max(self.initial, size))

    def write_call(self) -> str:
        initial = self.model_dump(exclude_defaults=True, include={"initial"})
        return write.call(self.op, self.bufsize, **initial, seed=self.written_seed)


class PlainShuffle(BufferStage):
    """Hands out a random item of its buffer. With a seed, it draws alike in every epoch."""

    op: Literal["shuffle"] = "shuffle"


class DetShuffle(BufferStage):
    """A shuffle that adds its count of the epochs to its seed. Workers that do not persist lose that count."""

    op: Literal["detshuffle"] = "detshuffle"
    seed: Annotated[
        Seed,
        BeforeValidator(lambda seed: 0 if seed is None else seed),
        Control("Seed", "Each epoch adds one to it.", unit="seed"),
    ] = 0
    resumes: Annotated[
        Flag,
        Control("Count on after a restart", "A new process starts the count at its first epoch, not at 0.", more=True),
    ] = False

    def write_call(self) -> str:
        call = super().write_call()
        return f"{call[:-1]}, epoch=first_epoch - 1)" if self.resumes else call


class SplitByNode(Stage):
    """Deals the items out to the replicas in turns."""

    traits = Trait.SHARDS
    goes_before = Trait.SHUFFLES | Trait.READS_FILES

    op: Literal["split_by_node"] = "split_by_node"

    @property
    def shards_by_replica(self) -> bool:
        return True

    def flow_after(self, flow: Flow) -> Flow:
        return flow.with_rows(flow.rows / flow.replicas)

    def write_call(self) -> str:
        return self.op


class SplitByWorker(Stage):
    """Deals the items out to the workers in turns."""

    traits = Trait.SHARDS
    goes_before = Trait.SHUFFLES | Trait.READS_FILES

    op: Literal["split_by_worker"] = "split_by_worker"

    def flow_after(self, flow: Flow) -> Flow:
        return flow.with_rows(flow.rows / flow.workers)

    def write_call(self) -> str:
        return self.op


class TarfileToSamples(Stage):
    """Reads the shards one after another. The operators before it act on shards."""

    traits = Trait.READS_FILES
    only_once = True
    goes_before = Trait.BATCHES

    op: Literal["tarfile_to_samples"] = "tarfile_to_samples"

    def flow_after(self, flow: Flow) -> Flow:
        rows = flow.rows * flow.data.size / flow.data.file_count
        return replace(flow, of_files=False, row_bytes=flow.data.row_bytes or 0).with_rows(rows)


class Batched(Stage):
    """Groups consecutive items into batches."""

    traits = Trait.BATCHES
    size_field = "batchsize"

    op: Literal["batched"] = "batched"
    batchsize: Annotated[Count, Control("Batch size", "Items in a batch.", slider=1024, initial=4)]
    partial: Annotated[
        Flag, Control("Keep a short batch", "Keep the last batch even if it is not full.", more=True)
    ] = True

    @property
    def omits(self) -> str | None:
        return None if self.partial else "partial=False"


OPERATORS = by_tag("op", PlainShuffle, DetShuffle, SplitByNode, SplitByWorker, TarfileToSamples, Batched)


class ShardLoader(LoaderSettings):
    """torch.utils.data.DataLoader over the pipeline. Each worker runs a copy of all of it."""

    @property
    def keeps_count(self) -> bool:
        """Whether detshuffle lives to see the next epoch."""
        return self.persistent_workers or not self.num_workers


def loader_of(scenario: BaseScenario) -> ShardLoader:
    return scenario.loader if isinstance(scenario.loader, ShardLoader) else _DEFAULT_LOADER


_DEFAULT_LOADER = ShardLoader()

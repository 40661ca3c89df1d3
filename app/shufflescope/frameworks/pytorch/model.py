"""PyTorch's loader, samplers and DataPipe operators, and the combinations that DataLoader refuses."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import PlainValidator, SerializeAsAny, model_validator

from ...core import write
from ...core.errors import fail_validation
from ...core.fields import Control, Count, Flag, Model, Needs, Seed, Weights, by_tag, one_of, validate_tagged
from ...core.operator import Flow, Operator, Trait
from ...core.scenario import BaseScenario
from ..torch_loader.model import LoaderSettings
from ..torch_loader.restart import is_stateful

NAME = "pytorch"
_DATASET = "loader.dataset"


class PipeOperator(Operator):
    """A step of the dataset that each worker runs."""

    needs: ClassVar[Needs] = {_DATASET: ("datapipe",)}

    @classmethod
    def dataset(cls) -> object:
        """The kind of dataset that can have it."""
        return cls.needs[_DATASET][0]

    def write_call(self) -> str:
        return write.method(self, by_name={"buffer_size"})


class Shuffler(PipeOperator):
    """Keeps a buffer, and swaps each new item for a random one in it."""

    traits = Trait.SHUFFLES
    size_field = "buffer_size"

    op: Literal["shuffle"] = "shuffle"
    buffer_size: Annotated[Count, Control("Buffer size", "How many items wait to be drawn from.", slider="rows")] = (
        10_000
    )


class Batcher(PipeOperator):
    """Groups consecutive items into lists."""

    traits = Trait.BATCHES
    size_field = "batch_size"

    op: Literal["batch"] = "batch"
    batch_size: Annotated[Count, Control("Batch size", "Items in a batch.", slider=1024, initial=4, assumed=32)]
    drop_last: Annotated[Flag, Control("Drop last", "Throw away a short last batch.", more=True)] = False

    @property
    def omits(self) -> str | None:
        return "drop_last" if self.drop_last else None


class ShardingFilter(PipeOperator):
    """Gives each worker of each replica its share of the items that reach this place."""

    traits = Trait.SHARDS
    only_once = True

    op: Literal["sharding_filter"] = "sharding_filter"

    @property
    def shards_by_replica(self) -> bool:
        return True

    def flow_after(self, flow: Flow) -> Flow:
        return flow.with_rows(flow.rows / (flow.replicas * flow.workers))


class IterableShard(PipeOperator):
    """Keeps only a share of an IterableDataset's rows. Without it, every worker and replica delivers them all."""

    traits = Trait.SHARDS
    only_once = True
    needs: ClassVar[Needs] = {_DATASET: ("iterable",)}

    op: Literal["shard"] = "shard"
    by: Annotated[
        Literal["worker", "replica", "both"],
        Control(
            "Divide among",
            "Deal the rows out in turns among the workers, among the replicas, or among replicas and then workers.",
            choice_labels={"worker": "workers", "replica": "replicas"},
        ),
    ] = "both"

    @property
    def shards_by_replica(self) -> bool:
        return self.by != "worker"


OPERATORS = by_tag("op", *PipeOperator.__subclasses__())

_NumSamples = Annotated[
    Count | None, Control("Samples", "Rows in an epoch. Empty draws as many as there are.", empty="all", more=True)
]


class Sampler(Model):
    always_written = ("kind",)


class DistributedSampler(Sampler):
    """Gives each replica its share of one permutation, padded to equal lengths."""

    kind: Literal["distributed"] = "distributed"
    set_epoch: Annotated[Flag, Control("Call set_epoch", "Call sampler.set_epoch(epoch) before each epoch.")] = True
    late: Annotated[
        Flag,
        Control(
            "Called too late",
            "set_epoch(epoch) comes after the epoch was read, so the first two epochs are alike.",
            more=True,
        ),
    ] = False
    seed: Annotated[Seed, Control("Sampler seed", "The global seed plays no part.", unit="seed", more=True)] = 0
    shuffle: Annotated[Flag, Control("Sampler shuffles", "Permute the rows before dealing them.", more=True)] = True
    drop_last: Annotated[Flag, Control("Drop, not pad", "Drop rows to get equal lengths.", more=True)] = False


class RandomSampler(Sampler):
    """Draws a fresh permutation in each epoch, as shuffle=True does."""

    kind: Literal["random"] = "random"
    replacement: Annotated[Flag, Control("With replacement", "Draw each row independently.")] = False
    num_samples: _NumSamples = None


class BalancedSampler(Sampler):
    """A WeightedRandomSampler with replacement, whose weights make each class equally likely."""

    kind: Literal["balanced"] = "balanced"
    num_samples: _NumSamples = None


class WeightedSampler(Sampler):
    """A WeightedRandomSampler with replacement. A row weighs its source's weight, divided by its source's size."""

    kind: Literal["weighted"] = "weighted"
    weights: Annotated[Weights, Control("Weights", "How often each source is drawn from.", per_source=True)]
    num_samples: _NumSamples = None


class SubsetSampler(Sampler):
    """A SubsetRandomSampler over the training rows. It draws straight from the global generator."""

    kind: Literal["subset"] = "subset"


SAMPLERS = by_tag("kind", *Sampler.__subclasses__())


def _sampler(document: object) -> Model:
    return validate_tagged(document, "kind", SAMPLERS, "sampler")


_AnySampler = Annotated[
    Sampler, PlainValidator(_sampler, json_schema_input_type=one_of(SAMPLERS.values())), SerializeAsAny()
]


class Loader(LoaderSettings):
    """torch.utils.data.DataLoader, and what the script does around it."""

    first_fields = ("dataset", "batch_size", "shuffle", "sampler")

    dataset: Annotated[
        Literal["map", "iterable", "datapipe"],
        Control(
            "Dataset",
            "A map-style dataset gives any row by its index. An IterableDataset or an IterDataPipe streams its rows.",
            choice_labels={"map": "map-style", "iterable": "IterableDataset", "datapipe": "DataPipe"},
        ),
    ] = "map"
    shuffle: Annotated[
        Flag | None,
        Control(
            "Shuffle",
            "True draws a new order for each epoch. On a DataPipe, it only switches the pipe's own shuffles on or off.",
            needs={_DATASET: ("map", "datapipe"), "loader.sampler": (None,)},
        ),
    ] = None
    generator_seed: Annotated[
        Seed | None,
        Control(
            "Private generator",
            "Give the loader a torch.Generator of its own, with this seed.",
            empty="none",
            unit="seed",
            more=True,
        ),
    ] = None
    reseed_each_epoch: Annotated[
        Flag,
        Control(
            "Reseed each epoch", "Set the global seed again before every epoch, with torch.manual_seed.", more=True
        ),
    ] = False
    seed_by_epoch: Annotated[
        Flag,
        Control(
            "Seed by epoch",
            "Call torch.manual_seed(global seed + epoch) before every epoch, so that a restart finds its order again.",
            more=True,
        ),
    ] = False
    validation_loader: Annotated[
        Flag,
        Control(
            "Validation loader",
            "An unshuffled loader runs after each epoch; its rows are not shown. A split's validation is that loader.",
            more=True,
        ),
    ] = False
    cycle: Annotated[
        Flag, Control("Cycle", "Read through itertools.cycle(loader), which replays the first epoch.", more=True)
    ] = False
    shard_batches: Annotated[
        Flag,
        Control(
            "Shard batches",
            "Deal whole batches out to the replicas in turns, as accelerate's prepare does, but pad no last round.",
            more=True,
        ),
    ] = False
    sampler: Annotated[
        _AnySampler | None,
        Control(
            "Sampler",
            "What picks the rows of a map-style dataset.",
            needs={_DATASET: ("map",)},
            variants=SAMPLERS,
            replaces="shuffle",
        ),
    ] = None

    @model_validator(mode="after")
    def _fits_its_dataset(self) -> Self:
        if self.sampler and self.dataset != "map":
            fail_validation(
                ("sampler",), 'DataLoader takes no sampler for an iterable dataset; remove it, or use "map".'
            )
        if self.sampler and self.shuffle:
            fail_validation(("shuffle",), "DataLoader refuses shuffle=True beside a sampler; leave shuffle at None.")
        if self.dataset == "iterable" and self.shuffle:
            fail_validation(("shuffle",), "DataLoader cannot shuffle an IterableDataset; leave shuffle at None.")
        if self.reseed_each_epoch and self.seed_by_epoch:
            fail_validation(("seed_by_epoch",), "reseed_each_epoch sets the global seed too; unset one of them.")
        return self


def draws_with_replacement(loader: Loader) -> bool:
    sampler = loader.sampler
    is_weighted = isinstance(sampler, BalancedSampler | WeightedSampler)
    return is_weighted or (isinstance(sampler, RandomSampler) and sampler.replacement)


def saves_its_order(scenario: BaseScenario) -> bool:
    """Whether torchdata's RandomSampler picks the rows. No other sampler's generator is part of a saved state."""
    loader = loader_of(scenario)
    is_random = isinstance(loader.sampler, RandomSampler) or (loader.dataset == "map" and bool(loader.shuffle))
    return is_stateful(scenario) and is_random


def loader_of(scenario: BaseScenario) -> Loader:
    return scenario.loader if isinstance(scenario.loader, Loader) else _DEFAULT_LOADER


_DEFAULT_LOADER = Loader()

"""What an expert would try on a DataLoader, likeliest first."""

from ...core.editor import Candidates, PipelineEditor, Remedy
from ...core.operator import Trait
from .. import remedies, split_remedies
from ..torch_loader.fixes import restores
from .model import (
    BalancedSampler,
    DistributedSampler,
    IterableShard,
    ShardingFilter,
    Shuffler,
    WeightedSampler,
    loader_of,
)


def drop_last(pipeline: PipelineEditor) -> Candidates:
    of_loader = pipeline.configured("loader", drop_last=loader_of(pipeline.scenario).batch_size is not None)
    yield "Set drop_last", of_loader.set(pipeline.places(Trait.BATCHES), drop_last=True)


def keep_last(pipeline: PipelineEditor) -> Candidates:
    yield "Keep the last batch", pipeline.configured("loader", drop_last=False)


def same_order(pipeline: PipelineEditor) -> Candidates:
    loader = loader_of(pipeline.scenario)
    yield "Loop over the loader, not a cycle of it", pipeline.configured("loader", cycle=False)
    if isinstance(loader.sampler, DistributedSampler):
        label = "Call set_epoch" + " before the epoch" * loader.sampler.set_epoch
        yield label, pipeline.configured("sampler", set_epoch=True, late=False)
    yield "Stop reusing the seed", pipeline.configured("loader", reseed_each_epoch=False)
    yield from remedies.loosen(pipeline, pipeline.places(Trait.SHUFFLES))
    yield from remedies.shuffle_rows_not_batches(pipeline, -1)


def same_batches(pipeline: PipelineEditor) -> Candidates:
    yield from remedies.shuffle_rows_not_batches(pipeline, -1)
    yield from remedies.loosen(pipeline, pipeline.places(Trait.SHUFFLES))


def add_shuffle(pipeline: PipelineEditor) -> Candidates:
    loader = loader_of(pipeline.scenario)
    if isinstance(loader.sampler, DistributedSampler):
        yield "Let the sampler shuffle", pipeline.configured("sampler", shuffle=True)
    elif loader.dataset == "map" and not loader.sampler:
        yield "Set shuffle=True", pipeline.configured("loader", shuffle=True)
    elif loader.dataset == "datapipe":
        allowed = pipeline.configured("loader", shuffle=loader.shuffle or None)
        if pipeline.places(Trait.SHUFFLES):
            yield "Leave the loader's shuffle at None", allowed
        else:  # after the sharding, the copies together hold the data just once
            at = pipeline.last(Trait.SHARDS, before=pipeline.first(Trait.BATCHES)) + 1
            for size in remedies.buffer_sizes(pipeline):
                yield "Add a shuffle to the pipe", allowed.inserted(Shuffler(buffer_size=size), at)


def not_shuffled(pipeline: PipelineEditor) -> Candidates:
    yield from add_shuffle(pipeline)
    yield from remedies.loosen(pipeline, pipeline.places(Trait.SHUFFLES))
    if loader_of(pipeline.scenario).dataset == "iterable":  # DataLoader cannot shuffle one
        pipe = pipeline.configured("loader", dataset="datapipe", shuffle=None).removed(range(len(pipeline.ops)))
        pipe = pipe.inserted(ShardingFilter(), 0) if pipeline.places(Trait.SHARDS) else pipe
        for size in remedies.buffer_sizes(pipeline):
            yield "Read it as a DataPipe with a shuffle", pipe.inserted(Shuffler(buffer_size=size), len(pipe.ops))


def class_mix(pipeline: PipelineEditor) -> Candidates:
    yield from add_shuffle(pipeline)
    yield from remedies.shuffle_rows_not_batches(pipeline, -1)
    yield from remedies.enlarge(pipeline, pipeline.places(Trait.SHUFFLES))
    yield from remedies.preshuffle(pipeline)


def shard(pipeline: PipelineEditor) -> Candidates:
    loader = loader_of(pipeline.scenario)
    yield from split_remedies.one_order(pipeline)
    yield from _one_seed(pipeline)
    if loader.dataset == "iterable":
        yield "Shard by worker and replica", pipeline.removed(range(len(pipeline.ops))).inserted(IterableShard(), 0)
    elif loader.dataset == "datapipe" and not pipeline.places(Trait.SHARDS):
        yield "Add a sharding_filter", pipeline.inserted(ShardingFilter(), pipeline.first(Trait.BATCHES))
    elif isinstance(loader.sampler, WeightedSampler):  # a DistributedSampler would lose the weights
        yield "Deal the batches out to the replicas", pipeline.configured("loader", shard_batches=True)
    elif (
        loader.dataset == "map"
        and pipeline.scenario.replicas > 1
        and not isinstance(loader.sampler, DistributedSampler)
    ):
        label = "Use a DistributedSampler" + " (it does not balance)" * isinstance(loader.sampler, BalancedSampler)
        sampler = DistributedSampler(shuffle=bool(loader.shuffle or loader.sampler))
        yield label, pipeline.configured("loader", shuffle=None, sampler=sampler)


def rows_missed(pipeline: PipelineEditor) -> Candidates:
    if loader_of(pipeline.scenario).shard_batches:
        yield "Shard only once", pipeline.configured("loader", shard_batches=False)
    yield from split_remedies.one_order(pipeline)
    yield from _one_seed(pipeline)


def _one_seed(pipeline: PipelineEditor) -> Candidates:
    """Replicas that divide the batches among them must all draw the same order."""
    if loader_of(pipeline.scenario).shard_batches and pipeline.scenario.global_seed is None:
        yield "Use one seed on all replicas", pipeline.configured("scenario", global_seed=0)


def uneven_steps(pipeline: PipelineEditor) -> Candidates:
    yield from rows_missed(pipeline)
    yield from drop_last(pipeline)
    yield "Shard before batching", pipeline.moved(pipeline.places(Trait.SHARDS), pipeline.first(Trait.BATCHES))


def buffer_memory(pipeline: PipelineEditor) -> Candidates:
    yield "Shard before shuffling", pipeline.moved(pipeline.places(Trait.SHARDS), pipeline.first(Trait.SHUFFLES))
    yield from remedies.shrink(pipeline)


def mixture_drift(pipeline: PipelineEditor) -> Candidates:
    yield from not_shuffled(pipeline)
    yield from remedies.shuffle_rows_not_batches(pipeline, -1)


def bad_restart(pipeline: PipelineEditor) -> Candidates:
    yield from restores(pipeline)
    loader, skipping = loader_of(pipeline.scenario), pipeline.configured("restart", restore="skip")
    if isinstance(loader.sampler, DistributedSampler):
        yield (
            "Call set_epoch before the epoch, and skip ahead",
            skipping.configured("sampler", set_epoch=True, late=False),
        )
        return
    seeded = skipping.configured("scenario", global_seed=pipeline.scenario.global_seed or 0)
    seeded = seeded.configured("loader", seed_by_epoch=True, reseed_each_epoch=False, generator_seed=None)
    yield "Seed by the epoch's number, and skip ahead", seeded
    # Workers that persist draw a seed only in a process's first epoch, which shifts that epoch's order.
    yield (
        "Seed by the epoch's number, start new workers, and skip ahead",
        seeded.configured("loader", persistent_workers=False),
    )


REMEDIES: dict[str, Remedy] = {
    "short-batch": drop_last,
    "empty-epoch": keep_last,
    "rows-missed": rows_missed,
    "rows-repeated": shard,
    "replicas-overlap": shard,
    "same-order": same_order,
    "same-batches": same_batches,
    "poor-class-mix": class_mix,
    "class-drift": class_mix,
    "not-shuffled": not_shuffled,
    "weak-shuffle": class_mix,
    "split-skew": remedies.preshuffle,
    "validation-leak": split_remedies.validation_leak,
    "uneven-steps": uneven_steps,
    "buffer-memory": buffer_memory,
    "shuffle-ignored": add_shuffle,
    "mixture-drift": mixture_drift,
    "bad-restart": bad_restart,
}

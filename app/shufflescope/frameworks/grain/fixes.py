"""What an expert would try on a Grain pipeline, likeliest first."""

from math import ceil

from ...core.editor import Candidates, PipelineEditor, Remedy
from ...core.operator import JoinOperator, Trait, is_endless
from .. import remedies, split_remedies
from ..interface import SEED
from .defect import first_defect
from .model import GrainRepeat, GrainShard, GrainShuffle, GrainTake


def _is_endless(pipeline: PipelineEditor) -> bool:
    return is_endless((op for op in pipeline.ops if op.enabled), pipeline.scenario.data)


def _repeat(pipeline: PipelineEditor, at: int, steps: int) -> Candidates:
    """One iterator then runs on through the epochs."""
    if not _is_endless(pipeline):
        steps = pipeline.scenario.steps_per_epoch or max(1, steps)
        endless = pipeline.inserted(GrainRepeat(), at).configured("scenario", steps_per_epoch=steps)
        yield f"Repeat, with {steps:,} steps an epoch", endless


def _repeat_rows(pipeline: PipelineEditor) -> Candidates:
    """Before the batch if it can be, so that no batch is short."""
    settled = pipeline.last(Trait.SHUFFLES | Trait.DROPS_ROWS | Trait.JOINS)
    yield from _repeat(pipeline, pipeline.first(Trait.BATCHES, after=settled), max(pipeline.steps))


def avoid_the_defect(pipeline: PipelineEditor) -> Candidates:
    if defect := first_defect(pipeline.scenario):
        if (shards := pipeline.places(Trait.SHARDS, after=defect.place)) and pipeline.scenario.replicas > 1:
            yield "Shard before shuffling", pipeline.moved(shards[:1], defect.place)
        sources = None if defect.source is None else [pipeline.scenario.data.parts[defect.source].name]
        take = GrainTake(count=defect.length - 1, sources=sources)
        yield f"Shuffle only the first {take.count:,}", pipeline.inserted(take, defect.place)


def same_order(pipeline: PipelineEditor) -> Candidates:
    yield from _repeat(pipeline, len(pipeline.ops), max(pipeline.steps))
    yield from _repeat_rows(pipeline)
    yield from passes_mix(pipeline)
    yield from shuffle_rows(pipeline)


def shuffle_rows(pipeline: PipelineEditor) -> Candidates:
    start = pipeline.first(Trait.BATCHES | Trait.REPEATS | Trait.JOINS)
    shuffles = pipeline.places(Trait.SHUFFLES)
    if late := pipeline.places(Trait.SHUFFLES, after=pipeline.first(Trait.BATCHES)):
        yield "Shuffle before batching", pipeline.moved(late, start)
    if partial := [place for place in shuffles if pipeline.ops[place].sources]:
        yield "Shuffle every source", pipeline.set(partial, sources=None)
    # Before a take or a skip, it would change which rows are trained on.
    for at in dict.fromkeys((pipeline.last(Trait.DROPS_ROWS, before=start) + 1, 0)):
        shuffled = pipeline.inserted(GrainShuffle(seed=SEED + len(shuffles)), at)
        yield "Shuffle the rows", shuffled
        for label, repeated in _repeat(shuffled, len(shuffled.ops), max(pipeline.steps)):
            yield f"Shuffle the rows and {label.lower()}", repeated


def class_mix(pipeline: PipelineEditor) -> Candidates:
    yield from shuffle_rows(pipeline)
    if (mix := pipeline.last(Trait.JOINS)) >= 0:
        if early := pipeline.places(Trait.BATCHES, before=mix):
            yield (
                "Batch after the mix",
                pipeline.set(early, sources=None).moved(early[:1], mix + 1).removed(place - 1 for place in early[1:]),
            )
        if late := pipeline.places(Trait.SHARDS, after=mix):  # its turns may fall in with those of the mix
            yield "Shard before the mix", pipeline.moved(late, mix)
    yield from remedies.preshuffle(pipeline)


def passes_mix(pipeline: PipelineEditor) -> Candidates:
    repeat = pipeline.first(Trait.REPEATS)
    yield "Shuffle before repeating", pipeline.moved(pipeline.places(Trait.SHUFFLES, after=repeat), repeat)
    yield from avoid_the_defect(pipeline)


def short_batch(pipeline: PipelineEditor) -> Candidates:
    batch = pipeline.last(Trait.BATCHES)
    if not pipeline.places(Trait.SHUFFLES | Trait.DROPS_ROWS | Trait.JOINS, after=batch):
        yield "Repeat before batching", pipeline.moved(pipeline.places(Trait.REPEATS, after=batch), batch)
    yield "Drop the remainder", pipeline.set(pipeline.places(Trait.BATCHES), drop_remainder=True)
    yield from _repeat_rows(pipeline)


def keep_remainder(pipeline: PipelineEditor) -> Candidates:
    yield "Keep the remainder", pipeline.set(pipeline.places(Trait.BATCHES), drop_remainder=False)
    yield from _shard_rows(pipeline)


def _shard_rows(pipeline: PipelineEditor) -> Candidates:
    batch = pipeline.first(Trait.BATCHES)
    yield "Shard before batching", pipeline.moved(pipeline.places(Trait.SHARDS, after=batch), batch)


def overlap(pipeline: PipelineEditor) -> Candidates:
    shards = pipeline.places(Trait.SHARDS)
    yield from split_remedies.one_order(pipeline)
    yield from avoid_the_defect(pipeline)
    if pipeline.scenario.replicas == 1:
        return
    if not shards:
        for at in dict.fromkeys((0, pipeline.last(Trait.JOINS | Trait.DROPS_ROWS) + 1)):  # a source may be too small
            yield "Shard by replica", pipeline.inserted(GrainShard(), at)
        return
    yield "Shard only once", pipeline.removed(shards[1:]).set(shards[:1], sources=None)
    early = pipeline.places(Trait.SHUFFLES, before=shards[0])
    yield "Use one seed before the shard", remedies.shared_seeds(pipeline, early)
    yield "Shard first", pipeline.moved(shards, 0)


def rows_missed(pipeline: PipelineEditor) -> Candidates:
    yield from overlap(pipeline)
    for place in pipeline.places(Trait.JOINS):
        mix, sources = pipeline.ops[place], pipeline.scenario.data.parts
        assert isinstance(mix, JoinOperator)
        lasts = [each.size / share for each, share in zip(sources, mix.shares(len(sources)), strict=True)]
        steps = ceil(min(max(pipeline.steps) * max(lasts) / min(lasts), 2**50))  # until the slowest has been through
        if not pipeline.places(Trait.SHUFFLES, after=place):
            for _, repeated in _repeat(pipeline, place, steps):
                yield f"Repeat each source, with {repeated.scenario.steps_per_epoch:,} steps an epoch", repeated
        yield from _repeat(pipeline, len(pipeline.ops), steps)


def uneven_steps(pipeline: PipelineEditor) -> Candidates:
    if _is_endless(pipeline):
        steps = max(pipeline.steps)
        yield f"Set steps_per_epoch to {steps:,}", pipeline.configured("scenario", steps_per_epoch=steps or 1)
    yield "Drop the remainder", pipeline.set(pipeline.places(Trait.BATCHES), drop_remainder=True)
    yield from _repeat_rows(pipeline)
    least = min(pipeline.steps)
    yield f"Take {least:,} steps on each replica", pipeline.inserted(GrainTake(count=least), len(pipeline.ops))


def runs_dry(pipeline: PipelineEditor) -> Candidates:
    yield from _repeat_rows(pipeline)
    yield "Let each epoch read to the end", pipeline.configured("scenario", steps_per_epoch=None)
    yield from keep_remainder(pipeline)


def bad_restart(pipeline: PipelineEditor) -> Candidates:
    yield "Load the saved state", pipeline.configured("restart", restore="state")


REMEDIES: dict[str, Remedy] = {
    "short-batch": short_batch,
    "empty-epoch": keep_remainder,
    "duplicate-in-batch": passes_mix,
    "passes-mix": passes_mix,
    "rows-missed": rows_missed,
    "rows-repeated": avoid_the_defect,
    "replicas-overlap": overlap,
    "same-order": same_order,
    "same-batches": shuffle_rows,
    "poor-class-mix": class_mix,
    "class-drift": class_mix,
    "mixture-drift": class_mix,
    "not-shuffled": shuffle_rows,
    "weak-shuffle": class_mix,
    "split-skew": remedies.preshuffle,
    "validation-leak": split_remedies.validation_leak,
    "uneven-steps": uneven_steps,
    "runs-dry": runs_dry,
    "bad-restart": bad_restart,
}

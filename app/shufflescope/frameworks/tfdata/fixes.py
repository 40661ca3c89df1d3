"""What an expert would try on a tf.data pipeline, likeliest first."""

from ...core.editor import Candidates, PipelineEditor, Remedy
from ...core.operator import Operator, Trait, is_endless
from .. import remedies, split_remedies
from ..interface import SEED
from .model import Repeat, SampleFromDatasets, Shard, Take
from .recipes import another_shuffle
from .split_fixes import seeded, shared_seeds, validation_leak

_USUAL_ORDER = [
    Trait.SPLITS,
    Trait.SHARDS,
    Trait.CACHES,
    Trait.SHUFFLES,
    Trait.REPEATS,
    Trait.MAPS,
    Trait.BATCHES,
    Trait.READS_AHEAD,
]


def _rows_start(pipeline: PipelineEditor) -> int:
    """The place after which the items are rows, not files."""
    return pipeline.last(Trait.READS_FILES)


def _is_endless(pipeline: PipelineEditor) -> bool:
    return is_endless((op for op in pipeline.ops if op.enabled), pipeline.scenario.data)


def _add_shuffle(pipeline: PipelineEditor, at: int | None = None) -> Candidates:
    for size in remedies.buffer_sizes(pipeline):
        shuffle = another_shuffle(pipeline, size)
        yield "Shuffle the rows", pipeline.inserted(shuffle, pipeline.place_for_a_shuffle() if at is None else at)


def _add_repeat(pipeline: PipelineEditor, steps: int | None = None) -> Candidates:
    at = pipeline.first(
        Trait.BATCHES, after=pipeline.last(Trait.SHUFFLES | Trait.CACHES | Trait.DROPS_ROWS | Trait.READS_FILES)
    )
    counted = pipeline.places(Trait.REPEATS, after=pipeline.last(Trait.STOPS_EARLY))
    endless = pipeline.set(counted[-1:], count=None) if counted else pipeline.inserted(Repeat(), at)
    label = f"Repeat, with {steps:,} steps an epoch" if steps else "Repeat the data"
    yield label, endless.configured("scenario", steps_per_epoch=steps or pipeline.scenario.steps_per_epoch)


def _usual_place(op: Operator) -> int | None:
    return next((place for place, trait in enumerate(_USUAL_ORDER) if op.has(trait)), None)


def _usual_order(pipeline: PipelineEditor) -> Candidates:
    """Offered only where every operator has a usual place: moving any other would change what it means."""
    start = _rows_start(pipeline) + 1
    movable = all(_usual_place(op) is not None for op in pipeline.ops[start:] if op.enabled)
    if movable and pipeline.first(Trait.BATCHES) > pipeline.last(Trait.SPLITS):
        for usual in range(len(_USUAL_ORDER)):
            own = [at for at, op in enumerate(pipeline.ops) if at >= start and (_usual_place(op) or 0) == usual]
            pipeline = pipeline.moved(own, len(pipeline.ops))
        yield "Put the operators in the usual order", pipeline


def keep_remainder(pipeline: PipelineEditor) -> Candidates:
    yield "Keep the remainder", pipeline.set(pipeline.places(Trait.BATCHES), drop_remainder=False)


def short_batch(pipeline: PipelineEditor) -> Candidates:
    batch = pipeline.last(Trait.BATCHES)
    if (repeats := pipeline.places(Trait.REPEATS, after=batch)) and not pipeline.places(
        Trait.SHUFFLES | Trait.STOPS_EARLY | Trait.CACHES, after=batch
    ):
        yield "Repeat before batching", pipeline.moved(repeats, batch)
    yield "Drop the remainder", pipeline.set(pipeline.places(Trait.BATCHES), drop_remainder=True)
    yield from _add_repeat(pipeline)


def passes_mix(pipeline: PipelineEditor) -> Candidates:
    repeat = pipeline.first(Trait.REPEATS, after=_rows_start(pipeline))
    if (late := pipeline.places(Trait.SHUFFLES, after=repeat)) and not pipeline.places(Trait.REPEATS, before=repeat):
        yield "Shuffle before repeating", pipeline.moved(late, repeat)
    mixing = pipeline.last(Trait.SHUFFLES | Trait.READS_FILES)
    yield "Repeat after the mixing", pipeline.moved(pipeline.places(Trait.REPEATS, before=mixing), mixing + 1)
    yield from _usual_order(pipeline)


def same_order(pipeline: PipelineEditor) -> Candidates:
    start, cache = max(_rows_start(pipeline), pipeline.last(Trait.SPLITS)), pipeline.last(Trait.CACHES)
    early = pipeline.places(Trait.SHUFFLES, after=start, before=max(cache, 0))
    if early and not pipeline.places(Trait.MAPS, after=early[0], before=cache):
        yield "Cache before shuffling", pipeline.moved([cache], early[0])
    elif early:  # the cache goes on saving the work of the map
        yield "Shuffle after the cache", pipeline.moved(early, cache + 1)
    shuffles = pipeline.places(Trait.SHUFFLES, after=pipeline.last(Trait.SPLITS))
    yield "Reshuffle each iteration", pipeline.set(shuffles, reshuffle_each_iteration=True)
    yield from remedies.loosen(pipeline, pipeline.places(Trait.SHUFFLES, after=max(start, cache)))
    yield from _add_shuffle(pipeline)
    yield from _usual_order(pipeline)


def same_batches(pipeline: PipelineEditor) -> Candidates:
    if pipeline.last(Trait.CACHES) > pipeline.first(Trait.BATCHES):
        yield (
            "Batch last",
            pipeline.moved(pipeline.places(Trait.BATCHES), pipeline.last(Trait.CACHES | Trait.SHUFFLES) + 1),
        )
    yield from remedies.shuffle_rows_not_batches(pipeline, _rows_start(pipeline))
    yield from same_order(pipeline)


def class_mix(pipeline: PipelineEditor) -> Candidates:
    shuffles = pipeline.places(Trait.SHUFFLES, after=_rows_start(pipeline), before=pipeline.first(Trait.BATCHES))
    if shuffles:
        yield from remedies.enlarge(pipeline, shuffles)
    else:
        yield from remedies.shuffle_rows_not_batches(pipeline, _rows_start(pipeline))
        if remedies.full_buffer_fits(pipeline):
            yield from _add_shuffle(pipeline)
    yield from remedies.preshuffle(pipeline)


def not_shuffled(pipeline: PipelineEditor) -> Candidates:
    yield from remedies.loosen(pipeline, pipeline.places(Trait.SHUFFLES, after=_rows_start(pipeline)))
    # Before a take or a skip, it would change which rows are trained on.
    chosen = pipeline.last(Trait.DROPS_ROWS, before=pipeline.first(Trait.BATCHES)) + 1
    yield from _add_shuffle(pipeline, max(chosen, pipeline.place_for_a_shuffle()))
    yield from _add_shuffle(pipeline)


def overlap(pipeline: PipelineEditor) -> Candidates:
    shards, scenario = pipeline.places(Trait.SHARDS), pipeline.scenario
    by_rank = [place for place in shards if pipeline.ops[place].shards_by_replica]
    yield from split_remedies.one_order(pipeline)
    if len(by_rank) > 1:
        yield "Shard only once", pipeline.removed(by_rank[1:])
    if by_rank:
        yield "Use one seed before the shard", shared_seeds(pipeline, by_rank[0])
        yield "Shard first", pipeline.moved(by_rank, 0)
        return
    if shards:
        yield "Shard by replica", pipeline.set(shards[:1], num_shards=None, index=None)
    files = [each.files for each in scenario.data.parts] if pipeline.places(Trait.JOINS) else [scenario.data.file_count]
    whole_files = all(each % scenario.replicas == 0 for each in files) and not pipeline.places(Trait.SPLITS)
    at = 0 if whole_files else pipeline.last(Trait.READS_FILES | Trait.SPLITS) + 1
    yield "Shard by replica", shared_seeds(pipeline, at).inserted(Shard(), at)


def uneven_steps(pipeline: PipelineEditor) -> Candidates:
    start = _rows_start(pipeline)
    if of_files := pipeline.places(Trait.SHARDS, before=max(start, 0)):
        yield "Shard rows, not files", pipeline.moved(of_files, start + 1)
    if _is_endless(pipeline):
        yield (
            f"Set steps_per_epoch to {pipeline.steps[0]:,}",
            pipeline.configured("scenario", steps_per_epoch=pipeline.steps[0] or 1),
        )
    yield "Drop the remainder", pipeline.set(pipeline.places(Trait.BATCHES), drop_remainder=True)
    yield from _add_repeat(pipeline, steps=max(1, sum(pipeline.steps) // len(pipeline.steps)))
    yield (
        f"Take {min(pipeline.steps):,} steps on each replica",
        pipeline.inserted(Take(count=min(pipeline.steps)), len(pipeline.ops)),
    )


def runs_dry(pipeline: PipelineEditor) -> Candidates:
    yield from _add_repeat(pipeline)
    yield "Let each epoch read to the end", pipeline.configured("scenario", steps_per_epoch=None)
    yield "Keep the remainder", pipeline.set(pipeline.places(Trait.BATCHES), drop_remainder=False)


def endless_epoch(pipeline: PipelineEditor) -> Candidates:
    steps = max(1, min(pipeline.steps))
    yield f"Set steps_per_epoch to {steps:,}", pipeline.configured("scenario", steps_per_epoch=steps)


def buffer_memory(pipeline: PipelineEditor) -> Candidates:
    maps = [
        place
        for place in pipeline.places(Trait.MAPS, after=_rows_start(pipeline))
        if pipeline.argument(place, "row_bytes")
    ]
    holder = pipeline.last(Trait.SHUFFLES | Trait.CACHES)
    if early := [place for place in maps if place < holder]:
        yield f"Map after the {pipeline.ops[holder].op}", pipeline.moved(early, holder + 1)
    yield from remedies.shrink(pipeline)
    if caches := pipeline.places(Trait.CACHES):
        yield "Do without the cache", pipeline.removed(caches)


def _repeat_each_source(pipeline: PipelineEditor) -> Candidates:
    """An epoch stays as long as it was. A shuffle after the join would now mix passes, so it may move before it."""
    if pipeline.scenario.loop == "fit" and not pipeline.scenario.steps_per_epoch:
        pipeline = pipeline.configured("scenario", steps_per_epoch=max(1, min(pipeline.steps)))
    pipeline = pipeline.removed(at for at in pipeline.places(Trait.REPEATS) if pipeline.ops[at].repeats_forever)
    join = pipeline.first(Trait.JOINS)
    yield "Repeat each source", pipeline.inserted(Repeat(), join)
    if late := pipeline.places(Trait.SHUFFLES, after=join, before=pipeline.first(Trait.BATCHES, after=join)):
        yield "Shuffle and repeat each source", pipeline.moved(late, join).inserted(Repeat(), join + len(late))


def mixture_drift(pipeline: PipelineEditor) -> Candidates:
    if pipeline.places(Trait.JOINS):
        yield from _repeat_each_source(pipeline)
        return
    yield from (each for each in class_mix(pipeline) if each[1].scenario.data == pipeline.scenario.data)
    sizes = [float(each.size) for each in pipeline.scenario.data.parts]
    join = SampleFromDatasets(weights=sizes, seed=SEED, rerandomize_each_iteration=True)
    yield "Sample the sources by their sizes", pipeline.inserted(join, _rows_start(pipeline) + 1)


def rows_missed(pipeline: PipelineEditor) -> Candidates:
    if stopping := [at for at in pipeline.places(Trait.JOINS) if pipeline.argument(at, "stop_on_empty_dataset")]:
        yield "Let the join go on", pipeline.set(stopping, stop_on_empty_dataset=False)
        yield from _repeat_each_source(pipeline)
    yield from overlap(pipeline)


def bad_restart(pipeline: PipelineEditor) -> Candidates:
    """Skipping finds the place only in one iterator that runs through all epochs, and only with seeds."""
    if pipeline.scenario.loop == "for":
        yield "Load the saved state", pipeline.configured("restart", restore="state")
    skipping = seeded(pipeline).configured("restart", restore="skip")
    yield "Skip what was trained on", skipping
    if not _is_endless(pipeline):
        steps = pipeline.scenario.steps_per_epoch or max(1, *pipeline.steps)
        endless = skipping.inserted(Repeat(), len(pipeline.ops)).configured("scenario", steps_per_epoch=steps)
        yield "Repeat in one iterator, and skip what was trained on", endless


REMEDIES: dict[str, Remedy] = {
    "short-batch": short_batch,
    "empty-epoch": keep_remainder,
    "duplicate-in-batch": passes_mix,
    "passes-mix": passes_mix,
    "rows-missed": rows_missed,
    "mixture-drift": mixture_drift,
    "bad-restart": bad_restart,
    "replicas-overlap": overlap,
    "same-order": same_order,
    "same-batches": same_batches,
    "poor-class-mix": class_mix,
    "class-drift": class_mix,
    "not-shuffled": not_shuffled,
    "weak-shuffle": class_mix,
    "split-skew": remedies.preshuffle,
    "validation-leak": validation_leak,
    "uneven-steps": uneven_steps,
    "runs-dry": runs_dry,
    "endless-epoch": endless_epoch,
    "buffer-memory": buffer_memory,
}

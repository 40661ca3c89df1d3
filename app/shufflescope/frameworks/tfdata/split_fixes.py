"""Remedies for a split that leaks, which need a shuffle that can be frozen."""

from ...core.editor import Candidates, PipelineEditor
from ...core.operator import Trait
from .. import remedies, split_remedies
from ..interface import SEED
from .model import Batch, SampleFromDatasets, Split
from .recipes import another_shuffle


def shared_seeds(pipeline: PipelineEditor, before: int) -> PipelineEditor:
    shuffles = pipeline.places(Trait.SHUFFLES, before=before)
    return seeded(pipeline, before).set(shuffles, seed_per_replica=False)


def _random_joins(pipeline: PipelineEditor, before: int | None) -> list[int]:
    joins = pipeline.places(Trait.JOINS, before=before)
    return [place for place in joins if isinstance(pipeline.ops[place], SampleFromDatasets)]


def seeded(pipeline: PipelineEditor, before: int | None = None) -> PipelineEditor:
    """Then every process draws alike."""
    random = [*pipeline.places(Trait.SHUFFLES, before=before), *_random_joins(pipeline, before)]
    unseeded = [place for place in random if pipeline.argument(place, "seed") is None]
    return pipeline.set(unseeded, seed=SEED) if pipeline.scenario.global_seed is None else pipeline


def validation_leak(pipeline: PipelineEditor) -> Candidates:
    yield from split_remedies.validation_leak(pipeline)
    place = pipeline.last(Trait.SPLITS)
    if place < 0 or not isinstance(split := pipeline.ops[place], Split):
        return
    if in_rows := _split_before_batching(pipeline, split, place):
        yield from ((f"Split before batching, {label[0].lower()}{label[1:]}", each) for label, each in _order(in_rows))
    yield from _order(pipeline)


def _order(pipeline: PipelineEditor) -> Candidates:
    """Ways to give both parts the same order."""
    split = pipeline.first(Trait.SPLITS)
    if pipeline.first(Trait.BATCHES) > split:
        yield from split_remedies.split_first(pipeline)
        if repeats := pipeline.places(Trait.REPEATS, before=split):
            pipeline, split = pipeline.moved(repeats, split + 1), split - len(repeats)
            yield "Split before repeating", pipeline
    early, joins = pipeline.places(Trait.SHUFFLES, before=split), _random_joins(pipeline, split)
    if not (early or joins):
        return
    frozen = shared_seeds(pipeline, split).set(early, reshuffle_each_iteration=False)
    frozen = frozen.set(joins, rerandomize_each_iteration=False)
    rows = max(split, pipeline.last(Trait.READS_FILES))
    if pipeline.places(Trait.SHUFFLES, after=rows):
        yield "Freeze the split", frozen
        return
    for size in remedies.buffer_sizes(pipeline):
        yield "Freeze the split, then shuffle", frozen.inserted(another_shuffle(pipeline, size), rows + 1)


def _split_before_batching(pipeline: PipelineEditor, split: Split, place: int) -> PipelineEditor | None:
    """The same cut, counted in rows. After a split of batches, a shuffle could only move whole batches."""
    batches = pipeline.places(Trait.BATCHES | Trait.UNBATCHES, before=place)
    batch = pipeline.ops[batches[0]] if len(batches) == 1 else None
    if not isinstance(batch, Batch) or split.validation_batch_size:
        return None
    if pipeline.places(Trait.DROPS_ROWS, after=batches[0], before=place):
        return None  # those count batches too
    counts = {name: getattr(split, name) for name in ("train", "train_start", "validation", "validation_start")}
    fields = {name: number and number * batch.size for name, number in counts.items()}
    if batch.drop_remainder:
        fields["validation"] = pipeline.validation_rows
    in_rows = pipeline.set([place], **fields, validation_batch_size=batch.size)
    for each in pipeline.places(Trait.SHUFFLES, after=batches[0], before=place):
        in_rows = in_rows.resized([each], min(pipeline.ops[each].size * batch.size, remedies.full_buffer(pipeline)))
    between = pipeline.places(Trait.SHUFFLES | Trait.REPEATS, after=batches[0], before=place)
    return in_rows.moved([*between, place], batches[0])

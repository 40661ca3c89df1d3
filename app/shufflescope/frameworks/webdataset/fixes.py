"""What an expert would try on a DataPipeline, likeliest first."""

from ...core.editor import Candidates, PipelineEditor, Remedy
from ...core.operator import Operator, Trait
from ...core.scenario import enabled
from .. import remedies
from ..torch_loader.fixes import restores
from .intent import is_unseeded
from .model import DetShuffle, PlainShuffle, SplitByNode, SplitByWorker, loader_of
from .recipes import new_shuffle


def _places(pipeline: PipelineEditor, kind: type[Operator]) -> list[int]:
    return [place for place, op in enabled(pipeline.scenario) if isinstance(op, kind)]


def _of_rows(pipeline: PipelineEditor) -> list[int]:
    """The shuffles that come after the shards are opened."""
    return pipeline.places(Trait.SHUFFLES, after=pipeline.last(Trait.READS_FILES))


def drop_last(pipeline: PipelineEditor) -> Candidates:
    yield from remedies.drop_last(pipeline, partial=False)


def add_shuffle(pipeline: PipelineEditor) -> Candidates:
    for size in () if _of_rows(pipeline) else remedies.buffer_sizes(pipeline):
        shuffle = new_shuffle(pipeline.scenario, size)
        yield "Shuffle the samples", pipeline.inserted(shuffle, pipeline.place_for_a_shuffle())


def same_order(pipeline: PipelineEditor) -> Candidates:
    loader = loader_of(pipeline.scenario)
    counting = pipeline if loader.keeps_count else pipeline.configured("loader", persistent_workers=True)
    if _places(pipeline, DetShuffle):
        yield "Keep the workers between epochs", counting
    seeded = [place for place in _places(pipeline, PlainShuffle) if not is_unseeded(pipeline.ops[place])]
    for place in seeded:
        counting = counting.replaced(place, DetShuffle.model_validate(pipeline.ops[place].model_dump(exclude={"op"})))
    yield "Use detshuffle" + " in persistent workers" * (not loader.keeps_count), counting
    yield from same_batches(pipeline)


def same_batches(pipeline: PipelineEditor) -> Candidates:
    yield from add_shuffle(pipeline)
    yield from remedies.shuffle_rows_not_batches(pipeline, pipeline.last(Trait.READS_FILES))
    yield from remedies.loosen(pipeline, _of_rows(pipeline))


def _mix_rows(pipeline: PipelineEditor) -> Candidates:
    yield from add_shuffle(pipeline)
    yield from remedies.shuffle_rows_not_batches(pipeline, pipeline.last(Trait.READS_FILES))
    if remedies.full_buffer_fits(pipeline):  # one that starts drawing early is never full
        size = remedies.full_buffer(pipeline)
        yield (
            f"Fill a buffer of {size:,} before drawing",
            pipeline.set(_of_rows(pipeline)[-1:], bufsize=size, initial=size),
        )


def class_mix(pipeline: PipelineEditor) -> Candidates:
    yield from _mix_rows(pipeline)
    yield from remedies.preshuffle(pipeline)


def mixture_drift(pipeline: PipelineEditor) -> Candidates:
    reader, shards = pipeline.last(Trait.READS_FILES), pipeline.scenario.data.file_count
    if pipeline.places(Trait.SHUFFLES, before=reader):
        yield from _mix_rows(pipeline)
        return
    mixed = pipeline.inserted(DetShuffle(bufsize=shards, initial=shards), reader)
    yield "Shuffle the shards", mixed
    yield from _mix_rows(pipeline)
    for label, both in _mix_rows(mixed):
        yield f"{label}, and shuffle the shards", both


def bad_restart(pipeline: PipelineEditor) -> Candidates:
    yield from restores(pipeline)
    counting = pipeline.configured("restart", restore="skip")
    unseeded = [place for place in _places(pipeline, PlainShuffle) if is_unseeded(pipeline.ops[place])]
    for place in unseeded:
        counting = counting.replaced(place, DetShuffle.model_validate(pipeline.ops[place].model_dump(exclude={"op"})))
    if unseeded and not loader_of(pipeline.scenario).keeps_count:
        counting = counting.configured("loader", persistent_workers=True)
    label = "Use detshuffle from the epoch's number" if unseeded else "Tell detshuffle the epoch"
    yield f"{label}, and skip ahead", counting.set(_places(counting, DetShuffle), resumes=True)


def _split_once(pipeline: PipelineEditor, kind: type[SplitByNode | SplitByWorker], at: int) -> Candidates:
    own, name = _places(pipeline, kind), kind().op
    if not own:
        yield f"Add {name}", pipeline.inserted(kind(), at)
    elif len(own) > 1:
        yield f"Keep only one {name}", pipeline.removed(own[1:])
    elif early := pipeline.places(Trait.SHUFFLES, before=own[0]):
        if kind is SplitByNode:
            yield "Use one seed on all replicas", pipeline.set(early, seed_per_replica=False)
        splits = pipeline.places(Trait.SHARDS, after=early[0], before=pipeline.first(Trait.READS_FILES, after=early[0]))
        yield f"Shuffle after {name}", pipeline.moved({*own, *splits}, early[0])


def rows_repeated(pipeline: PipelineEditor) -> Candidates:
    by_node = [
        place for place in _places(pipeline, SplitByNode) if place < pipeline.first(Trait.SHUFFLES | Trait.READS_FILES)
    ]
    yield from _split_once(pipeline, SplitByWorker, max(by_node, default=-1) + 1)


def replicas_overlap(pipeline: PipelineEditor) -> Candidates:
    yield from _split_once(pipeline, SplitByNode, 0)
    yield from rows_repeated(pipeline)


def uneven_steps(pipeline: PipelineEditor) -> Candidates:
    reader = pipeline.last(Trait.READS_FILES)
    if of_shards := [place for place in _places(pipeline, SplitByNode) if place < reader]:
        if by_worker := [place for place in _places(pipeline, SplitByWorker) if place < of_shards[0]]:
            yield "Split by node before splitting by worker", pipeline.moved(of_shards, by_worker[0])
        # Every replica must then open the shards in the same order.
        shuffles = pipeline.places(Trait.SHUFFLES, before=reader)
        shared = pipeline.set(shuffles, seed_per_replica=False)
        for place in (each for each in shuffles if is_unseeded(pipeline.ops[each])):
            shared = shared.replaced(place, DetShuffle(bufsize=pipeline.ops[place].size))
        yield "Split samples by node, not shards", shared.moved(of_shards, reader + 1)
    yield from drop_last(pipeline)


REMEDIES: dict[str, Remedy] = {
    "short-batch": drop_last,
    "rows-missed": replicas_overlap,
    "rows-repeated": rows_repeated,
    "replicas-overlap": replicas_overlap,
    "same-order": same_order,
    "same-batches": same_batches,
    "poor-class-mix": class_mix,
    "class-drift": class_mix,
    "not-shuffled": same_batches,
    "weak-shuffle": class_mix,
    "uneven-steps": uneven_steps,
    "buffer-memory": remedies.shrink,
    "mixture-drift": mixture_drift,
    "bad-restart": bad_restart,
}

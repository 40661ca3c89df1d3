"""What an expert would try on a stream, likeliest first."""

from ...core.editor import Candidates, PipelineEditor, Remedy
from ...core.operator import Trait
from .. import remedies, split_remedies
from ..interface import SEED
from .intent import busy_workers, shard_sharers, unseeded_join
from .model import InterleaveDatasets, SplitDatasetByNode, StreamTake, loader_of
from .recipes import new_shuffle


def drop_last(pipeline: PipelineEditor) -> Candidates:
    yield from remedies.drop_last(pipeline, drop_last_batch=True)


def add_shuffle(pipeline: PipelineEditor) -> Candidates:
    """Before a take or a skip, it would change which rows are trained on."""
    at = pipeline.last(Trait.DROPS_ROWS, before=pipeline.first(Trait.BATCHES)) + 1
    shuffles = pipeline.places(Trait.SHUFFLES, after=at - 1)
    if any(pipeline.ops[place].sources is None for place in shuffles):
        return
    if shuffles:  # only of some sources
        at = pipeline.first(Trait.JOINS) + 1
    for size in remedies.buffer_sizes(pipeline):
        yield "Shuffle the stream", pipeline.inserted(new_shuffle(pipeline.scenario, size), at)


def same_order(pipeline: PipelineEditor) -> Candidates:
    yield "Call set_epoch", pipeline.configured("loader", set_epoch=True)
    yield from passes_mix(pipeline)
    yield from remedies.loosen(pipeline, pipeline.places(Trait.SHUFFLES))


def passes_mix(pipeline: PipelineEditor) -> Candidates:
    """A repeat after the shuffle replays its order, and one before it mixes the passes. Only set_epoch does neither."""
    yield "Leave repeating to the epochs", pipeline.removed(pipeline.places(Trait.REPEATS))


def same_batches(pipeline: PipelineEditor) -> Candidates:
    yield from add_shuffle(pipeline)
    yield from remedies.shuffle_rows_not_batches(pipeline, -1)
    yield from remedies.loosen(pipeline, pipeline.places(Trait.SHUFFLES))


def class_mix(pipeline: PipelineEditor) -> Candidates:
    yield from add_shuffle(pipeline)
    yield from remedies.shuffle_rows_not_batches(pipeline, -1)
    yield from remedies.enlarge(pipeline, pipeline.places(Trait.SHUFFLES))
    yield from remedies.preshuffle(pipeline)


def overlap(pipeline: PipelineEditor) -> Candidates:
    splits = pipeline.places(Trait.SHARDS)
    if len(splits) > 1:
        yield "Split by node only once", pipeline.removed(splits[1:])
    shared = _seeded_join(remedies.shared_seeds(pipeline, pipeline.places(Trait.SHUFFLES)))
    if splits:
        yield "Use one seed on all replicas", shared
    else:
        yield "Split by node", shared.inserted(SplitDatasetByNode(), len(pipeline.ops))


def _seeded_join(pipeline: PipelineEditor) -> PipelineEditor:
    return pipeline.set(pipeline.places(Trait.JOINS), seed=SEED) if unseeded_join(pipeline.scenario) else pipeline


def _until_all_ran_out(pipeline: PipelineEditor) -> Candidates:
    if joins := pipeline.places(Trait.JOINS):
        yield "Start sources over until all have run out", pipeline.set(joins, stopping_strategy="all_exhausted")


def rows_missed(pipeline: PipelineEditor) -> Candidates:
    yield from _until_all_ran_out(pipeline)
    if joins := pipeline.places(Trait.JOINS):
        yield "Read each source to its end", pipeline.set(joins, stopping_strategy="all_exhausted_without_replacement")
    yield from overlap(pipeline)


def mixture_drift(pipeline: PipelineEditor) -> Candidates:
    yield from _until_all_ran_out(pipeline)
    if not pipeline.places(Trait.JOINS):
        shares = _by_size([each.size for each in pipeline.scenario.data.parts])
        join = InterleaveDatasets(
            probabilities=shares, seed=SEED, stopping_strategy="all_exhausted_without_replacement"
        )
        yield "Interleave the sources by their sizes", pipeline.inserted(join, 0)
    yield from class_mix(pipeline)


def _by_size(sizes: list[int]) -> list[float]:
    """Probabilities with few digits. None is 0, and the largest takes up the rounding."""
    digits = 3 + len(str(sum(sizes) // min(sizes)))
    shares, largest = [round(size / sum(sizes), digits) for size in sizes], sizes.index(max(sizes))
    shares[largest] = round(shares[largest] + 1 - sum(shares), digits)
    return shares


def bad_restart(pipeline: PipelineEditor) -> Candidates:
    """Only reading the epoch again fills a shuffle buffer as it was."""
    restart, label = pipeline.scenario.restart, "Skip ahead"
    if restart and restart.restore == "state" and not pipeline.places(Trait.SHUFFLES):
        yield "Call set_epoch", pipeline.configured("loader", set_epoch=True)
    skipping = pipeline.configured("restart", restore="skip")
    unseeded = [place for place in pipeline.places(Trait.SHUFFLES) if pipeline.argument(place, "seed") is None]
    seeded = _seeded_join(skipping.set(unseeded, seed=SEED))
    if seeded.edits != skipping.edits:
        label = f"Set a seed, and {label.lower()}" if skipping.edits != pipeline.edits else "Set a seed"
    yield label, seeded


def uneven_steps(pipeline: PipelineEditor) -> Candidates:
    yield from drop_last(pipeline)
    scenario = pipeline.scenario
    if not pipeline.places(Trait.SHARDS) or not min(pipeline.steps):
        return
    # After the split by node, each worker takes the whole count. Where rows are dealt out, that comes before dealing.
    items = (loader_of(scenario).batch_size or 1) * scenario.replicas // shard_sharers(scenario)
    workers = busy_workers(scenario)
    for steps in dict.fromkeys([-(-min(pipeline.steps) // workers), max(1, min(pipeline.steps) // workers)]):
        take = StreamTake(count=steps * items)
        yield "Take as many steps on each replica", pipeline.inserted(take, len(pipeline.ops))


def validation_leak(pipeline: PipelineEditor) -> Candidates:
    """No shuffle of a stream can be frozen, so it must come after the split."""
    yield from split_remedies.split_first(pipeline)
    for label, mixed in remedies.preshuffle(pipeline):
        yield from ((f"{label}, and {then.lower()}", each) for then, each in split_remedies.split_first(mixed))


def buffer_memory(pipeline: PipelineEditor) -> Candidates:
    last = pipeline.last(Trait.SHUFFLES)
    if early := [place for place in pipeline.places(Trait.MAPS, before=last) if pipeline.argument(place, "row_bytes")]:
        yield "Map after the shuffle", pipeline.moved(early, last + 1)
    yield from remedies.shrink(pipeline)


REMEDIES: dict[str, Remedy] = {
    "short-batch": drop_last,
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
    "not-shuffled": same_batches,
    "weak-shuffle": class_mix,
    "split-skew": remedies.preshuffle,
    "validation-leak": validation_leak,
    "uneven-steps": uneven_steps,
    "buffer-memory": buffer_memory,
}

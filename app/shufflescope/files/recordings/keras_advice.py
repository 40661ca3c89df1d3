"""What to do about a finding of a run of Keras or tf.data, in the words of what it was given."""

from collections.abc import Iterator

from ...core.editor import PipelineEditor
from ...core.errors import ScenarioError
from ...core.fields import Json
from ...core.remedy import Edit, Insert, Move, Remove, Set
from ...document import from_document
from ...frameworks import framework_of
from .model import Operator, Pass, Pipeline

_SIZES = {"shuffle": "buffer_size", "batch": "batch_size", "repeat": "count", "take": "count", "skip": "count"}
_NO_GLOBAL_SEED = 87654321  # what TensorFlow takes in its place
_CUTS = ("take", "skip")
_PLAIN = ("cache", "map", "prefetch", "unbatch")
_ORDER = ("same-order", "same-batches", "not-shuffled", "weak-shuffle", "poor-class-mix", "class-drift")
_TO_SHUFFLE = {
    "arrays": "Pass shuffle=True to fit.",
    "PyDataset": "Shuffle the rows in the PyDataset's on_epoch_end. fit shuffles only the order of its batches.",
    "generator": "Let the generator shuffle all rows anew each time it starts over. fit does not shuffle it.",
    "Dataset": "Call shuffle, with a buffer for all rows, after any cache and before batch.",
}
_NEVER_DRY = {
    "arrays": "Leave out steps_per_epoch.",
    "PyDataset": "Leave out steps_per_epoch.",
    "generator": "Let the generator loop without end, and pass steps_per_epoch to fit.",
    "Dataset": "Leave out steps_per_epoch, or call repeat() before batch.",
}
_USUAL = {
    "validation-leak": "Leave the validation rows out of training.",
    "split-skew": "Shuffle the stored rows once, before any split. validation_split takes the last rows as they are.",
    "short-batch": "Leave out the last batch, or choose a batch size that leaves it more rows.",
    "endless-epoch": "Pass steps_per_epoch to fit.",
    "replicas-overlap": "Give each replica its own shard, before any shuffle.",
    **dict.fromkeys(["rows-repeated", "duplicate-in-batch", "passes-mix"], "Give each row once in each pass."),
}
_CACHED_BATCHES = "Pass batch_size=None here. Then call cache, shuffle and batch, in that order."
_CUT_ANEW = (
    "Call take and skip before shuffle. Or give this shuffle a seed and reshuffle_each_iteration=False, "
    "and shuffle the training part again."
)


def scenario_like(first: Pass, rows: int, replicas: int, validates: bool = False) -> Json:
    """The recorded pipeline, but for its data. `rows` are those that it trained on."""
    pipeline = first.start.pipeline
    assert pipeline
    batch = {"op": "batch", "batch_size": first.start.batch_size or int(first.sizes.max())}
    shuffle = [{"op": "shuffle", "buffer_size": rows}] * pipeline.shuffle
    ops = [batch, *shuffle] if pipeline.source == "PyDataset" else [*shuffle, batch]
    ops = [_written(each, rows) for each in _modelled(pipeline)] if pipeline.operators else ops
    seeds = (each.seeds[0] for each in pipeline.operators if each.seeds)
    return {
        "framework": "tf.data",
        "replicas": replicas,
        "global_seed": next((each for each in seeds if each != _NO_GLOBAL_SEED), None),
        "loop": "fit" if pipeline.fit else "for",
        "steps_per_epoch": pipeline.steps,
        "pipeline": _with_a_split(ops) if validates else ops,
    }


def _modelled(pipeline: Pipeline) -> list[Operator]:
    """A cut of the stored rows is left out, since the recording has only the rows that it kept."""
    known = [each for each in pipeline.operators if each.op in _PLAIN or (each.op in _SIZES and each.size is not None)]
    stored = next((at for at, each in enumerate(known) if each.op in ("shuffle", "batch", "repeat")), len(known))
    return [each for at, each in enumerate(known) if at >= stored or each.op not in _CUTS]


def _with_a_split(ops: list[Json]) -> list[Json]:
    """Validation is taken to get what the first cut leaves, unless that only ends a repeat."""
    at = next((at for at, each in enumerate(ops) if each["op"] in (*_CUTS, "repeat")), None)
    if at is None or ops[at]["op"] == "repeat":
        return ops
    count, batches = ops[at]["count"], (each["batch_size"] for each in ops[at:] if each["op"] == "batch")
    skipped = {"train": None, "train_start": count, "validation": count, "validation_start": 0}
    split = {"op": "split", "validation_batch_size": next(batches, None)}
    return [*ops[:at], split | ({"train": count} if ops[at]["op"] == "take" else skipped), *ops[at + 1 :]]


def _written(each: Operator, rows: int) -> Json:
    op: Json = {"op": each.op}
    if each.op in _SIZES and each.size is not None:  # a negative size stands for all
        op[_SIZES[each.op]] = each.size if each.size >= 0 else None if each.op == "repeat" else rows
    if each.op == "shuffle":
        op |= {"reshuffle_each_iteration": each.reshuffles, "seed": each.seeds and each.seeds[1]}
    return op | ({"drop_remainder": each.drop_remainder} if each.op == "batch" else {})


def advice_for(code: str, first: Pass, rows: int, replicas: int) -> tuple[str | None, Operator | None]:
    """With the operator to change, if there is one."""
    pipeline = first.start.pipeline
    assert pipeline
    if code == "validation-leak" and (shuffle := _shuffle_before_a_cut(pipeline)):
        return _CUT_ANEW, shuffle
    batch = next((each for each in pipeline.operators if each.op == "batch"), None)
    if code in ("same-order", "same-batches") and batch and batch.by_keras and _is_cached(pipeline):
        return _CACHED_BATCHES, batch
    if code == "runs-dry":
        return _NEVER_DRY.get(pipeline.source), None
    if pipeline.operators and code not in ("validation-leak", "split-skew", "endless-epoch", "replicas-overlap"):
        like = scenario_like(first, rows, replicas) | {"data": {"size": rows}}
        if found := _remedy(code, like, _modelled(pipeline)):
            return found
    if code in _ORDER:
        return None if pipeline.source == "arrays" and pipeline.shuffle else _TO_SHUFFLE.get(pipeline.source), None
    return _USUAL.get(code), None


def _is_cached(pipeline: Pipeline) -> bool:
    return any(each.op == "cache" for each in pipeline.operators)


def _shuffle_before_a_cut(pipeline: Pipeline) -> Operator | None:
    cut = max((at for at, each in enumerate(pipeline.operators) if each.op in _CUTS), default=0)
    return next((each for each in pipeline.operators[:cut] if each.op == "shuffle" and each.reshuffles), None)


def _remedy(code: str, document: Json, recorded: list[Operator]) -> tuple[str, Operator | None] | None:
    """The likeliest of those that a scenario would try."""
    try:
        scenario = from_document(document)
        framework = framework_of(scenario)
        remedy = framework.remedies.get(code)
        candidates = remedy(framework.editor(scenario)) if remedy else ()
        editor: PipelineEditor | None = next((each for _, each in candidates if each.edits), None)
    except (ScenarioError, ValueError):  # more than a scenario holds
        return None
    if not editor:
        return None
    ops: list[Operator | None] = [*recorded]
    names = [each.op for each in recorded]
    said = [each for edit in editor.edits for each in _in_words(edit, names, ops)]
    return (" ".join(words for words, _ in said), said[0][1]) if said else None


def _in_words(edit: Edit, names: list[str], ops: list[Operator | None]) -> Iterator[tuple[str, Operator | None]]:
    """It also applies the edit to the two lists, since the next one counts its places from there."""
    if isinstance(edit, Set) and isinstance(edit.target, int):
        values = ", ".join(f"{name}={value}" for name, value in edit.fields.items())
        yield f"Pass {values} to {names[edit.target]}.", ops[edit.target]
    elif isinstance(edit, Set) and "preshuffle_seed" in edit.fields:
        yield "Shuffle the stored rows once, before any split.", None
    elif isinstance(edit, Move):
        moved, is_later = " and ".join(names[at] for at in edit.places), edit.to > edit.places[0]
        yield f"Call {moved} {'after' if is_later else 'before'} {names[edit.to - is_later]}.", ops[edit.places[0]]
        names[:], ops[:] = edit.applied(names), edit.applied(ops)
    elif isinstance(edit, Insert):
        size = edit.op.size if edit.op.op == "shuffle" else ""
        where = f"before {names[edit.at]}" if edit.at < len(names) else "last"
        yield f"Call {edit.op.op}({size}) {where}.", next(iter(ops[edit.at :]), None)
        names.insert(edit.at, edit.op.op)
        ops.insert(edit.at, None)
    elif isinstance(edit, Remove):
        yield f"Leave out {names.pop(edit.place)}.", ops.pop(edit.place)

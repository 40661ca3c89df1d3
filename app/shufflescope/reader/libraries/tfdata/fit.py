"""A Keras model's fit, evaluate and predict."""

from dataclasses import replace

from ...python import learning, rows
from ...python.call import Call
from ...python.columns import together
from ...python.library import Library
from ...python.marks import ASSUMED, Mark
from ...python.places import Doubt, doubt_of
from ...python.reads import Fit, Read
from ...python.row_sets import Rows
from ...python.tracked import Feed, feed_of, read_by_a_library
from ...python.values import (
    DECLINED,
    Instance,
    Lazy,
    Listing,
    Stored,
    Unknown,
    Value,
    as_a,
    bare,
    inside,
    is_whole,
    marks_of,
    origin_of,
    whole_in,
    with_marks,
)
from .. import signatures
from .dataset import Dataset, dataset_of, is_endless
from .keras_data import held_out_share, shuffled_batches

LIBRARY = Library()
_STATEFUL = "builds a stateful layer"
_SAME_ORDER = (
    "Your code is right: it asks fit for a new order in each epoch. But Keras 3.16 on TensorFlow has a fault, and "
    "repeats the first order of arrays. On that version, pass a tf.data.Dataset with a shuffle."
)


@LIBRARY.function("keras.layers.*")
def _layer(call: Call) -> Value:
    if bare(call.stored(None, "stateful")) not in (None, False):
        call.script.happens(_STATEFUL, call.place)
    return call.unknown(kind="model")


def _is_keras_model(owner: Value, call: Call) -> bool:
    """One that comes from elsewhere is taken for Keras's if the file speaks of Keras, and the call is in its words."""
    origins = owner.of.library_bases() if isinstance(owner, Instance) else [origin_of(owner)]
    if any(each.startswith("keras") and "utils" not in each and "wrappers" not in each for each in origins):
        return True
    if isinstance(bare(call.stored(0, "x")), Dataset):
        return not isinstance(owner, Instance) or bool(origins)
    imports = call.place.file.imports
    is_foreign = len(origins) == 1 and not call.script.library.is_harmless(origins[0])
    return is_foreign and "epochs" in call.kwargs and (not imports or bool(imports & {"tensorflow", "keras"}))


def _is_arrays(call: Call, x: Value, has_targets: bool) -> bool:
    """Only arrays come with targets of their own. Anything else that is not followed may bring its own batches."""
    parts = [bare(each) for each in inside(x, 1)]
    if any(isinstance(each, Feed | Lazy | Instance) for each in parts):
        return False
    origins = [each.origin for each in parts if isinstance(each, Unknown) and not rows.known_rows(call.script, each)]
    return has_targets or "batch_size" in call.kwargs or all(each.startswith(("numpy", "pandas")) for each in origins)


@LIBRARY.method("fit", "fit_generator")
def _fit(owner: Value, call: Call) -> Value:
    if not _is_keras_model(owner, call):
        if "epochs" in call.kwargs:
            call.script.unmodelled.append(Doubt(call.place, "Whose fit this is, and how it reads, cannot be told."))
        return DECLINED
    script, is_old = call.script, call.last_name == "fit_generator"
    call.takes(signatures.KERAS_FIT_GENERATOR if is_old else signatures.KERAS_FIT)
    x, y = call.stored(0, "generator" if is_old else "x"), None if is_old else call.stored(1, "y")
    validation = call.stored(None, "validation_data")
    if _is_arrays(call, bare(x), bare(y) is not None):
        both = script.capture(_of_arrays, call, [x] if bare(y) is None else [x, y])
        train, tail = as_a(tuple, bare(both))
        x, validation = with_marks(train, marks_of(both)), tail if bare(validation) is None else validation
    read = read_by_a_library(call, x)
    read.feeds_model(owner)
    read.fit = as_a(Fit, script.use(marked_fit := script.capture(_loop, call)))
    read.marks |= marks_of(marked_fit)
    if isinstance(flow := bare(x), Dataset) and flow.is_a_flow and read.fit.steps is not None:
        _steps_of_a_flow(call, read, flow)
    read.stateful = bool(script.happened(_STATEFUL))
    script.marks |= marks_of(validation)
    script.demand(marks_of(validation))
    held = _held_out(call, bare(validation))
    if held is None and bare(validation) is not None:
        read.doubts.append(doubt_of(call.place, "Which rows this validation_data holds is not followed.", "apart"))
    if held is not None:
        read_by_a_library(call, with_marks(held, marks_of(validation)), "validation")
        is_capped = bare(call.stored(None, "validation_steps")) is not None
        if isinstance(held, Dataset) and not is_capped and is_endless([link.op for link in held.chain() if link.op]):
            read.doubts.append(Doubt(call.place, "The validation data never ends, and fit has no validation_steps."))
    return call.unknown(origin="keras", kind="object")


def _steps_of_a_flow(call: Call, read: Read, flow: Dataset) -> None:
    """Keras 2 starts a flow afresh in each epoch. Keras 3, which has no fit_generator, reads on where it stopped."""
    fit = as_a(Fit, read.fit)
    read.fit = replace(fit, steps=None, inexact=(*fit.inexact, "whole passes of the flow are shown"))
    steps, batches = whole_in(fit.steps), whole_in(flow.length(call.script, call.place))
    is_told = steps is not None and batches is not None and fit.steps_are_told != flow.rows.source.assumed
    if call.last_name == "fit":
        why = "What steps_per_epoch does to a flow depends on the version of Keras."
    elif not is_told or not 0 <= (batches or 0) - (steps or 0) <= 1:
        why = "These steps are not known to make one whole pass through the flow."
    else:
        return
    read.doubts.append(doubt_of(call.place, why, "complete"))


def _rows(call: Call, columns: list[Stored]) -> Rows:
    """To Keras, a list of arrays holds the inputs of one model."""
    lists = [bare(each.items) if isinstance(each, Listing) else None for each in map(bare, columns)]
    are_inputs = [isinstance(each, tuple) and all(isinstance(bare(item), Unknown) for item in each) for each in lists]
    flat = [items if is_inputs else column for column, items, is_inputs in zip(columns, lists, are_inputs, strict=True)]
    return together(call.script, flat, call.place)


def _of_arrays(call: Call, columns: list[Stored]) -> tuple[Dataset, Dataset | None]:
    """validation_split is cut from the tail, before anything is shuffled."""
    script = call.script
    held = rows.by_rank(script, _rows(call, columns), columns[0], call.place)
    share, told = held_out_share(call, call.stored(6, "validation_split"))
    if bare(call.stored(7, "validation_data")) is not None:
        share = 0
    cut, held = int(held.size * (1 - share)), replace(held, inexact=held.inexact or not told)
    shuffle, batch_size = call.get(8, "shuffle", True), call.stored(2, "batch_size")
    if bare(batch_size) is None and is_whole(steps := call.get(12, "steps_per_epoch")) and steps > 0:
        batch_size = with_marks(max(1, -(-cut // steps)), [ASSUMED] * held.source.assumed)
    train = shuffled_batches(call, held.cut(0, cut, call.place), call.flag(8, "shuffle", True), batch_size)
    if shuffle == "batch":
        train = train.doubted(call, 'shuffle="batch" is not modelled.')
    train.fault = ("same-order", _SAME_ORDER) if len(train.chain()) > 2 else None
    script.name(train, script.name_of(bare(columns[0])))
    return train, shuffled_batches(call, held.cut(cut, None, call.place), False, batch_size) if share else None


def _held_out(call: Call, data: Value) -> Feed | None:
    if data is None or isinstance(data, Feed):
        return data
    columns = [each for each in inside(data, 1) if bare(each) is not data] or [data]
    if not _is_arrays(call, data, has_targets=len(columns) > 1):
        return None
    made = shuffled_batches(
        call,
        _rows(call, columns[:2]),
        False,
        call.stored(2, "batch_size") if call.last_name == "fit" else None,
    )
    call.script.name(made, call.script.name_of(bare(columns[0])))
    return made


def _loop(call: Call) -> Fit:
    """What fit is told about its epochs."""
    epochs, first = bare(call.stored(None, "epochs", 1)), bare(call.stored(None, "initial_epoch", 0))
    steps = call.stored(None, "steps_per_epoch")
    call.script.use(steps)
    inexact = [
        f"the {name} of fit is not modelled"
        for name in ("validation_steps", "validation_freq")
        if bare(call.stored(None, name)) is not None
    ]
    if any("EarlyStopping" in origin_of(each) for each in inside(call.stored(5, "callbacks"), 1)):
        inexact.append("a callback may stop the training early")
    count = max(1, epochs - first) if is_whole(epochs) and is_whole(first) else None
    return Fit(count, bare(steps), ASSUMED not in marks_of(steps), tuple(inexact))


def _predicts(call: Call, read: Read) -> None:
    call.script.marks.add(Mark("batch", read))
    if feed_of(read).reshuffles and not dataset_of(read).is_a_sample:
        why = "These predictions come in shuffled order, and which rows they belong to is not followed."
        call.script.doubt(call.place, why, "paired")


@LIBRARY.method("evaluate", "predict", "adapt", "evaluate_generator", "predict_generator")
def _evaluate(owner: Value, call: Call) -> Value:
    if not _is_keras_model(owner, call):
        return DECLINED
    stored = call.stored(0, "data" if call.last_name == "adapt" else "x")
    if isinstance(bare(stored), Feed):
        read = read_by_a_library(call, stored, "evaluation")
        read.cut_short = not call.last_name.startswith("evaluate")
        if call.last_name.startswith("predict"):
            _predicts(call, read)
    elif call.last_name == "evaluate" and (held := rows.known_rows(call.script, bare(stored))) and held.cut_at:
        read_by_a_library(call, _held_out(call, (stored, call.stored(1, "y", stored))), "evaluation")
    elif call.last_name != "adapt":
        learning.scores(call)
    return call.unknown(origin="numpy")

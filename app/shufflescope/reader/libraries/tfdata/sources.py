"""The calls that start a chain of datasets."""

from dataclasses import replace

from ...python import loops, rows, streams
from ...python.call import Call
from ...python.columns import paired, together
from ...python.library import Library
from ...python.places import Doubt, Fault
from ...python.row_sets import Rows
from ...python.values import (
    DECLINED,
    UNDEFINED,
    Function,
    Listing,
    Unknown,
    Value,
    as_a,
    bare,
    inside,
    is_whole,
    items_in,
    key_of,
)
from .. import arrays, hub, signatures
from ..public_data import public
from . import methods
from .dataset import Dataset

DATASET = "tensorflow.data.Dataset"
LIBRARY = Library()
_FILE_READERS = ("TFRecordDataset", "TextLineDataset", "FixedLengthRecordDataset", "CsvDataset")
_SURE = ("shuffle", "batch", "padded_batch", "prefetch", "unbatch", "interleave")  # few other things have these
_ROOT = ("dataset",)


def source(
    call: Call, held: Rows, inexact: str = "", doubt: Doubt | None = None, in_files: Rows | None = None
) -> Dataset:
    return Dataset(call.place, held, name=call.last_name, inexact=inexact, doubt=doubt, in_files=in_files)


@LIBRARY.function(f"{DATASET}.range")
def _range(call: Call) -> Value:
    numbers = arrays.arange(call)
    return source(
        call,
        rows.rows_of(call.script, numbers, call.place),
        inexact="rows are shown by their positions" * (len(call.args) > 2),
    )


@LIBRARY.function(f"{DATASET}.from_tensor_slices")
def _slices(call: Call) -> Value:
    given = call.stored(0, "tensors")
    held = rows.by_rank(call.script, together(call.script, [given], call.place), given, call.place)
    if isinstance(bare(given), Listing) and items_in(given) is not None and held.source.first is None:
        call.script.note(call.place, "Rows are shown by their positions from 0, not by these values.")
    whole = parts.cells.get(rows.PART_OF) if isinstance(parts := bare(given), Unknown) else None
    return source(call, held, in_files=whole if isinstance(whole, Rows) else None)


@LIBRARY.function("tensorflow.RaggedTensor.from_row_lengths")
def _ragged(call: Call) -> Value:
    values = call.get(0, "values")
    return values if isinstance(values, Unknown) and rows.PART_OF in values.cells else call.unknown()


@LIBRARY.function(f"{DATASET}.from_generator")
def _from_generator(call: Call) -> Value:
    script, generator = call.script, call.stored(0, "generator")
    given = loops.collect(script, call.stored(3, "args") or (), call.place)
    place = own.frame.at(own.node) if isinstance(own := bare(generator), Function) else call.place
    stream = streams.stream_of(
        script,
        lambda: call.invoke(generator, *(given if isinstance(given, tuple) else ())),
        "The generator",
        place,
    )
    doubt = stream.doubt or Doubt(place, "Whether the generator yields rows or whole batches cannot be told.")
    return source(call, stream.rows, doubt=doubt, inexact="the generator's rows are assumed")


def _stored_in(call: Call, files: Value) -> Rows:
    """Equal names are the same rows. So are equal lists of names, which may have been cut from a longer one."""
    script = call.script
    if (held := rows.known_rows(script, files)) and held.cut_at:
        return held
    names = [bare(each) for each in inside(files, 1)][isinstance(files, Listing | tuple) :]
    key = ("files", *names) if names and all(isinstance(each, str | Unknown) for each in names) else None
    # Another list may share some of its names.
    parts = [held] if held else [rows.new_rows(script, call.place, key=("files", each)) for each in names if key]
    return rows.by_rank(script, rows.new_rows(script, call.place, key=key).holding(parts), call.stored(0), call.place)


@LIBRARY.function(f"{DATASET}.list_files")
def _list_files(call: Call) -> Value:
    names = source(call, _stored_in(call, call.get(0, "file_pattern")), inexact="which files there are cannot be told")
    if not call.flag(1, "shuffle", True):
        return names
    return replace(methods.shuffled(names, call, names.rows.size, call.stored(2, "seed")), holds_all=True)


@LIBRARY.function(*(f"tensorflow.data.{each}" for each in _FILE_READERS))
def _file_reader(call: Call) -> Value:
    files = call.get(0, "filenames")
    if not isinstance(files, Dataset):
        held = _stored_in(call, files)
        if not held.cut_at and not held.permutation:
            return source(call, held, inexact="how many rows the files hold cannot be told" * held.source.assumed)
        files = source(call, held)
    cycle, _ = call.whole(None, "num_parallel_reads", None, 2)
    return methods.read_files(files, call, {"cycle_length": 2 if cycle and cycle < 0 else cycle or 1}, None)


@LIBRARY.function("tensorflow.data.cardinality")
def _cardinality(call: Call) -> Value:
    dataset = call.get(0, "dataset")
    return dataset.length(call.script, call.place) if isinstance(dataset, Dataset) else call.unknown()


@LIBRARY.function(
    "tensorflow.data.Options",
    "tensorflow.data.AutoShardPolicy.*",
    *(f"tensorflow.data.{each}" for each in methods.APPLIED),
)
def _setting(call: Call) -> Value:
    return call.unknown(kind="object")


@LIBRARY.function("tensorflow.data.*", "keras.utils.timeseries_dataset_from_array", "keras.utils.split_dataset")
def _not_modelled(call: Call) -> Value:
    name = call.last_name
    mixes = name in ("sample_from_datasets", "choose_from_datasets")
    return _unknown_source(call, f"{name} {'mixes sources, which is' if mixes else 'is'} not modelled.")


def _given_datasets(call: Call) -> list[Dataset]:
    return [each for one in call.everything() for each in map(bare, inside(one, 2)) if isinstance(each, Dataset)]


def _unknown_source(call: Call, why: str, *faults: Fault) -> Dataset:
    made = source(call, rows.new_rows(call.script, call.place).remarked(*faults), doubt=Doubt(call.place, why))
    made.parts = _given_datasets(call)
    return made


@LIBRARY.function(f"{DATASET}.zip")
def _zip(call: Call) -> Value:
    """It is followed only where it joins columns of the same rows, each in stored order."""
    sides = _given_datasets(call)
    moves = [[link for link in side.chain() if _moves_rows(link)] for side in sides]
    columns = [side.rows for side in sides]
    sizes = {each.size for each in columns if not each.source.assumed}
    if sides and not any(moves) and len(sizes) < 2:
        held = paired(columns[0], columns, call.place)
        made = source(call, held, inexact="zip is modelled as its first dataset")
        made.parts = sides
        return made
    moved = [link for links in moves for link in links]
    are_columns = len(sides) == 2 and columns[0].root != columns[1].root and not any(c.is_paired for c in columns)
    faults = []
    if are_columns and [link.kind for link in moved] == ["shuffle"]:
        why = f"This shuffles only one of the datasets that line {call.place.line} zips, so rows get others' labels."
        faults.append(Fault("pairs-broken", moved[0].place, f"{why} Shuffle after the zip."))
    return _unknown_source(call, "zip reads datasets side by side whose rows or lengths may differ.", *faults)


def _moves_rows(link: Dataset) -> bool:
    return link.kind not in ("", "map", "cache", "prefetch") or bool(link.doubt) or link.drops_rows


@LIBRARY.function("tensorflow_datasets.load")
def _tfds(call: Call) -> Value:
    call.takes(signatures.TFDS_LOAD)
    script, name, split = call.script, call.get(0, "name"), call.get(None, "split")
    known = public("tfds", name)
    shuffles_files, (batch_size, _) = call.flag(None, "shuffle_files", False), call.whole(None, "batch_size", None, 32)

    def part(which: Value) -> Dataset:
        made = source(
            call,
            hub.named_part(script, call.place, ("tfds", key_of(name)), _split_name(which), known),
            inexact="TFDS reads its files in an order of its own",
        )
        made.shuffles_files = shuffles_files and not (known and known.sizes)  # the small sets are one file each
        return made.then(call, {"op": "batch", "batch_size": batch_size}) if batch_size and batch_size > 0 else made

    names = loops.collect(script, split, call.place) if isinstance(split, Listing | tuple) else None
    loaded: Value
    if split is None:
        loaded = script.mapping((each, part(each)) for each in ("train", "validation", "test"))
    else:
        loaded = tuple(part(script.use(each)) for each in names) if isinstance(names, tuple) else part(split)
    if batch_size == -1:
        loaded = call.unknown()
    return (loaded, call.unknown(kind="object")) if call.flag(None, "with_info", False) else loaded


def _split_name(split: Value) -> Value:
    path = getattr(split, "path", "")
    return path.rpartition(".")[2].lower() if path.startswith("tensorflow_datasets.Split.") else split


@LIBRARY.function("tensorflow_datasets.as_numpy")
def _as_numpy(call: Call) -> Value:
    return call.get(0, "dataset")


@LIBRARY.method("as_dataset", "to_tf_dataset", "prepare_tf_dataset")
def _of_a_builder(owner: Value, call: Call) -> Value:
    return source(
        call, rows.new_rows(call.script, call.place), doubt=Doubt(call.place, f"{call.last_name} is not modelled.")
    )


@LIBRARY.method(*_SURE, "map", "cache", "repeat", "take", "skip", "shard")
def _of_an_undefined_name(owner: Value, call: Call) -> Value:
    """A snippet, or a function that nothing calls, may start from a dataset that is made elsewhere."""
    if not isinstance(owner, Unknown) or owner.origin != UNDEFINED or rows.known_rows(call.script, owner):
        return DECLINED
    if not _looks_like_tf_data(call):
        return DECLINED
    if _ROOT not in owner.cells:
        root = owner.cells[_ROOT] = source(call, rows.new_rows(call.script, call.place, key=owner))
        said = f"{owner.key[:40]} is not made here, and is taken to be a tf.data.Dataset of plain rows."
        root.doubt = Doubt(call.place, said) if call.place.file.imports else None
        call.script.note(call.place, said)
    return as_a(Dataset, owner.cells[_ROOT]).method(call.last_name, call)


def _looks_like_tf_data(call: Call) -> bool:
    """rng.shuffle(array) and tensor.repeat(1, 3) are something else, as is a call in a file of another library."""
    file = call.place.file
    speaks_of_tf = bool(file.imports & {"tensorflow", "keras"}) if file.imports else "DataLoader" not in file.text
    if not speaks_of_tf or (call.last_name == "repeat" and len(call.args) > 1):
        return False
    is_chained = any(f".{each}(" in file.text for each in _SURE[1:])
    if call.last_name != "shuffle":
        return is_chained
    size = bare(call.stored(0, "buffer_size"))
    return is_whole(size) or (is_chained and not isinstance(size, Listing))

"""From operators to datasets, with the rewrites that TensorFlow applies before the first iteration."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ....core.arrays import Ints
from ....core.operator import Operator, Stages, Trait, any_has, engine_of
from ....core.pull import RangeIterator
from ....core.sources import Joined, joined
from ....core.trace import FIRST, Station, station_of, stored_rows, validation_batches
from ..model import OPERATORS, Batch, Map, Repeat, Shuffle, Split
from . import operators
from .dataset import Dataset, Process
from .join import Branch
from .operators import batch
from .operators.shuffle import seed_generator
from .shuffle_and_repeat import shuffle_and_repeat

_APPLY = engine_of(operators.__name__, OPERATORS)
_FILES = Station(FIRST, "Files", "source", "The names of the files. Their rows come only once a file is opened.")
_FUSED = (
    " TensorFlow fuses it with the repeat after it: rows of the next pass join the buffer early,"
    " but none is drawn until the pass before is out."
)


def build(stages: Stages, process: Process) -> Dataset:
    if (parts := joined(process.storage.data, stages)) is None:
        dataset = _through(_start(process, stages, None), stages)
    else:
        dataset = _joined(parts, process)
    return replace(dataset, validation=dataset.validation and _in_batches(dataset.validation, stages))


def _joined(parts: Joined, process: Process) -> Dataset:
    drawn = [source for source, share in enumerate(parts.join.shares(len(parts.branches))) if share]
    branches = []
    for source, stages in enumerate(parts.branches):
        if drawn != [source]:  # even one without weight is built, and takes its seeds
            dataset = _through(_start(process, stages, source), stages)
            branches.append(Branch(source, dataset, not any_has(stages, Trait.READS_FILES | Trait.UNBATCHES)))
            continue
        for index, op in stages:
            if isinstance(op, Shuffle):
                seed_generator(_start(process, stages, source), op, index)
    if len(drawn) == 1:  # TensorFlow returns this source itself, whose last operator may then fuse with the next
        stages = parts.branches[drawn[0]]
        return _through(_start(process, stages, drawn[0]), [*stages, *parts.after])
    dataset = _APPLY[parts.join.op]([branches[source] for source in drawn], parts.join, parts.place)
    dataset = dataset.traced(lambda: replace(station_of(parts.join, parts.place), role="join"))
    return _through(replace(dataset, source=None), parts.after)


def _through(dataset: Dataset, stages: Stages) -> Dataset:
    left = stages[::-1]
    while left:
        index, op = left.pop()
        following = left[-1][1] if left else None
        if isinstance(op, Shuffle | Map) and isinstance(following, Split) and not following.windows.train.cuts:
            # Training goes on from this operator itself, which may yet fuse with the next. Validation reads it unfused.
            validation = _apply(_apply(dataset, op, index), following, left[-1][0]).validation
            dataset, left[-1] = replace(dataset, validation=validation), (index, op)
        elif isinstance(op, Shuffle) and isinstance(following, Repeat):  # shuffle_and_repeat_fusion
            dataset = shuffle_and_repeat(dataset, op, following, index).traced(partial(_fused, op, index))
            left.pop()
        elif isinstance(op, Map) and isinstance(following, Batch):  # map_and_batch_fusion
            place = left.pop()[0]
            dataset = batch.apply(dataset, following, place, fused_with_map=True)
            dataset = dataset.traced(partial(station_of, following, place))
        else:
            dataset = _apply(dataset, op, index)
    return dataset


def _apply(dataset: Dataset, op: Operator, index: int) -> Dataset:
    after: Dataset = _APPLY[op.op](dataset, op, index)
    if after is dataset or not dataset.process.trace:
        return after
    station = partial(station_of, op, index)
    if after.validation and after.validation is not dataset.validation:
        after = replace(after, validation=after.validation.traced(station))
    return after.traced(station)


def _fused(op: Shuffle, index: int) -> Station:
    plain = station_of(op, index)
    return replace(plain, about=plain.about + _FUSED)


def _in_batches(validation: Dataset, stages: Stages) -> Dataset:
    index, op = next(((index, op) for index, op in stages if isinstance(op, Split)), (0, None))
    settings = op or validation.process.storage.data.split
    size = settings and settings.validation_batch_size
    if not size:
        return validation
    return batch.apply(validation, Batch(batch_size=size), index).traced(partial(validation_batches, size))


def _start(process: Process, stages: Stages, source: int | None) -> Dataset:
    """The files or the stored rows of one source, or of all."""
    storage = process.storage
    if any_has(stages, Trait.READS_FILES):
        files = _range(process, storage.source_files, source, lambda numbers: numbers)
        return replace(files, of_files=True).traced(lambda: _FILES)
    if source is None:
        return _stored_rows(process)
    return _range(process, storage.source_starts, source, storage.rows_at).traced(partial(stored_rows, storage.data))


def _range(process: Process, starts: Ints, source: int | None, lookup: Callable[[Ints], Ints]) -> Dataset:
    first, stop = (starts[[0, -1]] if source is None else starts[source : source + 2]).tolist()

    def values(places: Ints) -> Ints:
        places += first
        return lookup(places)

    return Dataset(process, lambda: RangeIterator(process.meter, stop - first, values), stop - first, source=source)


def _stored_rows(process: Process) -> Dataset:
    meter, parts = process.meter, process.parts
    station = partial(stored_rows, process.storage.data)
    train = Dataset(process, lambda: RangeIterator(meter, parts.size, parts.rows_at), parts.size).traced(station)
    if not (held_out := len(parts.validation)):
        return train
    validation = Dataset(process, lambda: RangeIterator(meter, held_out, parts.validation.__getitem__), held_out)
    return replace(train, validation=validation.traced(station))

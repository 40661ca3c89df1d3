"""From operators to datasets, with the rewrites that TensorFlow applies before the first iteration."""

from dataclasses import replace
from functools import partial

from ....core.operator import Operator, Stages, Trait, any_has, engine_of
from ....core.pull import RangeIterator
from ....core.trace import FIRST, Station, station_of, stored_rows, validation_batches
from ..model import OPERATORS, Batch, Map, Repeat, Shuffle, Split
from . import operators
from .dataset import Dataset, Process
from .operators import batch
from .shuffle_and_repeat import shuffle_and_repeat

_APPLY = engine_of(operators.__name__, OPERATORS)
_FILES = Station(FIRST, "Files", "source", "The names of the files. Their rows come only once a file is opened.")
_FUSED = (
    " TensorFlow fuses it with the repeat after it: rows of the next pass join the buffer early,"
    " but none is drawn until the pass before is out."
)


def build(stages: Stages, process: Process) -> Dataset:
    dataset = _files(process) if any_has(stages, Trait.READS_FILES) else _stored_rows(process)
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
    return replace(dataset, validation=dataset.validation and _in_batches(dataset.validation, stages))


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


def _stored_rows(process: Process) -> Dataset:
    meter, parts = process.meter, process.parts
    station = partial(stored_rows, process.storage.data)
    train = Dataset(process, lambda: RangeIterator(meter, parts.size, parts.rows_at), parts.size).traced(station)
    if not (held_out := len(parts.validation)):
        return train
    validation = Dataset(process, lambda: RangeIterator(meter, held_out, parts.validation.__getitem__), held_out)
    return replace(train, validation=validation.traced(station))


def _files(process: Process) -> Dataset:
    count = process.storage.data.files
    files = Dataset(process, lambda: RangeIterator(process.meter, count, lambda numbers: numbers), count, of_files=True)
    return files.traced(lambda: _FILES)

"""One replica's datasets. Making them reads nothing, so it is cheap whatever the data's size."""

from collections.abc import Callable, Iterator

from ....core.arrays import Ints
from ....core.operator import Operator, Stages
from ....core.scenario import BaseScenario
from ....core.sources import joined
from ..model import GrainBatch, GrainMix, GrainRepeat, GrainShard, GrainShuffle, GrainSkip, GrainTake
from .datasets import Batched, Dataset, Derived, Job, Mixed, Repeated, Shuffled, Sliced, Source

RowsAt = Callable[[Ints], Ints]


def build(scenario: BaseScenario, stages: Stages, job: Job, rank: int, rows_at: RowsAt = lambda at: at) -> Dataset:
    """Without `rows_at` it has the right length, but not the right rows."""

    def chain(dataset: Dataset, own: Stages) -> Dataset:
        for place, op in own:
            dataset = _applied(dataset, place, op, rank, scenario.replicas)
        return dataset

    if not (parts := joined(scenario.data, stages)):
        return chain(Source(job, scenario.data.train_size, rows_at), stages)
    assert isinstance(parts.join, GrainMix)
    branches, start = [], 0
    for source, own in zip(scenario.data.parts, parts.branches, strict=True):
        branches.append(chain(Source(job, source.size, _from(start, rows_at)), own))
        start += source.size
    return chain(Mixed(branches, parts.place, parts.join.weights), parts.after)


def _from(start: int, rows_at: RowsAt) -> RowsAt:
    return lambda positions: rows_at(positions + start)


def _applied(dataset: Dataset, place: int, op: Operator, rank: int, replicas: int) -> Dataset:
    match op:
        case GrainShuffle():
            return Shuffled(dataset, place, op.seed + rank * op.seed_per_replica)
        case GrainBatch():
            return Batched(dataset, place, op.batch_size, op.drop_remainder)
        case GrainRepeat():
            return Repeated(dataset, place, op.count)
        case GrainTake():
            return Sliced(dataset, place, slice(op.count))
        case GrainSkip():
            return Sliced(dataset, place, slice(op.count, None))
        case GrainShard():
            return Sliced(dataset, place, slice(rank, None, replicas))
    return dataset  # a map keeps the order


def upstream(dataset: Dataset, source: int | None = None) -> Iterator[tuple[Dataset, int | None]]:
    """It and all that it reads from, each with its source if it comes before a mix."""
    yield dataset, source
    if isinstance(dataset, Derived):
        yield from upstream(dataset.parent, source)
    for index, parent in enumerate(dataset.parents if isinstance(dataset, Mixed) else ()):
        yield from upstream(parent, index)

"""Dataset.sample_from_datasets. Sources without weight have been left out."""

from functools import partial

from .....core.meter import DRAW
from ...model import SampleFromDatasets
from ..choices import bounds_of, sampled
from ..dataset import Dataset
from ..join import Branch, Chooser, join


def apply(branches: list[Branch], op: SampleFromDatasets, index: int) -> Dataset:
    bounds = bounds_of([op.weights[each.source] if op.weights else 1 for each in branches])
    seeds = branches[0].dataset.process.seed.generator((index, None), op.seed, op.rerandomize_each_iteration)
    chooser = Chooser(lambda: partial(sampled, seeds.next_words(), bounds), 3.5 * DRAW, seeds.cell)
    return join(branches, chooser, op.stop_on_empty_dataset, index)

"""Dataset.choose_from_datasets, with the sources chosen in turns."""

import numpy as np

from .....core.meter import COPY
from ...model import ChooseFromDatasets
from ..choices import Turns
from ..dataset import Dataset
from ..join import Branch, Chooser, join


def apply(branches: list[Branch], op: ChooseFromDatasets, index: int) -> Dataset:
    def rounds(count: int) -> Turns:
        return np.tile(np.arange(len(branches), dtype=np.int8), -(-count // len(branches)))

    return join(branches, Chooser(lambda: rounds, COPY), op.stop_on_empty_dataset, index)

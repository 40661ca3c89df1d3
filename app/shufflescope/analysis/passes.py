"""The stretches of a run that should each hold all the data once: its epochs, and its finished passes."""

from itertools import pairwise

import numpy as np

from ..core.arrays import run_starts, stable_order
from ..core.items import Items
from ..core.run import Epoch, IteratorSpan, Run, Stream, join, one_pass

EpochOrPass = list[Epoch]  # one for each replica


def epochs(run: Run) -> list[EpochOrPass]:
    return [list(each) for each in zip(*(stream.epochs for stream in run.train), strict=True)]


def finished_passes(run: Run) -> list[EpochOrPass]:
    """Those that every replica finished. Where an epoch is a single pass, these are the epochs themselves."""
    own = [[each for span in stream.iterators for each in _passes(stream, span)] for stream in run.train]
    return [list(each) for each in zip(*own, strict=False)]


def _passes(stream: Stream, span: IteratorSpan) -> list[Epoch]:
    whole = join([stream.epochs[index] for index in span.epochs])
    if whole.is_first_pass:
        return [whole] * span.finished
    passes, rows, steps = whole.passes, whole.rows, whole.step_of_rows()
    if (passes[1:] < passes[:-1]).any():
        order = stable_order(passes)
        passes, rows, steps = passes[order], rows[order], steps[order]
    finished = []
    for start, stop in pairwise(np.searchsorted(passes, np.arange(span.finished + 1)).tolist()):
        splits = np.append(np.flatnonzero(run_starts(steps[start:stop])), stop - start)
        finished.append(one_pass(Items(rows[start:stop], (splits,))))
    return finished

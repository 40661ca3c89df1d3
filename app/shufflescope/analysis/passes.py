"""The stretches of a run that should each hold all the data once: its epochs, and its finished passes."""

from itertools import pairwise

import numpy as np

from ..core.arrays import Ints, run_starts, stable_order
from ..core.items import Items
from ..core.run import Epoch, IteratorSpan, Run, Stream, join, one_pass

EpochOrPass = list[Epoch]  # one for each replica


def epochs(run: Run) -> list[EpochOrPass]:
    return [list(each) for each in zip(*(stream.epochs for stream in run.train), strict=True)]


def finished_passes(run: Run) -> list[EpochOrPass]:
    """Those that every replica finished. Where an epoch is a single pass, these are the epochs themselves."""
    own = [[each for span in stream.iterators for each in _passes(stream, span)] for stream in run.train]
    return [list(each) for each in zip(*own, strict=False)]


def of_source(run: Run, source: int) -> list[EpochOrPass]:
    """The passes through one source after which another has begun."""
    first, stop = run.storage.source_starts[source : source + 2]

    def within(whole: Epoch) -> list[Epoch]:
        at = np.flatnonzero((whole.rows >= first) & (whole.rows < stop))
        passes = whole.passes[at]
        return _cut(passes, whole.rows[at], whole.step_of_rows()[at], int(passes.max(initial=0)))

    own = [[each for span in stream.iterators for each in within(_whole(stream, span))] for stream in run.train]
    return [list(each) for each in zip(*own, strict=False)]


def _whole(stream: Stream, span: IteratorSpan) -> Epoch:
    return join([stream.epochs[index] for index in span.epochs])


def _passes(stream: Stream, span: IteratorSpan) -> list[Epoch]:
    if not span.finished:
        return []
    whole = _whole(stream, span)
    if whole.is_first_pass:
        return [whole] * span.finished
    return _cut(whole.passes, whole.rows, whole.step_of_rows(), span.finished)


def _cut(passes: Ints, rows: Ints, steps: Ints, count: int) -> list[Epoch]:
    if (passes[1:] < passes[:-1]).any():
        order = stable_order(passes)
        passes, rows, steps = passes[order], rows[order], steps[order]
    finished = []
    for start, stop in pairwise(np.searchsorted(passes, np.arange(count + 1)).tolist()):
        splits = np.append(np.flatnonzero(run_starts(steps[start:stop])), stop - start)
        finished.append(one_pass(Items(rows[start:stop], (splits,))))
    return finished

"""What a run would do to the classes of rows that have no labels, were these stored sorted by class."""

from dataclasses import replace

import numpy as np

from ..core.arrays import Ints
from ..core.data import Data
from ..core.items import Items
from ..core.labels import Labels
from ..core.limits import Limits
from ..core.meter import Meter
from ..core.run import Epoch, Run, Stream, one_pass
from ..core.storage import Storage
from .measures import Measures

_CLASSES = (10, 100)  # few show best in the course of an epoch, many in single batches
_LEAST_CLASS = 10  # rows
_EPOCHS, _ROWS, _LEAST_STEPS = 2, 10_000, 50  # a sample is enough, and this runs at every slider move


def as_if_sorted(measures: Measures, among_all: bool = False) -> list[Measures]:
    """The measures of a sample of the steps, for a few numbers of classes.

    With `among_all`, the rows that are left out have their share of the classes too.
    """
    run = measures.run
    first = int(run.by_content)  # then the first epoch stands in for the stored order
    samples = [_sample(epoch) for epoch in run.merged[first : first + _EPOCHS] if epoch.steps]
    if not samples:
        return []
    places = [
        (_places_in_sources if run.intent.join else _places)(measures, each.values, among_all) for each in samples
    ]
    size = places[0][1]
    epochs = [one_pass(Items(rows, each.splits)) for (rows, _), each in zip(places, samples, strict=True)]
    streams, intent = [Stream("train", 0, epochs, [])], replace(run.intent, splits=False, mixture=None)
    numbers = sorted({min(classes, max(2, size // _LEAST_CLASS), size) for classes in _CLASSES})
    stored = [Storage(Data(size=size, labels=Labels(classes=classes)), Meter(Limits())) for classes in numbers]
    return [Measures(Run(storage, streams, intent, run.modelled)) for storage in stored]


def parts_if_sorted(measures: Measures) -> list[tuple[Ints, Ints]]:
    """The class sizes of training and of validation. Both lists of rows are sorted, so no row needs a look."""
    run, size, parts = measures.run, measures.run.storage.size, []
    trained = measures.trained if measures.finished_passes else measures.training_part if run.training_parts else None
    for classes in sorted({min(most, max(2, size // least)) for most in _CLASSES for least in (2, _LEAST_CLASS)}):
        firsts = -(-np.arange(classes + 1) * size // classes)
        held_out = np.diff(measures.validated.searchsorted(firsts))
        train = np.diff(firsts) - held_out if trained is None else np.diff(trained.searchsorted(firsts))
        parts.append((train, held_out))
    return [(train, held_out) for train, held_out in parts if train.any() and held_out.any()]


def _sample(epoch: Epoch) -> Items:
    """One step of each stretch. An even stride could fall in with the turns of files or replicas."""
    wanted = max(_LEAST_STEPS, _ROWS * epoch.steps // max(1, len(epoch.rows)))
    if wanted >= epoch.steps:
        return epoch.items
    bounds = np.arange(wanted + 1) * epoch.steps // wanted
    return epoch.items.gather(np.random.RandomState(0).randint(bounds[:-1], bounds[1:]))


def _places(measures: Measures, rows: Ints, among_all: bool) -> tuple[Ints, int]:
    """The places of these rows among those meant for training, and the number of those. A shuffle sees no others."""
    run = measures.run
    if run.training_parts:
        meant = measures.training_part
    elif (run.intent.omits or run.intent.splits) and measures.finished_passes and not among_all:
        meant = measures.trained
    else:
        size = max(1, run.storage.size - len(measures.validated))
        return np.minimum(rows - measures.validated.searchsorted(rows), size - 1), size
    return meant.searchsorted(rows), len(meant)


def _places_in_sources(measures: Measures, rows: Ints, among_all: bool) -> tuple[Ints, int]:
    """As if every source were sorted into the same classes. The weights then have no say in the classes' shares."""
    run, storage, join = measures.run, measures.run.storage, measures.run.intent.join
    assert join
    starts, sources, size = storage.source_starts, storage.sources_of(rows), storage.size
    if (run.intent.omits or run.intent.splits or join.ends_with_first) and measures.finished_passes and not among_all:
        rows, starts, size = (
            measures.trained.searchsorted(rows),
            measures.trained.searchsorted(starts),
            len(measures.trained),
        )
    spread = np.random.RandomState(0).random_sample(len(rows))  # a row of a small source stands for several classes
    places = (rows - starts[sources] + spread) / np.diff(starts)[sources] * size
    return np.minimum(places.astype(np.int64), size - 1), size

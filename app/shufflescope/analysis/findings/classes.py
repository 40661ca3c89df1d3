"""Rules about how well the classes are mixed."""

from math import log

import numpy as np

from ...core.arrays import Ints, Mask
from ...core.operator import Trait
from ...core.words import amount
from ..measures import Measures
from .mixture import draws_alike
from .rule import ONE_IN_A_MILLION, Luck, Observation, among, rule

MIN_MIX, MAX_DRIFT = 0.8, 0.15


def classes_in_words(mean: float) -> str:
    return f"{amount(mean)} {'class' if amount(mean) == '1' else 'classes'}"


def at_best(measures: Measures) -> str:
    return "fair draws by the weights give" if measures.run.intent.mixture else "a full shuffle gives"


def to_even_out(drift: float) -> str:
    """A total-variation distance is the share of rows that must be exchanged."""
    return f"about {drift:.0%} of the rows would have to move to even that out"


def no_fair_shuffle_gives_this(measures: Measures) -> bool:
    """Whether a uniform shuffle would mix the classes this badly less than once in a million times.

    Only one epoch's distinct rows count as evidence, since later epochs may repeat its order.
    """
    classes, epoch = measures.run.storage.classes, measures.run.merged[0]
    if classes is None or measures.run.intent.replacement or not epoch.steps:
        return False
    rows = len(epoch.distinct) / (draws_alike(measures) if measures.run.intent.join else 1)
    rows /= measures.mean_batch_rows if measures.run.intent.join and measures.sources.draws_batches else 1
    surprise = 2 * rows * (measures.class_drift or 0) ** 2  # McDiarmid's bound: a row moves the drift by 1 / rows
    if measures.class_mix is not None:
        found, expected = measures.classes_per_batch(measures.chance)
        batch_rows = measures.mean_batch_rows
        # A batch's distinct classes are the hits among its rows, and also among all classes. Either gives a bound.
        for trials in (batch_rows, len(classes.sizes)):
            surprise = max(surprise, rows / batch_rows * trials * _divergence(found / trials, expected / trials))
    return surprise > ONE_IN_A_MILLION


def _divergence(found: float, expected: float) -> float:
    """The exponent of Chernoff's bound, for each trial, on a share of hits as low as `found`."""
    if found >= min(expected, 1):
        return 0.0
    return found * log(found / expected) + (1 - found) * log((1 - found) / max(1 - expected, 1e-9))


_LUCK = Luck(no_fair_shuffle_gives_this, rows_in_a_log=200)


@rule(
    "poor-class-mix",
    when=f"`class_mix` is below {MIN_MIX}",
    usual_fix="a full buffer, or else pre-shuffling",
    why="A batch with few classes pulls the model towards those, and the next batch pulls it back. A buffer "
    "only mixes rows that lie near each other, so on sorted data it must be nearly as large as the data.",
    suspects=[Trait.SHUFFLES, Trait.READS_FILES],
    luck=_LUCK,
)
def poor_class_mix(measures: Measures) -> Observation | None:
    if measures.class_mix is None or measures.class_mix >= MIN_MIX:
        return None
    found, expected = measures.classes_per_batch(measures.chance)
    if measures.run.intent.replacement and found >= MIN_MIX * measures.classes_per_batch(measures.drawn)[1]:
        return None  # independent draws cannot do better

    def first_batch(index: int) -> Ints:
        epoch = measures.run.merged[index]
        return epoch.rows[: epoch.splits[min(1, epoch.steps)]]

    classes = classes_in_words(found)
    return Observation(
        f"A batch holds {classes} on average, where {at_best(measures)} {amount(expected)}.", marks=among(first_batch)
    )


@rule(
    "class-drift",
    when=f"`class_drift` is above {MAX_DRIFT}",
    usual_fix="a full buffer, or else pre-shuffling",
    why="If some classes come early in the epoch and others late, the model ends each epoch having half "
    "forgotten the early ones, even when single batches look varied.",
    suspects=[Trait.SHUFFLES, Trait.READS_FILES],
    luck=_LUCK,
)
def class_drift(measures: Measures) -> Observation | None:
    drift, classes = measures.class_drift, measures.run.storage.classes
    if drift is None or classes is None or drift <= MAX_DRIFT:
        return None
    if measures.run.intent.replacement and (measures.drift_beyond(measures.drawn) or 0) <= MAX_DRIFT:
        return None

    def of_the_first_class(epoch: int, rows: Ints) -> Mask:
        return np.isin(classes.of(rows), classes.of(measures.run.merged[epoch].rows[:1]))

    message = f"Some classes come early in the epoch and others late: {to_even_out(drift)}."
    return Observation(message, marks=of_the_first_class)

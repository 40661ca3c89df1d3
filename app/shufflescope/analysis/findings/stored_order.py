"""Rules about rows that stay at or near their stored places. How much that matters hangs on how they are stored."""

from dataclasses import replace

import numpy as np

from ...core.operator import Trait
from ...core.words import amount
from ..as_if_sorted import as_if_sorted
from ..measures import Measures
from .classes import class_drift, classes_in_words, no_fair_shuffle_gives_this, poor_class_mix
from .rule import Luck, Observation, rule

_NO_ACCIDENT = 24  # rows; even a buffer of 2 leaves so many in order less than once in a million times
_FEW_LEFT_OUT = 0.05  # of the rows


def _keeps_stored_order(measures: Measures) -> bool:
    intent, size = measures.run.intent, measures.run.storage.size
    if all(each.size == 1 for each in intent.buffers) if intent.buffers else not intent.shuffles:
        return True
    # A shuffle may have nothing to choose from, such as one file or one batch.
    epochs = [epoch for stream in measures.run.train for epoch in stream.epochs if epoch.steps]
    return all(
        len(epoch.distinct) >= _NO_ACCIDENT
        and (np.diff(epoch.rows[:_NO_ACCIDENT]) > 0).all()
        and (np.diff(epoch.keys(size)) > 0).all()
        and not any(each.of_files and each.rows_per_item < size for each in intent.buffers)
        for epoch in epochs
    )


@rule(
    "not-shuffled",
    when="training rows come in stored order in every epoch",
    note_if="no code shows that they are trained on",
    usual_fix="add a shuffle",
    why="That suits evaluation, and a sequence that carries state. In training, the model meets the same batches in "
    "the same order in every epoch, and learns whatever pattern the stored order has.",
    suspects=[Trait.SHUFFLES],
    advises=True,
)
def not_shuffled(measures: Measures) -> Observation | None:
    several = any(len(epoch.distinct) > 1 for stream in measures.run.train for epoch in stream.epochs)
    if not several or not _keeps_stored_order(measures):
        return None
    cause = "The shuffle moves nothing" if measures.run.intent.shuffles else "Nothing shuffles"
    run = measures.run
    is_drawn_once = run.training_parts and (np.diff(run.train[0].epochs[0].rows[:_NO_ACCIDENT]) < 0).any()
    order = "one fixed order" if is_drawn_once else "stored order"  # a random split has drawn it
    if run.storage.data.preshuffle_seed is not None and not run.intent.shuffles:
        cause, order = "Nothing shuffles after the one pre-shuffle", "one fixed order"
    rows = "the rows of each source" if run.intent.join else "training rows"
    return Observation(f"{cause}: {rows} come in {order} in every epoch.", problem=False)


def _is_no_accident(measures: Measures) -> bool:
    buffers = measures.run.intent.buffers
    only_batches = bool(buffers) and all(each.rows_per_item > 1 and not each.of_files for each in buffers)
    return only_batches or any(map(no_fair_shuffle_gives_this, as_if_sorted(measures)))


def _holds_a_whole_share(measures: Measures, rows: int) -> bool:
    """Then nothing stays near its place, though replicas that share a seed draw alike and so seem to drift."""
    run = measures.run
    share = rows / len(run.train) if run.intent.shards else rows
    return any(each.rows_per_item == 1 and each.size >= share for each in run.intent.buffers)


@rule(
    "weak-shuffle",
    when="the rows have no labels and are not pre-shuffled, and would raise `poor-class-mix` or `class-drift` if "
    "they were sorted into 10 or 100 classes",
    note_if="always",
    usual_fix="a full buffer, or else pre-shuffling",
    why="A buffer only mixes rows that lie near each other. That is enough if they are stored in random order. If "
    "they are sorted by class, source or time, the model meets them in that order. Load your labels to find out.",
    suspects=[Trait.SHUFFLES, Trait.READS_FILES],
    luck=Luck(_is_no_accident, rows_in_a_log=200),
    advises=True,
)
def weak_shuffle(measures: Measures) -> Observation | None:
    data = measures.run.storage.data
    if data.labels or data.mixed or not data.in_stored_order:
        return None
    if measures.run.intent.replacement or _keeps_stored_order(measures):
        return None
    effect = _effect(measures, as_if_sorted(measures))
    return Observation(f"The shuffle is weak: were {effect}.", False) if effect else None


def _effect(measures: Measures, if_sorted: list[Measures]) -> str | None:
    for each in if_sorted:
        if poor_class_mix.check(each):
            found, expected = each.classes_per_batch(each.chance)
            effect = f"a batch would mix {classes_in_words(found)}, not {amount(expected)}"
        elif class_drift.check(each) and not _holds_a_whole_share(measures, each.run.storage.size):
            effect = "some classes would come early in the epoch and others late"
        else:
            continue
        rows = "each source" if measures.run.intent.join else "the rows"
        return f"{rows} sorted into {len(each.training_classes)} classes, {effect}"
    return None


def leaves_many_out(measures: Measures) -> bool:
    """As a take does. However well the rest is shuffled, whole classes may be among those left out."""
    intent = measures.run.intent
    if not intent.omits or intent.splits or intent.replacement or not measures.finished_passes:
        return False
    return len(measures.trained) < (1 - _FEW_LEFT_OUT) * measures.training_rows


def _unmixed_if_sorted(measures: Measures) -> Observation | None:
    effect = _effect(measures, as_if_sorted(measures, leaves_many_out(measures)))
    return Observation(f"Were {effect}.") if effect else None


def _is_unmixed_by_no_accident(measures: Measures) -> bool:
    return any(map(no_fair_shuffle_gives_this, as_if_sorted(measures, leaves_many_out(measures))))


# For rows without labels that keep their stored order, or of which many are left out. It raises no finding.
unmixed_if_sorted = replace(weak_shuffle, check=_unmixed_if_sorted, luck=Luck(_is_unmixed_by_no_accident, 200))

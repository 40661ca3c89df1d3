"""Rules about whether shuffling has any effect from one epoch to the next."""

from collections.abc import Iterator
from itertools import pairwise
from math import log

import numpy as np

from ...core.arrays import Ints, distinct
from ...core.operator import Trait
from ..measures import Measures
from ..passes import EpochOrPass
from .rule import ONE_IN_A_MILLION, Luck, Observation, among, in_every_epoch, rule

_LEAST_SOURCE = 10  # rows; the many passes through a smaller one are bound to be alike now and then
_ENOUGH = 24  # choices between two ways, for them all to come out alike less than once in a million times


def _order_is_no_accident(measures: Measures) -> bool:
    """Whether there are over a million ways in which the orders that came out alike could have differed."""
    intent = measures.run.intent
    buffers = [each for each in intent.buffers if each.size > 1]
    if intent.buffers and not buffers:
        return True  # a buffer of 1 leaves nothing to chance
    # A sampler chooses among all rows, but a weighted one may give one row every other time.
    choices = min((each.size for each in buffers), default=2 if intent.replacement else _ENOUGH)
    rows_per_item = max((each.rows_per_item for each in buffers), default=1)
    for _, _, periods in _periods(measures):
        if alike := _alike(periods):
            items = min(len(epoch.distinct) for epoch in periods[alike[-1]]) // rows_per_item
            items //= len(intent.join.shares) if intent.join else 1  # each source is shuffled by itself
            orders = sum(log(min(choices, left)) for left in range(1, min(items, _ENOUGH) + 1))
            unlike = len(periods) - 1 - len(alike)  # each pair was another chance of an accident
            return len(alike) * orders > ONE_IN_A_MILLION + min(len(alike), unlike) * log(len(periods))
    return False


def _batches_are_no_accident(measures: Measures) -> bool:
    """Whether only whole batches are shuffled, or else there are too many for all of them to meet again by chance."""
    intent = measures.run.intent
    of_batches = [each.rows_per_item == intent.batch_rows and not each.of_files for each in intent.buffers]
    if of_batches and all(of_batches) and not intent.omits:
        return True
    together = max([intent.batch_rows or 1, *(each.rows_per_item for each in intent.buffers)])
    rows = min(len(epoch.distinct) for _, _, after in _last_twos(measures) for epoch in after)
    return rows // together >= _ENOUGH


def _periods(measures: Measures) -> Iterator[tuple[str, str, list[EpochOrPass]]]:
    """Each kind with its noun, and the words that follow it."""
    epochs, passes = measures.epochs, measures.finished_passes
    if len(epochs) > 1:
        yield "epochs", "", epochs
    join = measures.run.intent.join  # sources that repeat by themselves have no passes in common
    if len(passes) > 1 and passes[-1][0] is not epochs[-1][0] and (not join or join.repeated_after):
        yield "passes", " through the data", passes
    for name, own in measures.reshuffled_passes.items():
        if len(own) > 1 and len(own[0][0].rows) >= _LEAST_SOURCE:
            yield "passes", f" through {name}", own


def _last_twos(measures: Measures) -> Iterator[tuple[str, EpochOrPass, EpochOrPass]]:
    return ((noun + through, periods[-2], periods[-1]) for noun, through, periods in _periods(measures))


def _alike(periods: list[EpochOrPass]) -> list[int]:
    """The index of each that has several rows, in the order of the one before it."""
    return [
        index
        for index, (before, after) in enumerate(pairwise(periods), start=1)
        if _same_order(before, after) and any(len(epoch.distinct) > 1 for epoch in after)
    ]


def _same_order(before: EpochOrPass, after: EpochOrPass) -> bool:
    return all(np.array_equal(one.rows, other.rows) for one, other in zip(before, after, strict=True))


def _first_stretch(noun: str, alike: list[int], total: int) -> str:
    """Names the first epochs or passes in a row that are all alike."""
    first, more = alike[0], sum(index - place == alike[0] for place, index in enumerate(alike))
    if more + 1 == total:
        return f"both {noun}" if total == 2 else f"all {total:,} {noun}"
    return f"{noun} {first:,} {'and' if more == 1 else 'to'} {first + more:,}"


@rule(
    "same-order",
    when="there is a shuffle, yet two epochs or finished passes in a row are alike",
    usual_fix="cache first; call `set_epoch`",
    why="Shuffling helps because each epoch meets the rows in a new order. Once the order is frozen, "
    "each row keeps its place and its companions, and the model can learn those.",
    suspects=[Trait.CACHES, Trait.SHUFFLES],
    luck=Luck(_order_is_no_accident, rows_in_a_log=10, spares_large_runs=False),
)
def same_order(measures: Measures) -> Observation | None:
    kinds = _periods(measures) if measures.run.intent.shuffles else ()
    found = [(noun, through, periods, alike) for noun, through, periods in kinds if (alike := _alike(periods))]
    if not found:
        return None
    noun, through, periods, alike = found[0]
    which = _first_stretch(noun, alike, len(periods)) + through
    rows = sum(len(epoch.rows) for epoch in periods[alike[0]])
    return Observation(
        f"Despite the shuffle, {which} deliver their {rows:,} rows in the same order.",
        marks=among(lambda index: measures.run.merged[index].rows[:8]),
        places=frozenset(index if noun == "epochs" else -index for noun, _, _, alike in found for index in alike),
    )


def _fingerprints(replicas: EpochOrPass) -> tuple[Ints, Ints]:
    """A 64-bit hash of the set of rows in each batch, and the batch's size."""
    hashes = []
    for epoch in replicas:
        mixed = (epoch.rows + 1).view(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
        for _ in range(2):
            mixed ^= mixed >> np.uint64(29)
            mixed *= np.uint64(0xBF58476D1CE4E5B9)
        hashes.append(np.add.reduceat(mixed, epoch.splits[:-1]).view(np.int64) if epoch.steps else epoch.rows)
    return np.concatenate(hashes), np.concatenate([epoch.sizes for epoch in replicas])


@rule(
    "same-batches",
    when="the last two epochs or finished passes differ in order, yet hold the same batches, of which some "
    "replica has at least two with several rows",
    usual_fix="shuffle before batching",
    why="Only whole batches move. Each row keeps the same companions in every epoch, so the"
    " gradients vary far less than with shuffled rows.",
    suspects=[Trait.BATCHES],
    luck=Luck(_batches_are_no_accident, rows_in_a_log=10),
)
def same_batches(measures: Measures) -> Observation | None:
    for noun, before, after in _last_twos(measures) if measures.run.intent.batch_rows else ():
        if _same_order(before, after):
            continue
        (earlier, _), (later, sizes) = _fingerprints(before), _fingerprints(after)
        # A replica with a single batch has no choice.
        own = np.split(np.where(sizes > 1, later, 0), np.cumsum([epoch.steps for epoch in after]))
        if np.array_equal(np.sort(earlier), np.sort(later)) and any(
            np.count_nonzero(distinct(each)) > 1 for each in own
        ):
            first = next(epoch.rows[: epoch.splits[1]] for epoch in after if epoch.steps)
            message = f"The same {len(later):,} batches come back in later {noun}, only in another order."
            return Observation(message, marks=in_every_epoch(first))
    return None

"""Where TensorFlow's own order changes from run to run."""

from ....core.intent import Reason
from ....core.operator import JoinOperator, Operator, Stages, Trait, any_has, before_first, weights_in
from ....core.scenario import BaseScenario
from ..model import Prefetch, SampleFromDatasets, Shuffle

_REOPENS = Trait.REPEATS | Trait.CACHES  # what they have read decides what a later iterator gets
KERAS_PROBE = Reason("Keras drops its iterator while a thread still reads ahead, which may or may not use up a seed")
SAVED_AHEAD = Reason("a thread reads ahead while the state is saved, and how far it gets decides which seeds are saved")
AHEAD_CAVEAT = (
    "This holds if TensorFlow has read one step ahead when the state is saved, as it does when training is slower than"
    " reading. Here another distance would change the order after the restart."
)
_LAST_AHEAD, _TUNED_AHEAD, _MOST_FOLLOWED = 8, 32, 200  # by the prefetch that TensorFlow appends, and by AUTOTUNE


def unrepeatable(scenario: BaseScenario, stages: Stages, holds_iterator: bool) -> Reason | None:
    for index, op in stages:
        if isinstance(op, Shuffle) and op.seed is None and scenario.global_seed is None:
            return Reason("a shuffle has no seed, and there is no global seed", index)
        unseeded = isinstance(op, SampleFromDatasets) and op.seed is None and scenario.global_seed is None
        if unseeded and sum(map(bool, weights_in(op) or [1, 1])) > 1:
            return Reason(f"{op.op} has no seed, and there is no global seed", index)
    # Reading ahead matters only if it is abandoned after it used up a seed or completed a cache. This errs on the safe
    # side.
    first = next((index for index, op in stages if draws_anew(op)), None)
    later = [(index, op) for index, op in stages if first is not None and index > first]
    # A join may first ask a source at any time, and only then does a shuffle there open the one before it.
    reopens = _REOPENS | (Trait.JOINS if any_has(before_first(later, Trait.JOINS), Trait.SHUFFLES) else 0)
    stops = any(isinstance(op, JoinOperator) and op.ends_with_first for _, op in stages)
    if found := _in_order(later, reopens, Trait.READS_AHEAD, Trait.STOPS_EARLY | (Trait.JOINS if stops else 0)):
        end = "join that stops early" if dict(stages)[found[2]].has(Trait.JOINS) else "take or split"
        return Reason(f"a thread reads ahead of a later {end}, and how far it gets decides later seeds", found[1])
    if holds_iterator and any_has(later, Trait.SPLITS) and any_has(later, reopens):
        return Reason("training reads ahead on a thread while validation opens the same shuffle", first)
    return None


def draws_anew(op: Operator) -> bool:
    """Whether each opening uses up a seed pair."""
    if isinstance(op, SampleFromDatasets):
        return op.rerandomize_each_iteration
    return isinstance(op, Shuffle) and op.reshuffle_each_iteration


def most_ahead(stages: Stages) -> int | None:
    """How many steps threads may be ahead of the loop. None where what they read ahead may never become a step."""
    first = next((index for index, op in stages if draws_anew(op)), None)
    later = [(index, op) for index, op in stages if first is not None and index > first]
    if _in_order(later, Trait.READS_AHEAD, Trait.STOPS_EARLY | Trait.UNBATCHES | Trait.JOINS):
        return None
    threads = (op for _, op in stages if op.has(Trait.READS_AHEAD))
    most = _LAST_AHEAD + sum(
        op.buffer_size + 1 if isinstance(op, Prefetch) and op.buffer_size > 0 else _TUNED_AHEAD for op in threads
    )
    return most if most <= _MOST_FOLLOWED else None


def _in_order(stages: Stages, *traits: Trait) -> list[int] | None:
    """The places of operators that have these traits one after the other, next to each other or not."""
    found: list[int] = []
    for index, op in stages:
        if len(found) < len(traits) and op.has(traits[len(found)]):
            found.append(index)
    return found if len(found) == len(traits) else None

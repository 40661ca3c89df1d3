"""The cost of an order in words, for the page and the command line alike."""

from ...core.storage import Classes
from ...core.words import count
from . import Cost
from .digits import DIGITS, PER_DIGIT
from .steps import MAX_ROWS

_LUCK = 0.5  # of the band's width. One full shuffle in twelve lies outside the others' band, but seldom by more


def _beyond_the_band(cost: Cost) -> bool:
    low, high = cost.full_shuffle
    margin = max(_LUCK * (high - low), 0.015)
    return not low - margin <= cost.accuracy <= high + margin


def is_worse(cost: Cost) -> bool:
    return _beyond_the_band(cost) and cost.accuracy < cost.full_shuffle[0]


def _learns_little(cost: Cost) -> bool:
    """Then an order that keeps up with the band has shown nothing."""
    return cost.full_shuffle[0] < 0.5 and cost.trained_digits == len(cost.digits) and not is_worse(cost)


def _counted(steps: int, cost: Cost) -> str:
    if not cost.steps.batches:
        return count(steps, "step")
    return count(steps, "batch", "batches") + " of each replica" * (cost.steps.batches > 1)


def result(cost: Cost) -> str:
    own, low, high = (round(100 * each) for each in (cost.accuracy, *cost.full_shuffle))
    band = f"{low}%" if low == high else f"{low} to {high}%"
    if _learns_little(cost):
        steps = _counted(len(cost.steps.numbers), cost)
        return f"In {steps} even a full shuffle learns little ({band}; this order, {own}%). Add rows or epochs."
    if low <= own <= high:
        return f"This order trains to {own}%, as a full shuffle does ({band})."
    luck = "" if _beyond_the_band(cost) else " So small a gap may be luck."
    return f"This order trains to {own}%; a full shuffle trains to {band}.{luck}"


def summary(cost: Cost) -> str:
    if not cost.leak:
        return result(cost)
    seen, true = (round(100 * each[-1]) for each in (cost.leak.seen, cost.leak.true))
    if seen <= true:  # so few validation rows vary by more than the model has memorised
        return f"{result(cost)} Validation leaks, but this model memorises too little for the leak to show."
    return f"{result(cost)} Validation would show {seen}%, where the truth is {true}%."


def method(cost: Cost, classes: Classes) -> str:
    total = len(classes.sizes)
    if total == DIGITS:
        mapping = "Each class is a digit"
    elif total < DIGITS:
        mapping = f"The {total} classes are the digits {', '.join(map(str, cost.digits))}"
    else:
        mapping = f"The {total:,} classes, in their order, are grouped into the ten digits"
    return (
        "A stand-in for your model: a small network learns handwritten digits (Alpaydin and Kaynak, UCI; CC BY 4.0). "
        f"{mapping}, and each row is one of its digit's {PER_DIGIT} images."
    )


def caveats(cost: Cost) -> list[str]:
    """What was thinned, and what else bears on the figures."""
    steps, found = cost.steps, []
    if len(steps.numbers) < steps.epoch_ends[-1]:
        all_steps = _counted(int(steps.epoch_ends[-1]), cost)
        found.append(f"Thinned to {len(steps.numbers):,} of {all_steps}, spread over the run.")
    if steps.widest > MAX_ROWS:
        unit = "batch" if steps.batches else "step"
        together = ", counting all replicas" * (steps.batches > 1)
        found.append(f"Each {unit} was thinned to {MAX_ROWS} of its up to {steps.widest:,} rows{together}.")
    if cost.trained_digits < len(cost.digits):
        found.append(f"The training rows have only {cost.trained_digits} of the {len(cost.digits)} digits.")
    return found

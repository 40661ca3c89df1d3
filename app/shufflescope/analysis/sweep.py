"""How big a buffer? The same pipeline, run at each of several sizes."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal, cast

from ..core.editor import PipelineEditor
from ..core.meter import Meter, OverLimit
from ..core.operator import Trait
from ..core.scenario import BaseScenario
from ..core.words import count, size_text
from ..document import Scenario
from ..frameworks import framework_of
from . import training
from .findings import Diagnosis
from .findings.classes import MAX_DRIFT, MIN_MIX, class_drift, poor_class_mix
from .findings.loop import buffer_memory
from .titles import FINDING_TITLES

Axis = Literal["buffer_size", "cycle_length"]
SETTINGS: dict[Axis, str] = {"buffer_size": "Buffer size", "cycle_length": "Cycle length"}
_MAX_SIZES = 8


@dataclass(frozen=True)
class Plan:
    axis: Axis
    value: int
    preshuffled: bool
    scenario: BaseScenario


@dataclass(frozen=True)
class Outcome:
    class_mix: float | None = None
    class_drift: float | None = None  # None if the run was over a limit
    buffer_bytes: int | None = None
    problems: dict[str, str] = field(default_factory=dict)  # the message of each, by its code
    accuracy: float | None = None  # of the stand-in model, if it was asked for
    is_thinned: bool = False


def obstacle(scenario: BaseScenario) -> str | None:
    """Why the scenario cannot be swept, if it cannot."""
    if framework_of(scenario).new_shuffle(scenario, 2) is None:
        return "This kind of dataset has no buffer to size. It is shuffled by index, which takes next to no memory."
    if scenario.data.labels is None:
        return "A buffer is judged by how well it mixes classes, and these rows have none. Give them some under Data."
    return None


def _with_shuffle(scenario: BaseScenario) -> tuple[PipelineEditor, int, int]:
    """The scenario with a shuffle of rows, that shuffle's place, and the rows in a batch."""
    framework = framework_of(scenario)
    pipeline = framework.editor(scenario)
    batch = pipeline.first(Trait.BATCHES)
    rows = pipeline.ops[batch].size if batch < len(pipeline.ops) else framework.intent(scenario).batch_rows or 1
    if shuffles := pipeline.places(Trait.SHUFFLES, after=pipeline.last(Trait.READS_FILES), before=batch):
        return pipeline, shuffles[-1], rows
    new, at = framework.new_shuffle(scenario, max(rows, 2)), pipeline.place_for_a_shuffle()
    assert new
    return pipeline.inserted(new, at), at, rows


def _with_siblings(pipeline: PipelineEditor, place: int) -> list[int]:
    """An operator that acts on some sources is sized together with its like on the others."""
    own = pipeline.ops[place]
    after = pipeline.last(Trait.READS_FILES, before=place) if own.has(Trait.SHUFFLES) else -1
    alike = (at for at in pipeline.places(own.traits, after=after, before=place) if own.sources)
    return [*(at for at in alike if not any(map(pipeline.ops[at].acts_on, own.sources or ()))), place]


def _ladder(low: int, high: int, most: int) -> set[int]:
    """At most `most` + 1 values from low to high in equal ratios, with round numbers between."""
    rungs = min(most, (high // low).bit_length())
    return {low, high, *(int(float(f"{low * (high / low) ** (rung / rungs):.2g}")) for rung in range(1, rungs))}


def plans(scenario: BaseScenario) -> list[Plan]:
    pipeline, shuffle, batch_rows = _with_shuffle(scenario)
    data = scenario.data
    is_divided = any(pipeline.ops[place].shards_by_replica for place in pipeline.places(Trait.SHARDS, before=shuffle))
    is_joined_later = bool(pipeline.places(Trait.JOINS, after=shuffle))
    rows = max(each.size for each in data.parts) if is_joined_later else data.train_size
    reaching = -(-rows // (scenario.replicas if is_divided else 1))
    top = min(max(reaching, 2), pipeline.largest_buffer)
    # A buffer smaller than a batch would leave the batches much the same in every epoch, however the rows are stored.
    sizes = _ladder(min(max(batch_rows, 2), top), top, _MAX_SIZES) | {min(pipeline.ops[shuffle].size, top)}
    varied: list[tuple[Axis, int, set[int]]] = [("buffer_size", shuffle, sizes)]
    for place in (each for each in pipeline.places(Trait.READS_FILES) if pipeline.ops[each].size_field):
        files = (
            -(-data.file_count // scenario.replicas) if pipeline.places(Trait.SHARDS, before=place) else data.file_count
        )
        varied.append(("cycle_length", place, _ladder(1, min(files, 4096), 7)))

    # Too small a buffer would rule out every cycle length.
    usable = pipeline.resized([shuffle], max(pipeline.ops[shuffle].size, min(max(batch_rows, 2), top)))

    def each() -> Iterator[Plan]:
        for axis, place, values in varied:
            for value in sorted(values):
                for seed in (None, data.preshuffle_seed or 0):
                    planned = usable.resized(_with_siblings(pipeline, place), value).configured(
                        "data", preshuffle_seed=seed
                    )
                    yield Plan(axis, value, seed is not None, planned.scenario)

    return list(each())


def measure(plan: Plan, meter: Meter, train: bool) -> Outcome:
    """The whole run and all rules, so that a plan shows the same findings once it is applied."""
    outcome = Outcome()
    with suppress(OverLimit):
        diagnosis = Diagnosis(cast(Scenario, plan.scenario), meter)
        measures = diagnosis.measures
        problems = {rule.code: each.message for rule, each in diagnosis.observations.items() if each.problem}
        problems.pop(buffer_memory.code, None)  # `fits` tells that
        outcome = Outcome(measures.class_mix, measures.class_drift, measures.buffer_bytes, problems)
        if train and not training.obstacle(measures):
            cost = training.cost_of(measures, meter, shuffles=0)
            outcome = replace(outcome, accuracy=cost.accuracy, is_thinned=cost.steps.is_thinned)
    return outcome


def fits(plan: Plan, outcome: Outcome) -> bool:
    return (outcome.buffer_bytes or 0) <= (plan.scenario.memory_budget or float("inf"))


def _buffer(plan: Plan) -> tuple[int, int]:
    """The plan's buffer size, and the least that changes the batches from epoch to epoch."""
    pipeline, shuffle, batch_rows = _with_shuffle(plan.scenario)
    return pipeline.ops[shuffle].size, min(max(batch_rows, 2), plan.scenario.data.train_size // plan.scenario.replicas)


def describe(plan: Plan, outcome: Outcome) -> str:
    parts = ["pre-shuffled rows"] * plan.preshuffled + [f"a buffer of {_buffer(plan)[0]:,}"]
    parts += [f"a cycle length of {plan.value:,}"] * (plan.axis == "cycle_length")
    return " with ".join(parts[:2]) + "".join(f" and {part}" for part in parts[2:]) + _memory(outcome)


def _memory(outcome: Outcome) -> str:
    return "" if outcome.buffer_bytes is None else f" ({size_text(outcome.buffer_bytes)})"


def _poor_mixing(plan: Plan, outcome: Outcome) -> str | None:
    """Stricter than the rules, which give few rows the benefit of luck."""
    if outcome.class_drift is None:
        return "Not measured"
    if outcome.class_mix is not None and outcome.class_mix < MIN_MIX:
        return FINDING_TITLES[poor_class_mix.code]
    if outcome.class_drift > MAX_DRIFT:
        return FINDING_TITLES[class_drift.code]
    size, least = _buffer(plan)
    return "The buffer is under a batch" if size < least else None


def judgement(plan: Plan, outcome: Outcome) -> str:
    """Why the plan is not adequate, or that it is."""
    faults = [_poor_mixing(plan, outcome), *(FINDING_TITLES[code] for code in outcome.problems)]
    return next(filter(None, faults), "Adequate" if fits(plan, outcome) else "Over the budget")


def verdict(tried: list[tuple[Plan, Outcome]]) -> tuple[str, int | None]:
    """The verdict in words, and the number of the cheapest adequate plan within the budget."""
    mixing = [each for each in tried if not _poor_mixing(*each)]
    mixing.sort(key=lambda each: (_buffer(each[0])[0], each[0].preshuffled))
    sound = [each for each in mixing if not each[1].problems]
    fitting = [each for each in mixing if fits(*each)]
    best = next((each for each in fitting if not each[1].problems), None)
    if best:
        words = f"The cheapest adequate plan is {describe(*best)}."
    elif fitting:
        problem = next(iter(fitting[0][1].problems.values()))
        words = f"No plan is adequate: those that mix well have another problem. {problem} Fix that first."
    else:
        words = f"None of these plans mixes the classes well enough{' within the budget' * bool(mixing)}."
    if best[0].preshuffled if best else not fitting:
        as_stored = next((each for each in sound if not each[0].preshuffled), None)
        over = ", which is over the budget" if as_stored and not fits(*as_stored) else ""
        words += f" Without pre-shuffling it takes {describe(*as_stored)}{over}." if as_stored else ""
        words += " Without pre-shuffling, none is adequate." * (best is not None and not as_stored)
    if skipped := sum(outcome.class_drift is None for _, outcome in tried):
        words += f" Left out, for being over the work limit or empty: {count(skipped, 'plan')}."
    return words, tried.index(best) if best else None

"""Other scenarios that are made from one: to set beside it, or to take its place in another framework."""

from dataclasses import replace
from itertools import permutations

from ..core.edit import changed
from ..core.errors import ScenarioError
from ..core.fields import LARGEST
from ..core.meter import Meter
from ..core.operator import Trait, any_has, before_first
from ..core.scenario import enabled
from ..core.seeds import seeds_of, with_seeds
from ..core.split import DataSplit
from ..document import Scenario, from_document
from ..frameworks import FRAMEWORKS, execute, framework_of
from ..frameworks.interface import SEED, Framework, Summary
from .measures import Measures


def on_equal_terms(pinned: Scenario, current: Scenario) -> Scenario:
    """The pinned pipeline with the current seeds, so that a difference is the pipelines' own."""
    seeds = seeds_of(current)
    return with_seeds(pinned, lambda role, own: seeds.get(role, own))


def summarise(scenario: Scenario) -> Summary:
    intent = framework_of(scenario).intent(scenario)
    # A shuffle's or a sampler's own seed comes later than the global one, and matters more.
    of_pipeline = (seed for role, seed in reversed(seeds_of(scenario).items()) if role[0] != "data")
    batch_size = intent.batch_rows and min(intent.batch_rows, LARGEST)
    usual = Summary(scenario.data.train_size, scenario.replicas, batch_size, intent.shuffles, next(of_pipeline, None))
    return replace(usual, shares=intent.mixture.shares) if intent.mixture else usual


def in_framework(scenario: Scenario, framework: Framework, meter: Meter) -> Scenario:
    """The same data, split, weights, batch size, shuffling and restart, as another framework usually does it."""
    split, summary = scenario.data.split or _split_of_the_pipeline(scenario, meter), summarise(scenario)
    summary = replace(summary, size=split.train, splits=True) if split else summary
    if split and summary.shares:
        raise ScenarioError((), "Its split would cut across the sources that are mixed. Remove the split first.")
    shared = {name: getattr(scenario, name) for name in ("epochs", "replicas", "memory_budget", "restart")}
    shared["data"] = changed(scenario.data, split=None if framework.reads_shards else split)
    usual = from_document({"framework": framework.name, **shared, **framework.from_summary(summary)})
    if split and not framework.intent(usual).splits:
        raise ScenarioError((), f"{framework.label} has no split here, and validation would be lost. Remove it first.")
    if summary.shares and not framework.intent(usual).mixture:
        raise ScenarioError(
            (), f"{framework.label} has no join here, and the weights would be lost. Remove them first."
        )
    return usual


def _split_of_the_pipeline(scenario: Scenario, meter: Meter) -> DataSplit | None:
    """With as many rows in each part. Only a run tells that, since the operator may count batches or files."""
    stages = enabled(scenario)
    if not any_has(stages, Trait.SPLITS):
        return None
    measures = Measures(execute(changed(scenario, epochs=1, restart=None), meter))
    held_out, size = len(measures.validated), scenario.data.size
    widest = max((int(each.epochs[0].sizes.max(initial=1)) for each in measures.run.validation), default=1)
    is_random = any_has(before_first(stages, Trait.SPLITS), Trait.SHUFFLES)
    return DataSplit(
        train=max(1, size - held_out if held_out else len(measures.trained)),
        validation=None if held_out else 0,
        validation_batch_size=widest if widest > 1 else None,
        permutation="torch" if is_random else "none",
        seed=SEED if is_random else None,
    )


def six_orders(scenario: Scenario) -> list[Scenario]:
    """Every order of shuffle, batch and repeat, in the scenario's framework if that has all three.

    Sources that are mixed stay so, by a join before the three.
    """
    framework = next(each for each in (framework_of(scenario), *FRAMEWORKS.values()) if each.basic_operators)
    assert framework.basic_operators
    chosen = {type(op): op for op in framework.basic_operators(summarise(scenario))}
    chosen |= {type(op): changed(op, sources=None) for _, op in enabled(scenario) if type(op) in chosen}
    is_own = framework is framework_of(scenario)
    ops = [op for _, op in enabled(scenario)] if is_own else framework.from_summary(summarise(scenario))["pipeline"]
    joins = [op for op in ops if op.has(Trait.JOINS)]
    plain = Scenario(
        framework=framework.name, data=scenario.data, epochs=scenario.epochs, global_seed=scenario.global_seed
    )
    return [changed(plain, pipeline=[*joins, *order]) for order in permutations(chosen.values())]

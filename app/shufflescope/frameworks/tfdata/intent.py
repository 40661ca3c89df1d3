"""What a tf.data pipeline and its loop ask for."""

from dataclasses import replace

from ...core.intent import Intent, intent_of_pipeline
from ...core.operator import Operator, Trait, is_endless
from ...core.scenario import BaseScenario
from .model import Batch, Split, running_stages
from .why import explanations


def intent_of(scenario: BaseScenario, rows_read: int = 0) -> Intent:
    stages = running_stages(scenario)
    reads_to_the_end = scenario.loop == "fit" and scenario.steps_per_epoch is None
    endless_epoch = reads_to_the_end and is_endless((op for _, op in stages), scenario.data)
    piped = intent_of_pipeline(scenario, stages, rows_read=rows_read)
    return replace(piped, endless_epoch=endless_epoch, explanations=explanations(scenario, stages))


def caveat(scenario: BaseScenario) -> str | None:
    ops = [op for _, op in running_stages(scenario)]
    if any(op.has(Trait.CACHES) and _never_ends(scenario, ops[:place], op) for place, op in enumerate(ops)):
        return "A cache after an endless repeat never fills: a real run grows until memory runs out. Put it before."
    if scenario.loop == "fit" and _validates_on_single_rows(scenario):
        return "Validation is not batched, and a real model's fit needs batches. Set the split's validation batch."
    return None


def _never_ends(scenario: BaseScenario, before: list[Operator], reader: Operator) -> bool:
    """Whether the reader's input is endless, for one source at least."""
    names = [each.name for each in scenario.data.parts if reader.acts_on(each.name)]
    if any(op.has(Trait.JOINS) for op in before):
        return is_endless(before, scenario.data)
    return any(is_endless(op for op in before if op.acts_on(name)) for name in names)


def _validates_on_single_rows(scenario: BaseScenario) -> bool:
    cuts = (op for _, op in running_stages(scenario) if isinstance(op, Batch | Split))
    first = scenario.data.split or next(cuts, None)  # a batch that comes before a split is validation's too
    return not (first is None or isinstance(first, Batch) or first.validation == 0 or first.validation_batch_size)

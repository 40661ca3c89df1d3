"""What a Grain pipeline asks for, and the library's part in what may go wrong."""

from dataclasses import replace

from ...core.intent import Intent, intent_of_pipeline
from ...core.operator import Stages, Trait, any_has, before_first, is_endless
from ...core.scenario import BaseScenario, enabled
from ..data_split.why import why_it_leaks
from .defect import first_defect
from .model import MODELLED, GrainShuffle

Told = dict[str, tuple[str, str]]  # by the code of a finding: its cause in a sentence, and at length


def intent_of(scenario: BaseScenario) -> Intent:
    stages = enabled(scenario)
    told = _of_the_pipeline(scenario, stages) | _of_the_defect(scenario)
    return replace(
        intent_of_pipeline(scenario, stages),
        causes={code: cause for code, (cause, _) in told.items() if cause},
        explanations=why_it_leaks(scenario) | {code: why for code, (_, why) in told.items()},
    )


def _of_the_pipeline(scenario: BaseScenario, stages: Stages) -> Told:
    ops, told = [op for _, op in stages], Told()
    shuffles = [at for at, op in enumerate(ops) if op.has(Trait.SHUFFLES)]
    if scenario.steps_per_epoch is None and not is_endless(ops, scenario.data):
        told["same-order"] = (
            "Reading a Grain dataset again does not shuffle it again.",
            "A MapDataset keeps no state: item i is always the same. A shuffle moves on to its next seed only for "
            "indices beyond its length, which a repeat after it asks for. So repeat, and keep one iterator.",
        )
    if any(is_endless(ops[:at], scenario.data) for at in shuffles):
        told["passes-mix"] = told["duplicate-in-batch"] = (
            "After an endless repeat, Grain's shuffle draws from all passes at once.",
            "An endless MapDataset has about 2^63 items, and the shuffle permutes them all. Nearly every row then "
            "comes from a pass of its own.",
        )
    elif any(any_has(stages[:at], Trait.REPEATS) for at in shuffles):
        told["passes-mix"] = "", "Grain's shuffle permutes all of its input, so after a repeat it mixes all passes."
    if any(isinstance(op, GrainShuffle) and op.seed_per_replica for _, op in before_first(stages, Trait.SHARDS)):
        told["replicas-overlap"] = "", "Each replica takes its share of another order, since their seeds differ."
    if any_has(stages, Trait.JOINS):
        told["rows-missed"] = "", "mix is only as long as its weights allow before the first source runs out."
    if scenario.restart and scenario.restart.restore == "epoch":
        told["bad-restart"] = (
            "",
            "A new Grain iterator starts at index 0, whatever the epoch. Its whole state is that index, so get_state "
            "and set_state restore it exactly, and read nothing twice.",
        )
    return told


def _of_the_defect(scenario: BaseScenario) -> Told:
    if not (defect := first_defect(scenario)):
        return {}
    last, bits = defect.length - 1, (defect.length - 1).bit_length() - 1
    cause = (
        f"{MODELLED} has a defect: its shuffle of exactly {defect.length:,} items never gives the last one, and ends "
        "with the one that it began with."
    )
    why = (
        f"Grain shuffles by encrypting each index. For {defect.length:,} items it takes a block of {bits} bits, one "
        f"too few for the index {last:,}, which it reads as 0. That happens at every 4^k + 1 from 65,537 on, with any "
        "seed. One item more or fewer avoids it."
    )
    is_shared_out = any(op.shards_by_replica for place, op in enabled(scenario) if place > defect.place)
    return dict.fromkeys(["rows-missed", "rows-repeated", *["replicas-overlap"] * is_shared_out], (cause, why))

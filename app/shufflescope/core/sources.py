"""A pipeline over several sources: a branch for each, one join, and the operators after it."""

from collections.abc import Iterator
from typing import NamedTuple

from .data import Data
from .errors import Loc, fail_validation, quote, suggest
from .fields import Model, controls_of
from .operator import JoinOperator, Stages, Trait
from .scenario import BaseScenario, enabled


class Joined(NamedTuple):
    branches: list[Stages]  # for each source
    place: int
    join: JoinOperator
    after: Stages


def joined(data: Data, stages: Stages) -> Joined | None:
    """None without a join; the sources are then concatenated before the first operator."""
    for at, (place, op) in enumerate(stages):
        if isinstance(op, JoinOperator):
            branches = [[each for each in stages[:at] if each[1].acts_on(source.name)] for source in data.parts]
            return Joined(branches, place, op, stages[at + 1 :])
    return None


def check_sources(scenario: BaseScenario) -> None:
    data, stages = scenario.data, enabled(scenario)
    names, joins = [each.name for each in data.sources or ()], [(at, op) for at, op in stages if op.has(Trait.JOINS)]
    for place, op in joins[1:]:
        fail_validation(("pipeline", place), f"A pipeline can have only one join; remove this {op.op}.")
    for place, op in joins:
        if not names:
            fail_validation(("pipeline", place), f"{op.op} joins several sources; add them to the data, or remove it.")
        if data.split:
            fail_validation(("data", "split"), f"data.split cuts across the sources of {op.op}; remove one of them.")
    for place, op in stages:
        loc = ("pipeline", place, "sources")
        if op.sources is not None and not (joins and place < joins[0][0]):
            fail_validation(loc, f"Only before a join can {op.op} act on some sources; move it, or let it act on all.")
        if op.sources == []:
            fail_validation(loc, "Name at least one source, or switch the operator off.")
        for name in op.sources or ():
            if name not in names:
                fail_validation(loc, f"There is no source {quote(name)}. {suggest(name, names)}")
    owners: list[tuple[Loc, Model | None]] = [(("pipeline", place), op) for place, op in joins]
    for start, model in [*owners, (("loader",), scenario.loader)]:
        for where, weights in _weights(start, model):
            _check_weights(where, weights, len(names))


def _weights(loc: Loc, model: object) -> Iterator[tuple[Loc, list[float]]]:
    for name, control in controls_of(type(model)).items() if isinstance(model, Model) else ():
        if control.per_source and getattr(model, name) is not None:
            yield (*loc, name), getattr(model, name)
        yield from _weights((*loc, name), getattr(model, name))


def _check_weights(loc: Loc, weights: list[float], sources: int) -> None:
    if not sources:
        fail_validation(loc, f"{loc[-1]} are for several sources; add them to the data.")
    if len(weights) != sources:
        fail_validation(loc, f"There are {sources} sources; give {sources} {loc[-1]}, not {len(weights):,}.")
    if not any(weights):
        fail_validation(loc, f"All {loc[-1]} are 0, so nothing could be drawn; raise at least one.")

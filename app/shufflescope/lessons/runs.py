"""A lesson's runs, from which its text gets its numbers and in which its claims must hold."""

import operator
import re
from typing import Any

from ..analysis.findings import Diagnosis
from ..core.errors import Loc, ScenarioError, quote, suggest
from ..core.limits import Limits
from ..core.meter import Meter
from ..document import Scenario
from .facts import FACTS, Value, spell

FIGURE = re.compile(r"\{([\w.]+)\}")
_TESTS: dict[str, Any] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "has": operator.contains,
    "lacks": lambda codes, code: code not in codes,
}


class Runs:
    def __init__(self, runs: dict[str, Diagnosis]) -> None:
        """By the names that figures use for them. The one named "" is meant where a figure names none."""
        self._runs = runs

    def fact(self, name: str, loc: Loc) -> Value:
        """The figure that a name such as `steps` or `variant.steps` stands for."""
        variant, _, fact = name.rpartition(".")
        if variant not in self._runs:
            raise ScenarioError(loc, f"There is no variant {quote(variant)}; add it under [variants].")
        if fact not in FACTS:
            raise ScenarioError(loc, f"There is no figure {quote(fact)}. {suggest(fact, FACTS)}")
        run = self._runs[variant]
        value = FACTS[fact](run) if any(epoch.steps for epoch in run.run.merged) else None
        if value is None:
            raise ScenarioError(loc, f"{fact} has no value for this scenario; use another figure.")
        return value

    def fill(self, text: str, loc: Loc) -> str:
        def figure(match: re.Match[str]) -> str:
            return spell(match[1].rpartition(".")[2], self.fact(match[1], loc))

        return FIGURE.sub(figure, " ".join(text.split()))

    def check(self, claim: str, loc: Loc) -> None:
        words = claim.split()
        if len(words) != 3 or words[1] not in _TESTS:
            raise ScenarioError(loc, f'A claim reads like "steps == 4", with one of: {" ".join(_TESTS)}.')
        left, test, right = self.fact(words[0], loc), words[1], words[2]
        other = (
            right
            if test in ("has", "lacks")
            else float(right)
            if re.fullmatch(r"-?\d++\.?\d*+", right)
            else self.fact(right, loc)
        )
        try:
            holds = _TESTS[test](left, other)
        except TypeError:
            holds = False
        if not holds:
            raise ScenarioError(loc, f'"{claim}" does not hold: {words[0]} is {left}.')


def diagnose(scenario: Scenario, loc: Loc) -> Diagnosis:
    try:
        return Diagnosis(scenario, Meter(Limits()))
    except ScenarioError as error:
        raise ScenarioError((*loc, *error.detail[0]["loc"]), error.detail[0]["msg"]) from None

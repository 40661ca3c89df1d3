"""What a lesson asks its student to do, as words that can be carried out. docs/teaching.md lists them."""

import json
from collections.abc import Mapping
from typing import Any

from ..analysis.findings import Diagnosis
from ..analysis.fixes import FixSearch
from ..core.errors import ScenarioError, quote, suggest
from ..core.fields import Json, controls_of
from ..document import Scenario, from_document, to_document
from ..figures.view import FORMER_PANES, PANES
from ..frameworks import framework_of

_FORMS = (
    "set FIELD VALUE",
    "move OPERATOR above OPERATOR",
    "add OPERATOR",
    "fix CODE",
    "use VARIANT",
    "open TAB",
    "press BUTTON",
    "point at ID or CODE",
)


def carry_out(action: str, run: Diagnosis, variants: Mapping[str, Scenario]) -> Scenario:
    """The scenario after the action. Opening, pressing and pointing only look at it."""
    scenario = run.scenario
    match action.split():
        case ["set", field, value]:
            return _set(scenario, field.split("."), _value(value))
        case ["move", name, "above", other]:
            document = to_document(scenario)
            moved = document["pipeline"].pop(_place(document, name))
            document["pipeline"].insert(_place(document, other), moved)
            return from_document(document)
        case ["add", name]:
            return _add(scenario, name)
        case ["fix", code]:
            fix = FixSearch(run).fix(_one_of(code, run.problems, "problem"))
            if isinstance(fix, str):
                raise ScenarioError((), fix)
            return fix.scenario
        case ["use", name]:
            return variants[_one_of(name, list(variants), "variant")]
        case ["open", tab]:
            _one_of(FORMER_PANES.get(tab, tab), PANES, "tab")
            return scenario
        case ["press", _, *_] | ["point", "at", _]:
            return scenario
    raise ScenarioError((), f"{quote(action)} is no action. Write one of: {'; '.join(_FORMS)}.")


def _one_of(name: str, names: list[str], noun: str) -> str:
    if name not in names:
        raise ScenarioError(
            (), f"There is no {noun} {quote(name)} here. {suggest(name, names) if names else ''}".strip()
        )
    return name


def _value(text: str) -> object:
    try:
        return json.loads(text)
    except ValueError:
        return text


def _place(document: Json, name: str) -> int:
    names = [each["op"] for each in document.get("pipeline", [])]
    return names.index(_one_of(name, names, "operator"))


def _set(scenario: Scenario, path: list[str], value: object) -> Scenario:
    """A path begins with a field of the scenario, or with the name of an operator."""
    document = to_document(scenario)
    part: Any = document
    if path[0] not in Scenario.model_fields and len(path) > 1:
        part, path = document["pipeline"][_place(document, path[0])], path[1:]
    for name in path[:-1]:
        part = part.setdefault(name, {})
        if not isinstance(part, dict):
            raise ScenarioError((), f"{quote(name)} has no fields. Write, for example, data.size or shuffle.seed.")
    part[path[-1]] = value
    return from_document(document)


def _add(scenario: Scenario, name: str) -> Scenario:
    """As the page's "Add operator" does."""
    operators = framework_of(scenario).operators
    model, document = operators[_one_of(name, list(operators), "operator")], to_document(scenario)
    initial = {field: each.initial for field, each in controls_of(model).items() if each.initial is not None}
    place = next(
        (index for index, op in enumerate(scenario.pipeline) if op.has(model.goes_before)), len(scenario.pipeline)
    )
    document.setdefault("pipeline", []).insert(place, {"op": name, **initial})
    return from_document(document)

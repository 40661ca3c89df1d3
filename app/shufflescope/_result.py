"""The Python API: simulate, and what it returns."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from .analysis.measures import Measures
from .analysis.report import Finding, Metrics, Report
from .engine import execute
from .engine.arrays import Ints
from .engine.items import Items
from .engine.meter import Meter
from .scenario.document import Scenario
from .scenario.limits import Limits


class Epoch:
    """What one stream delivered in one epoch."""

    def __init__(self, items: Items, passes: Ints) -> None:
        self._items = items
        self.ids: Ints = items.values
        self.passes: Ints = passes
        self.splits: Ints = items.row_splits()  # step i is ids[splits[i]:splits[i + 1]]

    def tolist(self) -> list[Any]:
        """As the framework prints it: ids, or lists of ids for batches."""
        return self._items.tolist()


@dataclass(frozen=True)
class Stream:
    name: Literal["train", "validation"]
    replica: int
    epochs: list[Epoch]


class Result:
    """The order, measures and findings of one scenario. All but the order is worked out when first read."""

    def __init__(self, scenario: Scenario, meter: Meter) -> None:
        self.scenario = scenario
        self._run = execute(scenario, meter)
        self._measures = Measures(self._run)
        self.exact: bool = self._run.unrepeatable is None
        self.modelled: str = self._run.modelled
        self.steps_per_epoch: int | None = self._run.steps_per_epoch

    @cached_property
    def streams(self) -> list[Stream]:
        start = self.scenario.data.start
        return [
            Stream(each.name, each.replica, [Epoch(epoch.items.shifted(start), epoch.passes) for epoch in each.epochs])
            for each in self._run.streams
        ]

    @cached_property
    def metrics(self) -> Metrics:
        return self._measures.metrics()

    @cached_property
    def findings(self) -> list[Finding]:
        cause = self._run.unrepeatable
        message = f"The real order changes from run to run, because {cause.text if cause else ''}."
        return [Finding(code="not-repeatable", severity="note", message=message)] if cause else []


def simulate(scenario: Scenario) -> Result:
    """Run a scenario. Raises ScenarioError if the framework would fail on it, or if it is over a limit."""
    if not isinstance(scenario, Scenario):
        raise TypeError("simulate takes a Scenario: simulate(Scenario.model_validate(document)).")
    return Result(scenario, Meter(Limits()))


def order_document(result: Result) -> dict[str, Any]:
    streams = [
        {"name": each.name, "replica": each.replica, "epochs": [epoch.tolist() for epoch in each.epochs]}
        for each in result.streams
    ]
    return {"exact": result.exact, "streams": streams}


def report(result: Result) -> Report:
    return Report(**{name: getattr(result, name) for name in Report.model_fields})

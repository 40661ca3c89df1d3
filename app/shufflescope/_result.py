"""The Python API: simulate, and what it returns."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from .analysis.findings import Diagnosis
from .analysis.findings.rule import Rule, Severity
from .analysis.fixes import FixSearch
from .analysis.report import Answered, Finding, FindingRows, Fix, Metrics, Order, Report, StreamOrder, Unchecked
from .analysis.verdict import Assessment, assess
from .core.arrays import Ints
from .core.errors import ScenarioError
from .core.items import Items
from .core.limits import Limits
from .core.meter import Meter
from .core.questions import Verdict
from .document import Scenario
from .figures import batches, colours, displacement, notebook
from .figures.columns import columns_for
from .figures.view import ZoomWindow
from .files.link import link


class ResultEpoch:
    """What one stream delivered in one epoch."""

    def __init__(self, items: Items, passes: Ints) -> None:
        self._items = items
        self.ids: Ints = items.values
        self.passes: Ints = passes
        self.splits: Ints = items.row_splits()  # step i is ids[splits[i]:splits[i + 1]]

    def tolist(self) -> list[Any]:
        """The epoch as the framework prints it: ids, or lists of ids for batches."""
        return self._items.tolist()


@dataclass(frozen=True)
class ResultStream:
    name: Literal["train", "validation"]
    replica: int
    epochs: list[ResultEpoch]


class ResultFinding:
    """Something that the run shows. Its fix is searched for when first read."""

    def __init__(self, rule: Rule, diagnosis: Diagnosis, search: FixSearch | None) -> None:
        observed, self._rule, self._diagnosis = diagnosis.observations[rule], rule, diagnosis
        self.code: str = rule.code
        self.severity: Severity = observed.severity
        self.message: str = observed.message
        self.why: str = diagnosis.why(rule)
        self._search = search if observed.problem or rule.advises else None

    @cached_property
    def rows(self) -> FindingRows | None:
        return self._diagnosis.rows(self._rule)

    @property
    def ids(self) -> Ints | None:
        """Those of all its rows, or None unless it is about particular rows."""
        if not self.rows:
            return None
        total, most = self.rows.total, self._diagnosis.meter.limits.rows
        if total > most:
            raise ScenarioError((), f"These are {total:,} ids, and the limit is {most:,} rows. Pass higher limits.")
        return self.rows.lowest(total)

    @cached_property
    def _outcome(self) -> Fix | str | None:
        return self._search.fix(self.code) if self._search else None

    @property
    def fix(self) -> Fix | None:
        return self._outcome if isinstance(self._outcome, Fix) else None

    @property
    def no_fix(self) -> str | None:
        return self._outcome if isinstance(self._outcome, str) else None

    def __repr__(self) -> str:
        return f"<{self.severity} {self.code}: {self.message}>"


class Result:
    """The order, measures and findings of one scenario. All but the order is worked out when first read."""

    def __init__(self, diagnosis: Diagnosis, fixes: bool = True) -> None:
        self._diagnosis, self._search = diagnosis, FixSearch(diagnosis) if fixes else None
        self.exact: bool = diagnosis.run.unrepeatable is None
        self.modelled: str = diagnosis.run.modelled
        self.steps_per_epoch: int | None = diagnosis.run.steps_per_epoch

    @cached_property
    def streams(self) -> list[ResultStream]:
        start = self._diagnosis.run.storage.data.start
        return [
            ResultStream(
                each.name,
                each.replica,
                [ResultEpoch(epoch.items.shifted(start), epoch.passes) for epoch in each.epochs],
            )
            for each in self._diagnosis.run.streams
        ]

    @cached_property
    def metrics(self) -> Metrics:
        return self._diagnosis.measures.metrics()

    @cached_property
    def _assessment(self) -> Assessment:
        return assess(self._diagnosis)

    @property
    def verdict(self) -> Verdict:
        return self._assessment.verdict

    @property
    def questions(self) -> list[Answered]:
        """Those that arise, each with its `question`, `answer` and `message`."""
        return self._assessment.questions

    @property
    def unchecked(self) -> list[str]:
        """What leaves a question open, and what would settle it."""
        return [each.message for each in self._assessment.unchecked]

    @cached_property
    def findings(self) -> list[ResultFinding]:
        return [ResultFinding(rule, self._diagnosis, self._search) for rule in self._diagnosis.observations]

    @property
    def fix(self) -> Fix | None:
        """One fix for all problems, if there is one."""
        return self._search.fix_all() if self._search else None

    def heatmaps(self, colour: str | None = None, first_epoch: int = 0) -> Any:
        """The batches of up to six epochs as a Plotly figure, coloured by "id", "class", "pass", "file" or "worker"."""
        run = self._diagnosis.run
        available = colours.colourings(run)
        _one_of("colour", colour, list(available))
        colouring = colours.choose(self._diagnosis.measures, available, colour)
        epochs = batches.epochs_in_view(run, first_epoch, notebook.SIZE[0], colouring)
        return notebook.standalone(batches.batches(run, colouring, epochs, notebook.SIZE, ZoomWindow()))

    def displacement(self, picture: str | None = None) -> Any:
        """A Plotly figure: "positions", "displacement", "epochs" or "histogram"."""
        _one_of("picture", picture, list(displacement.PICTURES))
        run, measures = self._diagnosis.run, self._diagnosis.measures
        by_id = colours.colourings(run)["id"]
        columns = columns_for(run, batches.epochs_in_view(run, 0, notebook.SIZE[0], by_id), notebook.SIZE[0], by_id)
        plot = displacement.displacement(measures, displacement.choose(measures, picture), ZoomWindow(), columns)
        return notebook.standalone(plot)

    def link(self, server: str = "http://127.0.0.1:8000") -> str:
        """The address of this scenario in the page."""
        return link(self._diagnosis.scenario, server)

    def _repr_html_(self) -> str:
        from .web.report.cell import frame  # the page itself draws the plots

        return notebook.findings_html(self._diagnosis, self._assessment) + frame(self._diagnosis)

    def __repr__(self) -> str:
        rest = "unknown" if self.verdict == "unknown" else "no problems"
        return f"<Result of {self.modelled}: {', '.join(self._diagnosis.problems) or rest}>"


def _one_of(name: str, value: str | None, choices: list[str]) -> None:
    if value is not None and value not in choices:
        raise ValueError(f"There is no {name} {value!r} for this run. Use one of: {', '.join(choices)}.")


def simulate(scenario: Scenario, *, limits: Limits | None = None) -> Result:
    """Run a scenario. Raises ScenarioError if the framework would fail on it, or if it is over a limit."""
    if not isinstance(scenario, Scenario):
        raise TypeError("simulate takes a Scenario: simulate(Scenario.model_validate(document)).")
    return Result(Diagnosis(scenario, Meter(limits or Limits())))


def order_of(result: Result) -> Order:
    streams = [
        StreamOrder(name=each.name, replica=each.replica, epochs=[epoch.tolist() for epoch in each.epochs])
        for each in result.streams
    ]
    return Order(exact=result.exact, streams=streams)


def report_of(result: Result) -> Report:
    return Report(
        verdict=result.verdict,
        questions=result.questions,
        unchecked=[Unchecked.of(each) for each in result._assessment.unchecked],
        exact=result.exact,
        modelled=result.modelled,
        steps_per_epoch=result.steps_per_epoch,
        metrics=result.metrics,  # before the search for fixes, which may use up all the time that is left
        fix=result.fix,
        findings=[_reported(each) for each in result.findings],
    )


def _reported(finding: ResultFinding) -> Finding:
    """Reading `fix` starts the search. pydantic's from_attributes would swallow the exception that interrupts it."""
    return Finding(**{name: getattr(finding, name) for name in Finding.model_fields})

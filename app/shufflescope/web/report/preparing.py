"""Asks the page's own jobs beforehand, for as many scenarios as fit."""

import json
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, takewhile, zip_longest
from math import inf
from typing import Any

from ...core.errors import ScenarioError
from ...core.fields import Json
from ...core.meter import Meter
from ...document import Scenario, from_document
from ..job import JobRequest, Unfinished
from ..prepared import PreparedState
from ..ui import JOBS
from .variations import restarts, variations

_WIDE, _NARROW = (980, 240), (350, 190)  # the heatmaps on a laptop, and on a phone
_MOST_BYTES = 4_500_000
_SMALL_VIEW = 60_000  # bytes; a larger one is not worth a second copy for phones
_MOST_IDS = 1_000
_IN_THE_VIEW = ("text", "measures", "seen", "classes", "sources", "restart")
_OFFERS = ("plans", "sides")  # the parts of answers that have a button to use their scenario
_ONE_WINDOW = "Only the start of the run is held here."


def without_labels(value: Any) -> Any:
    """The plots have all that is shown of them, and they may be many."""
    if isinstance(value, list):
        return [without_labels(each) for each in value]
    if not isinstance(value, dict):
        return value
    if isinstance(labels := value.get("labels"), dict) and labels.keys() & {"values", "packed"}:
        return without_labels({**value, "labels": None}) | {"labels": {"values": []}}
    return {name: without_labels(each) for name, each in value.items()}


def fixed(view: Json) -> Json:
    """Its plots no longer offer a zoom, or other colours."""
    for plot in view["plots"].values():
        plot["hint"] = ""
        for entry in plot["key"]:  # where the job's mark can be moved, its handle shows that
            entry["label"] = entry["label"].removesuffix(": drag it")
        if plot["figure"]:
            plot["figure"]["layout"].pop("meta", None)
    if view["log"]:
        view["log"]["pipeline"] = None  # it cannot be edited here, and would bring all labels along
        view["code"] = ""  # that of the cards, which a real run does not show
    return view | {"colours": [view["colour"]]}


def first_look(scenario: Scenario) -> Json:
    """The epochs in view must not follow the mark where the job dies, as it is dragged."""
    return {"epoch": scenario.restart.epoch} if scenario.restart else {}


class Preparer:
    def __init__(self, meter: Meter, most_work: float, panes: Iterable[str], look: Json | None = None) -> None:
        """`most_work` is for what may be left out. `look` has the colour, the picture and the first epoch."""
        self._meter, self._most_work, self._panes, self._look = meter, most_work, list(panes), look or {}
        self.states: list[PreparedState] = []
        self._fixes: deque[Json] = deque()
        self._bytes, self._work = 0, 0.0
        self._needed_work = inf  # that of the scenarios that cannot be left out, once they are all there

    @property
    def has_room(self) -> bool:
        return self._bytes < _MOST_BYTES and self._spent < 1

    @property
    def _spent(self) -> float:
        """The share that is used of the work for what may be left out."""
        return (self._work - self._needed_work) / self._most_work

    def ask(self, name: str, request: Json) -> Json:
        """The whole answer of a job. Each has its own meter, or the last would be judged with less care."""
        body, progress = json.dumps(request).encode(), None
        while True:
            meter = self._meter.for_a_part(self._work)
            try:
                answer = JOBS[name](JobRequest(body, {}, meter, progress))
            finally:
                self._work += meter.work
            if not isinstance(answer, Unfinished):
                return answer.model_dump(mode="json")
            progress = answer.progress

    def add_run(self, subject: Json) -> None:
        views = self._views(subject)
        self._keep(PreparedState(scenario=None, views=views, answers=self._ids(subject, views)))

    def add(self, scenario: Json, routes: Iterable[str] = ()) -> None:
        """`routes` are those of further panes."""
        bare = without_labels(scenario)
        if not (state := next((each for each in self.states if each.scenario == bare), None)):
            self._keep(state := self._state({"scenario": scenario}))
        for name in routes:
            with suppress(ScenarioError):
                asked = {"scenario": scenario, "size": (300, 110)} | self._look
                state.answers[f"ui/{name}"] = state.answers.get(f"ui/{name}") or self.ask(name, asked)
                offered = (each for part in _OFFERS for each in state.answers[f"ui/{name}"].get(part, ()))
                self._fixes += (_labelled_as(scenario, each["scenario"]) for each in offered)

    def restarts(self, scenario: Scenario) -> Iterator[Json]:
        """Of the first scenario, within the epochs that it has in view."""
        view = self.states[0].views[_WIDE[0]]
        return restarts(
            scenario, {at: view["steps"][at] for at in range(view["epochs"]["first"], view["epochs"]["stop"])}
        )

    def add_variations(self, scenario: Scenario) -> None:
        """Of the first scenario, while there is room. The fixes of those that are there go first."""
        self._needed_work = self._work
        fixes, self._fixes = list(self._fixes), deque()
        own = filter(None, chain(*zip_longest(self.restarts(scenario), variations(scenario))))
        self._add_while_there_is_room(chain(fixes, own, self._later_fixes()))
        for fixed in fixes[:1]:
            self._add_while_there_is_room(chain(variations(from_document(fixed)), self._later_fixes()))

    def _later_fixes(self) -> Iterator[Json]:
        while self._fixes:
            yield self._fixes.popleft()

    def _add_while_there_is_room(self, scenarios: Iterable[Json]) -> None:
        for scenario in takewhile(lambda _: self.has_room, scenarios):
            with suppress(ScenarioError):
                self.add(scenario)

    def _keep(self, state: PreparedState) -> None:
        self._bytes += len(state.model_dump_json())
        self.states.append(state)

    def _state(self, subject: Json) -> PreparedState:
        views = self._views(subject)
        flow = self.ask("flow", subject | {"colour": views[_WIDE[0]]["colour"]})
        if (film := flow["film"]) and (film["next"] or film["replicas"]):
            film |= {"next": None, "replicas": 0, "note": f"{film['note']} {_ONE_WINDOW}".strip()}
        answers = {"ui/flow": flow} | (self._ids(subject, views) if self._spent < 1 / 8 else {})
        if self._spent < 1 / 2:
            answers["ui/fixes"] = fixes = self.ask("fixes", subject)
            offered = [each["scenario"] for each in (fixes["for_all"], *fixes["by_code"].values()) if each]
            self._fixes += (_labelled_as(subject["scenario"], each) for each in offered if each)
        return PreparedState(scenario=without_labels(subject["scenario"]), views=views, answers=answers)

    def _views(self, subject: Json) -> dict[int, Json]:
        views = {_WIDE[0]: self._view(subject, _WIDE)}
        if len(json.dumps(views)) < _SMALL_VIEW:
            views[_NARROW[0]] = self._view(subject, _NARROW)
        return views

    def _view(self, subject: Json, size: tuple[int, int]) -> Json:
        """One answer with the plots of all panes."""
        view = self.ask("view", subject | self._look | {"size": size})
        for tab in (each for each in self._panes if each in _IN_THE_VIEW):
            more = self.ask("view", subject | self._look | {"size": size, "tab": tab})
            view = more | {name: each for name, each in view.items() if each} | {"plots": more["plots"] | view["plots"]}
        return fixed(view)

    def _ids(self, subject: Json, views: dict[int, Json]) -> Json:
        answers = {}
        for finding in views[_WIDE[0]]["findings"]:
            rows = self.ask("ids", subject | {"code": finding["code"]})["rows"]
            answers[f"ui/ids {finding['code']}"] = {"rows": rows, "all": rows and rows["ids"][:_MOST_IDS]}
        return answers


def _labelled_as(original: Json, variant: Json) -> Json:
    labels = original["data"].get("labels")
    return variant | {"data": variant["data"] | {"labels": labels}} if labels else variant

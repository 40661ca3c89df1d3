"""Several pipelines side by side: the pinned one and the current one, or the six orders."""

from dataclasses import replace

from pydantic import BaseModel

from ...analysis.findings import Diagnosis
from ...analysis.plain import plain_measures
from ...analysis.settings import changed_settings, name_of
from ...analysis.titles import FINDING_TITLES
from ...analysis.variants import on_equal_terms, six_orders
from ...analysis.verdict import assess
from ...core.fields import Json
from ...core.questions import OPEN
from ...core.scenario import enabled
from ...core.words import count
from ...document import Scenario, from_document, to_document
from ...figures import batches, colours, displacement
from ...figures.columns import columns_for
from ...figures.plot import Plot
from ...figures.scales import before_trimming, share_scales, trim
from ...figures.view import ZoomWindow
from ...files import code_out
from ...frameworks import framework_of
from ..job import JobRequest
from .subject import VariantDocument, ViewRequest


class Fault(BaseModel):
    title: str
    message: str


class Side(BaseModel):
    title: str
    name: str  # of its pipeline
    is_current: bool
    code: str
    scenario: VariantDocument
    problems: list[Fault]
    open_questions: list[str]  # why each is not answered
    plots: list[Plot]


class Difference(BaseModel):
    name: str  # of a setting, a measure or a finding
    values: list[str]  # one for each side


class Comparison(BaseModel):
    about: str
    sides: list[Side]
    changes: list[Difference]  # of the settings
    differences: list[Difference]


def compare(job: JobRequest) -> Comparison:
    """The pinned pipeline beside the current one or, if none is pinned, the six orders."""
    request = job.parsed(ViewRequest)
    current, changes = request.scenario, []
    if request.pinned is None:
        scenarios = six_orders(current)
        titles = [", ".join(op.op for op in each.pipeline[-3:]) for each in scenarios]
        marked = next((each for each in scenarios if _has_the_order_of(current, each)), None)
        about = _about_orders(current, marked, framework_of(scenarios[0]).label)
        about += f" The sources are mixed first, by {scenarios[0].pipeline[0].op}." * (len(scenarios[0].pipeline) > 3)
        about += " The restart is left out." * (current.restart is not None)
        request.size = before_trimming(request.size)
    else:
        scenarios, titles = [_pinned(request.pinned, current), current], ["Pinned", "Now"]
        marked = current
        changes = [Difference(name=name, values=list(pair)) for name, pair in changed_settings(*scenarios).items()]
        about = "" if changes else "The two are alike so far. Change anything on the cards."
    diagnoses = [Diagnosis(scenario, job.meter) for scenario in scenarios]
    epochs = min(
        (
            batches.epochs_in_view(side.run, 0, request.size[0], colours.colourings(side.run)["id"])
            for side in diagnoses
        ),
        key=len,
    )
    if len(epochs) < max(each.epochs for each in scenarios):
        about += f" The heatmaps show the first {count(len(epochs), 'epoch').removeprefix('1 ')}."
    sides = [
        Side(
            title=title,
            name=name_of(side.scenario),
            is_current=side.scenario is marked,
            code=code_out.snippet(side.scenario),
            scenario=side.scenario,
            problems=[
                Fault(title=FINDING_TITLES[rule.code], message=each.message)
                for rule, each in side.observations.items()
                if each.problem
            ],
            open_questions=[each.message for each in assess(side).questions if each.answer in OPEN],
            plots=plots,
        )
        for title, side, plots in zip(titles, diagnoses, _plots(diagnoses, epochs, request), strict=True)
    ]
    return Comparison(about=about, sides=sides, changes=changes, differences=_differences(diagnoses))


def _has_the_order_of(current: Scenario, order: Scenario) -> bool:
    kinds = [type(op) for op in order.pipeline]
    return [type(op) for _, op in enabled(current) if type(op) in kinds] == kinds


def _about_orders(current: Scenario, marked: Scenario | None, framework: str) -> str:
    if marked is None:
        return f"Each order in {framework}, on your data. Your pipeline is none of them."
    if to_document(marked) == to_document(current):
        return "Each order of your three operators."
    return "Each order of these three operators, without your pipeline's other operators and settings."


def _pinned(document: Json, current: Scenario) -> Scenario:
    """A pin holds a whole scenario. One without data, as in older links, follows the current data, epochs and seeds."""
    if "data" in document:
        return from_document(document)
    return on_equal_terms(from_document(document | {"data": current.data, "epochs": current.epochs}), current)


def _plots(sides: list[Diagnosis], epochs: range, request: ViewRequest) -> list[list[Plot]]:
    """The plots of each side, in the same colours and on the same scales."""
    available = [colours.colourings(side.run) for side in sides]
    wishes = [
        colours.choose(side.measures, own, request.colour).name for side, own in zip(sides, available, strict=True)
    ]
    colour = next((name for name in sorted(wishes, key="id".__eq__) if all(name in own for own in available)), "id")
    colourings = colours.on_one_scale([own[colour] for own in available])
    plots = {
        "batches": [
            batches.batches(side.run, own, epochs, request.size, ZoomWindow(), among=len(sides))
            for side, own in zip(sides, colourings, strict=True)
        ]
    }
    if request.pinned is not None:
        picture = displacement.choose(sides[-1].measures, request.picture)
        plots["displacement"] = [
            displacement.displacement(
                side.measures, picture, ZoomWindow(), columns_for(side.run, epochs, request.size[0], own)
            )
            for side, own in zip(sides, colourings, strict=True)
        ]
        for plot in plots["displacement"]:
            if plot.figure:  # words stand between it and the heatmaps, so it needs its own headings
                plot.figure["layout"]["margin"]["t"] = 20
    for row in plots.values():
        share_scales(row)
    for heatmaps in plots["batches"] if request.pinned is None else ():
        trim(heatmaps)
    return [[replace(plot, hint="") for plot in own] for own in zip(*plots.values(), strict=True)]


def _differences(sides: list[Diagnosis]) -> list[Difference]:
    measures = [{name: value for name, value, _, _ in plain_measures(side.measures)} for side in sides]
    findings = [
        {FINDING_TITLES[rule.code]: str(each.severity) for rule, each in side.observations.items()} for side in sides
    ]
    return [
        Difference(name=name, values=[own.get(name, "–") for own in table])
        for table in (measures, findings)
        for name in dict.fromkeys(name for own in table for name in own)
    ]

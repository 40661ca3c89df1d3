"""The sweep: one request, answered with a line after each plan, so that the page sees progress and can stop."""

from pydantic import BaseModel

from ...analysis import sweep
from ...core.limits import check_counts
from ...core.words import size_text
from ...figures import sweep as figures
from ...figures.plot import Plot
from ..job import JobRequest, Unfinished
from .subject import Subject, VariantDocument


class MeasuredPlan(BaseModel):
    scenario: VariantDocument
    cells: list[str]  # its line of the table


class SweepRequest(Subject):
    train: bool = False


class SweepAnswer(BaseModel):
    total: int = 0
    columns: list[str] = []
    plans: list[MeasuredPlan] = []  # so far
    plots: dict[str, dict[str, Plot]] = {}  # by the setting that they vary
    verdict: str = ""  # once all are measured
    best: int | None = None


def next_plan(job: JobRequest) -> SweepAnswer | Unfinished[SweepAnswer]:
    """Measures one more plan. Each is a job of its own, so that a long sweep takes turns with other users' work."""
    request = job.parsed(SweepRequest)
    scenario = request.scenario
    check_counts(scenario, job.meter.limits)
    if obstacle := sweep.obstacle(scenario):
        return SweepAnswer(verdict=obstacle)
    job.meter.charge(100_000)  # for its plans and figures
    plans, earlier = sweep.plans(scenario), job.progress or []
    outcomes = [*earlier, sweep.measure(plans[len(earlier)], job.meter, request.train)]
    tried = list(zip(plans, outcomes, strict=False))
    is_last = len(tried) == len(plans)
    verdict, best = sweep.verdict(tried) if is_last else ("", None)
    answer = SweepAnswer(
        total=len(plans),
        columns=["Plan", *["Accuracy"] * request.train, "Class mix", "Class drift", "Memory", "Verdict"],
        plans=[MeasuredPlan(scenario=each[0].scenario, cells=_cells(*each, request.train)) for each in tried],
        plots={
            sweep.SETTINGS[axis]: figures.sweep(axis, plans, outcomes, best)
            for axis in dict.fromkeys(plan.axis for plan in plans)
        },
        verdict=verdict,
        best=best,
    )
    return answer if is_last else Unfinished(answer, outcomes)


def _cells(plan: sweep.Plan, outcome: sweep.Outcome, trained: bool) -> list[str]:
    accuracy = "–" if outcome.accuracy is None else f"{outcome.accuracy:.0%}"
    measures = ["–" if each is None else f"{each:.2f}" for each in (outcome.class_mix, outcome.class_drift)]
    memory = "–" if outcome.buffer_bytes is None else size_text(outcome.buffer_bytes)
    name = f"{sweep.SETTINGS[plan.axis]} {plan.value:,}{', pre-shuffled' * plan.preshuffled}"
    return [name, *[accuracy] * trained, *measures, memory, sweep.judgement(plan, outcome)]

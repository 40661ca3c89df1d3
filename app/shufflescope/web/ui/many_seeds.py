"""Where rows land: one request, answered with a sharper picture after each part of the seeds."""

from pydantic import BaseModel

from ...analysis import many_seeds
from ...core.words import count
from ...figures import landings as figures
from ...figures.plot import Plot
from ..job import JobRequest, Unfinished
from .subject import Subject


class SeedsAnswer(BaseModel):
    status: str
    plots: dict[str, Plot] = {}
    first_row: int = 0
    rows: int = 0
    row_width: int = 1  # the rows in a column of the heatmap
    reach: list[str] = []  # of each column


def next_seeds(job: JobRequest) -> SeedsAnswer | Unfinished[SeedsAnswer]:
    scenario = job.parsed(Subject).scenario
    data = scenario.data
    if job.progress:
        landings = many_seeds.more(job.progress, scenario, job.meter)
    else:
        landings = many_seeds.begin(many_seeds.first_epoch(scenario, 0, job.meter), job.meter.work)
        if not landings.places:
            return SeedsAnswer(status="The pipeline delivers nothing.")
        if landings.wanted == many_seeds.MAX_SEEDS:  # one seed of few rows is no picture yet
            landings = many_seeds.more(landings, scenario, job.meter)
    answer = SeedsAnswer(
        status=_status(landings, preshuffled=data.preshuffle_seed is not None)
        + " The restart is left out." * (scenario.restart is not None),
        plots={"landings": figures.heatmap(landings, data), "landing": figures.one_row(landings, data)},
        first_row=data.start,
        rows=data.size,
        row_width=landings.row_width,
        reach=figures.reach(landings, data),
    )
    return answer if landings.is_complete else Unfinished(answer, landings)


def _status(landings: many_seeds.Landings, preshuffled: bool) -> str:
    if not landings.is_complete:
        return f"Shuffled {landings.seeds:,} of {landings.wanted:,} times…"
    words = [f"The first epoch was run {count(landings.seeds, 'time')}, each with other random seeds."]
    words += ["The pre-shuffle's seed varies too."] * preshuffled
    words += ["Data this large gets fewer runs."] * (landings.wanted < many_seeds.MAX_SEEDS)
    words += [f"In {landings.refused:,} more runs, the pipeline fails."] * bool(landings.refused)
    return " ".join(words)

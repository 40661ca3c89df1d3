"""The Accuracy pane. It has a request of its own, so that the other plots never wait for it."""

from pydantic import BaseModel

from ...analysis import training
from ...analysis.training import words
from ...figures import training as figures
from ...figures.plot import Plot
from ...figures.scales import time_title
from ..job import JobRequest
from .subject import Subject


class TrainingAnswer(BaseModel):
    result: str  # or why there is none
    is_bad: bool = False
    method: str = ""
    caveats: list[str] = []
    plots: dict[str, Plot] = {}
    supposed_classes: int | None = None  # to offer, where the rows have none


def train(job: JobRequest) -> TrainingAnswer:
    diagnosis, log = job.parsed(Subject).examine(job.meter)
    measures, classes = diagnosis.measures, diagnosis.run.storage.classes
    if obstacle := training.obstacle(measures):
        supposed = None if classes or log else training.supposed_classes(diagnosis.scenario)
        return TrainingAnswer(result=obstacle, supposed_classes=supposed)
    assert classes
    cost, across = training.cost_of(measures, job.meter), time_title(diagnosis.run)
    return TrainingAnswer(
        result=words.summary(cost),
        is_bad=words.is_worse(cost),
        method=words.method(cost, classes),
        caveats=words.caveats(cost),
        plots={"accuracy": figures.accuracy(cost, across), "forgetting": figures.by_class(cost, classes, across)},
    )

"""The ids behind a finding. They are fetched when asked for, so that they stay off the slider's path."""

from typing import Any

from pydantic import BaseModel

from ...analysis.report import FindingRows
from ...core.meter import DRAW
from ...figures.plot import pack
from ..job import JobRequest
from .subject import Subject

_MOST = 2_000_000  # a take may leave out more rows than any answer could hold


class IdsRequest(Subject):
    code: str


class Ids(BaseModel):
    rows: FindingRows | None
    all: Any = None  # an array as in a figure; the page says so if it falls short of the total


def ids(job: JobRequest) -> Ids:
    request = job.parsed(IdsRequest)
    diagnosis = request.examine(job.meter)[0]
    rows = next((diagnosis.rows(rule) for rule in diagnosis.observations if rule.code == request.code), None)
    if not rows:
        return Ids(rows=None)
    job.meter.charge(DRAW * min(rows.total, _MOST))
    return Ids(rows=rows, all=pack(rows.lowest(_MOST)))

"""The Flow tab: a window of the run, as a film of its rows' moves."""

from typing import Annotated

from pydantic import BaseModel, Field

from ...analysis.flow import Place, Replay
from ...core.meter import OverLimit
from ...document import from_document
from ...figures.colours import colourings
from ...figures.flow import FlowFilm, film
from ..job import JobRequest

_Index = Annotated[int, Field(ge=0)]


class FlowRequest(BaseModel):
    scenario: object  # validated apart, so that the places in its errors start at the scenario
    colour: str = "id"  # that of the heatmaps
    epoch: _Index = 0
    step: _Index = 0
    replica: _Index = 0


class FlowAnswer(BaseModel):
    film: FlowFilm | None = None
    why_not: str = ""


def flow(job: JobRequest) -> FlowAnswer:
    request = job.parsed(FlowRequest)
    try:
        replay = Replay(from_document(request.scenario), Place(request.epoch, request.step, request.replica), job.meter)
        available = colourings(replay.run)
        return FlowAnswer(film=film(replay, available.get(request.colour, available["id"])))
    except OverLimit as limit:
        return FlowAnswer(why_not=f"This run is too large to follow row by row. {limit.detail[0]['msg']}")

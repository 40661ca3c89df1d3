"""The routes that only the page uses. They are free to change."""

from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field, ValidationError

from ..analysis.measures import Measures
from ..engine import execute
from ..engine.meter import Meter
from ..engine.run import Run
from ..exchange import code_out, text
from ..figures import batches, colours, displacement
from ..figures.plot import Plot, Window
from ..figures.seen import times_seen
from ..figures.shares import class_shares
from ..scenario.document import from_document, to_document
from ..scenario.errors import explain
from .work import answer

router = APIRouter(prefix="/ui", include_in_schema=False)

_Coordinate = Annotated[float, Field(ge=-1e15, le=1e15)]
_Pixels = Annotated[int, Field(ge=0, le=20_000)]
_TEXT_ROWS, _TEXT_LINES = 3_000, 2_000


class Zoom(BaseModel):
    x: tuple[_Coordinate, _Coordinate] | None = None
    y: tuple[_Coordinate, _Coordinate] | None = None


class ViewRequest(BaseModel):
    scenario: Any
    size: tuple[_Pixels, _Pixels] = (960, 240)  # of the heatmaps
    colour: str | None = None
    picture: str | None = None  # what a link got wrong here falls back on the default
    tab: str | None = None
    epoch: int = 0  # the first in view
    zoom: dict[str, Zoom] = Field(default_factory=dict)

    def window(self, plot: str) -> Window:
        zoom = self.zoom.get(plot, Zoom())
        return Window(zoom.x, zoom.y)


M = TypeVar("M", bound=BaseModel)


def _parse(model: type[M], document: object) -> M:
    try:
        return model.model_validate(document)
    except ValidationError as error:
        raise explain(error) from None


def _view(document: object, meter: Meter) -> object:
    view = _parse(ViewRequest, document)
    scenario = from_document(view.scenario)
    run = execute(scenario, meter)
    measures = Measures(run)
    available = colours.colourings(run)
    colouring = colours.choose(measures, available, view.colour)
    picture = displacement.choose(measures, view.picture)
    epochs = batches.epochs_in_view(run, view.epoch, view.size[0])
    plots: dict[str, Plot] = {
        "batches": batches.batches(run, colouring, epochs, view.size, view.window("batches")),
        "displacement": displacement.displacement(measures, picture, view.window("displacement")),
        "histogram": displacement.histogram(measures),
    }
    if view.tab == "seen":
        plots["seen"] = times_seen(run)
    if view.tab == "classes":
        plots["classes"] = class_shares(measures)
    return {
        "plots": {name: vars(plot) for name, plot in plots.items()},
        "text": _batches_as_text(run) if view.tab == "text" else None,
        "code": code_out.snippet(scenario),
        "modelled": run.modelled,
        "unrepeatable": run.unrepeatable and run.unrepeatable.text,
        "caveat": run.caveat,
        "steps": run.steps_per_epoch,
        "colours": list(available),
        "colour": colouring.name,
        "picture": picture,
        "epochs": [epochs.start, epochs.stop, scenario.epochs],
    }


def _batches_as_text(run: Run) -> str:
    epochs = sum(len(stream.epochs) for stream in run.streams)
    one_step = min(run.asked.batch_rows or 1, _TEXT_ROWS)
    shown: list[str] = []
    length = 0
    for line in text.lines(run, max(_TEXT_ROWS // epochs, one_step)):
        length += len(line)
        if len(shown) >= _TEXT_LINES or length > 40_000:
            return "\n".join([*shown, "… and more. `shufflescope order` prints it all."])
        shown.append(line)
    return "\n".join(shown)


@router.post("/view")
async def view(request: Request) -> Response:
    """All that the page draws for one scenario."""
    return await answer(request, _view)


@router.post("/read")
async def read(request: Request) -> Response:
    """A scenario from a file or a link, checked and in the form that the page writes."""
    return await answer(request, lambda document, meter: to_document(from_document(document)))

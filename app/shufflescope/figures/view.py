"""How a scenario is looked at. This one table drives the address, the requests, lesson files and the page's types."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError, ValidatorFunctionWrapHandler, field_validator

from ..core.fields import Json


@dataclass(frozen=True)
class Pane:
    """What the lower half of the page can show."""

    name: str  # a link's `tab`
    label: str
    picture: str | None = None  # a link's `picture`, where one pane has several


# The first pane is open unless another is asked for.
TABS = {
    "Movement": [
        Pane("displacement", "Order", "positions"),
        Pane("displacement", "Distance", "displacement"),
        Pane("displacement", "Histogram", "histogram"),
        Pane("displacement", "Two epochs", "epochs"),
        Pane("text", "As text"),
    ],
    "Flow": [Pane("flow", "Flow")],
    "Mixing": [
        Pane("sources", "Sources"),
        Pane("classes", "Classes"),
        Pane("seen", "Times seen"),
        Pane("seeds", "Where rows land"),
        Pane("measures", "Measures"),
    ],
    "Cost": [Pane("training", "Accuracy"), Pane("sweep", "Buffer size")],
    "Compare": [Pane("compare", "Pipelines"), Pane("restart", "After a restart")],
}
PANES = list(dict.fromkeys(pane.name for panes in TABS.values() for pane in panes))
# What a link or a lesson can hide, in words.
PARTS = {
    "toolbar": "the toolbar",
    "data": "the data",
    "pipeline": "the operators",
    "training": "the training loop",
    "code": "the code",
    "findings": "the findings",
    "batches": "the heatmaps",
    "displacement": "the displacement",
    "tabbar": "the row of tabs",
}
# Names in stored links and lessons, which static/js/migrate.js turns into those above.
FORMER_PANES, FORMER_PARTS = {"steps": "flow"}, ["tabs"]
_Coordinate = Annotated[float, Field(ge=-1e15, le=1e15)]


class ZoomWindow(BaseModel):
    """The part of a plot that is zoomed into, in its own coordinates."""

    x: tuple[_Coordinate, _Coordinate] | None = None
    y: tuple[_Coordinate, _Coordinate] | None = None


@dataclass(frozen=True)
class ViewField:
    """What the page does with one field of the view. The address holds them all."""

    form: Literal["text", "number", "json", "list"]  # in the address
    drawn: bool = False  # the server needs it to draw
    lasts: bool = False  # it stays when another scenario is loaded
    shared: bool = True  # Share puts it into its link, and Save into its file
    in_lessons: bool = False  # a lesson file may set it
    link_name: str | None = None  # in the address, where released links have another name for it


class View(BaseModel):
    """A name that a link got wrong falls back on the default."""

    colour: Annotated[str | None, ViewField("text", drawn=True, in_lessons=True)] = None
    picture: Annotated[str | None, ViewField("text", drawn=True, in_lessons=True)] = None
    tab: Annotated[str | None, ViewField("text", drawn=True, lasts=True, in_lessons=True)] = None
    # The first epoch in view, from 0.
    epoch: Annotated[int | None, ViewField("number", drawn=True)] = None
    zoom: Annotated[dict[str, ZoomWindow] | None, ViewField("json", drawn=True)] = None
    # The pipelines of the other frameworks, as they last stood.
    other: Annotated[list[Json] | None, ViewField("list")] = None
    # What Compare shows: a scenario beside the current one, or the six orders.
    pinned: Annotated[Json | None, ViewField("json", lasts=True)] = None
    six: Annotated[int | None, ViewField("number", lasts=True)] = None
    # The text of a log, which is then shown in place of the scenario's own run. For a recording, only its name.
    log: Annotated[str | None, ViewField("text")] = None
    compare_log: Annotated[int | None, ViewField("number", link_name="beside")] = None
    # What is known of a real run's rows: that they are "mixed", or that the scenario's "labels" are theirs.
    stored: Annotated[str | None, ViewField("text")] = None
    # What was not followed of the code that the scenario came from.
    doubt: Annotated[str | None, ViewField("text")] = None
    # The student's prediction in a lesson, from 1.
    guess: Annotated[int | None, ViewField("number", lasts=True, shared=False)] = None
    present: Annotated[int | None, ViewField("number", lasts=True)] = None
    embed: Annotated[int | None, ViewField("number", lasts=True)] = None
    # Names of parts of the page, with commas between.
    hide: Annotated[str | None, ViewField("text", lasts=True, in_lessons=True)] = None

    @field_validator("zoom", mode="wrap")
    @classmethod
    def _a_damaged_zoom_is_none(cls, zoom: object, validate: ValidatorFunctionWrapHandler) -> object:
        try:
            return validate(zoom)
        except ValidationError:
            return None

    def window(self, plot: str) -> ZoomWindow:
        return (self.zoom or {}).get(plot, ZoomWindow())


VIEW_FIELDS: dict[str, ViewField] = {name: declared.metadata[-1] for name, declared in View.model_fields.items()}

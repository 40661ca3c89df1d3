"""What the page sends along with a scenario."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, ValidationError

from ...analysis.findings import Diagnosis
from ...engine.meter import Meter
from ...figures.plot import Window
from ...scenario.document import from_document
from ...scenario.errors import explain

_Coordinate = Annotated[float, Field(ge=-1e15, le=1e15)]
_Pixels = Annotated[int, Field(ge=0, le=20_000)]


class Asking(BaseModel):
    scenario: Any

    @classmethod
    def parse(cls, document: object) -> Self:
        try:
            return cls.model_validate(document)
        except ValidationError as error:
            raise explain(error) from None

    def diagnose(self, meter: Meter) -> Diagnosis:
        return Diagnosis(from_document(self.scenario), meter)


class Zoom(BaseModel):
    x: tuple[_Coordinate, _Coordinate] | None = None
    y: tuple[_Coordinate, _Coordinate] | None = None


class ForView(Asking):
    """Names that a link got wrong fall back on the defaults."""

    size: tuple[_Pixels, _Pixels] = (960, 240)  # of the heatmaps
    colour: str | None = None
    picture: str | None = None
    tab: str | None = None
    epoch: int = 0  # the first in view
    zoom: dict[str, Zoom] = Field(default_factory=dict)

    def window(self, plot: str) -> Window:
        zoom = self.zoom.get(plot, Zoom())
        return Window(zoom.x, zoom.y)

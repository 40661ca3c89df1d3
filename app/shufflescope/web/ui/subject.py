"""What the page's requests are about, and how scenarios travel back to it."""

from functools import cached_property
from typing import Annotated, Any

from pydantic import Base64Bytes, BaseModel, Field

from ...analysis.findings import Diagnosis
from ...core.edit import changed
from ...core.fields import Json
from ...core.meter import Meter
from ...core.scenario import BaseScenario
from ...document import Scenario, from_document, in_an_answer, to_document
from ...figures.view import View
from ...files.logs.agreement import ExaminedLog, examine_log
from ...files.logs.packed import PackedLog, unpack_log
from ...files.recordings import examine_recording

_Pixels = Annotated[int, Field(ge=0, le=20_000)]


def _without_labels(scenario: BaseScenario) -> Json:
    return to_document(changed(scenario, data=changed(scenario.data, labels=None)))


# A variant of the page's scenario. The page has the labels already, and they may be large.
VariantDocument = Annotated[BaseScenario, in_an_answer(_without_labels)]


class Subject(BaseModel):
    """A scenario, or a log or a recording that is shown in its place."""

    document: Any = Field(alias="scenario")  # validated apart, so that the places in its errors start at the scenario
    packed_log: PackedLog | None = None
    recording: Base64Bytes | None = None
    compare_log: int | None = None
    stored: str | None = None

    @cached_property
    def scenario(self) -> Scenario:
        return from_document(self.document)

    def examine(self, meter: Meter) -> tuple[Diagnosis, ExaminedLog | None]:
        beside = self.scenario if self.compare_log else None
        data, is_mixed = self.scenario.data, self.stored == "mixed"
        labelled = data if self.stored == "labels" and data.labels and not data.labels.classes else None
        if self.recording is not None:
            log = examine_recording(self.recording, beside, meter, labelled, is_mixed)
        elif self.packed_log is not None:
            log = examine_log(unpack_log(self.packed_log, meter), beside, labelled, meter, is_mixed)
        else:
            return Diagnosis(self.scenario, meter), None
        return log.diagnosis, log


class ViewRequest(Subject, View):
    size: tuple[_Pixels, _Pixels] = (960, 240)  # of the heatmaps
    side_size: tuple[_Pixels, _Pixels] = (240, 160)  # of each of those that show a restart

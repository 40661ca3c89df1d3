"""The work behind the public routes."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, StrictStr, model_validator

from .._result import Result, order_of, report_of
from ..analysis.code_report import Imported
from ..analysis.findings import Diagnosis
from ..analysis.report import Order, Report
from ..core.data import Size
from ..core.errors import fail_validation
from ..core.fields import Model
from ..core.labels import Labels
from ..core.limits import for_listing
from ..core.meter import Meter
from ..files import code_out
from ..frameworks import labels_in_words
from .job import JobRequest


class Code(Model):
    code: Annotated[StrictStr, Field(description=f"{labels_in_words()} code, or a notebook. It is parsed, never run.")]
    size: Annotated[Size | None, Field(description="The rows of the data, where the code does not tell.")] = None
    pipeline: Annotated[StrictStr | None, Field(description="Which one to take, where there are several.")] = None
    labels: Annotated[Labels | None, Field(description="As in a scenario's `data`, for `size` rows.")] = None
    stored: Annotated[
        Literal["sorted", "mixed"] | None, Field(description="How the rows are stored, if you have no labels.")
    ] = None
    args: Annotated[list[StrictStr] | None, Field(max_length=200, description="The script's own flags.")] = None
    file: Annotated[
        StrictStr, Field(pattern=r"^[^\x00-\x1f]{1,200}$", description="Its name, for messages and diffs.")
    ] = "train.py"

    @model_validator(mode="after")
    def _labels_have_a_size(self) -> Self:
        if self.labels and self.size is None:
            fail_validation(("size",), "labels need the size of the data; add it.")
        return self


class Script(BaseModel):
    code: str


def order(job: JobRequest) -> Order:
    job.meter.limits = for_listing(job.meter.limits)
    diagnosis = Diagnosis(job.scenario(), job.meter)
    items = [epoch.items for stream in diagnosis.run.streams for epoch in stream.epochs]
    job.meter.charge(sum(3 * len(each.values) + 25 * sum(map(len, each.splits)) for each in items))  # to write it out
    return order_of(Result(diagnosis))


def simulate(job: JobRequest) -> Report:
    return report_of(Result(Diagnosis(job.scenario(), job.meter)))


def simulate_without_fixes(job: JobRequest) -> Report:
    return report_of(Result(Diagnosis(job.scenario(), job.meter), fixes=False))


def export(job: JobRequest) -> Script:
    return Script(code=code_out.export(job.scenario(), job.meter))


def import_(job: JobRequest) -> Imported:
    return read_code(job.parsed(Code), job.meter)


def read_code(request: Code, meter: Meter) -> Imported:
    from .. import reader  # large, and most servers never need it

    file = reader.load(request.file, request.code)
    meter.charge(40 * len(request.code))
    asked = reader.Request(
        meter=meter,
        size=request.size,
        labels=request.labels,
        stored=request.stored,
        pipeline=request.pipeline,
        arguments=request.args,
    )
    return reader.imported(reader.check(file, asked))

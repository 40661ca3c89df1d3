"""The public HTTP API."""

from typing import Any, Literal

from fastapi import APIRouter, FastAPI, Request, Response
from pydantic import BaseModel, Field

from .._result import Result, order_document, report_document
from ..analysis.findings import Diagnosis
from ..analysis.report import Report
from ..engine.meter import Meter
from ..scenario.document import Scenario, from_document
from ..scenario.limits import for_listing
from .work import answer

router = APIRouter()
_SCHEMAS = "#/components/schemas/"


class Cause(BaseModel):
    loc: list[str | int] = Field(description="The path to the field or operator.")
    msg: str = Field(description="What is wrong, and what would work.")


class Refusal(BaseModel):
    detail: list[Cause]


class Stream(BaseModel):
    name: Literal["train", "validation"]
    replica: int
    epochs: list[list[int | list[Any]]] = Field(description="An item is an id, or a list of items for a batch.")


class Order(BaseModel):
    exact: bool
    streams: list[Stream]


_TAKES_SCENARIO: dict[str, Any] = {
    "responses": {422: {"model": Refusal, "description": "Bad input, or too much work"}},
    "openapi_extra": {
        "requestBody": {"required": True, "content": {"application/json": {"schema": {"$ref": f"{_SCHEMAS}Scenario"}}}}
    },
}


@router.get("/healthz")
async def healthz() -> dict[str, str]:
    """Whether the server is up."""
    return {"status": "ok"}


@router.post("/api/v1/order", response_model=Order, **_TAKES_SCENARIO)
async def order(request: Request) -> Response:
    """Every id that the framework delivers, epoch by epoch."""

    def job(document: object, meter: Meter) -> object:
        meter.limits = for_listing(meter.limits)
        return order_document(Result(Diagnosis(from_document(document), meter)))

    return await answer(request, job)


@router.post("/api/v1/simulate", response_model=Report, **_TAKES_SCENARIO)
async def simulate(request: Request, fixes: bool = True) -> Response:
    """The measures and findings of a scenario. `fixes=false` skips the search for fixes."""

    def job(document: object, meter: Meter) -> object:
        return report_document(Result(Diagnosis(from_document(document), meter), fixes))

    return await answer(request, job)


def add_scenario_schema(app: FastAPI) -> None:
    """The routes parse their own bodies, so FastAPI does not know their model."""
    generate = app.openapi

    def openapi() -> dict[str, Any]:
        document = generate()
        scenario = Scenario.model_json_schema(ref_template=_SCHEMAS + "{model}")
        document["components"]["schemas"] |= scenario.pop("$defs") | {"Scenario": scenario}
        document["components"]["schemas"]["Fix"]["properties"]["scenario"] = {"$ref": f"{_SCHEMAS}Scenario"}
        return document

    app.openapi = openapi  # type: ignore[method-assign]

"""The public HTTP API."""

from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response

from .._version import __version__
from ..analysis.code_report import Imported
from ..analysis.report import Order, Report
from ..document import Scenario
from . import jobs
from .refusals import Refusal
from .work import answer

router = APIRouter()
_REFUSALS = {
    408: "The body took too long to arrive",
    413: "The body is too large",
    422: "Bad input, or too much work",
    503: "Busy; see Retry-After",
}
_SCHEMAS = "#/components/schemas/"


def _taking(model: str) -> dict[str, Any]:
    body = {"required": True, "content": {"application/json": {"schema": {"$ref": _SCHEMAS + model}}}}
    return {
        "responses": {status: {"model": Refusal, "description": why} for status, why in _REFUSALS.items()},
        "openapi_extra": {"requestBody": body},
    }


@router.get("/healthz")
async def healthz() -> dict[str, str]:
    """Whether the server is up, and its version."""
    return {"status": "ok", "version": __version__}


@router.post("/api/v1/order", response_model=Order, **_taking("Scenario"))
async def order(request: Request) -> Response:
    """Every id that the framework delivers, epoch by epoch."""
    return await answer(request, jobs.order)


@router.post("/api/v1/simulate", response_model=Report, **_taking("Scenario"))
async def simulate(request: Request, fixes: bool = True) -> Response:
    """The measures and findings of a scenario. `fixes=false` skips the search for fixes."""
    return await answer(request, jobs.simulate if fixes else jobs.simulate_without_fixes)


@router.post("/api/v1/export", response_model=jobs.Script, **_taking("Scenario"))
async def export(request: Request) -> Response:
    """A script for the real framework, which prints the scenario's batches."""
    return await answer(request, jobs.export)


@router.post("/api/v1/import", response_model=Imported, **_taking("Code"))
async def import_code(request: Request) -> Response:
    """The scenario and the verdict of a piece of code, which is parsed and never run."""
    return await answer(request, jobs.import_, "text")


def add_body_schemas(app: FastAPI) -> None:
    """The routes parse their own bodies, so FastAPI does not know their models."""
    generate = app.openapi

    def openapi() -> dict[str, Any]:
        document = generate()
        schemas = document["components"]["schemas"]
        for model in (Scenario, jobs.Code):
            schema = model.model_json_schema(ref_template=_SCHEMAS + "{model}")
            schemas |= schema.pop("$defs", {}) | {model.__name__: schema}
        scenario = {"$ref": f"{_SCHEMAS}Scenario"}
        for name in ("Fix", "CodeFix"):
            schemas[name]["properties"]["scenario"] = scenario
        schemas["Imported"]["properties"]["scenario"] = {"anyOf": [scenario, {"type": "null"}]}
        return document

    app.openapi = openapi  # type: ignore[method-assign]

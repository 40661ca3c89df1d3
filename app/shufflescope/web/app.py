"""Puts the routes together."""

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from .._version import __version__
from ..lessons.library import Library, load_library
from ..scenario.errors import ScenarioError
from ..scenario.limits import Limits
from . import api, assets, pages, ui


def create_app(limits: Limits | None = None, library: Library | None = None) -> FastAPI:
    # FastAPI's own docs pages load their scripts from another host.
    app = FastAPI(title="Shufflescope", version=__version__, docs_url=None, redoc_url=None)
    app.state.limits = limits or Limits()
    app.state.library = library or load_library()
    for module in (api, ui, pages, assets):
        app.include_router(module.router)

    @app.exception_handler(ScenarioError)
    async def refuse_scenario(request: Request, error: ScenarioError) -> JSONResponse:
        return JSONResponse({"detail": error.detail}, 422)

    @app.exception_handler(RequestValidationError)
    async def refuse_request(request: Request, error: RequestValidationError) -> JSONResponse:
        return JSONResponse({"detail": [{"loc": each["loc"], "msg": each["msg"]} for each in error.errors()]}, 422)

    api.add_body_schemas(app)
    return app

"""Puts the routes together."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError

from .._version import __version__
from ..lessons.library import Library, load_library
from . import api, assets, metrics, pages
from .bodies import BodyLimit
from .job import Job
from .lanes import Lane, Lanes
from .middleware import HeadersAndLog
from .refusals import Refusal, refused
from .report.job import report
from .settings import Settings
from .ui import EXPERIMENTS, JOBS, READING_TEXT
from .work import answer


def create_app(settings: Settings | None = None, library: Library | None = None) -> FastAPI:
    settings = settings or Settings()
    # FastAPI's own docs pages load their scripts from another host. The relative server holds under any prefix.
    app = FastAPI(
        title="Shufflescope",
        version=__version__,
        docs_url=None,
        redoc_url=None,
        servers=[{"url": "."}],
        lifespan=_lifespan,
        redirect_slashes=False,
    )
    app.state.settings, app.state.metrics = settings, metrics.Metrics(settings.metrics_folder)
    app.state.lanes = Lanes(settings, app.state.metrics.waiting)
    app.state.library = library or load_library(settings.lessons)
    for name, job in JOBS.items():
        lane: Lane = "text" if name in READING_TEXT else "experiments" if name in EXPERIMENTS else "light"
        app.add_route(f"/ui/{name}", _route(job, lane), methods=["POST"], include_in_schema=False)
    app.add_route("/ui/report", _route(report, "experiments"), methods=["POST"], include_in_schema=False)
    for module in (api, pages, assets, metrics):
        app.include_router(module.router)
    app.add_middleware(BodyLimit, settings.limits.body_bytes)
    app.add_middleware(HeadersAndLog, settings.frame_ancestors, app.state.metrics)

    @app.exception_handler(RequestValidationError)
    async def refuse_request(request: Request, error: RequestValidationError) -> Response:
        return refused(422, Refusal.model_validate({"detail": error.errors()}))

    api.add_body_schemas(app)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    for name in (assets.PLOTLY, assets.SCRIPT):  # now, rather than while the first visitor waits
        assets.compressed(name)
    yield
    app.state.lanes.close()


def _route(job: Job, lane: Lane) -> Callable[[Request], Awaitable[Response]]:
    async def route(request: Request) -> Response:
        return await answer(request, job, lane)

    return route

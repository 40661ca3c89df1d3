"""The routes that only the page uses. They are outside the OpenAPI schema, and free to change."""

from collections.abc import Awaitable, Callable

from fastapi import APIRouter, Request, Response

from ...scenario.document import from_document as from_document
from ...scenario.document import to_document as to_document
from ..call import Job
from ..work import answer
from . import bring, compare, findings, share, sweep, view

_JOBS: dict[str, Job] = {
    "view": view.view,
    "fixes": findings.fixes,
    "rows": findings.rows,
    "sweep": sweep.next_point,
    "compare": compare.compare,
    "qr": share.qr,
    "csv": share.csv,
    "read": bring.scenario,
    "labels": bring.labels,
    "log": bring.log,
}


def _route(job: Job) -> Callable[[Request], Awaitable[Response]]:
    async def route(request: Request) -> Response:
        return await answer(request, job)

    return route


router = APIRouter(prefix="/ui", include_in_schema=False)
for _name, _job in _JOBS.items():
    router.add_api_route(f"/{_name}", _route(_job), methods=["POST"])

"""Runs the work of a request off the event loop, and writes its answer."""

import json
from collections.abc import Callable

from fastapi import Request, Response
from starlette.concurrency import run_in_threadpool

from ..engine.meter import Meter
from ..scenario.document import parse_json

Job = Callable[[object, Meter], object]


async def answer(request: Request, job: Job) -> Response:
    """The body is JSON whatever its declared type, so that a plain `curl --data` works."""
    body = await request.body()

    def work() -> bytes:
        result = job(parse_json(body), Meter(request.app.state.limits))
        # FastAPI's own encoder would take longer than the engine does.
        return json.dumps(result, separators=(",", ":"), allow_nan=False).encode()

    return Response(await run_in_threadpool(work), media_type="application/json")

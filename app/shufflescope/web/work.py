"""Runs the work of a request off the event loop, and writes its answer."""

import json

from fastapi import Request, Response
from starlette.concurrency import run_in_threadpool

from ..engine.meter import Meter
from .call import Call, Job


async def answer(request: Request, job: Job, **query: str) -> Response:
    call = Call(await request.body(), dict(request.query_params) | query, Meter(request.app.state.limits))

    def work() -> bytes:
        # FastAPI's own encoder would take longer than the engine does.
        return json.dumps(job(call), separators=(",", ":"), allow_nan=False).encode()

    return Response(await run_in_threadpool(work), media_type="application/json")

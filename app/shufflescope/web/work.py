"""From a request to its answer: reads the body, and sends the job down the right lane."""

import asyncio
import json
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Iterator
from contextlib import ExitStack, aclosing, contextmanager, suppress
from dataclasses import replace

import anyio
from fastapi import Request, Response
from fastapi.responses import StreamingResponse
from starlette.requests import ClientDisconnect

from ..core.errors import ScenarioError
from ..core.meter import OverLimit
from .job import Job
from .lanes import EXPERIMENT_WORK, LIGHT_BYTES, Lane, Lanes
from .metrics import Metrics
from .processes import Busy, ProcessLane
from .refusals import refusal_of, refusal_with, refused
from .worker import Interrupted, Reply, Task

_BODY_SECONDS = 60
_CLIENT_LEFT = 499  # as nginx logs it
_BUSY = refusal_with("The server is busy. Try again in a moment.")
_TRIES_WHEN_BUSY = 10  # for a later part of an answer, which the client could not ask for again


async def answer(request: Request, job: Job, lane: Lane = "light") -> Response:
    """A job that answers in parts gets a line of JSON for each."""
    replies = _replies(request, job, lane)
    try:
        first = await anext(replies)
    except ScenarioError as error:
        return refused(422, refusal_of(error))
    except ClientDisconnect:
        return Response(status_code=_CLIENT_LEFT)
    except TimeoutError:
        return refused(408, refusal_with(f"The body did not arrive within {_BODY_SECONDS} seconds."))
    except (Busy, MemoryError):
        return refused(503, _BUSY, {"Retry-After": "1"})
    if first.progress is None:
        await replies.aclose()
        return Response(first.body, headers=_moving_on(request), media_type="application/json")
    unbuffered = {"X-Accel-Buffering": "no"}  # or nginx would hold the lines back
    return StreamingResponse(_lines(first, replies), headers=unbuffered, media_type="application/x-ndjson")


def _moving_on(request: Request) -> dict[str, str] | None:
    """A connection stays with its worker. So one with a queue closes it, and a free worker accepts the next."""
    state = request.app.state
    return {"Connection": "close"} if state.settings.workers > 1 and state.lanes.is_crowded else None


async def _lines(first: Reply, replies: AsyncGenerator[Reply]) -> AsyncIterator[bytes]:
    """The status has gone out with the first line, so a later refusal is the last line."""
    async with aclosing(replies):
        yield first.body + b"\n"
        try:
            async for reply in replies:
                yield reply.body + b"\n"
        except ScenarioError as error:
            yield json.dumps(refusal_of(error).model_dump()).encode() + b"\n"
        except (Busy, MemoryError):
            yield _BUSY.model_dump_json().encode() + b"\n"
        except ClientDisconnect:
            pass


async def _replies(request: Request, job: Job, lane: Lane) -> AsyncGenerator[Reply]:
    lanes: Lanes = request.app.state.lanes
    with _counting_refusals(request.app.state.metrics), ExitStack() as held:
        body = await _read_body(request, lanes.heavy, held)
        task = Task(job, body, dict(request.query_params), request.app.state.settings.limits)
        reply = await _run(request, task, lane)
        yield reply
        while reply.progress is not None and not await request.is_disconnected():
            reply = await _run_when_free(request, replace(task, progress=reply.progress), lane)
            yield reply


@contextmanager
def _counting_refusals(metrics: Metrics) -> Iterator[None]:
    """The status cannot tell: a 422 is mostly bad input, and a later part of an answer is refused under a 200."""
    try:
        yield
    except (Busy, MemoryError, OverLimit) as error:
        metrics.refused[
            "busy" if isinstance(error, Busy) else "limit" if isinstance(error, OverLimit) else "memory"
        ].inc()
        raise


async def _read_body(request: Request, heavy: ProcessLane, held: ExitStack) -> bytes:
    """A large body takes its place in the heavy lane as soon as it shows, and `held` keeps that place."""
    body = bytearray()
    with anyio.fail_after(_BODY_SECONDS):
        async for chunk in request.stream():
            if len(body) <= LIGHT_BYTES < len(body) + len(chunk):
                held.enter_context(heavy.place())
            body += chunk
    return bytes(body)


async def _run(request: Request, task: Task, lane: Lane) -> Reply:
    lanes: Lanes = request.app.state.lanes
    if len(task.body) > LIGHT_BYTES:
        return await _unless_gone(request, _run_apart(lanes.heavy, task, lanes))
    if lane == "text":
        with lanes.text.place():
            return await _unless_gone(request, _run_apart(lanes.text, task, lanes))
    reply = lanes.recent.get(task) or await (lanes.light(task) if lane == "light" else _experiment(request, task))
    if reply is None:
        with lanes.heavy.place():
            reply = await _unless_gone(request, _run_apart(lanes.heavy, task, lanes))
    lanes.recent.keep(task, reply)
    return reply


async def _experiment(request: Request, task: Task) -> Reply | None:
    """The job's reply, or None if it is heavy."""
    lanes: Lanes = request.app.state.lanes
    small = replace(task, most_work=EXPERIMENT_WORK)
    with lanes.experiments.place(), suppress(Interrupted):
        return await _unless_gone(request, _run_apart(lanes.experiments, small, lanes))
    return None


async def _run_apart(lane: ProcessLane, task: Task, lanes: Lanes) -> Reply:
    async with lane.turn() as process:
        return lanes.recent.get(task) or await process.run(task)  # an equal request may have finished meanwhile


async def _run_when_free(request: Request, task: Task, lane: Lane) -> Reply:
    for _ in range(_TRIES_WHEN_BUSY):
        with suppress(Busy):
            return await _run(request, task, lane)
        await anyio.sleep(1)
    raise Busy


async def _unless_gone(request: Request, work: Awaitable[Reply]) -> Reply:
    """Cancels the work if its client leaves."""
    working, leaving = asyncio.ensure_future(work), asyncio.ensure_future(_disconnect(request))
    try:
        await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise ClientDisconnect
        return working.result()
    finally:
        working.cancel()
        leaving.cancel()


async def _disconnect(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass

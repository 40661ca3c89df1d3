"""The server's figures, for Prometheus. Every label is a word of our own, never one that a client sent."""

import os
from functools import cache
from pathlib import Path
from typing import Literal, get_args

from fastapi import APIRouter, Request, Response
from prometheus_client import (
    CONTENT_TYPE_PLAIN_0_0_4,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    disable_created_metrics,
    generate_latest,
    values,
)
from prometheus_client.multiprocess import MultiProcessCollector

router = APIRouter(include_in_schema=False)

Reason = Literal["busy", "memory", "limit"]
_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)


class Metrics:
    def __init__(self, folder: Path | None) -> None:
        """Several workers each write their own files in `folder`, and whichever is asked adds them all up."""
        _keep_values_in(folder)
        self._registry = CollectorRegistry()
        if folder:
            MultiProcessCollector(self._registry, str(folder))
        own = None if folder else self._registry
        requests = Counter("shufflescope_requests", "Requests that have ended.", ["route", "status"], registry=own)
        times = Histogram(
            "shufflescope_request_duration_seconds", "How long they took.", ["route"], buckets=_SECONDS, registry=own
        )
        refused = Counter("shufflescope_work_refused", "Jobs that were turned away.", ["reason"], registry=own)
        self.waiting = Gauge(
            "shufflescope_work_waiting", "Jobs waiting their turn.", ["lane"], registry=own, multiprocess_mode="livesum"
        )
        # These start at 0, or Prometheus would miss the first refusal.
        self.refused: dict[Reason, Counter] = {reason: refused.labels(reason) for reason in get_args(Reason)}
        self._requests, self._times = cache(requests.labels), cache(times.labels)  # finding a series is half the cost

    def count_request(self, route: str, status: int, seconds: float) -> None:
        self._requests(route, status).inc()
        self._times(route).observe(seconds)

    def text(self) -> bytes:
        return generate_latest(self._registry)


def _keep_values_in(folder: Path | None) -> None:
    """The client chooses as it is imported, and by a variable that a host may have set for another program."""
    if folder:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(folder)
    values.ValueClass = values.MultiProcessValue() if folder else values.MutexValue
    disable_created_metrics()  # which several workers could not give


@router.get("/metrics")
def metrics(request: Request) -> Response:
    text = request.app.state.metrics.text()
    return Response(text, headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4, "Cache-Control": "no-store"})

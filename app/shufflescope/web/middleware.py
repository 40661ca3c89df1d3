"""What every request gets: security headers, an answer to HEAD, a count and, unless it is static, a line in the log."""

import logging
import time
from urllib.parse import quote

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .metrics import Metrics

log = logging.getLogger("shufflescope.access")

# Plotly styles its plots inline, draws heatmaps as data: images, and exports through blob: ones.
_POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors "
)
_HEADERS = {
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "permissions-policy": "camera=(), microphone=(), geolocation=()",
    "cross-origin-opener-policy": "same-origin",
}


class HeadersAndLog:
    def __init__(self, app: ASGIApp, frame_ancestors: str, metrics: Metrics) -> None:
        self._metrics = metrics
        headers = _HEADERS | {"content-security-policy": _POLICY + frame_ancestors}
        self._app, self._headers = app, [(name.encode(), value.encode()) for name, value in headers.items()]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        start, status = time.perf_counter(), 500

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, message["headers"] = message["status"], [*message.get("headers", []), *self._headers]
            await send(message)

        # HEAD is GET without the body, which the server leaves out by itself.
        routed = {**scope, "method": "GET"} if scope["method"] == "HEAD" else scope
        try:
            await self._app(routed, receive, send_with_headers)
        finally:
            took = time.perf_counter() - start
            self._metrics.count_request(_template(routed), status, took)
            if status != 200 or not scope["path"].startswith("/static/"):  # a first visit asks for dozens
                # No query and no body: they may hold users' code, labels and column names.
                log.info("%s %s %d %.0f ms", scope["method"], quote(scope["path"][:200]), status, 1000 * took)


def _template(scope: Scope) -> str:
    """Of the route that took a request. FastAPI names only its own routes, and of a plain one just the endpoint."""
    route = scope.get("route")
    if route is None and (endpoint := scope.get("endpoint")):
        route = next((each for each in scope["app"].routes if getattr(each, "endpoint", None) is endpoint), None)
    return getattr(route, "path_format", "unknown")

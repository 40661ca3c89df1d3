"""Starts uvicorn."""

import contextlib
import errno
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import uvicorn
from fastapi import FastAPI

from ..core.terminal import say, tell
from ..lessons.library import Library, load_library
from . import worker
from .app import create_app
from .metrics_folder import metrics_folder
from .settings import Settings
from .supervisor import Supervisor

_LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "%(asctime)s %(message)s", "datefmt": "%Y-%m-%dT%H:%M:%S%z"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"shufflescope.access": {"level": "INFO"}},
}


class CannotListen(Exception):
    pass


def serve(host: str, port: int, settings: Settings, show: Callable[[str], object] | None = None) -> None:
    listener = _listen(host, port)
    library = load_library(settings.lessons)
    for fault in library.faults:
        tell(f"Lesson left out. {fault}")
    for slip in library.slips:
        tell(f"Lesson to mend. {slip}")
    shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    address = f"http://{f'[{shown}]' if ':' in shown else shown}:{listener.getsockname()[1]}"
    # uvicorn raises the signal again once it has stopped; a stop that was asked for is no failure.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(0))

    def announce() -> None:
        say(f"Shufflescope is at {address} (Ctrl+C stops it)")
        if show:  # apart, since a browser in a terminal does not return
            threading.Thread(target=show, args=[address], daemon=True).start()

    with contextlib.suppress(KeyboardInterrupt):
        if settings.workers > 1:
            with metrics_folder() as folder:
                Supervisor(_config(replace(settings, metrics_folder=folder), library), listener, folder, announce).run()
        else:
            announce()
            uvicorn.Server(_config(settings, library)).run([listener])


def _config(settings: Settings, library: Library) -> uvicorn.Config:
    return uvicorn.Config(
        partial(_worker_app, settings, library),
        factory=True,
        workers=settings.workers,
        log_config=_LOGGING,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=8,  # Docker waits ten seconds
        timeout_worker_healthcheck=60,  # or a worker that starts on a crowded machine is taken for hung
    )


def _worker_app(settings: Settings, library: Library) -> FastAPI:
    app = create_app(settings, library)
    worker.settle_in()
    return app


def _listen(host: str, port: int) -> socket.socket:
    """We open the socket ourselves, to tell of a failure in one line and to learn which port 0 stands for."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CannotListen(f"Port {port} is in use. Try: shufflescope serve --port {port % 65535 + 1}") from None
        why = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise CannotListen(f"Cannot listen on {host}:{port} ({why}). Try another --host or --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each small answer waits 40 ms
    return listener

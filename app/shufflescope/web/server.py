"""Starts uvicorn."""

import contextlib
import errno
import os
import socket
import sys
from pathlib import Path

import uvicorn

from ..lessons.library import load_library
from . import assets
from .app import create_app


class CannotListen(Exception):
    pass


def serve(host: str, port: int, lessons: Path | None) -> None:
    listener = _listen(host, port)
    library = load_library(lessons)
    for fault in library.faults:
        print(f"Lesson left out. {fault}", file=sys.stderr)
    assets.compressed(assets.PLOTLY)  # now, rather than while the first visitor waits
    shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    address = f"http://{f'[{shown}]' if ':' in shown else shown}:{listener.getsockname()[1]}"
    print(f"Shufflescope is at {address} (Ctrl+C stops it)", flush=True)
    with contextlib.suppress(KeyboardInterrupt):
        uvicorn.Server(uvicorn.Config(create_app(library=library), log_level="warning")).run([listener])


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

"""`shufflescope serve`."""

import re
from pathlib import Path
from typing import Any

import click

from ..core.terminal import tell
from ..web.cores import MOST_WORKERS, default_workers
from ..web.settings import Settings
from .options import limit_options, limits_from, positive, setting


def port_number(word: str | int) -> int:
    if not re.fullmatch(r"\d{1,5}", str(word), re.ASCII) or int(word) > 65535:
        raise click.BadParameter(f"a port is a number from 0 to 65535, not {word!r}")
    return int(word)


def _origins(words: str) -> str:
    sources = [f"'{each}'" if each in ("self", "none") else each for each in words.split()]
    if not sources or not all(re.fullmatch(r"'self'|'none'|[\w*:/.\[\]-]+", each, re.ASCII) for each in sources):
        raise click.BadParameter(f'list origins with spaces between, as in "self https://example.edu", not {words!r}')
    return " ".join(sources)


@click.command()
@setting("host", "The address to listen on.", default="127.0.0.1")
@setting("port", "The port; 0 picks a free one.", type=port_number, default=8000, envvar="PORT")
@setting("workers", f"Server processes; by default one for each core, up to {MOST_WORKERS}.", type=positive)
@setting("heavy-jobs", "Large requests that each worker runs at a time.", type=positive, default=Settings.heavy_jobs)
@setting("lessons", "A folder of your own lessons.", type=click.Path(exists=True, file_okay=False, path_type=Path))
@setting("frame-ancestors", "The origins that may embed the page.", type=_origins, default=Settings.frame_ancestors)
@setting(
    "max-seconds", "The most processor time for one request; by default 10, or more with --max-work.", type=positive
)
@limit_options
def serve(host: str, port: int, workers: int | None, max_seconds: int | None, **options: Any) -> int:
    """Serve the web app."""
    from ..web import server  # the other commands start faster without FastAPI

    limits = limits_from(options)
    workers = workers or default_workers(options["heavy_jobs"])
    try:
        server.serve(host, port, Settings(limits, workers=workers, seconds=max_seconds, **options))
    except server.CannotListen as error:
        tell(str(error))
        return 1
    return 0

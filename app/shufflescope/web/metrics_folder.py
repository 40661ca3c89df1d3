"""The folder in which several workers keep their metrics. It lasts as long as the server."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_PREFIX = "shufflescope-metrics-"
_IN_MEMORY = Path("/dev/shm")  # a read-only container may write nowhere else


@contextmanager
def metrics_folder(parent: Path | None = None) -> Iterator[Path]:
    parent = parent or (_IN_MEMORY if os.access(_IN_MEMORY, os.W_OK) else Path(tempfile.gettempdir()))
    _remove_abandoned(parent)
    with (
        tempfile.TemporaryDirectory(prefix=_PREFIX, dir=parent, ignore_cleanup_errors=True) as name,
        ExitStack() as held,
    ):
        with suppress(OSError):  # where there are no locks, no other server will remove it either
            held.enter_context(_locked(Path(name)))
        yield Path(name)


def _remove_abandoned(parent: Path) -> None:
    """A server that was killed leaves its folder, but not its lock. An empty folder may be about to get one."""
    for folder in parent.glob(f"{_PREFIX}*"):
        with suppress(OSError):
            if any(folder.iterdir()):
                with _locked(folder):
                    shutil.rmtree(folder)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Raises OSError if another process has the lock."""
    if sys.platform == "win32":
        raise OSError("Windows cannot lock a folder.")
    import fcntl

    handle = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(handle)

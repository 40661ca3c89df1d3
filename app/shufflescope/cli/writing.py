"""Writes a file whole, or not at all."""

from contextlib import suppress
from pathlib import Path

from ..core.errors import ScenarioError


def write(path: Path, content: bytes) -> None:
    """An earlier file stays as it was unless all of the new one is there."""
    unfinished = path.with_name(f".{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished.write_bytes(content)
        unfinished.replace(path)
    except OSError as error:
        with suppress(OSError):
            unfinished.unlink()
        raise ScenarioError((), f"Cannot write {path}: {error.strerror}.") from None

"""`shufflescope report --lessons`."""

import hashlib
from contextlib import suppress
from pathlib import Path

from ..core.errors import ScenarioError
from ..core.terminal import tell
from ..core.words import count, listed, size_text
from ..lessons.library import load_library
from ..web.report.site import files_of_site, pages_of
from .writing import write

_WRITTEN = ".shufflescope-site"  # has the hash of each file that was written into its folder


def write_site(own: str | None, folder: Path) -> None:
    if own and not Path(own).is_dir():
        raise ScenarioError((), f"With --lessons, give a folder of lesson files, not {own}.")
    if folder.is_file():
        raise ScenarioError((), f"The lessons are written into a folder, and {folder} is a file.")
    library = load_library(Path(own) if own else None)
    if library.faults:
        raise ScenarioError((), "\n".join(["Mend these lessons first:", *library.faults]))
    for slip in library.slips:
        tell(slip)
    written, lessons = _written_into(folder), len(library.builtin) + len(library.own)
    _spare_the_users_files(folder, pages_of(library), written)
    files = dict(files_of_site(library, lambda number, title: tell(f"Lesson {number} of {lessons}: {title}")))
    # First, so that a site that is left half written still counts as our own.
    write(folder / _WRITTEN, "\n".join(sorted(written | set(map(_hash, files.values())))).encode())
    for name, content in files.items():
        write(folder / name, content)
    size = size_text(sum(map(len, files.values())))
    tell(f"Wrote {count(lessons, 'lesson')} to {folder} ({size}). Put it on any file host.")


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _written_into(folder: Path) -> set[str]:
    with suppress(OSError):
        return set((folder / _WRITTEN).read_text("latin-1").split())
    return set()


def _spare_the_users_files(folder: Path, names: list[str], written: set[str]) -> None:
    def is_theirs(path: Path) -> bool:
        try:
            return _hash(path.read_bytes()) not in written
        except OSError as error:
            return not isinstance(error, FileNotFoundError | NotADirectoryError)

    if theirs := [name for name in names if is_theirs(folder / name)]:
        some = listed(theirs[:3] + [f"{len(theirs) - 3} more"] * (len(theirs) > 3))
        raise ScenarioError(
            (),
            f"The site would replace {some} in {folder}, which this command did not write, or which you have changed. "
            "Nothing was written. Give -o a new folder, or move what is in the way.",
        )

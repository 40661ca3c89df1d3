"""The built-in lessons, and an instructor's own."""

import re
from dataclasses import dataclass
from pathlib import Path

from ..core.errors import ScenarioError
from .lesson import Lesson, read_lesson_file
from .slips import slips

BUILTIN = Path(__file__).with_name("builtin")


@dataclass(frozen=True)
class Library:
    builtin: list[Lesson]
    own: list[Lesson]
    faults: list[str]  # of own lessons that were left out
    slips: list[str]  # of own lessons: names and braces that have no effect

    def find(self, slug: str) -> tuple[Lesson, Lesson | None] | None:
        """The lesson, and the next of its kind."""
        for lessons in (self.builtin, self.own):
            for lesson, following in zip(lessons, [*lessons[1:], None], strict=False):
                if lesson.slug == slug:
                    return lesson, following
        return None


def _lesson(path: Path) -> Lesson:
    """A number at the start of a file's name sets the order, and stays out of the address."""
    slug = re.sub(r"[\W_]+", "-", re.sub(r"^\d+[-_ ]+(?=.)", "", path.stem.lower())).strip("-")
    return Lesson(slug or "lesson", read_lesson_file(path))


def _as_people_count(path: Path) -> str:
    """3 comes before 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), path.name.casefold())


def load_library(folder: Path | None = None) -> Library:
    """Own lessons are run now, so that their author hears of a fault before the class does."""
    library = Library([_lesson(path) for path in sorted(BUILTIN.glob("*.toml"))], [], [], [])
    paths = [path for path in folder.iterdir() if path.suffix.lower() == ".toml"] if folder else []
    if folder and not paths:
        library.faults.append(f"{folder.name}: There are no .toml files in this folder.")
    for path in sorted(paths, key=_as_people_count):
        try:
            lesson = _lesson(path)
            library.slips.extend(f"{path.name}: {slip}" for slip in slips(lesson.source))
            if library.find(lesson.slug):
                raise ScenarioError((), f"Another lesson has the address /lessons/{lesson.slug}; rename the file.")
            if lesson.page:
                library.own.append(lesson)
        except ScenarioError as error:
            library.faults.append(f"{path.name}: {error}")
    return library

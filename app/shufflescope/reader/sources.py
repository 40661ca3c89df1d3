"""The user's files: the one that is checked, and the modules that it imports."""

import ast
import os
import sys
import warnings
from dataclasses import dataclass, field
from pathlib import Path

from ..core.errors import ScenarioError
from ..files.scripts import is_notebook, text_of
from .notebooks import load_notebook
from .plans.reading import BUILDS_DATA, may_start_training
from .python import source
from .python.places import SourceFile

_PARENTS = 4  # folders above the script in which its packages are looked for
_MARKS_OF_A_ROOT = (".git", "pyproject.toml", "setup.py")


def load(name: str, text: str) -> SourceFile:
    if is_notebook(name, text):
        return load_notebook(name, text)
    tree, parsed = source.parse(text)
    return SourceFile(name, parsed, tree, text)


def check_syntax(name: str, text: str) -> None:
    """Refuses what `load` would refuse as broken, and is quicker on plain Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        load(name, text)


@dataclass
class Project:
    """Finds the modules beside a script on disk. Code that was pasted has no project, and no file is opened for it."""

    _loaded: dict[Path, SourceFile | None] = field(default_factory=dict)
    _found: dict[tuple[str, str, str, int], SourceFile | None] = field(default_factory=dict)

    def find(self, main: SourceFile, name: str, importer: SourceFile, level: int) -> SourceFile | None:
        if not level and name.partition(".")[0] in sys.stdlib_module_names:
            return None
        key = (os.path.dirname(main.name), name, os.path.dirname(importer.name), level)  # noqa: PTH120  # for speed
        if key not in self._found:
            self._found[key] = self._look_for(Path(key[0]), name, Path(key[2]), level)
        found = self._found[key]
        return found if found and found.name != main.name else None

    def _look_for(self, top: Path, name: str, here: Path, level: int) -> SourceFile | None:
        folders = [Path(os.path.normpath(here.joinpath(*[".."] * (level - 1))))] if level else [*_roots(top), here]
        found = (self._module(folder.joinpath(*name.split(".")), is_package=not name) for folder in folders)
        return next(filter(None, found), None)

    def _module(self, path: Path, is_package: bool) -> SourceFile | None:
        if path not in self._loaded:
            self._loaded[path] = _read(path, is_package)
        return self._loaded[path]


def _roots(folder: Path) -> list[Path]:
    """Where Python, or an install of the project, would look."""
    roots = []
    for _ in range(_PARENTS + 1):
        roots += [folder, folder / "src"]
        if any((folder / mark).exists() for mark in _MARKS_OF_A_ROOT):
            return roots
        folder = Path(os.path.normpath(folder / ".."))
    return roots[:1]


def _read(path: Path, is_package: bool) -> SourceFile | None:
    """None also for one that cannot be parsed, which then counts as a library that is not known."""
    try:
        for file in [path / "__init__.py", *([] if is_package else [Path(f"{path}.py")])]:
            if file.is_file():
                return load(str(file), text_of(file.read_bytes()))
        return load(str(path / "__init__.py"), "") if path.is_dir() and any(path.glob("*.py")) else None
    except (OSError, ValueError, ScenarioError):
        return None


def may_have_a_pipeline(text: str) -> bool:
    """A quick look, so that most files of a repository need no parsing."""
    return bool(BUILDS_DATA.search(text)) or may_start_training(text, text)

"""Reads what the commands are given: a scenario or a script, labels, and a log."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from ..core.data import with_stored_order
from ..core.errors import Detail, ScenarioError, path
from ..core.json_text import parse_json
from ..core.limits import Limits
from ..core.terminal import tell
from ..document import Scenario, from_document
from ..files.decoding import decode
from ..files.labels import Choices, LabelFile, read_folder, read_labels
from ..files.labels.folders import paths_in
from ..files.scripts import is_notebook, text_of

_FLAGS = {"column": "--column", "header": "--header or --no-header", "encoding": "--encoding, for labels and logs"}
_THE_FILE_ITSELF = ("code", "log", "recording", "labels", "file")


class _OfAFile(ScenarioError):
    """A refusal that names the file that it is about."""


def read(name: str) -> bytes:
    try:
        return sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
    except OSError as error:
        raise _OfAFile((), f"Cannot read {name}: {error.strerror}.") from None


def read_text(name: str, encoding: str | None = None) -> str:
    data = read(name)
    with naming(name):
        return text_of(data) if name.endswith(".py") else decode(data, encoding)[0]


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Puts the file's name before each cause of a refusal, unless that already names a file."""
    try:
        yield
    except _OfAFile:
        raise
    except ScenarioError as error:
        raise _OfAFile((), "\n".join(_named(name, cause) for cause in error.detail)) from None


def _named(name: str, cause: Detail) -> str:
    """The fields of the page's requests are flags here, or the file itself."""
    place, said = path(cause["loc"]), cause["msg"]
    if place in _FLAGS:
        said += f" ({_FLAGS[place]})"
    elif place and place not in _THE_FILE_ITSELF:
        said = f"{place}: {said}"
    return said if name == "-" or f" {name} " in f" {said}" else f"{name}: {said}"


def is_scenario(name: str, text: str) -> bool:
    return not is_notebook(name, text) and (
        name.endswith(".json") or (not name.endswith(".py") and text.lstrip()[:1] in "{[")
    )


@dataclass(frozen=True, eq=False)
class Inputs:
    """The options that say how to read a command's files."""

    labels: str | None
    column: str | None
    size: int | None
    pipeline: str | None
    limits: Limits
    stored: Literal["sorted", "mixed"] | None = None
    header: bool | None = None
    encoding: str | None = None
    arguments: Sequence[str] | None = None  # a script's own

    @cached_property
    def label_file(self) -> LabelFile | None:
        if not self.labels:
            return None
        data = None if Path(self.labels).is_dir() else read(self.labels)
        choices = Choices(self.column, self.header, encoding=self.encoding)
        with naming(self.labels):
            file = read_folder(paths_in(self.labels)) if data is None else read_labels(data, choices)
        tell(f"{self.labels}: {file.read()}")
        if file.guess:
            tell(f"{self.labels}: {file.guess} (--encoding)")
        return file

    def scenario(self, text: str) -> Scenario:
        given, document = self.label_file, parse_json(text.encode())
        if given and isinstance(document, dict) and isinstance(data := document.get("data", {}), dict):
            if data.get("size", given.size) != given.size:
                tell(f"The labels set the size to {given.size:,} rows.")
            document = document | {"data": data | {"size": given.size, "labels": given.labels}}
        elif self.stored and isinstance(document, dict) and isinstance(data := document.get("data"), dict):
            document = document | {"data": with_stored_order(data, self.stored)}
        return from_document(document)

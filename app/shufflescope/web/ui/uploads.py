"""Scenario files, logs and recordings that users load into the page. The body is the file itself."""

from itertools import islice

from pydantic import BaseModel

from ...core.fields import Json
from ...document import Document, from_document
from ...files.decoding import decode
from ...files.logs import read_log
from ...files.logs.lines import split_lines
from ...files.logs.packed import PackedLog, pack_log
from ...files.logs.printed import Role
from ...files.recordings.epochs import training_of
from ...files.recordings.reading import read_recording
from ..job import JobRequest

_LINES, _CHARACTERS = 300, 300  # that are shown of a log


class OpenedScenario(BaseModel):
    scenario: Document
    view: Json


class LogLine(BaseModel):
    number: int
    text: str
    role: Role


class LoadedLog(BaseModel):
    text: str  # for the address
    read: str  # what was read, in words
    packed: PackedLog  # for the requests
    lines: list[LogLine]  # the first ones, and the first that were passed over
    more_lines: int


class CheckedRecording(BaseModel):
    pass


def scenario(job: JobRequest) -> OpenedScenario:
    """Checks a scenario from a file or a link, and gives it back in the form that the page writes."""
    document = job.json()
    checked = from_document(document)
    assert isinstance(document, dict)
    return OpenedScenario(scenario=checked, view=document.get("view") or {})


def log(job: JobRequest) -> LoadedLog:
    text, _ = decode(job.body, job.query.get("encoding") or None)
    read = read_log(text, job.meter)
    numbers, texts = sorted(read.roles), split_lines(text)
    later = (number for number in numbers[_LINES:] if read.roles[number] == "passed over")
    lines = [
        LogLine(number=number, text=texts[number - 1][:_CHARACTERS], role=read.roles[number])
        for number in [*numbers[:_LINES], *islice(later, _LINES)]
    ]
    return LoadedLog(
        text=text, read=read.read, packed=pack_log(read), lines=lines, more_lines=len(numbers) - len(lines)
    )


def recording(job: JobRequest) -> CheckedRecording:
    """Tells at once whether it can be shown. The page then sends it with each request."""
    training_of(read_recording(job.body, job.meter))
    return CheckedRecording()

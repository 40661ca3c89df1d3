"""The commands' work on a script. They import this only when they get one, since the reader is large."""

from functools import lru_cache

from cachetools import LRUCache

from .. import reader
from ..analysis.code_report import CodeReport, Imported, Note
from ..analysis.findings import Diagnosis
from ..core.errors import ScenarioError
from ..core.meter import Meter
from ..core.terminal import tell
from ..document import Scenario
from ..reader import may_have_a_pipeline as may_have_a_pipeline
from .inputs import Inputs
from .readable import where

_KEPT_ROWS = 5_000_000  # of the runs that are kept for the next script


def _rows_of(diagnosis: Diagnosis) -> int:
    return min(_KEPT_ROWS, 10_000 + sum(len(epoch.rows) for stream in diagnosis.run.streams for epoch in stream.epochs))


@lru_cache(maxsize=1)
def _shared_by_all_files(inputs: Inputs) -> tuple[reader.Project, LRUCache[str, Diagnosis]]:
    return reader.Project(), LRUCache(_KEPT_ROWS, _rows_of)


def _checked(name: str, text: str, inputs: Inputs) -> reader.Checked:
    given, (project, diagnoses) = inputs.label_file, _shared_by_all_files(inputs)
    request = reader.Request(
        meter=Meter(inputs.limits),
        size=given.size if given else inputs.size,
        labels=given.labels if given else None,
        stored=inputs.stored,
        pipeline=inputs.pipeline,
        arguments=inputs.arguments,
        project=project,
        diagnoses=diagnoses,
    )
    return reader.check(reader.load(name, text), request)


def report(name: str, text: str, inputs: Inputs) -> CodeReport:
    """Of the only file. It tells its notes on the way."""
    checked = _checked(name, text, inputs)
    if checked.as_it_stands.refusal:
        raise checked.as_it_stands.refusal
    found = reader.report_of_code(checked)
    _tell_notes(checked, found.notes)
    return found


def report_among_many(name: str, text: str, inputs: Inputs) -> CodeReport | None:
    """None if it has no pipeline. One that shows no sign of any is only parsed, and refused if that fails."""
    if not may_have_a_pipeline(text):
        reader.check_syntax(name, text)
        return None
    try:
        return reader.report_of_code(_checked(name, text, inputs))
    except reader.NoPipeline:
        return None
    except ScenarioError as error:
        return reader.not_read(name, error)


def imported(name: str, text: str, inputs: Inputs) -> Imported:
    return reader.imported(_checked(name, text, inputs))


def runnable(name: str, text: str, inputs: Inputs) -> tuple[Scenario, bool]:
    """Its scenario, and whether that is all that the script says. It tells its notes on the way."""
    checked = _checked(name, text, inputs)
    judged = checked.as_it_stands
    _tell_notes(
        checked, [*reader.notes_of(checked, checked.notes_on(judged)), *reader.notes_of(checked, judged.doubts)]
    )
    if not judged.scenario:
        raise ScenarioError((), f"Too little of {name} was followed to show an order. {reader.how_to_see_it(checked)}")
    return judged.scenario, checked.is_exact(judged)


def _tell_notes(checked: reader.Checked, notes: list[Note]) -> None:
    for note in notes:
        tell(f"{where(note)}: {note.message}")
    hints = ["--size or --labels gives the size"] if checked.shown.plan.size_assumed_at else []
    if others := [name for name in checked.names if name != checked.shown.plan.name]:
        hints.append(f"{checked.shown.plan.name} is shown; --pipeline picks {' or '.join(others)} instead")
    if hints:
        tell(f"({'; '.join(hints)}.)")

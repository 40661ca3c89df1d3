"""A report is passed on. So it holds of the user's code only what it shows, and says what that is."""

import json
import shlex
from collections.abc import Sequence

from ...analysis.code_report import Imported
from ...core.fields import Json
from ...core.words import count, listed
from ...reader.notebooks import cells_of, source_of
from .preparing import without_labels


def code_cells(notebook: str) -> str:
    """The notebook without outputs, prose and metadata. The other cells stay, empty, so that all keep their numbers."""
    cells = [
        {"cell_type": "code", "source": source_of(each)}
        if each["cell_type"] == "code"
        else {"cell_type": "raw", "source": ""}
        for each in cells_of(notebook)
    ]
    return json.dumps({"cells": cells}, indent=1, ensure_ascii=False)


def without_flags(record: str | None, flags: Sequence[str] | None) -> str | None:
    """The command that records a script repeats its flags, and one may be a token."""
    return record.replace(f" {shlex.join(flags)}`", " YOUR_FLAGS`") if record and flags else record


def shown_of(reading: Imported, flags: Sequence[str] | None) -> Json:
    """Without what only the API's answer has."""
    shown: Json = without_labels(reading.model_dump(mode="json"))
    for finding in shown["findings"]:
        finding["source"] = ""
        if finding["fix"] and list(finding["fix"]["files"]) != [reading.file]:
            finding["fix"]["files"] = {}  # whole modules, of which the diff shows a few lines
    for each in shown["unchecked"]:
        each["message"] = each["reason"]
    return shown | {"fix": None, "pipelines": [], "record": without_flags(reading.record, flags)}


def held(text: str, is_notebook: bool, readings: Sequence[Imported], flags: Sequence[str] | None) -> list[str]:
    files = {each.file for reading in readings for each in (*reading.notes, *reading.unchecked)}
    for finding in (each for reading in readings for each in reading.findings):
        files |= {finding.file, *(finding.fix.files if finding.fix else ())}
    modules = sorted(files - {readings[0].file})
    return [
        "the notebook's code cells" if is_notebook else f"all {count(len(text.splitlines()), 'line')} of the script",
        *[f"the lines of {listed(modules)} that a fix or a message shows"] * bool(modules),
        *["what its flags make of the pipeline"] * bool(flags),
    ]

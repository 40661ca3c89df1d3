"""`shufflescope check` on several files, or on folders."""

import json
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from .._result import Result, report_of
from ..analysis.findings import Diagnosis
from ..core.errors import ScenarioError
from ..core.meter import Meter
from ..files.recordings.answers import report_of_recording
from . import readable, recorded, scripts
from .inputs import Inputs, is_scenario, naming, read, read_text
from .saved_ids import Outcome, outcome

PASSED_OVER = "passed over"  # in place of a verdict
_SUFFIXES = (".py", ".ipynb")
_NOT_THE_USERS = {"node_modules", "site-packages", "__pycache__", "build", "dist"}
_WORTH_PROCESSES = 40  # files


@dataclass(frozen=True)
class Answer:
    outcome: Outcome
    text: str


def check_all(paths: Sequence[str], inputs: Inputs, as_json: bool) -> Iterator[Answer]:
    """An answer for each file that has a pipeline or cannot be read, in the order of their names."""
    names = list(dict.fromkeys(name for path in paths for name in (_files_in(path) if Path(path).is_dir() else [path])))
    inputs.label_file  # noqa: B018  # so that it is read once
    cores = min(os.cpu_count() or 1, 8)
    if len(names) < _WORTH_PROCESSES or cores == 1 or "-" in names:
        yield from filter(None, (_answer(name, inputs, as_json, name in paths) for name in names))
        return
    with ProcessPoolExecutor(cores, initializer=_start, initargs=(inputs, as_json, set(paths))) as pool:
        yield from filter(None, pool.map(_in_a_process, names, chunksize=8))


def _files_in(folder: str) -> Iterator[str]:
    for root, folders, files in os.walk(folder):
        own = (name for name in folders if not name.startswith(".") and name not in _NOT_THE_USERS)
        folders[:] = sorted(
            name
            for name in own
            if not (Path(root, name, "pyvenv.cfg").exists() or Path(root, name, "conda-meta").exists())
        )
        yield from (str(Path(root, name)) for name in sorted(files) if name.lower().endswith(_SUFFIXES))


_job: list[tuple[Inputs, bool, set[str]]] = []  # of this process


def _start(inputs: Inputs, as_json: bool, named: set[str]) -> None:
    _job.append((inputs, as_json, named))


def _in_a_process(name: str) -> Answer | None:
    inputs, as_json, named = _job[0]
    return _answer(name, inputs, as_json, name in named)


def _shows_no_pipeline(name: str) -> bool:
    with suppress(ScenarioError):
        return not scripts.may_have_a_pipeline(read(name).decode("latin-1").replace("\0", ""))
    return False


def _answer(name: str, inputs: Inputs, as_json: bool, is_named: bool) -> Answer | None:
    """A file that Python cannot read is always told of. It stops a check only if it may have a pipeline."""
    text = None
    try:
        with naming(name):
            if is_named and recorded.names_a_recording(name):
                return _of_recording(name, inputs, as_json)
            text = read_text(name)
            if is_named and is_scenario(name, text):
                return _of_scenario(name, text, inputs, as_json)
            report = scripts.report_among_many(name, text, inputs)
    except ScenarioError as error:
        if (not is_named or (text is not None and not is_scenario(name, text))) and _shows_no_pipeline(name):
            return Answer(Outcome(PASSED_OVER), f"{error} It shows no sign of a pipeline, and is passed over.")
        return Answer(Outcome("refused"), str(error))
    if not report:
        return None
    return Answer(
        outcome(name, report.verdict, report.findings),
        readable.as_json_line(report) if as_json else "\n".join(readable.of_code(report, with_notes=False)),
    )


def _of_scenario(name: str, text: str, inputs: Inputs, as_json: bool) -> Answer:
    diagnosis = Diagnosis(inputs.scenario(text), Meter(inputs.limits))
    result = Result(diagnosis)
    found = outcome(name, result.verdict, result.findings)
    if as_json:
        return Answer(found, json.dumps({"file": name} | report_of(result).model_dump()))
    return Answer(found, "\n".join([f"{name}:", *readable.of_run(result, diagnosis), ""]))


def _of_recording(name: str, inputs: Inputs, as_json: bool) -> Answer:
    report = report_of_recording(name, recorded.examined(name, None, inputs, inputs.limits)[0])
    return Answer(
        outcome(name, report.verdict, report.findings),
        readable.as_json_line(report) if as_json else "\n".join(readable.of_recording(report)),
    )

"""`shufflescope report`."""

import base64
import json
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import click

from ..core.errors import ScenarioError
from ..core.fields import Json
from ..core.meter import Meter
from ..core.terminal import tell
from ..document import to_document
from ..files.logs import read_log
from ..files.logs.packed import pack_log
from . import recorded
from .inputs import Inputs, is_scenario, read_text
from .options import TakesScriptFlags, input_options, limits_from

_MOST_WORK = 400_000_000  # for what a report may leave out; about ten seconds


@click.command(cls=TakesScriptFlags, short_help="Write a page that needs no server.")
@click.argument("file", required=False)
@click.option("-o", "--output", required=True, type=click.Path(path_type=Path), help="A file, or the site's folder.")
@click.option("--lessons", is_flag=True, help="Write the lessons as a site. FILE is then a folder of your own.")
@click.option("--logged", is_flag=True, help="FILE is a log, whatever its name.")
@input_options
def report(file: str | None, output: Path, lessons: bool, logged: bool, **options: Any) -> int:
    """Write a report of FILE: a scenario, a script, a log or a recording. For a folder, an index of its scripts."""
    inputs = Inputs(limits=limits_from(options), **options)
    if lessons:
        _write_site(file, output)
        return 0
    if not file:
        raise ScenarioError((), "Give a scenario, a script, a log, a recording or a folder; or --lessons.")
    if output.suffix.lower() not in (".html", ".htm") or output.is_dir() or output.resolve() == Path(file).resolve():
        raise ScenarioError((), f"A report is an HTML file. Give -o a name such as report.html, not {output}.")
    _write(output, _page(file, logged, inputs).encode())
    tell(f"Wrote {output}.")
    return 0


def _page(file: str, is_log: bool, inputs: Inputs) -> str:
    from ..web.report import index, single  # the other commands start faster without FastAPI
    from .repository import check_all

    name, meter = Path(file).resolve().name, Meter(inputs.limits)
    if Path(file).is_dir():
        answers = list(check_all([file], inputs, as_json=True))
        if not answers:
            raise ScenarioError((), f"No script in {file} has a pipeline.")
        refusals = [each.text for each in answers if each.outcome.verdict == "refused"]
        return index.index(file, [json.loads(each.text) for each in answers if each.text not in refusals], refusals)
    if recorded.names_a_recording(file):
        recording = base64.b64encode(recorded.bytes_of(file, inputs.limits)).decode()
        return single.of_run(name, _known_of_rows(inputs) | {"recording": recording}, meter)
    text = read_text(file, inputs.encoding)
    if is_log or file.lower().endswith((".log", ".txt", ".out")):
        log = pack_log(read_log(text, meter)).model_dump(mode="json")
        return single.of_run(name, _known_of_rows(inputs) | {"packed_log": log}, meter)
    if is_scenario(file, text):
        return single.of_pipeline(name, inputs.scenario(text), meter, _MOST_WORK)
    from . import scripts

    return single.of_script(text, partial(scripts.imported, file, inputs=inputs), meter, _MOST_WORK)


def _known_of_rows(inputs: Inputs) -> Json:
    if given := inputs.label_file:
        return {"scenario": {"data": {"size": given.size, "labels": to_document(given.labels)}}, "stored": "labels"}
    return {"scenario": {"data": {"size": 1}}, "stored": inputs.stored}


def _write_site(own: str | None, folder: Path) -> None:
    from ..lessons.library import load_library
    from ..web.report.site import files_of_site

    if own and not Path(own).is_dir():
        raise ScenarioError((), f"With --lessons, give a folder of lesson files, not {own}.")
    if folder.is_file():
        raise ScenarioError((), f"The lessons are written into a folder, and {folder} is a file.")
    library = load_library(Path(own) if own else None)
    if library.faults:
        raise ScenarioError((), "\n".join(["Mend these lessons first:", *library.faults]))
    for slip in library.slips:
        tell(slip)
    for name, content in list(files_of_site(library)):  # all are made before any is written
        _write(folder / name, content)
    tell(f"Wrote {len(library.builtin) + len(library.own)} lessons to {folder}. Put it on any file host.")


def _write(path: Path, content: bytes) -> None:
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

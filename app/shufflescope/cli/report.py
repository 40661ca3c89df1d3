"""`shufflescope report`."""

import base64
import json
from contextlib import AbstractContextManager, chdir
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
from .inputs import Inputs, is_scenario, naming, read_text
from .options import TakesScriptFlags, input_options, limits_from
from .writing import write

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
        from .site import write_site

        write_site(file, output)
        return 0
    if not file:
        raise ScenarioError((), "Give a scenario, a script, a log, a recording or a folder; or --lessons.")
    if output.suffix.lower() not in (".html", ".htm") or output.is_dir() or output.resolve() == Path(file).resolve():
        raise ScenarioError((), f"A report is an HTML file. Give -o a name such as report.html, not {output}.")
    with naming(file):
        page = _index(file, inputs) if Path(file).is_dir() else _page(file, logged, inputs)
    write(output, page.encode())
    tell(f"Wrote {output}.")
    return 0


def _index(folder: str, inputs: Inputs) -> str:
    from ..web.report.index import index  # the other commands start faster without FastAPI
    from .repository import PASSED_OVER, check_all

    with _within(Path(folder), inputs):
        answers = list(check_all(["."], inputs, as_json=True))
    unread = [each.text for each in answers if each.outcome.verdict in ("refused", PASSED_OVER)]
    if not answers:
        raise ScenarioError((), f"No script in {folder} has a pipeline.")
    files = [json.loads(each.text) for each in answers if each.text not in unread]
    return index(Path(folder).resolve().name, files, unread, inputs.arguments)


def _page(file: str, is_log: bool, inputs: Inputs) -> str:
    from ..web.report import single

    path, meter = Path(file), Meter(inputs.limits)
    name = None if file == "-" else path.name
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

    # A path below this folder stays, so that the diffs apply from here.
    folder, script = (path.parent, path.name) if path.is_absolute() or ".." in path.parts else (Path(), file)
    with _within(folder, inputs):
        read = partial(scripts.imported, script, inputs=inputs)
        return single.of_script(script, text, read, inputs.arguments, meter, _MOST_WORK)


def _within(folder: Path, inputs: Inputs) -> AbstractContextManager[None]:
    """Code that is read from there is named without the folders above it, which are no business of a report's."""
    inputs.label_file  # noqa: B018  # so that it is read from here
    return chdir(folder)


def _known_of_rows(inputs: Inputs) -> Json:
    if given := inputs.label_file:
        return {"scenario": {"data": {"size": given.size, "labels": to_document(given.labels)}}, "stored": "labels"}
    return {"scenario": {"data": {"size": 1}}, "stored": inputs.stored}

"""`shufflescope open`."""

import base64
import webbrowser
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from ..core.errors import ScenarioError
from ..core.meter import Meter
from ..core.terminal import tell
from ..files.recordings.epochs import training_of
from ..files.recordings.reading import compacted, read_recording
from ..web.opened import Opened, OpenedCode
from ..web.settings import Settings
from . import recorded
from .inputs import Inputs, is_scenario, naming, read_text
from .options import TakesScriptFlags, input_options, limits_from
from .runnable import runnable
from .serve import port_number


@click.command("open", cls=TakesScriptFlags, short_help="Show a scenario, a script or a recording in the page.")
@click.argument("file")
@click.argument("beside", required=False)
@click.option("--port", type=port_number, default=0, metavar="PORT", help="By default, a free one.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@input_options
def open_(file: str, beside: str | None, port: int, no_browser: bool, **options: Any) -> int:
    """Show FILE in the page, on this computer. A recording may have a scenario or a script BESIDE it."""
    from ..web import server  # the other commands start faster without FastAPI

    limits = limits_from(options)
    with naming(file):
        opened = _opened(file, beside, Inputs(limits=limits, **options))
    limits = replace(limits, body_bytes=limits.body_bytes + len(opened.recording or ""))
    try:
        server.serve("127.0.0.1", port, Settings(limits, opened=opened), None if no_browser else webbrowser.open)
    except server.CannotListen as error:
        tell(str(error))
        return 1
    return 0


def _opened(file: str, beside: str | None, inputs: Inputs) -> Opened:
    """A file that cannot be shown is refused here, rather than in the page."""
    if pair := recorded.pair([file, *filter(None, [beside])]):
        data = recorded.bytes_of(pair[0], inputs.limits)
        training_of(read_recording(data, Meter(inputs.limits)))
        scenario = runnable(pair[1], inputs)[0] if pair[1] else None
        return Opened(name=Path(pair[0]).name, recording=base64.b64encode(compacted(data)).decode(), scenario=scenario)
    if beside:
        raise ScenarioError((), "open takes one file, or a recording with a scenario or a script beside it.")
    text = read_text(file)
    if is_scenario(file, text):
        return Opened(name=Path(file).name, scenario=inputs.scenario(text))
    from . import scripts

    answer = scripts.imported(file, text, inputs)
    if not answer.scenario:
        raise ScenarioError((), f"Too little of {file} was followed to show an order. {answer.unchecked[0].message}")
    return Opened(name=Path(file).name, code=OpenedCode(text=text, answer=answer))

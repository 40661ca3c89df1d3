"""One file with the page, its scripts and its answers, which opens from disk."""

import base64
import hashlib
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from ..._version import __version__
from ...analysis.code_report import Imported
from ...core.errors import ScenarioError
from ...core.fields import Json
from ...core.meter import Meter
from ...core.words import count
from ...document import Scenario, to_document
from .. import assets
from ..prepared import Prepared, PreparedSubject
from ..rendering import Config, workbench
from .preparing import Preparer, without_labels
from .variations import variations

_MOST_READINGS = 6
_MOST_BYTES = 6_000_000
_PANES = ["displacement", "flow"]


@dataclass(frozen=True)
class Inline:
    """The page's own files, to stand within it. Its policy lets nothing else run or load."""

    style: str
    script: str
    icon: str
    policy: str


def inline(with_script: bool = True) -> Inline:
    script = assets.content(assets.SCRIPT).decode().replace("</script", "<\\/script") * with_script
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return Inline(
        style=assets.content("all.css").decode(),
        script=script,
        icon=f"data:image/svg+xml;base64,{base64.b64encode(assets.content('icon.svg')).decode()}",
        policy=f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; img-src data: blob:",
    )


def of_pipeline(name: str, scenario: Scenario, meter: Meter, most_work: float) -> str:
    preparer = _preparer(scenario, meter, most_work)
    preparer.add(to_document(scenario))
    preparer.add_while_there_is_room(variations(scenario))
    return _page(PreparedSubject(kind="pipeline", name=name), preparer, scenario)


def of_script(text: str, read: Callable[[str], Imported], meter: Meter, most_work: float) -> str:
    first = read(text)
    if not first.scenario:
        why = f"Too little of {first.file} was followed to show an order. {first.unchecked[0].message}"
        raise ScenarioError((), why)
    preparer, readings, waiting = _preparer(first.scenario, meter, most_work), {text: first}, deque([first])
    while waiting and preparer.has_room:
        if (reading := waiting.popleft()).scenario:
            preparer.add(to_document(reading.scenario))
        for fix in (each.fix for each in reading.findings if each.fix and each.severity == "problem"):
            fixed = fix.files.get(first.file)
            if fixed and fixed not in readings and len(readings) < _MOST_READINGS:
                readings[fixed] = read(fixed)
                waiting.append(readings[fixed])
            with suppress(ScenarioError):
                preparer.add(to_document(fix.scenario))
    preparer.add_while_there_is_room(variations(first.scenario))
    subject = PreparedSubject(kind="script", name=first.file, text=text)
    written = {code: without_labels(each.model_dump(mode="json")) for code, each in readings.items()}
    return _page(subject, preparer, first.scenario, written)


def of_run(name: str, subject: Json, meter: Meter) -> str:
    """`subject` is a log or a recording, as the page's requests have it."""
    preparer = Preparer(meter, 1, _PANES)
    preparer.add_run(subject)
    return _page(PreparedSubject(kind="recording" if subject.get("recording") else "log", name=name), preparer, None)


def _panes(scenario: Scenario | None) -> list[str]:
    if not scenario:
        return _PANES
    return _PANES + ["sources"] * bool(scenario.data.sources) + ["restart"] * bool(scenario.restart)


def _preparer(scenario: Scenario, meter: Meter, most_work: float) -> Preparer:
    return Preparer(meter, most_work, _panes(scenario))


def _page(subject: PreparedSubject, preparer: Preparer, scenario: Scenario | None, readings: Json | None = None) -> str:
    states = preparer.states
    while states:
        about = _about(subject, scenario, len(states))
        prepared = Prepared(
            subject=subject, states=states, readings=readings or {}, panes=_panes(scenario), about=about
        )
        page = workbench(Config(root="", prepared=prepared, examples=[]), inline=inline())
        if len(page.encode()) < _MOST_BYTES:
            return page
        states = states[: len(states) * 3 // 4]
    raise ScenarioError((), f"A report of {subject.name} would be over 6 MB. Report a smaller file.")


def _about(subject: PreparedSubject, scenario: Scenario | None, states: int) -> str:
    """Whoever passes a report on must know what goes with it."""
    holds = ["the file's name as it was given", "row numbers"]
    if subject.kind == "script":
        holds += [f"all {count(len(subject.text.splitlines()), 'line')} of the script", "the lines around each fix"]
    if subject.kind == "recording":
        holds.append("where in the code each loader was made")
    if not scenario or (scenario.data.labels and not scenario.data.labels.classes):
        holds.append("the names of any classes, and those of the rows that are drawn")
    if scenario and scenario.data.sources:
        holds.append("the sources' names")
    worked_out = f" Its controls lead to {count(states - 1, 'other pipeline')}, worked out beforehand." * (states > 1)
    return f"Made by Shufflescope {__version__}. It holds {'; '.join(holds)}.{worked_out}"

"""One file with the page, its scripts and its answers, which opens from disk."""

import base64
import hashlib
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from ..._version import __version__
from ...analysis.code_report import Imported
from ...core.errors import ScenarioError
from ...core.fields import Json
from ...core.meter import Meter
from ...core.words import count, listed
from ...document import Scenario, to_document
from ...files.scripts import is_notebook
from .. import assets
from ..prepared import Prepared, PreparedSubject
from ..rendering import Config, workbench
from .preparing import Preparer, first_look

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


def of_pipeline(name: str | None, scenario: Scenario, meter: Meter, most_work: float) -> str:
    """`name` is that of its file, if it has one."""
    preparer = _preparer(scenario, meter, most_work)
    preparer.add(to_document(scenario))
    preparer.add_variations(scenario)
    return _page(PreparedSubject(kind="pipeline", name=name or "a pipeline"), name, preparer, scenario)


def of_script(
    name: str, text: str, read: Callable[[str], Imported], flags: Sequence[str] | None, meter: Meter, most_work: float
) -> str:
    from . import code  # it loads the reader

    if is_excerpt := is_notebook(name, text):
        text = code.code_cells(text)
    first = read(text)
    if not first.scenario:
        raise ScenarioError((), f"Too little of it was followed to show an order. {first.unchecked[0].message}")
    preparer, readings, waiting = _preparer(first.scenario, meter, most_work), {text: first}, deque([first])
    while waiting and preparer.has_room:
        if (reading := waiting.popleft()).scenario:
            preparer.add(to_document(reading.scenario))
        for fix in (each.fix for each in reading.findings if each.fix and each.severity == "problem"):
            fixed = fix.files.get(first.file) if len(fix.files) == 1 else None
            if fixed and fixed not in readings and len(readings) < _MOST_READINGS:
                readings[fixed] = read(fixed)
                waiting.append(readings[fixed])
            with suppress(ScenarioError):
                preparer.add(to_document(fix.scenario))
    preparer.add_variations(first.scenario)
    subject = PreparedSubject(kind="script", name=first.file, text=text, is_excerpt=is_excerpt)
    held = code.held(text, is_excerpt, list(readings.values()), flags)
    shown = {version: code.shown_of(each, flags) for version, each in readings.items()}
    return _page(subject, first.file, preparer, first.scenario, held, shown)


def of_run(name: str | None, subject: Json, meter: Meter) -> str:
    """`subject` is a log or a recording, as the page's requests have it."""
    preparer = Preparer(meter, 1, _PANES)
    preparer.add_run(subject)
    if not subject.get("recording"):
        return _page(PreparedSubject(kind="log", name=name or "a log"), name, preparer, None)
    held = ["the paths, lines and names of the loaders in your code"]
    return _page(PreparedSubject(kind="recording", name=name or "a recording"), name, preparer, None, held)


def _panes(scenario: Scenario | None) -> list[str]:
    if not scenario:
        return _PANES
    return _PANES + ["sources"] * bool(scenario.data.sources) + ["restart"] * bool(scenario.restart)


def _preparer(scenario: Scenario, meter: Meter, most_work: float) -> Preparer:
    return Preparer(meter, most_work, _panes(scenario), first_look(scenario))


def _page(
    subject: PreparedSubject,
    file: str | None,
    preparer: Preparer,
    scenario: Scenario | None,
    held: Sequence[str] = (),
    readings: Json | None = None,
) -> str:
    states = preparer.states
    while states:
        about = _about([*[f"the name {file}"] * bool(file), *held, *_held_of_data(scenario)], len(states))
        prepared = Prepared(
            subject=subject, states=states, readings=readings or {}, panes=_panes(scenario), about=about
        )
        page = workbench(Config(root="", prepared=prepared, examples=[]), inline=inline())
        if len(page.encode()) < _MOST_BYTES:
            return page
        states = states[: len(states) * 3 // 4]
    raise ScenarioError((), "Its report would be over 6 MB. Report a smaller file.")


def _held_of_data(scenario: Scenario | None) -> list[str]:
    """A real run has no scenario."""
    has_names = not scenario or (scenario.data.labels and not scenario.data.labels.classes)
    return [
        "row numbers",
        *["the pipeline's settings"] * bool(scenario),
        *["the names of the sources"] * bool(scenario and scenario.data.sources),
        *["the names of any classes", "the class of each row that is drawn"] * bool(has_names),
    ]


def _about(held: list[str], states: int) -> str:
    """Whoever passes a report on must know what goes with it."""
    worked_out = f" Its controls lead to {count(states - 1, 'other pipeline')}, worked out beforehand." * (states > 1)
    return f"Made by Shufflescope {__version__}. It holds {listed(held)}.{worked_out}"

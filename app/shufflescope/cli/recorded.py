"""`check` and `order` on a recording, alone or beside a scenario or a script."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from .._result import Result, order_of
from ..analysis.report import Order
from ..core.data import Data
from ..core.errors import ScenarioError
from ..core.limits import Limits, for_listing
from ..core.meter import Meter
from ..core.terminal import say, tell
from ..files import batches_text
from ..files.logs.agreement import ExaminedLog
from ..files.recordings import examine_recording, is_recording
from ..files.recordings.answers import report_of_recording
from . import readable
from .inputs import Inputs, naming, read
from .runnable import runnable
from .saved_ids import Outcome, outcome

_MOST_BYTES_FOR_A_ROW = 40  # of a recording that a kill has left unpacked


class ComparedOrder(Order):
    agrees: bool
    agreement: str


def names_a_recording(name: str) -> bool:
    """By its start. A file that only has the suffix counts too, so that it is refused as a recording."""
    if name == "-" or not Path(name).is_file():
        return False
    try:
        with Path(name).open("rb") as file:
            return is_recording(file.read(100)) or name.endswith(".recording")
    except OSError:
        return False


def pair(names: Sequence[str]) -> tuple[str, str | None] | None:
    """The one recording among at most two files, and the other file."""
    recordings = [name for name in names[:3] if names_a_recording(name)]
    others = [name for name in names if name not in recordings]
    if len(names) > 2 or len(recordings) != 1 or any(Path(name).is_dir() for name in others):
        return None
    return recordings[0], next(iter(others), None)


def bytes_of(name: str, limits: Limits) -> bytes:
    if Path(name).stat().st_size > max(limits.body_bytes, _MOST_BYTES_FOR_A_ROW * limits.rows):
        raise ScenarioError(
            (),
            f"{name} is too large for the limit of {limits.rows:,} rows. Record fewer epochs, or raise --max-rows.",
        )
    return read(name)


def examined(name: str, beside: str | None, inputs: Inputs, limits: Limits) -> tuple[ExaminedLog, bool]:
    """It, and whether what is beside it claims to give the real order."""
    scenario, is_exact = runnable(beside, inputs) if beside else (None, True)
    given = inputs.label_file
    data = Data(size=given.size, labels=given.labels) if given else None
    with naming(name):
        found = examine_recording(
            bytes_of(name, inputs.limits), scenario, Meter(limits), data, inputs.stored == "mixed"
        )
    tell(f"{name}: {found.read}")
    if found.agrees is False and found.is_repeatable and not is_exact:
        found = replace(found, agreement=f"{found.agreement} The script's order is only one possible one.")
    return found, is_exact and found.is_repeatable


def check(name: str, beside: str | None, inputs: Inputs, as_json: bool) -> Outcome:
    """Two that part count as a problem, unless the other never claimed to be exact."""
    found, is_exact = examined(name, beside, inputs, inputs.limits)
    report = report_of_recording(name, found)
    say(readable.as_json_line(report) if as_json else "\n".join(readable.of_recording(report)))
    return outcome(name, "problems" if found.agrees is False and is_exact else report.verdict, report.findings)


def order(name: str, beside: str | None, inputs: Inputs, as_json: bool) -> int:
    found, _ = examined(name, beside, inputs, for_listing(inputs.limits))
    if as_json:
        answer = order_of(Result(found.diagnosis))
        if found.agrees is not None:
            answer = ComparedOrder(**dict(answer), agrees=found.agrees, agreement=found.agreement)
        say(readable.as_json_line(answer))
    else:
        say("\n".join(batches_text.lines(found.diagnosis.run)).rstrip())
    if found.agreement:
        tell(found.agreement)
    return 0

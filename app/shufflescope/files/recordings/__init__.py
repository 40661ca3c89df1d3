"""Recordings of real runs. docs/recording.md describes their format, and how they are read."""

from ...core.data import Data
from ...core.meter import Meter
from ...document import Scenario
from ..logs.agreement import ExaminedLog
from .examine import examine
from .observed import examine_observed, observed_in
from .reading import is_recording, read_recording

__all__ = ["examine_recording", "is_recording"]


def examine_recording(
    data: bytes, scenario: Scenario | None, meter: Meter, labelled: Data | None = None, is_mixed: bool = False
) -> ExaminedLog:
    """`labelled` gives the rows their classes, where the recording has none or the user knows better."""
    recording = read_recording(data, meter)
    if observed := observed_in(recording):
        return examine_observed(observed, scenario, labelled, meter, is_mixed)
    return examine(recording, scenario, labelled, meter, is_mixed)

"""Where a run is recorded. It writes a file of its own, and takes the wanted name only if nothing is lost by that."""

import contextlib
import itertools
import os
from pathlib import Path

from ...core.errors import ScenarioError
from ...core.limits import Limits
from ...core.meter import Meter
from ...recorder.shufflescope_recorder import frames
from .model import Recording
from .reading import compacted, is_recording, read_recording


def _state(file: Path) -> tuple[int, int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


def _claim_beside(wanted: Path) -> Path:
    """The first of train.1.recording, train.2.recording and so on that nobody has."""
    for number in itertools.count(1):
        with contextlib.suppress(FileExistsError):
            (file := wanted.with_name(f"{wanted.stem}.{number}{wanted.suffix}")).touch(exist_ok=False)
            break
    return file


def _worth(recording: Recording) -> tuple[int, bool]:
    """Whole epochs count first."""
    epochs = [
        sum("trained" in each.marks and each.is_whole for each in process.passes.values())
        for process in recording.processes
    ]
    return max(epochs, default=0), not any(each.fault for each in recording.processes)


def _read(file: Path) -> Recording | None:
    """One that cannot be read may be of a later format."""
    try:
        data = file.read_bytes()
        return read_recording(data, Meter(Limits.lifted())) if data else Recording([], 0)
    except (OSError, ScenarioError):
        return None


def _may_resume(later: Recording, earlier: Recording) -> bool:
    """A run that was killed along with `record` still has its numbered file."""
    loads = [max((process.loads for process in each.processes), default=0) for each in (earlier, later)]
    return earlier.has_batches and (bool(earlier.status) or loads[1] > loads[0])


class Output:
    def __init__(self, name: str) -> None:
        self.wanted = Path(name)
        self.earlier: Path | None = None  # where the recording that had the name is kept
        self.may_resume = False  # whether this run may go on from that one
        try:
            if self.wanted.exists() and self.wanted.stat().st_size:
                with self.wanted.open("rb") as opened:
                    if not is_recording(opened.read(100)):
                        raise ScenarioError((), f"{name} exists, and is not a recording. Name another file with -o.")
            elif self.wanted.exists() and not self.wanted.is_file():
                raise ScenarioError((), f"{name} is not a plain file. Name another with -o.")
            self._found = _state(self.wanted)
            self.file = _claim_beside(self.wanted)
            self._begin()
        except OSError as error:
            raise ScenarioError((), f"Cannot write {name}: {error.strerror}. Name another file with -o.") from None

    def _begin(self) -> None:
        try:
            self.file.write_bytes(frames.FIRST_LINE)
        except OSError:
            self.file.unlink()
            raise
        # If the name is free, it shows this run at once, and so also after a kill.
        with contextlib.suppress(OSError):
            os.link(self.file, self.wanted)

    def _unlink_name(self) -> None:
        with contextlib.suppress(OSError):
            if self.wanted.samefile(self.file):
                self.wanted.unlink()

    def discard(self) -> None:
        self._unlink_name()
        self.file.unlink(missing_ok=True)

    def pack(self, ending: bytes) -> Recording:
        """Without room for a second copy, the file stays as it was written, and opens all the same."""
        data = compacted(self.file.read_bytes()) + ending
        packed = self.file.with_name(f".{self.file.name}.packed")
        self._unlink_name()
        try:
            packed.write_bytes(data)
            packed.replace(self.file)
        except OSError:
            packed.unlink(missing_ok=True)
            with contextlib.suppress(OSError), self.file.open("ab") as file:
                file.write(ending)
            data = self.file.read_bytes()
        return read_recording(data, Meter(Limits.lifted()))

    def take_name(self, recording: Recording, ended_well: bool) -> None:
        """Not from a run that has used it meanwhile. A better recording gives way only if this run ended well."""
        found = _state(self.wanted)
        earlier = _read(self.wanted) if found else None
        is_worse = found is not None and (not earlier or _worth(earlier) > _worth(recording))
        self.may_resume = bool(earlier and _may_resume(recording, earlier))
        if found not in (None, self._found) or (is_worse and not ended_well):
            return
        # Moved first and looked at afterwards, since the machines of one job end at the same moment.
        moved = _claim_beside(self.wanted)
        with contextlib.suppress(FileNotFoundError):
            self.wanted.replace(moved)
        if is_worse or self.may_resume or (moved.stat().st_size and _state(moved) != found):
            self.earlier = moved
        else:
            moved.unlink()
        with contextlib.suppress(FileExistsError):
            self.wanted.touch(exist_ok=False)
            self.file = self.file.replace(self.wanted)

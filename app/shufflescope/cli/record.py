"""`shufflescope record`: the one command that runs the user's code."""

import os
import secrets
import shlex
import tempfile
from pathlib import Path

import click

from .. import recorder
from ..core.errors import ScenarioError
from ..core.terminal import tell
from ..core.words import count
from ..files.recordings.saving import Output
from ..recorder.shufflescope_recorder import frames, journal
from ..recorder.shufflescope_recorder.imports import FRAMEWORK
from ..recorder.shufflescope_recorder.stopping import STOPPED
from .options import positive
from .recorded_job import job_with_signals

_UNWRITTEN = "the job could not write to it. Is the disk full?"
_WHY_NOTHING = {  # by the last sign that the command left
    "traced": "the Dataset is read inside a tf.function, where its batches are not seen. Loop over it in Python, "
    "and keep only the step in the function.",
    FRAMEWORK: "no DataLoader, Dataset or fit delivered a batch. For other iterables, use shufflescope.observe.",
    "python": "the command never imported torch, TensorFlow or Keras.",
    "": "the command started no Python that reads PYTHONPATH. Leave out -I, -E and -S; "
    "for a container or a cluster, record inside it.",
}


@click.command(
    context_settings={"allow_interspersed_args": False},
    short_help="Run a command, and record what its loaders deliver.",
)
@click.option("-o", "--output", metavar="FILE", help="The recording; by default named after the script.")
@click.option("--epochs", type=positive, metavar="N", help="Stop the job once so many epochs were trained.")
@click.argument("command", nargs=-1, required=True, type=click.UNPROCESSED)
def record(output: str | None, epochs: int | None, command: tuple[str, ...]) -> int:
    """Run COMMAND unchanged, and record what PyTorch, Keras or tf.data feed it. Exits as the command did.

    For example: shufflescope record --epochs 2 -- torchrun --nproc-per-node 2 train.py
    """
    name = output or f"{next((Path(each).stem for each in command if each.endswith('.py')), 'run')}.recording"
    with tempfile.TemporaryDirectory(prefix="shufflescope-") as folder, job_with_signals() as job:
        signs, saved = Path(folder), Output(name)
        try:
            status = job.run(command, _environment(saved.file.absolute(), signs, epochs))
        except (ScenarioError, KeyboardInterrupt):
            saved.discard()
            raise
        if epochs and (signs / STOPPED).exists():
            tell(f"Stopped the job after {count(epochs, 'epoch')}, as --epochs asks.")
            status = 0
        try:
            tell(_finish(saved, status, signs))
        except (OSError, ScenarioError) as error:
            tell(f"The recording is left as it was written, in {saved.file}: {error}")
    return status


def _environment(file: Path, signs: Path, epochs: int | None) -> dict[str, str]:
    path = os.pathsep.join(filter(None, [str(Path(recorder.__file__).parent), os.environ.get("PYTHONPATH")]))
    return os.environ | {
        "PYTHONPATH": path,
        journal.FILE: str(file),
        journal.FOLDER: str(signs),
        journal.EPOCHS: str(epochs or ""),
        journal.KEY: os.environ.get(journal.KEY) or secrets.token_hex(),
    }


def _finish(saved: Output, status: int, signs: Path) -> str:
    """Packs the recording, and says what became of it."""
    is_whole = not (signs / journal.UNWRITTEN).exists()
    recording = saved.pack(frames.event(0, "exit", status=status) if is_whole else b"")
    faults = [f"{each.fault}." for each in recording.processes if each.fault] + [_UNWRITTEN] * (not is_whole)
    if not recording.has_batches:
        saved.discard()
        sign = next(each for each in _WHY_NOTHING if (signs / each).exists())
        failed = "the command failed before its first batch." if status and sign else ""
        return f"Nothing was recorded: {next(iter(faults), failed or _WHY_NOTHING[sign])}"
    saved.take_name(recording, ended_well=not status and not faults)
    said = [f"The recording ends early: {faults[0]}"] if faults else []
    if saved.file != saved.wanted:
        said.append(f"{saved.wanted} is another run's, which holds more or came meanwhile, and stays as it is.")
    if saved.earlier:
        said.append(f"The earlier recording is kept as {saved.earlier}.")
    if saved.may_resume:
        both = shlex.join(map(str, (saved.earlier or saved.wanted, saved.file)))
        said.append(f"If this run resumed that one, check them together: `cat {both} > both.recording`.")
    return " ".join([*said, f"Recorded {saved.file}. See it with: shufflescope open {shlex.quote(str(saved.file))}"])

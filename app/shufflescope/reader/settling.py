"""What would settle a question that reading leaves open."""

import shlex
from pathlib import PurePath

from .libraries.launchers import NEEDS_LAUNCHER
from .verdict import Checked

NEEDS_LABELS = "The labels settle it, and so does saying that the rows are stored sorted or mixed."
_RECORDED = {"torch", "torchvision", "lightning", "pytorch_lightning", "transformers", "accelerate"}
_RECORDED |= {"tensorflow", "keras"}
_OBSERVE = "To settle it, look at the real order of the live data: `shufflescope.observe(train, validation)`."


def how_to_see_it(checked: Checked) -> str:
    """The whole command for this very script, where `record` can follow it."""
    script, name = checked.outcomes[0].reading.script, checked.file.name
    if checked.file.cells or not any(file.imports & _RECORDED for file in script.modules):
        return _OBSERVE
    launcher = ["torchrun", "--nproc-per-node", "2"] if script.happened(NEEDS_LAUNCHER) else ["python"]
    name = "train.py" if name == "-" else name
    recording = f"{PurePath(name).stem}.recording"
    command = shlex.join(
        ["shufflescope", "record", "--epochs", "2", "--", *launcher, name, *(script.given.arguments or ())]
    )
    required = f" with its {' and '.join(script.required_flags)}" * bool(script.required_flags)
    opening = shlex.join(["shufflescope", "open", recording])
    return f"To settle it, record a real run: `{command}`{required}, and then `{opening}`."

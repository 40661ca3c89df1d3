"""Python imports this at its start. It sets the recorder waiting, and then gives way to the user's own."""

import importlib
import importlib.util
import sys
from pathlib import Path


def _start() -> None:
    importlib.import_module("shufflescope_recorder.imports").wait_for_frameworks()
    here = Path(__file__).parent
    sys.path[:] = [each for each in sys.path if Path(each) != here]
    own = sys.modules.pop("sitecustomize")
    if importlib.util.find_spec("sitecustomize"):
        importlib.import_module("sitecustomize")
    sys.modules.setdefault("sitecustomize", own)


if __name__ == "sitecustomize":
    _start()

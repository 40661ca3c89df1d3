"""The last release, taken from git, so that both can be measured in the same run on a machine whose speed varies."""

import os
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

RELEASE = "0bb1ba1"
ROOT = Path(__file__).parents[2]


@contextmanager
def checked_out():
    """Yields the environment in which Python imports the release in place of this tree."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE, "app", "static", "templates"], cwd=ROOT)
        subprocess.run(["tar", "x", "-C", folder], input=archive, check=True)
        yield os.environ | {"PYTHONPATH": f"{folder}/app"}

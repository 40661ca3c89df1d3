"""Asks the real frameworks."""

import hashlib
import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

from shufflescope import Scenario
from shufflescope.core.operator import is_endless
from shufflescope.files.code_out import script

FIXTURES = Path(__file__).parents[1] / "fixtures" / "orders"


@contextmanager
def interpreter(python):
    """Yields a function that runs a script under `python`, and returns the JSON that it printed."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([python, Path(__file__).with_name("worker.py")], text=True, **pipes) as worker:

        def execute(code):
            execute.last = code
            print(json.dumps(code), file=worker.stdin, flush=True)
            return json.loads(worker.stdout.readline())

        yield execute


def real_order(execute, document):
    """Nothing here comes from our engine: even the length of an endless pipeline's epoch is counted for real."""
    scenario = Scenario.model_validate(document)
    steps = [scenario.steps_per_epoch] * scenario.replicas
    if scenario.steps_per_epoch is None and is_endless((op for op in scenario.pipeline if op.enabled), scenario.data):
        finite = [op for op in document["pipeline"] if op["op"] != "repeat" or op.get("count")]
        once = real_order(execute, document | {"pipeline": finite, "epochs": 1, "loop": "for", "restart": None})
        if "error" in once:
            return once
        steps = [max(1, len(stream["epochs"][0])) for stream in once["streams"] if stream["name"] == "train"]
    return execute(script(scenario, steps))


def outcome(order):
    """What a fixture keeps: the streams, the digest of long ones, or that it failed."""
    if "error" in order:
        return {"error": True}
    text = json.dumps(order["streams"], separators=(",", ":"), sort_keys=True)
    return {"streams": order["streams"]} if len(text) < 900 else {"sha256": hashlib.sha256(text.encode()).hexdigest()}

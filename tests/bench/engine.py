"""The engine against the real frameworks and against the release, in the same run."""

import json
import subprocess
import sys
import time
from functools import partial

import numpy as np

from shufflescope.core.limits import Limits
from shufflescope.core.meter import Meter
from shufflescope.web.job import JobRequest, Unfinished
from shufflescope.web.ui.sweep import next_plan
from tests.frameworks.real import interpreter
from tests.support.scenarios import batch, engineers_case, op, run, shuffle, sorted_classes, tf, torch

TIMED = """
import json, time
import numpy as np
{setup}
times = []
for _ in range(3):
    batches = {batches}
    start = time.perf_counter()
    epoch = list(batches)
    times.append(time.perf_counter() - start)
print(json.dumps([min(times), np.concatenate(epoch)[::997].tolist()]))
"""


# In a process of its own, so that the peak is this scenario's. A child's ru_maxrss would start at its parent's.
ALONE = """
import json, re, sys
from tests.bench.engine import best, everything
seconds = best(lambda: everything(json.loads(sys.argv[1])), 1)
print([seconds, int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024])
"""

THROUGH_THE_PUBLIC_API = """
import json, sys, timeit
from shufflescope import Scenario, simulate
def everything(document):
    result = simulate(Scenario.model_validate(document))
    return result.streams, result.metrics, result.findings
print([min(timeit.repeat(lambda: everything(each), number=1, repeat=7)) for each in json.loads(sys.argv[1])])
"""


def best(work, times=7):
    seconds = []
    for _ in range(times):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return min(seconds)


def order(document):
    return run(document).streams[0].epochs[0].ids


def everything(document):
    result = run(document)
    return result.streams, result.metrics, result.findings


def real_seconds(python, setup, batches, document):
    with interpreter(python) as execute:
        seconds, sample = execute(TIMED.format(setup=setup, batches=batches))
    assert sample == order(document)[::997].tolist(), "the two sides did not compute the same order"
    return seconds


def measure(python, released):
    yield from tfdata(python)
    yield from pytorch(python)
    yield from real_sizes()
    yield from against_release(released)


def against_release(released):
    """The two take turns, so that a slow spell of the machine falls on both."""
    cases = {
        "10**6 rows through tf.data": tf(10**6, shuffle(10**4), batch(256), epochs=1),
        "10**6 rows through a DataLoader": torch(10**6, epochs=1, batch_size=256, shuffle=True),
        "a million images on 8 replicas": engineers_case(cycle_length=128, buffer_size=1000),
        "1,000 sorted rows": tf(sorted_classes(1000, 100), shuffle(100), batch(4)),
    }
    command = [sys.executable, "-c", THROUGH_THE_PUBLIC_API, json.dumps(list(cases.values()))]
    rounds = [[json.loads(subprocess.check_output(command, env=env)) for env in (None, released)] for _ in range(4)]
    for what, ours, theirs in zip(cases, *np.min(rounds, axis=0), strict=True):
        yield f"time against the release's, with findings: {what}", ours / theirs, "x", "<= 1.05"


def real_sizes():
    engineers = engineers_case(cycle_length=128, buffer_size=1000)
    yield "a million images on 8 replicas: one epoch", best(lambda: everything(engineers), 3), "s", "<= 1"
    yield "  its sweep", best(lambda: sweep(engineers), 1), "s", "<= 20"
    for what, document, seconds, megabytes in [
        ("1,000 steps of 10**9 rows", tf(10**9, shuffle(10**4), batch(256), epochs=1, steps_per_epoch=1000), 0.3, 300),
        ("10**7 delivered rows", tf(sorted_classes(10**7, 1000), shuffle(10**4), batch(256), epochs=1), 3, 1500),
    ]:
        took, peak = json.loads(subprocess.check_output([sys.executable, "-c", ALONE, json.dumps(document)]))
        yield what, took * 1000, "ms", f"<= {seconds * 1000:.0f}"
        yield "  peak memory of the process", peak / 1e6, "MB", f"<= {megabytes}"


def sweep(document):
    body, progress = json.dumps({"scenario": document}).encode(), None
    while isinstance(answer := next_plan(JobRequest(body, {}, Meter(Limits()), progress)), Unfinished):
        progress = answer.progress


def pytorch(python):
    setup = "import torch; from torch.utils.data import *; from torch.utils.data.datapipes.iter import *"
    pipe = op("shuffle", buffer_size=10**4)
    cases = [
        ("DataLoader", "range(10**6)", torch(10**6, epochs=1, batch_size=256, shuffle=True), ">= 5"),
        (
            "DataPipe",
            "IterableWrapper(range(10**6)).shuffle()",
            torch(10**6, pipe, epochs=1, batch_size=256, dataset="datapipe"),
            None,
        ),
    ]
    for name, dataset, document, target in cases:
        batches = f"torch.manual_seed(0) and DataLoader({dataset}, batch_size=256, shuffle=True)"
        real, ours = real_seconds(python, setup, batches, document), best(partial(order, document))
        yield f"{name}, 10**6 rows: real", real * 1000, "ms", None
        yield f"{name}, 10**6 rows: our order", ours * 1000, "ms", None
        yield "  times as fast as real", real / ours, "x", target


def tfdata(python):
    million, ten_million = (tf(size, shuffle(10**4), batch(256), epochs=1) for size in (10**6, 10**7))
    batches = "tf.data.Dataset.range(10**6).shuffle(10**4, seed=42).batch(256).as_numpy_iterator()"
    real = real_seconds(python, "import tensorflow as tf", batches, million)
    ours, whole = best(lambda: order(million)), best(lambda: everything(million))
    yield "tf.data, 10**6 rows: real", real * 1000, "ms", None
    yield "tf.data, 10**6 rows: our order", ours * 1000, "ms", None
    yield "  times as fast as real", real / ours, "x", ">= 30"
    yield "  simulate, times as fast as real", real / whole, "x", ">= 15"
    yield "  ten times the rows: order", best(lambda: order(ten_million), 3) / ours, "x", "<= 12"
    yield "  ten times the rows: simulate", best(lambda: everything(ten_million), 3) / whole, "x", "<= 12"

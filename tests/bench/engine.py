"""The engine against the real frameworks, in the same run."""

import time
from functools import partial

from tests.frameworks.real import interpreter
from tests.support.scenarios import batch, op, run, shuffle, tf, torch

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


def measure(python):
    yield from tfdata(python)
    yield from pytorch(python)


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
    yield "  ten times the rows: order", best(lambda: order(ten_million), 3) / ours, "x", "<= 15"
    yield "  ten times the rows: simulate", best(lambda: everything(ten_million), 3) / whole, "x", "<= 15"

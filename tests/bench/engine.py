"""The engine against the real frameworks, in the same run."""

import time

from tests.frameworks.real import interpreter
from tests.support.scenarios import batch, run, shuffle, tf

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

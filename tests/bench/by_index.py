"""Grain against the real library, in its fastest way of reading: with no threads."""

from functools import partial

from tests.bench.engine import best, everything, order
from tests.frameworks.real import interpreter
from tests.support.scenarios import batch, grain, op

ROWS, WEIGHTS = 10**6, [0.4, 0.3, 0.2, 0.1]
SIZES = [round(ROWS * each) for each in WEIGHTS]
TIMED = """
import json, time
import grain, numpy as np
ds = {build}.batch(256)
start = time.perf_counter()
epoch = list(ds.to_iter_dataset(grain.ReadOptions(num_threads=0, prefetch_buffer_size=0)))
print(json.dumps([time.perf_counter() - start, np.concatenate(epoch)[::997].tolist()]))
"""
PARTS = ", ".join(f"grain.MapDataset.range({sum(SIZES[:at])}, {sum(SIZES[: at + 1])}).shuffle(42)" for at in range(4))
SOURCES = {"size": ROWS, "sources": [{"name": name, "size": size} for name, size in zip("abcd", SIZES, strict=True)]}
CASES = {
    "shuffle": (ROWS, [], f"grain.MapDataset.range({ROWS}).shuffle(42)"),
    "mix of four": (SOURCES, [op("mix", weights=WEIGHTS)], f"grain.MapDataset.mix([{PARTS}], {WEIGHTS})"),
}


def shuffled(data, *more):
    return grain(data, op("shuffle", seed=42), *more, batch(256), epochs=1)


def measure(python, released):
    for name, (data, mix, build) in CASES.items():
        document = shuffled(data, *mix)
        with interpreter(python) as execute:
            real, sample = execute(TIMED.format(build=build))
        assert sample == order(document)[::997].tolist(), "the two sides did not compute the same order"
        whole = best(partial(everything, document))
        yield f"Grain, {name}, 10**6 rows: real", real * 1000, "ms", None
        yield "  our order", best(partial(order, document)) * 1000, "ms", None
        yield "  simulate", whole * 1000, "ms", "<= 1000"
        yield "  simulate, times as fast as real", real / whole, "x", ">= 10"
    small, large = (best(partial(everything, shuffled(rows))) for rows in (ROWS, 10 * ROWS))
    yield "Grain, shuffle: 10**7 rows against 10**6", large / small, "x", "<= 12"

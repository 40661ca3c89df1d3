"""Four sources through sample_from_datasets, against TensorFlow."""

from tests.bench.engine import best, everything, order, real_seconds
from tests.support.scenarios import batch, op, shuffle, tf

WEIGHTS = [0.4, 0.3, 0.2, 0.1]
SOURCES = """
import tensorflow as tf
starts = [0, 400_000, 700_000, 900_000, 10**6]
def sources():  # anew for each timing, or it would be a later epoch's order
    return [tf.data.Dataset.range(*ids).shuffle(10**4, seed=42) for ids in zip(starts, starts[1:])]
"""


def mixture(size):
    sources = [{"name": str(each), "size": round(size * each)} for each in WEIGHTS]
    join = op("sample_from_datasets", weights=WEIGHTS, seed=1)
    return tf({"size": size, "sources": sources}, shuffle(10**4), join, batch(256), epochs=1)


def measure(python, released):
    million, ten_million = mixture(10**6), mixture(10**7)
    batches = f"tf.data.Dataset.sample_from_datasets(sources(), {WEIGHTS}, seed=1).batch(256).as_numpy_iterator()"
    real = real_seconds(python, SOURCES, batches, million)
    ours, whole = best(lambda: order(million)), best(lambda: everything(million))
    yield "tf.data, 10**6 rows from four sources: real", real * 1000, "ms", None
    yield "  ours, with findings", whole * 1000, "ms", "<= 1000"
    yield "  times as fast as real", real / whole, "x", ">= 10"
    yield "  ten times the rows: order", best(lambda: order(ten_million), 3) / ours, "x", "<= 12"
    yield "  ten times the rows: simulate", best(lambda: everything(ten_million), 3) / whole, "x", "<= 12"

"""Hugging Face's interleave_datasets over four sources, against the real library."""

from functools import partial

from tests.bench.engine import best, everything, order
from tests.bench.streaming import ROWS, TIMED
from tests.frameworks.real import interpreter
from tests.support.scenarios import op, shuffle, streamed

SOURCES, FILES = 4, 5
JOIN = {"probabilities": [0.4, 0.3, 0.2, 0.1], "seed": 42, "stopping_strategy": "all_exhausted_without_replacement"}
BUILD = f"""
    import datasets
    datasets.config.SLEEP_TIME_ON_THREADS_SHUTDOWN = 0
    for path, rows in zip(paths, parts):
        datasets.Dataset.from_dict({{"id": rows}}).to_parquet(path)
    own = [paths[start : start + {FILES}] for start in range(0, len(paths), {FILES})]
    sources = [datasets.load_dataset("parquet", data_files=each, split="train", streaming=True) for each in own]
    dataset = datasets.interleave_datasets([each.shuffle(seed=42, buffer_size=10_000) for each in sources], **{JOIN})
"""


def measure(python, released):
    sources = [{"name": str(number), "size": ROWS // SOURCES, "files": FILES} for number in range(SOURCES)]
    pipeline = [shuffle(10**4), op("interleave_datasets", **JOIN)]
    document = streamed("huggingface", {"size": ROWS, "sources": sources}, *pipeline, epochs=1, batch_size=256)
    with interpreter(python) as execute:
        real, sample = execute(TIMED.format(rows=ROWS, files=SOURCES * FILES, build=BUILD, suffix="parquet", key="id"))
    assert sample == order(document)[::997].tolist(), "the two sides did not compute the same order"
    ours, whole = best(partial(order, document)), best(partial(everything, document))
    yield "interleave_datasets, 10**6 rows from four sources: real", real * 1000, "ms", None
    yield "  our order", ours * 1000, "ms", "<= 1000"
    yield "  simulate", whole * 1000, "ms", "<= 1000"
    yield "  simulate, times as fast as real", real / whole, "x", ">= 10"

"""Short ways to write scenarios and read their results."""

import json
from urllib.parse import quote

from shufflescope import Limits, Scenario, simulate
from shufflescope.analysis.measures import Measures
from shufflescope.core.meter import Meter
from shufflescope.frameworks import execute


def op(name, **arguments):
    return {"op": name, **arguments}


def shuffle(buffer_size, seed=42, **more):
    return op("shuffle", buffer_size=buffer_size, seed=seed, **more)


def batch(batch_size, **more):
    return op("batch", batch_size=batch_size, **more)


def repeat(count=None):
    return op("repeat", count=count)


def take(count):
    return op("take", count=count)


def tf(data, *pipeline, **fields):
    """`data` is a size, or the whole object."""
    return {"data": {"size": data} if isinstance(data, int) else data, "pipeline": list(pipeline), **fields}


def torch(data, *pipeline, seed=0, replicas=1, epochs=3, **loader):
    return tf(data, *pipeline, framework="pytorch", global_seed=seed, replicas=replicas, epochs=epochs, loader=loader)


def grain(data, *pipeline, **fields):
    return tf(data, *pipeline, framework="grain", **fields)


def streamed(framework, data, *pipeline, replicas=1, epochs=3, **loader):
    """A size stands for so many rows in eight shards."""
    data = {"size": data, "files": 8} if isinstance(data, int) else data
    return tf(data, *pipeline, framework=framework, replicas=replicas, epochs=epochs, loader={"batch_size": 8} | loader)


def sorted_classes(size, classes, **more):
    return {"size": size, "labels": {"classes": classes}, **more}


def engineers_case(cycle_length, buffer_size, **data):
    """A million sorted images in files, on eight replicas."""
    rows = sorted_classes(1_280_000, 1000, files=1024, row_bytes=150_000, **data)
    reading = [shuffle(1024), op("shard"), op("interleave", cycle_length=cycle_length)]
    mixing = [shuffle(buffer_size)] if buffer_size else []
    return tf(rows, *reading, *mixing, batch(64), epochs=1, replicas=8, memory_budget=16 * 10**9)


def run(document):
    return simulate(Scenario.model_validate(document))


def measured(document):
    return Measures(execute(Scenario.model_validate(document), Meter(Limits())))


def findings(document):
    return {finding.code: finding for finding in run(document).findings}


def problems(document):
    return {finding.code for finding in run(document).findings if finding.severity == "problem"}


def epochs(document, stream=0):
    return [epoch.tolist() for epoch in run(document).streams[stream].epochs]


def link(document):
    return f"#s={quote(json.dumps(document))}"


THIRTEEN = {"size": 13, "start": 1}
OPENING = tf(THIRTEEN, shuffle(13), batch(4), repeat())
# As TensorFlow prints it.
OPENING_EPOCHS = [
    [[9, 13, 10, 12], [5, 3, 11, 4], [7, 2, 6, 8], [1]],
    [[13, 5, 4, 6], [12, 1, 3, 11], [7, 8, 9, 10], [2]],
    [[11, 9, 12, 6], [10, 8, 13, 2], [5, 3, 1, 7], [4]],
]


def sourced(data=None, **sizes):
    """sourced(web=90, code=10). A size may be a pair of rows and files."""
    pairs = {name: size if isinstance(size, tuple) else (size, 1) for name, size in sizes.items()}
    sources = [{"name": name, "size": size, "files": files} for name, (size, files) in pairs.items()]
    return {"size": sum(each["size"] for each in sources), "sources": sources, **(data or {})}

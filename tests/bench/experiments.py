"""The panes Accuracy and Where rows land, from the request to the last line of the answer."""

import subprocess
import time
from statistics import median

from tests.support.scenarios import batch, engineers_case, shuffle, sorted_classes, tf
from tests.support.server import connect, live_server

LARGE = {
    "1.28 million rows on 8 replicas": engineers_case(16, 10_000),
    "a million rows, 3 epochs": tf(sorted_classes(10**6, 1000), shuffle(10**5), batch(64)),
    "12 million rows, fully shuffled": tf(sorted_classes(12 * 10**6, 1000), shuffle(12 * 10**6), batch(64), epochs=1),
}


def measure(python, released):
    with live_server(stderr=subprocess.DEVNULL) as (url, _), connect(url) as client:

        def seconds(route, scenario):
            start = time.perf_counter()
            client.post(f"/ui/{route}", json={"scenario": scenario}, timeout=60).raise_for_status()
            return time.perf_counter() - start

        def training(rows, buffer):
            return seconds("training", tf(sorted_classes(rows, 100), shuffle(buffer), batch(4)))

        yield "training: the server's first, which starts a process", 1000 * training(1000, 9), "ms", None
        times = [training(1000, buffer) for buffer in range(10, 31)]
        yield "training: 1,000 rows, batches of 4, 3 epochs; another buffer", 1000 * median(times), "ms", "<= 300"
        times = [training(rows, 10) for rows in range(1001, 1008)]
        yield "training: the same, with other data", 1000 * median(times), "ms", "<= 300"
        seconds("training", tf(sorted_classes(10**6, 9), batch(64)))  # starts the heavy lane's process
        for name, scenario in LARGE.items():
            yield f"training: {name}", seconds("training", scenario), "s", "<= 3"
        times = [seconds("seeds", tf(100, shuffle(buffer), batch(4))) for buffer in range(10, 15)]
        yield "1,000 seeds of 100 rows", median(times), "s", "<= 1"

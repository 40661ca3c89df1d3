"""The slowest and largest requests that we know of, posted to a server with the default settings."""

import json
import re
import subprocess
import time
from functools import partial
from pathlib import Path

import httpx2

from tests.bench.room import processes
from tests.support.scenarios import batch, grain, op, repeat, shuffle, sorted_classes, streamed, take, tf, torch
from tests.support.server import live_server

M = 10**6
CLASSES = sorted_classes(12 * M, 1000)
PIPE = {"dataset": "datapipe"}
HF, WDS, READ = partial(streamed, "huggingface"), partial(streamed, "webdataset"), op("tarfile_to_samples")
BY_INDEX = op("shuffle", seed=42)
JOIN = op("sample_from_datasets", seed=1)
INTERLEAVE = partial(op, "interleave_datasets", stopping_strategy="all_exhausted_without_replacement")
BY_STATE = {"restart": {"epoch": 0, "step": 9, "restore": "state"}}


def sources(count, size, files=1):
    return {"size": count * size, "sources": [{"name": str(at), "size": size, "files": files} for at in range(count)]}


SCENARIOS = {
    "12 million rows, sorted": tf(CLASSES, shuffle(100), batch(64), epochs=1),
    "a full shuffle of them": tf(CLASSES, shuffle(12 * M), batch(64), epochs=1),
    "batches of one": tf(sorted_classes(6 * M, 1000), shuffle(M), batch(1), epochs=2),
    "nested batches of one": tf(12 * M, *[batch(1)] * 49, epochs=1),
    "shuffled nested batches": tf(4 * M, batch(1), batch(1), *[shuffle(4 * M)] * 30, epochs=1),
    "a chain of full shuffles": tf(12 * M, *[shuffle(12 * M)] * 50, epochs=1),
    "full buffers that stay full": tf(10**9, *[shuffle(4 * M)] * 5, steps_per_epoch=1000, epochs=1000),
    "a buffer larger than all that is read": tf(10**9, shuffle(23 * M), batch(9), steps_per_epoch=10**4),
    "mixing passes": tf(sorted_classes(M, 10), repeat(), shuffle(8 * M), batch(64), epochs=11),
    "tiny passes": tf(
        sorted_classes(2, 2), shuffle(2, reshuffle_each_iteration=False), repeat(19_000), batch(2), epochs=1
    ),
    "tiny passes through a deep chain": tf(2, *[shuffle(2), batch(1), op("unbatch")] * 16, repeat(19_000), epochs=1),
    "tiny passes, mixed": tf(3, repeat(), shuffle(9), batch(2), steps_per_epoch=28, epochs=1000),
    "many epochs with validation": tf(
        sorted_classes(11_000, 999), shuffle(99), op("split", train=9000), batch(8), epochs=1000
    ),
    "many replicas": tf(
        sorted_classes(600, 9), shuffle(600, seed_per_replica=True), batch(7), replicas=1024, epochs=19
    ),
    "many replicas that shard": tf(M, shuffle(M), op("shard"), batch(8), replicas=1024, epochs=1),
    "large replicas that overlap": tf(
        sorted_classes(M, 99), shuffle(M, None), repeat(2), batch(9), replicas=3, epochs=2
    ),
    "a file for each row": tf({"size": 6 * M, "files": 6 * M}, op("interleave", cycle_length=M), epochs=1),
    "empty files": tf({"size": 9, "files": 10**9}, op("interleave", cycle_length=1000), take(10)),
    "a wide interleave, step by step": tf(
        {"size": 10**9, "files": M}, op("interleave", cycle_length=10**5), steps_per_epoch=99, epochs=1000
    ),
    "caches": tf(12 * M, *[op("cache"), shuffle(9)] * 25, epochs=1),
    "32 sources, drawn by weight": tf(sources(32, 375_000), shuffle(9), JOIN, batch(64), epochs=1),
    "sources that are hardly ever drawn": tf(sources(3, 9999), JOIN | {"weights": [1, 1e-9, 1e-9]}),
    "32 tiny sources of files, repeated": tf(
        sources(32, 2), op("interleave", cycle_length=1), shuffle(2), JOIN, repeat(19_000), epochs=1
    ),
    "a checkpoint of a full buffer": tf(
        5 * M, shuffle(5 * M), op("map"), epochs=2, restart={"epoch": 0, "step": 9, "restore": "state"}
    ),
    "skipping": tf(10**12, op("skip", count=10**11), take(1)),
    "5 million classes, pre-shuffled": tf(
        sorted_classes(12 * M, 5 * M, preshuffle_seed=1, files=99), batch(999), epochs=1
    ),
    "many workers": torch(9, op("shuffle"), **PIPE, num_workers=256, replicas=1024),
    "a full DataPipe buffer": torch(4 * M, op("shuffle", buffer_size=4 * M), **PIPE, epochs=1, batch_size=9),
    "unsharded workers": torch(sorted_classes(M, 9), dataset="iterable", num_workers=4, replicas=3, epochs=1),
    "the balanced sampler": torch(CLASSES, sampler={"kind": "balanced"}, batch_size=64, epochs=1),
    "weighted sources, split at random": torch(
        {"size": 8 * M, "sources": [{"name": name, "size": 4 * M} for name in "ab"]}
        | {"split": {"train": 7 * M, "permutation": "numpy", "seed": 1}},
        sampler={"kind": "weighted", "weights": [1, 9]},
        epochs=1,
    ),
    "a saved order, late in the job": torch(9999, shuffle=True, num_workers=2, epochs=1000)
    | {"restart": {"epoch": 999, "step": 1, "restore": "state"}},
    "tiny permutations": torch(1, sampler={"kind": "random", "num_samples": 12 * M}, epochs=1),
    "a stream of 12 million rows": HF(CLASSES | {"files": 1000}, op("map"), shuffle(12 * M), epochs=1),
    "a stream with a buffer of two": HF(2 * M, shuffle(2), epochs=1),
    "lanes within lanes": HF({"size": M, "files": M}, *[shuffle(9, max_buffer_input_shards=999)] * 9, epochs=1),
    "a stream in many workers": HF({"size": 999, "files": 999}, *[shuffle(9)] * 9, num_workers=256, replicas=1024),
    "a stream of tiny passes": HF({"size": 3}, repeat(19_000), shuffle(2), epochs=1),
    "a stream's source that is hardly ever drawn": HF(
        sources(32, 9), INTERLEAVE(probabilities=[1 / 31] * 31 + [1e-12], seed=1), epochs=1
    ),
    "a stream's join in lanes": HF(
        sources(32, 999, 999), INTERLEAVE(), *[shuffle(9, max_buffer_input_shards=999)] * 9, epochs=1
    ),
    "a stream's join of many shards": HF(sources(2, 10**9, 10**7), INTERLEAVE(), take(5), epochs=999),
    "a stream's saved state": HF({"size": 3 * M, "files": 99}, op("map"), *[shuffle(M)] * 2, epochs=1) | BY_STATE,
    "a stream's saved lanes": HF({"size": 9999, "files": 9999}, shuffle(9, max_buffer_input_shards=9999)) | BY_STATE,
    "shards of 12 million rows": WDS(CLASSES | {"files": 1000}, READ, op("shuffle", bufsize=10**4), epochs=1),
    "a buffer that grows throughout": WDS(8 * M, READ, op("shuffle", bufsize=8 * M), epochs=1),
    "many small buffers": WDS(499, READ, *[op("shuffle")] * 40, num_workers=256, replicas=1024),
    "many buffers of a few thousand": WDS(4100, READ, *[op("shuffle", bufsize=2050)] * 40, num_workers=256),
    "12 million rows by index": grain(CLASSES, BY_INDEX, batch(64), epochs=1),
    "a chain of ciphers": grain(4**11 + 2, *[BY_INDEX] * 50, epochs=1),
    "a cipher's table for each pass": grain(3, BY_INDEX, repeat(19_000), epochs=1),
    "a cipher for each row": grain(10**5, BY_INDEX, repeat(), BY_INDEX, epochs=1),
    "a pass for each row": grain(2 * M, repeat(), BY_INDEX, batch(64), epochs=1),
    "indices beyond 64 bits": grain(99, *[repeat(), take(999)] * 24, repeat(), steps_per_epoch=M, epochs=1),
    "a mix of 32 sources": grain(
        {"size": 32 * 10**5, "sources": [{"name": str(each), "size": 10**5} for each in range(32)]},
        *[BY_INDEX, repeat(), op("mix", weights=[1e15] * 31 + [1])],
        steps_per_epoch=M,
        epochs=1,
    ),
}
VIEW = {"tab": "seen", "picture": "positions", "colour": "file"}
# The route, and a function that makes its body.
OTHERS = {
    "2 million steps, written out": ("api/v1/order", lambda: tf(2 * M, batch(1), epochs=1)),
    "30 million labels": (
        "api/v1/simulate",
        lambda: b'{"data":{"size":30000001,"labels":{"values":[' + b"1," * 30_000_000 + b"2]}}}",
    ),
    "12 million names": (
        "api/v1/simulate",
        lambda: b'{"epochs":1,"data":{"size":12000000,"labels":{"values":[' + b'"ab",' * 11_999_999 + b"2]}}}",
    ),
    "2 million records": ("ui/labels", lambda: b'{"id": "abc", "label": "cat"}\n' * 2_000_000),
    "a wide CSV": ("ui/labels", lambda: b"a,b,c,d,e,label\n" + b"ab,cd,ef,gh,ij,k\n" * 1_900_000),
    "a CSV of 785 columns": ("ui/labels", lambda: b"label" + b",p" * 784 + (b"\n1" + b",0" * 784) * 40_000),
    "a log of 290,000 lines": ("ui/log", lambda: b"[1 2 3 4 5 6 7 8 9 1 2 3 4 5 6]\n" * 290_000),
    "a log of 16,000 digits and a minus": ("ui/log", lambda: b"1" * 16_000 + b"-"),
    "a log that is one bracket of two million ones": ("ui/log", lambda: b"[" + b"1 " * (2 * M) + b"]"),
    "CSV out": ("ui/csv", lambda: {"scenario": tf(sorted_classes(4 * M, 9))}),
    "six large orders": ("ui/compare", lambda: {"scenario": tf(sorted_classes(1_500_000, 9))}),
    "long code": ("api/v1/import", lambda: {"code": "x = [f(a, b) + c.d for e in g]\n" * 9_600}),
}


def requests():
    for name, scenario in SCENARIOS.items():
        yield f"{name}, simulated", "api/v1/simulate", scenario
        yield f"{name}, drawn", "ui/view", {"scenario": scenario, **VIEW}
        yield f"{name}, in Flow", "ui/flow", {"scenario": scenario, "step": 10**9}
        if "labels" in scenario["data"]:
            yield f"{name}, trained", "ui/training", {"scenario": scenario}
    for name, (route, body) in OTHERS.items():
        yield name, route, body()


def peak_bytes(pid):
    """Of the largest process of a server."""
    found = (re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{each}/status").read_text()) for each in processes(pid))
    return max(int(each[1]) * 1024 for each in found if each)


def results():
    """Each request's name, seconds and status, with the peak memory so far. A log is drawn once it is read."""
    with live_server(stderr=subprocess.DEVNULL) as (url, server), httpx2.Client(trust_env=False, timeout=60) as client:

        def post(name, route, body):
            content, start = body if isinstance(body, bytes) else json.dumps(body), time.perf_counter()
            reply = client.post(f"{url}/{route}", content=content)
            assert reply.status_code in (200, 422), (name, reply.status_code)
            yield name, time.perf_counter() - start, peak_bytes(server.pid), reply.status_code
            if route == "ui/log" and reply.is_success:
                yield from post(f"{name}, drawn", "ui/view", {"scenario": tf(9), "packed_log": reply.json()["packed"]})

        for request in requests():
            yield from post(*request)


def measure(python, released):
    found = list(results())
    slowest, largest = (max(found, key=lambda each, column=column: each[column]) for column in (1, 2))
    yield f"slowest of {len(found)}: {slowest[0]}", slowest[1], "s", "<= 10"
    yield f"largest: {largest[0]}", largest[2] / 1e6, "MB", "<= 2000"


if __name__ == "__main__":
    for name, seconds, peak, status in results():
        print(f"{seconds:5.1f} s {peak / 1e6:5.0f} MB {status} {name}", flush=True)

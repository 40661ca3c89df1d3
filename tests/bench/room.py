"""A room of students on loopback, alone and beside two clients that post ten million rows again and again."""

import asyncio
import json
import os
import random
import re
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import quantiles

from shufflescope.document import to_document
from shufflescope.lessons.library import load_library
from tests.support.scenarios import batch, shuffle, sorted_classes, tf
from tests.support.server import live_server

MOVES_A_SECOND, SECONDS = 5, 20
# Only what the release can run too, or it would be timed on refusing them.
SCENARIOS = [
    to_document(scenario)
    for scenario in (each.source.scenario for each in load_library().builtin)
    if scenario.data.size <= 5000 and not (scenario.data.sources or scenario.restart or scenario.framework == "grain")
]


class Client:
    """Posts in bare HTTP, since the clients share the two cores with the server. It connects as a browser does."""

    def __init__(self, port):
        self._port, self._connection = port, None

    async def post(self, route, document):
        self._connection = self._connection or await asyncio.open_connection("127.0.0.1", self._port)
        reader, writer = self._connection
        body = json.dumps(document).encode()
        writer.write(f"POST {route} HTTP/1.1\r\nHost: bench\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body)
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        if b"connection: close" in head:
            self.close()
        return int(head.split()[1])

    def close(self):
        if self._connection:
            self._connection[1].close()
        self._connection = None


def moved(scenario, rng):
    """The scenario with its buffer slider moved, or its batch slider if it has no buffer."""
    scenario = json.loads(json.dumps(scenario))
    buffers = [op for op in scenario["pipeline"] if op["op"] == "shuffle"]
    if buffers:
        buffers[0]["buffer_size"] = rng.randint(1, 2 * scenario["data"]["size"])
    else:
        scenario["loader"]["batch_size"] = rng.randint(2, 16)
    return scenario


async def student(port, number, moves, times, statuses):
    rng, scenario = random.Random(number), SCENARIOS[number % len(SCENARIOS)]
    client, start = Client(port), time.perf_counter() + rng.random()
    for move in range(MOVES_A_SECOND * SECONDS):
        due = start + move / MOVES_A_SECOND
        await asyncio.sleep(due - time.perf_counter())
        if time.perf_counter() - start > 2 * SECONDS:  # hopelessly behind
            break
        statuses.append(await client.post("/ui/view", moves(moved(scenario, rng), number)))
        times.append(time.perf_counter() - due)  # from when it was due, so that falling behind counts
    client.close()


def on_equal_screens(scenario, student):
    """As in a computer room: two students on the same lesson may make the same request."""
    return {"scenario": scenario}


def never_equal(scenario, student):
    return {"scenario": scenario, "size": [900 + student, 240], "nonce": random.random()}


async def engineer(port, statuses):
    client, end = Client(port), time.perf_counter() + SECONDS
    while time.perf_counter() < end:
        heavy = tf(sorted_classes(10**7, 1000), shuffle(10**4, random.randrange(10**6)), batch(256), epochs=1)
        statuses.append(await client.post("/api/v1/simulate", heavy))
    client.close()


def processes(pid):
    """A process and all below it."""
    files = Path(f"/proc/{pid}/task").glob("*/children")
    return [pid, *(each for file in files for child in file.read_text().split() for each in processes(int(child)))]


def megabytes(pid):
    found = (re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{each}/status").read_text()) for each in processes(pid))
    return sum(int(each[1]) / 1000 for each in found if each)


def processor_seconds(pid):
    stats = (Path(f"/proc/{each}/stat").read_text().rpartition(")")[2].split() for each in processes(pid))
    return sum(int(each[11]) + int(each[12]) for each in stats) / os.sysconf("SC_CLK_TCK")


@dataclass
class Round:
    slowest_twentieth: float  # ms
    errors: int
    processor: float  # ms for each student's request


def one_round(server, students=30, engineers=0, moves=on_equal_screens):
    url, process = server
    port, times, statuses = int(url.rpartition(":")[2]), [], []

    async def room():
        clients = [student(port, number, moves, times, statuses) for number in range(students)]
        await asyncio.gather(*clients, *(engineer(port, statuses) for _ in range(engineers)))

    before = processor_seconds(process.pid)
    asyncio.run(room())
    spent = processor_seconds(process.pid) - before
    return Round(
        1000 * quantiles(times, n=20)[-1], sum(status != 200 for status in statuses), 1000 * spent / len(times)
    )


def fresh_round(env=None, workers=None, **options):
    """On a server that has just started, and so remembers no answers."""
    with live_server(workers=workers, stderr=subprocess.DEVNULL, env=env) as server:
        return one_round(server, **options)


def measure(python, released):
    theirs, ours = fresh_round(released), fresh_round()
    theirs_unshared, unshared = fresh_round(released, moves=never_equal), fresh_round(moves=never_equal)
    yield "30 students: 95% within", ours.slowest_twentieth, "ms", "<= 100"
    yield "  the release", theirs.slowest_twentieth, "ms", None
    yield "  if no two requests are equal", unshared.slowest_twentieth, "ms", "<= 100"
    yield "    the release", theirs_unshared.slowest_twentieth, "ms", None
    yield "    processor time for such a request", unshared.processor, "ms", None
    yield "      against the release's", unshared.processor / theirs_unshared.processor, "x", None
    with live_server(workers=None, stderr=subprocess.DEVNULL) as server:
        crowded, before = one_round(server, engineers=2), megabytes(server[1].pid)
        later, after = one_round(server, engineers=2), megabytes(server[1].pid)
    yield "30 students beside two heavy clients: 95% within", crowded.slowest_twentieth, "ms", "<= 300"
    theirs_crowded = fresh_round(released, engineers=2)
    yield "  the release", theirs_crowded.slowest_twentieth, "ms", None
    yield "  memory of all processes after a second such round", after, "MB", None
    yield "    against that after the first", after / before, "x", "<= 1.1"
    many = {workers: fresh_round(workers=workers, students=100) for workers in (1, 2)}
    for workers, each in many.items():
        yield f"100 students, --workers {workers}: 95% within", each.slowest_twentieth, "ms", None
    rounds = ours, theirs, unshared, theirs_unshared, crowded, later, theirs_crowded, *many.values()
    yield "errors in all rounds, the release's too", sum(each.errors for each in rounds), "", "<= 0"

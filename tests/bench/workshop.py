"""A room of thirty on loopback, alone and beside two clients that post ten million rows again and again."""

import asyncio
import json
import random
import re
import subprocess
import time
from pathlib import Path
from statistics import quantiles

from shufflescope.lessons.library import load_library
from tests.support.scenarios import batch, shuffle, sorted_classes, tf
from tests.support.server import live_server

CLIENTS, MOVES_A_SECOND, SECONDS = 30, 5, 20
HEAVY = tf(sorted_classes(10**7, 1000), shuffle(10**4), batch(256), epochs=1)


async def post(connection, route, document):
    """Bare HTTP, since the clients share the two cores with the server."""
    reader, writer = connection
    body = json.dumps(document).encode()
    writer.write(f"POST {route} HTTP/1.1\r\nHost: bench\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body)
    head = await reader.readuntil(b"\r\n\r\n")
    await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
    return int(head.split()[1])


def moved(scenario, rng):
    """With its buffer slider moved, or its batch slider if it has no buffer."""
    scenario = json.loads(json.dumps(scenario))
    buffers = [op for op in scenario["pipeline"] if op["op"] == "shuffle"]
    if buffers:
        buffers[0]["buffer_size"] = rng.randint(1, 2 * scenario["data"]["size"])
    else:
        scenario["loader"]["batch_size"] = rng.randint(2, 16)
    return scenario


async def student(port, scenario, rng, times, statuses):
    connection, start = await asyncio.open_connection("127.0.0.1", port), time.perf_counter() + rng.random()
    for move in range(MOVES_A_SECOND * SECONDS):
        due = start + move / MOVES_A_SECOND
        await asyncio.sleep(due - time.perf_counter())
        statuses.append(await post(connection, "/ui/view", {"scenario": moved(scenario, rng)}))
        times.append(time.perf_counter() - due)  # from when it was due, so that falling behind counts
    connection[1].close()


async def engineer(port, statuses):
    connection, end = await asyncio.open_connection("127.0.0.1", port), time.perf_counter() + SECONDS
    while time.perf_counter() < end:
        statuses.append(await post(connection, "/api/v1/simulate", HEAVY))
    connection[1].close()


async def room(port, engineers):
    scenarios = [
        lesson.page["scenario"] for lesson in load_library().builtin if lesson.source.scenario.data.size <= 5000
    ]
    times, statuses = [], []
    students = [student(port, scenarios[i % len(scenarios)], random.Random(i), times, statuses) for i in range(CLIENTS)]
    await asyncio.gather(*students, *(engineer(port, statuses) for _ in range(engineers)))
    return 1000 * quantiles(times, n=20)[-1], sum(status != 200 for status in statuses)


def resident(pid):
    """Megabytes of a process and all below it."""
    children = [
        int(child) for path in Path(f"/proc/{pid}/task").glob("*/children") for child in path.read_text().split()
    ]
    own = re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return (int(own[1]) / 1000 if own else 0) + sum(map(resident, children))


def measure(python):
    for workers in ("1", "2"):
        with live_server("--workers", workers, stderr=subprocess.DEVNULL) as (url, process):
            yield from rounds(int(url.rpartition(":")[2]), process.pid, f"workshop, --workers {workers}")


def rounds(port, pid, name):
    memory = []
    for what, engineers, target in [("alone", 0, 100), ("beside heavy requests", 2, 300), ("the same again", 2, 300)]:
        slow, errors = asyncio.run(room(port, engineers))
        yield f"{name}, {what}: 95% within", slow, "ms", f"<= {target}"
        yield "  errors", errors, "", "<= 0"
        memory.append(resident(pid))
    yield "  memory afterwards, all processes", memory[2], "MB", None
    yield "  against that after the round before", memory[2] / memory[1], "x", "<= 1.1"

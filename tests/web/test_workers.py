"""Several workers: how many, how they share the clients, and how they end."""

import asyncio
import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from shufflescope.web.app import create_app
from shufflescope.web.cores import default_workers
from shufflescope.web.settings import Settings
from tests.support.scenarios import tf
from tests.support.server import connect, live_server

V1 = "4:memory:/docker/1\n2:cpu,cpuacct:/docker/1"  # a container sees its own group at the top


@pytest.mark.parametrize(
    ("cores", "groups", "files", "workers"),
    [
        (2, None, {}, 2),
        (64, "0::/", {"cpu.max": "max 100000", "memory.max": "max"}, 4),
        (64, "0::/", {"cpu.max": "150000 100000"}, 2),
        (64, "0::/a/b", {"a/cpu.max": "50000 100000", "a/b/cpu.max": "max 100000"}, 1),
        (64, "0::/", {"memory.max": str(15 * 2**30)}, 3),
        (64, "0::/", {"memory.max": str(2**29)}, 1),
        (64, V1, {"cpu,cpuacct/cpu.cfs_quota_us": "300000", "cpu,cpuacct/cpu.cfs_period_us": "100000"}, 3),
        (64, V1, {"cpu,cpuacct/cpu.cfs_quota_us": "-1", "cpu,cpuacct/cpu.cfs_period_us": "100000"}, 4),
        (64, V1, {"memory/memory.limit_in_bytes": str(10**10)}, 2),
    ],
)
def test_the_default_follows_the_cores_and_a_containers_limits(tmp_path, monkeypatch, cores, groups, files, workers):
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: range(cores), raising=False)
    texts = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (texts | {"proc/self/cgroup": groups} if groups else {}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert default_workers(Settings.heavy_jobs, tmp_path) == workers


@pytest.mark.parametrize(("workers", "clients", "moved"), [(2, 6, True), (2, 1, False), (1, 6, False)])
def test_a_worker_with_a_queue_sends_clients_on_to_the_others(workers, clients, moved):
    async def ask():
        transport = httpx2.ASGITransport(create_app(Settings(workers=workers)))
        async with httpx2.AsyncClient(transport=transport, base_url="http://test") as client:
            return await asyncio.gather(*(client.post("/api/v1/order", json=tf(1 + each)) for each in range(clients)))

    with ThreadPoolExecutor(1) as thread:  # Playwright may hold this thread's event loop
        replies = thread.submit(asyncio.run, ask()).result()
    assert {reply.status_code for reply in replies} == {200}
    assert any(reply.headers.get("connection") == "close" for reply in replies) == moved
    assert not all("connection" in reply.headers for reply in replies)


@pytest.mark.full
@pytest.mark.parametrize(
    ("send", "number", "status"),
    [(os.killpg, signal.SIGINT, 0), (os.killpg, signal.SIGHUP, -signal.SIGHUP), (os.kill, signal.SIGKILL, -9)],
    ids=["Ctrl+C", "a closed terminal", "killed"],
)
def test_no_worker_outlives_the_server(send, number, status):
    def as_in_a_terminal():
        os.setsid()
        for each in (signal.SIGINT, signal.SIGHUP):
            signal.signal(each, signal.SIG_DFL)

    with live_server(workers=2, stderr=subprocess.PIPE, preexec_fn=as_in_a_terminal) as (url, process):
        with connect(url) as client:
            client.post("/ui/log", content="[1 2]\n[3 4]").raise_for_status()
        send(process.pid, number)
        log = process.communicate(timeout=60)[1]  # it ends once no process holds the pipe
    assert (process.returncode, "Traceback" in log) == (status, False)

"""`/metrics`: what it counts, what it never holds, and that several workers add up."""

import json
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from prometheus_client.parser import text_string_to_metric_families

from shufflescope import Limits
from shufflescope.web import lanes, worker
from shufflescope.web.app import create_app
from shufflescope.web.metrics_folder import metrics_folder
from shufflescope.web.settings import Settings
from tests.support.scenarios import OPENING, tf
from tests.support.server import connect, live_server
from tests.web.test_lanes import NO_WORK_LIMIT, endless_request


def figures(client, name):
    """By the values of their labels."""
    text = client.get("/metrics", headers={"Connection": "close"}).text  # so that any worker may answer the next
    samples = [each for family in text_string_to_metric_families(text) for each in family.samples]
    return {" ".join(each.labels.values()): each.value for each in samples if each.name == f"shufflescope_{name}"}


def soon(check):
    for _ in range(600):
        if check():
            return True
        time.sleep(0.05)
    return False


@pytest.fixture
def fresh(client):
    with TestClient(create_app(Settings(Limits(body_bytes=5000)), client.app.state.library)) as fresh:
        yield fresh


def test_requests_count_by_route_and_status_and_leave_nothing_of_their_own(fresh):
    fresh.post("/api/v1/order?secret=1", json=OPENING)
    fresh.post("/api/v1/order", json=OPENING, headers={"User-Agent": "secret"})
    fresh.post("/ui/view", json={"secret": 1})
    fresh.post("/ui/view", content="secret" * 1000)
    fresh.head("/healthz")
    fresh.request("SECRET", "/healthz")
    for path in ("/secret", "/ui/secret", "/lessons/secret", "/static/secret/icon.svg"):
        fresh.get(path)
    assert figures(fresh, "requests_total") == {
        "/api/v1/order 200": 2,
        "/ui/view 422": 1,
        "/ui/view 413": 1,
        "/healthz 200": 1,
        "/healthz 405": 1,
        "unknown 404": 2,
        "/lessons/{slug} 404": 1,
        "/static/{asked}/{name} 200": 1,
    }
    assert figures(fresh, "request_duration_seconds_count")["/api/v1/order"] == 2
    assert figures(fresh, "request_duration_seconds_sum")["/api/v1/order"] > 0
    reply = fresh.get("/metrics")
    assert reply.headers["content-type"].startswith("text/plain; version=0.0.4")
    assert "secret" not in reply.text.lower()


def test_refused_work_counts_by_its_reason_and_bad_input_is_none(fresh, monkeypatch):
    def out_of_memory(task):
        raise MemoryError

    assert fresh.post("/api/v1/order", json={"data": 1}).status_code == 422
    assert figures(fresh, "work_refused_total") == {"busy": 0, "memory": 0, "limit": 0}
    assert fresh.post("/api/v1/order", json=tf(10**9)).status_code == 422
    monkeypatch.setattr(worker, "run_light", out_of_memory)
    assert [fresh.post("/api/v1/order", json=OPENING).status_code for _ in range(2)] == [503] * 2
    monkeypatch.setattr(lanes, "_SMALL_JOBS_WAITING", 0)
    assert [fresh.post("/api/v1/order", json=OPENING).status_code for _ in range(3)] == [503] * 3
    assert figures(fresh, "work_refused_total") == {"busy": 3, "memory": 2, "limit": 1}


def test_small_jobs_show_while_they_wait(fresh):
    turn = fresh.app.state.lanes._light
    fresh.portal.call(turn.acquire_on_behalf_of, "the test")
    with ThreadPoolExecutor(2) as pool:
        try:
            replies = [pool.submit(fresh.post, "/api/v1/order", content=json.dumps(OPENING)) for _ in range(2)]
            assert soon(lambda: figures(fresh, "work_waiting")["light"] == 2)
        finally:
            fresh.portal.call(turn.release_on_behalf_of, "the test")
    assert [each.result().status_code for each in replies] == [200, 200]
    assert figures(fresh, "work_waiting") == {"light": 0, "heavy": 0, "text": 0, "experiments": 0}


def test_a_folder_is_removed_by_its_server_or_else_by_the_next(tmp_path):
    abandoned = tmp_path / "shufflescope-metrics-killed"
    abandoned.mkdir()
    (abandoned / "counter_1.db").touch()
    with metrics_folder(tmp_path) as first:
        (first / "counter_2.db").touch()
        with metrics_folder(tmp_path) as second:
            assert set(tmp_path.iterdir()) == {first, second}
    assert list(tmp_path.iterdir()) == []


def workers_of(server):
    """Each one's id, and a file of metrics that it has open."""
    children = Path(f"/proc/{server.pid}/task/{server.pid}/children").read_text().split()
    opened = [(pid, each.resolve()) for pid in children for each in Path(f"/proc/{pid}/fd").iterdir()]
    return {int(pid): file for pid, file in opened if file.suffix == ".db"}


@pytest.mark.full
@pytest.mark.skipif(not Path("/proc/self").exists(), reason="finds the workers in /proc")
def test_several_workers_add_up_and_a_dead_one_keeps_its_counts_but_not_its_queue():
    with live_server("--heavy-jobs", "1", *NO_WORK_LIMIT, workers=2) as (url, server), connect(url) as client:
        workers = workers_of(server)
        folder = workers[min(workers)].parent
        assert len(workers) == 2
        for resting in workers:  # so that each answers three
            os.kill(resting, signal.SIGSTOP)
            try:
                for _ in range(3):
                    client.post("/api/v1/order", json=OPENING, headers={"Connection": "close"})
            finally:
                os.kill(resting, signal.SIGCONT)
        assert soon(lambda: figures(client, "requests_total")["/api/v1/order 200"] == 6)

        with ExitStack() as hogs:
            for _ in range(4):
                hogs.enter_context(endless_request(url))
            assert soon(lambda: figures(client, "work_waiting")["heavy"] >= 2)
            for each in workers:
                os.kill(each, signal.SIGKILL)
        assert soon(lambda: figures(client, "work_waiting")["heavy"] == 0)
        assert figures(client, "requests_total")["/api/v1/order 200"] == 6
    assert not folder.exists()

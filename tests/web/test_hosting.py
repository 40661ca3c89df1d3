import json
import os
import subprocess
from importlib.metadata import version

import pytest

from shufflescope import Limits, Scenario, ScenarioError, simulate
from shufflescope.core.meter import Meter
from shufflescope.frameworks import execute
from tests.support.scenarios import batch, repeat, shuffle, tf, torch
from tests.support.server import COMMAND, connect, live_server


def test_limits_come_from_flags_or_the_environment():
    environment = os.environ | {
        "SHUFFLESCOPE_MAX_EPOCHS": "2",
        "SHUFFLESCOPE_MAX_ROWS": "1",
        "SHUFFLESCOPE_FRAME_ANCESTORS": "self https://a.example",
    }
    with (
        live_server("--max-rows", "20", "--max-body-bytes", "1000", env=environment) as (url, _),
        connect(url) as client,
    ):
        assert "limit of 2;" in client.post("/api/v1/order", json=tf(3)).text
        assert "limit is 20." in client.post("/api/v1/order", json=tf(11, epochs=2)).text
        for body in (b" " * 3_000_000, iter([b" " * 600] * 3)):  # with a declared length, and without
            reply = client.post("/api/v1/order", content=body)
            assert (reply.status_code, reply.json()["detail"][0]["loc"]) == (413, [])
        assert client.get("/").headers["content-security-policy"].endswith("frame-ancestors 'self' https://a.example")


def test_a_bad_setting_stops_the_start():
    done = subprocess.run(COMMAND, env=os.environ | {"PORT": "http"}, capture_output=True, text=True, timeout=60)
    assert (done.returncode, "a port is a number" in done.stderr) == (2, True)


def test_python_and_the_command_line_can_lift_the_limits():
    document = tf(1, epochs=1001)
    assert len(simulate(Scenario.model_validate(document), limits=Limits.lifted()).streams[0].epochs) == 1001
    lifted = subprocess.run(
        [*COMMAND, "order", "-", "--no-limits"], input=json.dumps(document), capture_output=True, text=True
    )
    assert "Epoch 1001" in lifted.stdout


@pytest.mark.parametrize(
    "document",
    [
        tf(5 * 10**6, shuffle(9), batch(64)),
        tf(10**5, repeat(), batch(99), steps_per_epoch=10**5),
        torch(10**6, replicas=5),
    ],
)
def test_what_can_be_foreseen_is_refused_before_the_work(document):
    meter = Meter(Limits())
    with pytest.raises(ScenarioError, match="fewer epochs"):
        execute(Scenario.model_validate(document), meter)
    assert meter.work < 10_000


@pytest.mark.full
@pytest.mark.parametrize("workers", [1, 2])
def test_it_logs_a_line_a_request_without_users_text_and_stops_cleanly(workers):
    with live_server(workers=workers, stderr=subprocess.PIPE) as (url, process), connect(url) as client:
        client.post("/ui/labels?column=secret", content="secret\nsecret\n")
        client.post("/api/v1/import", json={"code": "secret("})
        assert client.post("/api/v1/simulate", json=tf(10**6)).status_code == 200
        process.terminate()
        log = process.communicate(timeout=60)[1]
    assert process.returncode == 0
    assert [line.split()[1:4] for line in log.splitlines() if "/healthz" not in line] == [
        ["POST", "/ui/labels", "200"],
        ["POST", "/api/v1/import", "422"],
        ["POST", "/api/v1/simulate", "200"],
    ]
    assert "secret" not in log


def test_a_static_file_gets_a_line_in_the_log_only_if_it_is_missing(client, caplog):
    with caplog.at_level("INFO", "shufflescope.access"):
        for path in ("/static/1/all.css", "/static/1/none.css", "/lessons"):
            client.get(path)
    lines = [each.getMessage().split()[1:3] for each in caplog.records if each.name == "shufflescope.access"]
    assert lines == [["/static/1/none.css", "404"], ["/lessons", "200"]]


@pytest.mark.parametrize("path", ["/", "/docs", "/lessons", "/nothing"])
def test_pages_have_a_strict_policy_and_name_no_other_host(client, path):
    reply = client.get(path)
    policy = reply.headers["content-security-policy"]
    assert policy.startswith("default-src 'self';")
    assert policy.endswith("frame-ancestors 'self'")
    assert reply.headers["x-content-type-options"] == "nosniff"
    assert "http" not in reply.text.replace("HTTP", "")


@pytest.mark.parametrize("path", ["/healthz", "/", "/lessons", "/lessons/buffer", "/docs"])
def test_head_answers_as_get_does(url, path):
    with connect(url) as client:
        head, get = client.head(path), client.get(path)
    assert (head.status_code, head.content, head.headers["content-length"]) == (200, b"", str(len(get.content)))


def test_the_version_shows_in_the_health_check_and_the_pages(client):
    assert client.get("/healthz").json() == {"status": "ok", "version": version("shufflescope")}
    for path in ("/", "/lessons"):
        assert f">Shufflescope {version('shufflescope')}<" in client.get(path).text

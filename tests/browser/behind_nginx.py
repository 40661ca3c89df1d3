"""`make proxy`: the documented configuration and its sign-in, in front of two instances that share nothing."""

import re
import socket
import subprocess
import time
from pathlib import Path

import httpx2
import pytest
from playwright.sync_api import expect

from shufflescope.web.ui import JOBS
from tests.support.page import batches_shown, press, settle
from tests.support.scenarios import OPENING, OPENING_EPOCHS, batch, tf
from tests.support.server import live_server

DOCS = (Path(__file__).parents[2] / "docs/hosting.md").read_text()
SERVER, ADD_USER = re.search(r"```nginx\n(.*?)```", DOCS, re.S)[1], re.search(r"echo .*openssl passwd.*", DOCS)[0]
USER, PASSWORD = "ada", "analytical engine"
CONFIG = """
daemon off; master_process off; pid {folder}/pid; error_log stderr; events {{}}
http {{
    access_log off; {temporary}
    upstream both {{ server {one}; server {other}; }}
    {server}
}}
"""


def through(url, auth=(USER, PASSWORD)):
    return httpx2.Client(base_url=url, auth=auth, verify=False, trust_env=False, timeout=60)  # our own certificate


def add_user_and_certificate(folder):
    command = ADD_USER.replace("/etc/nginx", str(folder)).replace("passwd", "passwd -stdin")
    subprocess.run(command, shell=True, input=PASSWORD, text=True, check=True)
    signing = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout shufflescope.key -out shufflescope.crt"
    subprocess.run(signing.split(), cwd=folder, check=True, capture_output=True)


def wait_for(port):
    for _ in range(200):
        with socket.socket() as probe:
            if not probe.connect_ex(("127.0.0.1", port)):
                return
        time.sleep(0.05)
    raise TimeoutError("nginx did not come up")


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nginx")
    add_user_and_certificate(folder)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = SERVER.replace("/etc/nginx", str(folder)).replace("127.0.0.1:8000", "both")
    server = re.sub(r"listen \S+", f"listen 127.0.0.1:{port}", server)
    temporary = " ".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    with live_server(workers=2) as (one, _), live_server() as (other, _):
        places = {"one": one.removeprefix("http://"), "other": other.removeprefix("http://"), "folder": folder}
        (folder / "conf").write_text(CONFIG.format(**places, temporary=temporary, server=server))
        with subprocess.Popen(["nginx", "-c", folder / "conf"]) as nginx:
            try:
                wait_for(port)
                yield f"https://127.0.0.1:{port}/scope"
            finally:
                nginx.terminate()


@pytest.mark.parametrize("auth", [None, (USER, "wrong"), ("nobody", PASSWORD)], ids=["none", "password", "user"])
def test_nothing_is_served_without_the_sign_in(proxied, auth):
    with through(proxied) as known, through(proxied, auth) as stranger:
        static = re.findall(r'"\.(/static/[^"]+)"', known.get("/").text)
        assert len(set(static)) >= 4
        for path in ["/", "/healthz", "/metrics", "/docs", "/openapi.json", "/lessons", "/lessons/buffer", *static]:
            assert [each.get(path).status_code for each in (known, stranger)] == [200, 401], path
            assert stranger.head(path).status_code == 401
        public = [path for path, methods in known.get("/openapi.json").json()["paths"].items() if "post" in methods]
        for path in [*public, *(f"/ui/{name}" for name in JOBS)]:
            assert known.post(path, json={}).status_code in (200, 422), path
            assert stranger.post(path, json=OPENING).status_code == 401, path
        for path in (proxied, f"{proxied}/ui/opened", f"{proxied}/nothing", proxied.removesuffix("scope")):
            assert stranger.get(path, follow_redirects=True).status_code == 401, path
        assert "public" not in known.get(static[0]).headers["cache-control"]
        assert 'shufflescope_requests_total{route="/ui/' in known.get("/metrics").text


def test_the_page_works_under_a_prefix(visit, proxied):
    signed_in = {"http_credentials": {"username": USER, "password": PASSWORD}, "ignore_https_errors": True}
    page = visit(at=proxied, **signed_in)  # which also fails on any request outside the prefix
    assert batches_shown(page) == OPENING_EPOCHS
    press(page, "Fix: Repeat before batching")
    press(page, "Share")
    expect(page.locator("#link")).to_contain_text(f"{proxied}/#s=")
    page.goto(f"{proxied}/lessons/")
    page.get_by_role("link", name="Pre-shuffling").click()
    press(page, "A small one will do")
    settle(page)
    expect(page.locator("#findings")).to_contain_text("No problems")


def test_the_api_takes_large_bodies_and_heavy_work_under_a_prefix(proxied):
    scenario = tf({"size": 1_280_000, "labels": {"values": [0, 1] * 640_000}}, batch(64), epochs=1)
    with through(proxied) as client:
        for _ in range(2):
            assert client.post("/api/v1/simulate", json=scenario).json()["metrics"]["class_mix"]

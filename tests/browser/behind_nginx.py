"""`make proxy`: the documented configuration, in front of two instances that share nothing."""

import re
import socket
import subprocess
from pathlib import Path

import httpx2
import pytest
from playwright.sync_api import expect

from tests.support.page import batches_shown, press, settle
from tests.support.scenarios import OPENING_EPOCHS, batch, tf
from tests.support.server import live_server, wait_until_up

LOCATION = re.search(r"```nginx\n(.*?)```", (Path(__file__).parents[2] / "docs/hosting.md").read_text(), re.S)[1]
CONFIG = """
daemon off; master_process off; pid {folder}/pid; error_log stderr; events {{}}
http {{
    access_log off; {temporary}
    upstream both {{ server {one}; server {other}; }}
    server {{ listen 127.0.0.1:{port}; {location} }}
}}
"""


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nginx")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with live_server(workers=2) as (one, _), live_server() as (other, _):
        places = {
            "one": one.removeprefix("http://"),
            "other": other.removeprefix("http://"),
            "port": port,
            "folder": folder,
        }
        temporary = " ".join(
            f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (folder / "conf").write_text(
            CONFIG.format(**places, temporary=temporary, location=LOCATION.replace("127.0.0.1:8000", "both"))
        )
        with subprocess.Popen(["nginx", "-c", folder / "conf"]) as nginx:
            try:
                wait_until_up(f"http://127.0.0.1:{port}/scope")
                yield f"http://127.0.0.1:{port}/scope"
            finally:
                nginx.terminate()


def test_the_page_works_under_a_prefix(visit, proxied):
    page = visit(at=proxied)  # which also fails on any request outside the prefix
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
    for _ in range(2):
        assert httpx2.post(f"{proxied}/api/v1/simulate", json=scenario, timeout=60, trust_env=False).json()["metrics"][
            "class_mix"
        ]
    assert httpx2.get(f"{proxied}/docs", trust_env=False).status_code == 200

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest

from tests.support.page import LAPTOP, batches_shown, settle
from tests.support.scenarios import epochs, shuffle, sorted_classes, tf
from tests.support.server import live_server


@pytest.mark.full
def test_a_wheel_serves_the_page_and_writes_a_report_outside_the_checkout(tmp_path, browser):
    root = Path(__file__).parents[2]
    subprocess.run([sys.executable, "-m", "build", "-q", "--no-isolation", "-o", tmp_path, root], check=True)
    wheel, site = next(tmp_path.glob("*.whl")), tmp_path / "site"
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", site, wheel], check=True)
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    where = "from shufflescope.web.assets import ROOT; print(ROOT)"
    assert subprocess.check_output([sys.executable, "-c", where], text=True, **options).startswith(str(site))

    with live_server(command=[site / "bin" / "shufflescope"], **options) as (url, _):
        client = httpx2.Client(base_url=url, trust_env=False)
        files = set(re.findall(r'"\./(static/[^"]+)"', client.get("/").text))
        assert {Path(file).name for file in files} == {"all.js", "all.css", "plotly.min.js", "icon.svg"}
        assert {client.get(file).status_code for file in files} == {200}
        assert client.post("/ui/training", json={"scenario": tf(sorted_classes(20, 2))}).json()["plots"]
    assert list(site.rglob("DIGITS.md"))

    (tmp_path / "s.json").write_text(json.dumps(tf(3, shuffle(3))))
    subprocess.run([site / "bin" / "shufflescope", "report", "s.json", "-o", "out.html"], check=True, **options)
    page = browser.new_page(**LAPTOP, offline=True)
    page.goto((tmp_path / "out.html").as_uri())
    page.get_by_role("slider", name="Buffer size").fill("2")
    settle(page)
    assert batches_shown(page) == [[[row] for row in epoch] for epoch in epochs(tf(3, shuffle(2)))]
    page.close()

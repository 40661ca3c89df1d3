"""`make pictures`: retakes the README's screenshot."""

from pathlib import Path

from tests.support import chromium
from tests.support.page import LAPTOP, settle
from tests.support.server import live_server

DOCS = Path(__file__).parents[1] / "docs"

with live_server() as (url, _), chromium.launch() as browser:
    page = browser.new_context(**LAPTOP).new_page()
    page.goto(url)
    settle(page)
    page.screenshot(path=DOCS / "screenshot.png")

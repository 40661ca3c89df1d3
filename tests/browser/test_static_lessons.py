"""The lessons as a site, on a plain file host and under a prefix."""

import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from shufflescope import Scenario
from shufflescope.lessons.library import load_library
from shufflescope.web.report.site import files_of_site
from tests.browser.test_now_try import do
from tests.support.page import LAPTOP, drag, in_address, middle, settle, with_plotly


@pytest.fixture
def host(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def open_lesson(browser, host, tmp_path, monkeypatch):
    monkeypatch.setattr("shufflescope.web.report.site._WORK", 1)  # so that the steps alone must do

    def open_lesson(lesson):
        for name, content in files_of_site(replace(load_library(), builtin=[], own=[lesson]), lambda *_: None):
            (path := tmp_path / "course" / "week 2" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        page = context.new_page()
        page.goto(f"{host}/course/week%202/")
        page.get_by_role("link", name=lesson.source.title).click()
        page.locator("#predictions button").first.click()
        settle(page)
        return page

    with browser.new_context(**LAPTOP) as context:
        yield open_lesson


@pytest.mark.full
@pytest.mark.parametrize("lesson", load_library().builtin, ids=lambda lesson: lesson.slug)
def test_now_try_needs_no_server(open_lesson, lesson):
    page = open_lesson(lesson)
    if any(action.startswith("point") for step in lesson.source.now_try for action in step.do):
        with_plotly(page)
    for step, (_, scenario) in zip(lesson.source.now_try, lesson.tried(lesson.runs()), strict=True):
        for action in step.do:
            do(page, lesson, action)
        assert Scenario.model_validate(in_address(page) or lesson.source.scenario) == scenario
        expect(page.get_by_text("needs the live engine").filter(visible=True)).to_have_count(0)


@pytest.mark.full
def test_the_mark_of_a_restart_may_be_dropped_anywhere(open_lesson):
    page = open_lesson(load_library().find("a-restart")[0])
    for across, down, problems in ((-1, -60, 0), (1, 250, 1)):
        x, y = middle(mark := page.locator("#death"))
        drag(page, (x, y), (x + across * mark.bounding_box()["width"], y + down))
        settle(page)
        expect(page.locator("#findings .problem")).to_have_count(problems)
    expect(mark).to_have_attribute("aria-valuetext", "After batch 5 of epoch 2")
    page.locator("#findings .primary").click()
    expect(page.locator("#findings .clear")).to_be_visible()

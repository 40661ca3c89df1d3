"""Several sources in the page's views."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.page import pick, settle
from tests.support.scenarios import OPENING, batch, shuffle, sourced, tf


def test_mixing_opens_on_the_sources_only_if_there_are_any(visit):
    page = visit(OPENING, "&tab=sources")
    expect(page.locator("#panel-displacement")).to_be_visible()
    page.get_by_role("tab", name="Mixing").click()
    expect(page.locator("#panes button:visible").first).to_have_text("Classes")


def test_the_shares_are_plotted_and_the_csv_ends_with_the_source(visit):
    page = visit(tf(sourced(**{"web": 2, "a,<b>": 1}), batch(3), epochs=1))
    page.get_by_role("tab", name="Mixing").click()
    settle(page)
    expect(page.locator("#mixture .key li")).to_have_text(["web", "a,<b>", "Share of the data", "Runs out"])
    with page.expect_download() as download:
        pick(page, "export", "Batches as CSV")
    lines = download.value.path().read_text("utf-8-sig").splitlines()
    assert (lines[0], lines[-1]) == ("stream,replica,epoch,step,place,id,pass,source", 'train,0,1,1,3,2,1,"a,<b>"')


@pytest.mark.sample(1)
@pytest.mark.parametrize("files", [1, 4])
def test_a_tooltip_names_the_source_among_many_rows(visit, files):
    data = sourced({"start": 5}, web=(6000, files), code=(6000, files))
    page = visit(tf(data, shuffle(10), batch(50), epochs=1), plotly=True)
    box = page.locator("#batches .hm image").bounding_box()
    for height, name in ((0.2, "web"), (0.8, "code")):
        page.mouse.move(box["x"] + 20, box["y"] + box["height"] * height)
        ending = r"file \d" if files > 1 else r"batch \d+"
        expect(page.locator("#batches .hovertext")).to_have_text(re.compile(f"{ending} · source {name}$"))

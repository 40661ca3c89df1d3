"""Files and links of format 1. Every later version must open them whole, so these fixtures never change."""

import json

from playwright.sync_api import expect

from shufflescope import Scenario
from tests.frameworks.compare import STORED
from tests.support.page import batches_shown, choose_file, pick, settle, switch_to
from tests.support.scenarios import OPENING, OPENING_EPOCHS, link

LINKS = STORED[0].with_name("links.txt").read_text().split()


def held_by(page):
    with page.expect_download() as download:
        pick(page, "export", "Scenario file")
    return Scenario.model_validate(json.loads(download.value.path().read_bytes()))


def test_files_open_whole(visit, sample):
    page = visit()
    for path in sample.of(STORED, 3, lambda path: path.name):
        with page.expect_response("**/ui/view"):
            choose_file(page, path)
        settle(page)
        assert held_by(page) == Scenario.model_validate_json(path.read_bytes())


def test_a_link_keeps_its_view(visit):
    page = visit(path=LINKS[0])
    expect(page.locator("#sides").get_by_text("Does the order change?").first).to_be_attached()
    expect(page.locator("#sides code").first).to_have_text("ds.batch(2)")
    expect(page.locator("#code")).to_be_hidden()
    page.get_by_role("tab", name="Movement").click()
    settle(page)
    assert batches_shown(page)[0] == OPENING_EPOCHS[0][:2]
    expect(page.locator("#batches .how")).to_contain_text("the pass")
    switch_to(page, "PyTorch")
    expect(page.locator("#code")).to_contain_text("num_workers=3")


def test_a_link_to_a_full_scenario(visit):
    assert held_by(visit(path=LINKS[1])) == Scenario.model_validate_json(
        STORED[0].with_name("every-tf-field.json").read_bytes()
    )


def test_a_link_to_a_lesson(visit):
    expect(visit(path=LINKS[2]).locator("#verdict")).to_contain_text("Right.")


def test_a_link_to_a_log(visit):
    expect(visit(path=LINKS[3]).locator("#log-words")).to_contain_text("agree on all 1 logged batch")


# What each of a released link's `tab` and `hide` showed.
FORMER_VIEWS = {
    "tab=displacement": "#displacement",
    "tab=classes": "#classes",
    "tab=training": "#training-result",
    "tab=seeds": "#seeds-status",
    "tab=seen": "#seen",
    "tab=measures": "#measures",
    "tab=steps": "#panel-flow",
    "tab=compare": "#pin",
    "tab=sweep": "#sweep-start",
    "tab=text": "#text",
    "tab=code": "#displacement",
    "tab=seen&hide=tabs": "#displacement",
    "tab=text&hide=displacement": "#text",
}


def test_former_tabs_open_on_the_same_content(visit, sample):
    page = visit()
    for view in ["tab=steps", *sample.of(FORMER_VIEWS, 4)]:
        page.evaluate("hash => { location.hash = hash }", f"{link(OPENING)}&{view}")
        expect(page.locator(FORMER_VIEWS[view]), view).to_be_visible()
        expect(page.get_by_role("tabpanel")).to_have_count(1)


def test_hiding_the_tabs_leaves_a_lesson_its_own_plot(visit):
    page = visit(path="lessons/row-twice#guess=1&hide=tabs")
    expect(page.locator("#seen")).to_be_visible()
    expect(page.locator("#tabs")).to_be_hidden()

"""Files and links of format 1. Every later version must open them whole, so these fixtures never change."""

import json

from playwright.sync_api import expect

from shufflescope import Scenario
from tests.frameworks.compare import STORED
from tests.support.page import batches_shown, choose_file, pick, settle, switch_to
from tests.support.scenarios import OPENING_EPOCHS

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
    assert batches_shown(page)[0] == OPENING_EPOCHS[0][:2]
    expect(page.locator("#batches .how")).to_contain_text("the pass")
    expect(page.locator("#sides").get_by_text("Does the order change?").first).to_be_attached()
    expect(page.locator("#sides code").first).to_have_text("ds.batch(2)")
    expect(page.locator("#code")).to_be_hidden()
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

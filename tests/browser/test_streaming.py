"""The frameworks that read shards, in the page."""

import re

import pytest
from playwright.sync_api import expect

from tests.analysis.test_fix_all import FEW_ROWS
from tests.support.page import PHONE, batches_shown, enter, in_address, operators, pick, press, settle, switch_to
from tests.support.scenarios import OPENING, epochs, op, shuffle, streamed, tf


@pytest.mark.sample(1)
@pytest.mark.parametrize("name", ["Hugging Face", "WebDataset"])
def test_switching_keeps_the_rows_and_shows_their_shards(visit, name):
    page = visit(OPENING)
    switch_to(page, name)
    expect(page.get_by_role("button", name="Split off validation")).to_be_hidden()
    enter(page, "Shards", 3)
    assert in_address(page)["data"] == OPENING["data"] | {"files": 3}
    assert batches_shown(page) == epochs(in_address(page))
    press(page, "file")
    expect(page.locator("#batches")).to_contain_text("Colour shows the file")


def test_on_a_phone_the_toolbar_keeps_to_two_lines(visit):
    page = visit(OPENING, **PHONE)
    assert page.locator(".top").bounding_box()["height"] < 110
    page.get_by_role("combobox", name="Framework").select_option("WebDataset")
    expect(page.locator("#pipeline")).to_contain_text("tarfile_to_samples")
    assert page.locator(".top").bounding_box()["height"] < 110


def test_a_switch_that_cannot_be_made_says_why_and_loses_nothing(visit):
    page = visit(tf({"size": 20, "split": {"train": 16}}, shuffle(16)), **PHONE)
    page.get_by_role("combobox", name="Framework").select_option("WebDataset")
    expect(page.get_by_text("validation would be lost")).to_be_visible()
    expect(page.get_by_role("combobox", name="Framework")).to_have_value("tf.data")


def test_one_click_mends_shards_that_do_not_divide(visit):
    page = visit()
    pick(page, "examples", "WebDataset: 3 shards for 2 replicas")
    expect(page.locator("#findings")).to_contain_text("3 shards do not divide among 2 replicas")
    page.get_by_role("button", name="Fix: Split samples by node").click()
    settle(page)
    assert operators(page) == ["tarfile_to_samples", "split_by_node", "detshuffle"]
    expect(page.locator("#findings")).to_contain_text("No problems found")


def test_a_fix_that_is_not_clean_says_what_it_uncovers(visit):
    page = visit(FEW_ROWS)
    expect(page.locator("#findings .problem .fix")).to_have_text(
        "Fix: Call set_epoch That brings out: the same batches come back."
    )


@pytest.mark.sample(1)
@pytest.mark.parametrize("rows", [64, 640_000])
def test_a_tooltip_names_the_worker_and_the_shard_at_any_size(visit, rows):
    pipeline = op("split_by_worker"), op("tarfile_to_samples")
    page = visit(streamed("webdataset", rows, *pipeline, epochs=1, num_workers=2), plotly=True)
    box = page.locator("#batches .hm image").bounding_box()
    page.mouse.move(box["x"] + 20, box["y"] + box["height"] * 0.6)
    tooltip = page.locator("#batches .hovertext")
    expect(tooltip).to_contain_text("shard")
    row, worker, shard = map(int, re.match(r"Row (\d+).*worker (\d+) · shard (\d+)", tooltip.text_content()).groups())
    assert (worker, shard) == (shard % 2, row * 8 // rows)

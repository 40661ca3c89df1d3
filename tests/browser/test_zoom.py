import json

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.page import PHONE, batches_shown, drag, in_address, middle, press, settle, swipe, traces
from tests.support.scenarios import OPENING, OPENING_EPOCHS, batch, epochs, op, shuffle, tf, torch


def test_dragging_a_box_zooms_to_full_detail(visit):
    scenario = tf(100_000, shuffle(1000), batch(100), epochs=1)
    page = visit(scenario)
    expect(page.locator("#batches .reduced")).to_contain_text("Sampled")
    x, y = middle(page.locator("#batches .stage"))
    for _ in range(2):
        with page.expect_response("**/ui/view"):
            drag(page, (x - 150, y - 30), (x + 150, y + 10))
        settle(page)
    expect(page.locator("#batches .reduced")).not_to_contain_text("Sampled")
    heatmap, line = traces(page, "batches")[0], batches_shown(page)[0][0]
    assert line == epochs(scenario)[0][heatmap["y0"] - 1][int(heatmap["x"][0]) :][: len(line)]
    page.reload()
    settle(page)
    assert batches_shown(page)[0][0] == line
    press(page, "Reset zoom")
    expect(page.locator("#batches .reduced")).to_contain_text("Sampled")


def key(page, name):
    page.locator("#batches .figure").press(name)
    settle(page)


@pytest.mark.full
def test_zoom_keeps_places_workers_and_its_hint_down_to_single_ids(visit):
    page = visit(
        torch(40_000, op("shard"), dataset="iterable", replicas=2, num_workers=2, batch_size=100, epochs=1), plotly=True
    )
    for _ in range(8):
        if page.locator("#batches .heatmap-label").count():
            break
        expect(page.locator("#batches .reduced")).to_contain_text("Drag a box")
        key(page, "+")
        key(page, "ArrowLeft")
    expect(page.locator("#batches .reduced")).to_be_empty()
    heatmap, tags = traces(page, "batches")
    assert page.locator("#batches .xtick").first.text_content() == f"r0:{heatmap['x'][0] + 0.5:.0f}"
    assert tags["text"] == [f"w{(step - 1) % 2}" for step in tags["y"]]
    expect(page.locator("#batches .textpoint")).to_have_count(len(batches_shown(page)[0]))


@pytest.mark.full
def test_panning_keeps_the_size_of_the_window_and_stops_at_the_end(visit):
    page = visit(tf(2000, shuffle(100), batch(50), epochs=1))
    key(page, "+")
    for name in ("ArrowRight", "ArrowRight", "ArrowDown", "ArrowDown", "ArrowLeft"):
        key(page, name)
        assert np.shape(batches_shown(page)[0]) == (20, 25)
    assert in_address(page, "zoom")["batches"]["y"] == [20.5, 40.5]


@pytest.mark.full
def test_a_box_on_the_stretched_axis_zooms_to_the_displacements_in_it(visit):
    page = visit(tf(100_000, shuffle(1000), epochs=1), plotly=True)
    x, zero = middle(page.locator("#displacement .ytick", has_text="0").filter(has_not_text="1"))
    _, hundred = middle(page.locator("#displacement .ytick").get_by_text("100", exact=True))
    with page.expect_response("**/ui/view"):
        drag(page, (x + 100, hundred), (x + 300, zero))
    page.wait_for_url(lambda url: "zoom=" in url)
    low, high = in_address(page, "zoom")["displacement"]["y"]
    assert abs(low) < 2
    assert 60 < high < 160


@pytest.mark.sample(1)
@pytest.mark.parametrize("zoom", ['{"batches":{"x":[1]}}', '{"batches":7}', '{"displacement":{"y":[0,1e99]}}'])
def test_a_damaged_zoom_in_a_link_is_left_out(visit, zoom):
    assert batches_shown(visit(OPENING, f"&zoom={zoom}")) == OPENING_EPOCHS


@pytest.mark.sample(1)
@pytest.mark.parametrize("places", [9, 12, 14])
def test_the_ids_of_a_million_rows_stand_apart(visit, places):
    zoom = json.dumps({"batches": {"x": [0.5, places + 0.5], "y": [3900.5, 3905.5]}})
    page = visit(tf(10**6, batch(256), epochs=1), f"&zoom={zoom}", plotly=True)
    one, other = (page.locator("#batches .heatmap-label text").nth(index).bounding_box() for index in (0, 1))
    assert other["x"] - one["x"] - one["width"] > one["width"] / 6  # a digit's width


def test_a_finger_scrolls_over_the_heatmaps_and_zooms_once_they_fill_the_window(visit):
    page = visit(tf(100_000, shuffle(1000), batch(100), epochs=1), **PHONE)
    x, y = middle(page.locator("#batches .stage"))
    swipe(page, (x, y + 40), (x + 20, y - 60))
    page.wait_for_function("() => scrollY > 0")
    assert "zoom" not in page.url
    page = visit(tf(100_000, shuffle(1000), batch(100), epochs=1), **PHONE)  # a tap would only stop the scrolling
    page.locator("#batches [data-fill]").tap()
    page.wait_for_function("() => document.querySelector('#batches .figure').shown.layout.height > 400")
    settle(page)
    swipe(page, (150, 300), (250, 400))
    page.wait_for_url(lambda url: "zoom=" in url)

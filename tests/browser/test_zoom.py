import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.page import batches_shown, drag, in_address, middle, press, settle, traces
from tests.support.scenarios import batch, epochs, op, shuffle, tf, torch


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

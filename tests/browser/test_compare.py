import pytest
from playwright.sync_api import expect

from tests.support.page import PROJECTOR, enter, lines_of, operators, press
from tests.support.scenarios import OPENING, OPENING_EPOCHS, batch, shuffle, sorted_classes, tf


def side_by_side(page):
    return page.locator("#sides .plot:first-of-type .figure").evaluate_all(
        "all => all.map(({data, layout}) => ({data, layout}))"
    )


def test_pin_and_compare(visit):
    page = visit(OPENING, "&tab=compare", plotly=True)
    press(page, "Pin this pipeline")
    enter(page, "Batch size as a number", 5)
    expect(page.get_by_role("row", name="short-batch")).to_have_text("short-batchproblemnotediffers")
    pinned, now = side_by_side(page)
    assert lines_of(pinned["data"]) == OPENING_EPOCHS
    assert lines_of(now["data"])[0][0] == [9, 13, 10, 12, 5]
    assert all(pinned["layout"][axis]["range"] == now["layout"][axis]["range"] for axis in ("xaxis", "yaxis"))


def test_all_six_orders(visit):
    page = visit(OPENING, "&tab=compare", plotly=True)
    press(page, "All six orders")
    expect(page.locator("#sides .about h2")).to_have_count(6)
    expect(page.locator("#sides .about", has_text="No problems").locator("h2")).to_have_text("shuffle, repeat, batch")
    press(page, "Use repeat, batch, shuffle")
    assert operators(page) == ["repeat", "batch", "shuffle"]


def test_a_pin_keeps_its_data_and_seeds_and_what_differs_is_marked(visit):
    page = visit(tf(sorted_classes(400, 10), shuffle(10), batch(8)), "&tab=compare", plotly=True)
    press(page, "Pin this pipeline")
    press(page, "More about Data")
    enter(page, "Pre-shuffle seed", 3)
    enter(page, "Seed", 7)
    expect(page.locator("#compare-status mark")).to_have_text(["Pre-shuffle seed: off → 3", "Seed of shuffle: 42 → 7"])
    expect(page.locator("#sides .about")).to_contain_text(["classes come early", "No problems"])
    press(page, "Use Pinned")
    expect(page.get_by_label("Pre-shuffle seed", exact=True)).to_have_value("")


def test_no_side_stays_after_an_error(visit):
    page = visit(OPENING, "&tab=compare", plotly=True)
    press(page, "Pin this pipeline")
    enter(page, "Batch size as a number", 0, "refused")
    expect(page.locator("#sides > div")).to_have_count(0)
    enter(page, "Batch size as a number", 3)
    expect(page.locator("#sides > div")).to_have_count(2)
    heatmaps = page.locator("#batches .stage").bounding_box()
    page.route("**/ui/compare", lambda route: route.fulfill(status=500))
    enter(page, "Batch size as a number", 2)
    expect(page.locator("#sides > div, #differences table")).to_have_count(0)
    assert page.locator("#batches .stage").bounding_box() == heatmaps  # a new size would ask the server again


@pytest.mark.sample(1)
@pytest.mark.parametrize("choice", ["Pin this pipeline", "All six orders"])
def test_a_room_can_read_the_ids(visit, choice):
    page = visit(OPENING, "&tab=compare&present=1", plotly=True, **PROJECTOR)
    press(page, choice)
    for side in range(2):
        last = page.locator("#sides > div").nth(side).locator(".heatmap-label").last
        expect(last).to_be_in_viewport()
        assert last.bounding_box()["height"] >= 18

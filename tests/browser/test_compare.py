import pytest
from playwright.sync_api import expect

from tests.support.page import LAPTOP, PROJECTOR, each_of, enter, lines_of, operators, press, settle
from tests.support.scenarios import OPENING, OPENING_EPOCHS, batch, op, shuffle, sorted_classes, tf

TWO_SOURCES = {"size": 13, "sources": [{"name": "a", "size": 8}, {"name": "b", "size": 5}]}


def side_by_side(page):
    return page.locator("#sides .plot:first-of-type .figure").evaluate_all(
        "all => all.map(({shown: {data, layout}}) => ({data, layout}))"
    )


def test_pin_and_compare(visit):
    page = visit(OPENING, "&tab=compare")
    press(page, "Pin this pipeline")
    enter(page, "Batch size as a number", 5)
    expect(page.get_by_role("row", name="A batch is short")).to_have_text("A batch is shortproblemnotediffers")
    pinned, now = side_by_side(page)
    assert lines_of(pinned["data"]) == OPENING_EPOCHS
    assert lines_of(now["data"])[0][0] == [9, 13, 10, 12, 5]
    assert all(pinned["layout"][axis]["range"] == now["layout"][axis]["range"] for axis in ("xaxis", "yaxis"))


@pytest.mark.sample(1)
@pytest.mark.parametrize(("screen", "path"), [(PROJECTOR, "&present=1"), (LAPTOP, "")])
def test_all_six_orders_are_in_view_with_their_ids_and_the_current_one_is_marked(visit, screen, path):
    page = visit(OPENING, f"&tab=compare{path}", **screen)
    press(page, "All six orders")
    expect(page.locator("#sides .sketched")).to_have_count(6)
    for side in each_of(page.locator("#sides > div")):
        expect(side).to_be_in_viewport(ratio=0.99)
    sizes = [[trace["textfont"]["size"] for trace in each["data"] if "text" in trace] for each in side_by_side(page)]
    assert all(len(own) == 3 and min(own) >= 12 for own in sizes)
    current = page.locator("#sides > [aria-current=true] .about")
    expect(current).to_have_text("shuffle, batch, repeatYour orderA batch is short.")
    expect(page.locator("#sides .about", has_text="No problems").locator("h2")).to_have_text("shuffle, repeat, batch")
    press(page, "Use repeat, batch, shuffle")
    assert operators(page) == ["repeat", "batch", "shuffle"]
    expect(current.locator("h2")).to_have_text("repeat, batch, shuffle")


@pytest.mark.parametrize(
    ("scenario", "marked", "words"),
    [
        (tf(13, shuffle(5), batch(4)), [], "none of them"),
        (OPENING | {"replicas": 2}, ["shuffle, batch, repeat"], "without your pipeline's other"),
        (tf(TWO_SOURCES, shuffle(5, sources=["a"]), op("choose_from_datasets"), batch(4)), [], "none of them"),
    ],
)
def test_the_six_orders_say_how_they_differ_from_the_pipeline(client, scenario, marked, words):
    answer = client.post("/ui/compare", json={"scenario": scenario}).json()
    assert [side["title"] for side in answer["sides"] if side["is_current"]] == marked
    assert words in answer["about"]


@pytest.mark.full
def test_a_side_fills_the_window_and_all_are_dim_until_they_catch_up(visit):
    page = visit(OPENING, "&tab=compare&six=1")
    page.locator("#sides [data-fill]").last.click()
    page.wait_for_function("() => document.querySelector('.filled .figure').shown.layout.width > 1200")
    page.keyboard.press("Escape")
    page.wait_for_function("() => document.querySelector('#sides > :last-child .figure').shown.layout.width < 600")
    settle(page)
    page.route("**/ui/compare", lambda route: None)
    page.get_by_label("Batch size as a number").fill("3")
    expect(page.locator("#panel-compare .results")).to_have_css("opacity", "0.4")
    page.unroute_all(behavior="ignoreErrors")


def test_a_pin_keeps_its_data_and_seeds_and_what_differs_is_marked(visit):
    page = visit(tf(sorted_classes(400, 10), shuffle(10), batch(8)), "&tab=compare")
    press(page, "Pin this pipeline")
    press(page, "More about Data")
    enter(page, "Pre-shuffle seed", 3)
    enter(page, "Seed", 7)
    expect(page.locator("#compare-status mark")).to_have_text(["Pre-shuffle seed: off → 3", "Seed of shuffle: 42 → 7"])
    expect(page.locator("#sides .about")).to_contain_text(["classes come early", "No problems"])
    press(page, "Use Pinned")
    expect(page.get_by_label("Pre-shuffle seed", exact=True)).to_have_value("")


def test_no_side_stays_after_an_error(visit):
    page = visit(OPENING, "&tab=compare")
    press(page, "Pin this pipeline")
    enter(page, "Batch size as a number", 0, "refused")
    expect(page.locator("#sides > div")).to_have_count(0)
    enter(page, "Batch size as a number", 3)
    expect(page.locator("#sides > div")).to_have_count(2)
    pane = page.locator("#lower").bounding_box()
    page.route("**/ui/compare", lambda route: route.fulfill(status=500))
    enter(page, "Batch size as a number", 2)
    expect(page.locator("#sides > div, #differences table")).to_have_count(0)
    assert page.locator("#lower").bounding_box() == pane  # a new size would ask the server again


@pytest.mark.full
@pytest.mark.parametrize("choice", ["Pin this pipeline", "All six orders"])
def test_a_room_can_read_the_ids(visit, choice):
    page = visit(OPENING, "&tab=compare&present=1", plotly=True, **PROJECTOR)
    press(page, choice)
    for side in range(2):
        last = page.locator("#sides > div").nth(side).locator(".heatmap-label").last
        expect(last).to_be_in_viewport()
        assert last.bounding_box()["height"] >= 18

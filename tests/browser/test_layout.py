"""The picture stays in view, on a laptop, a phone and a projector."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_questions import SEVEN
from tests.support.page import (
    LAPTOP,
    PHONE,
    PROJECTOR,
    data_area,
    each_of,
    enter,
    ids_written,
    middle,
    press,
    settle,
    switch_to,
)
from tests.support.scenarios import (
    OPENING,
    batch,
    engineers_case,
    op,
    repeat,
    shuffle,
    sorted_classes,
    streamed,
    tf,
    torch,
)

LONG = tf(sorted_classes(25, 5), shuffle(3), op("cache"), op("map"), shuffle(2), batch(4), repeat(), op("prefetch"))
WORKERS = torch(24, op("shard"), dataset="iterable", replicas=2, num_workers=2, batch_size=2)
SPLIT = torch({"size": 1001, "split": {"train": 700, "validation": 200, "permutation": "numpy"}}, batch_size=32)
CUT_OFF = """() => [...document.querySelectorAll("main :is(p, h2, h3, button, label, li, code, .aside)")]
  .filter((each) => each.checkVisibility() && getComputedStyle(each).overflow !== "visible")
  .filter((each) => each.scrollWidth > each.clientWidth + 1 || each.scrollHeight > each.clientHeight + 1)
  .map((each) => each.textContent)"""
TOO_SMALL = """() => [...document.querySelectorAll("button, summary, input, select, a")]
  .filter((each) => each.checkVisibility() && Math.min(each.offsetWidth, each.offsetHeight) < 44)
  .map((each) => each.outerHTML)"""
OUT_OF_PLACE = """() => [...document.querySelectorAll(".card :is(.help, .control > [type=text], .control > select)")]
  .filter((each) => each.checkVisibility())
  .filter((each) => each.matches(".help")
    ? each.scrollWidth > each.closest(".card").clientWidth - 16
    : each.offsetTop >= each.parentNode.firstChild.offsetTop + each.parentNode.firstChild.offsetHeight)
  .map((each) => each.id || each.textContent)"""
# A digit's ink starts about a fifth of the way down its box.
IDS_UNDER_A_TRIANGLE = """() => {
  const boxes = (selector) => [...document.querySelectorAll(selector)].map((each) => each.getBoundingClientRect());
  const triangles = boxes("#sides .figure:has(.hm) .point:not([d*='l'])").filter((each) => each.height > each.width);
  const covers = (mark, id) => mark.right > id.left && mark.left < id.right
    && mark.bottom > id.top + id.height / 5 && mark.top < id.bottom - id.height / 5;
  const ids = boxes("#sides .heatmap-label text");
  return [triangles.length, ids.filter((id) => triangles.some((mark) => covers(mark, id))).length];
}"""
UNCOVERED = """(element) => {
  const {x, y, width, height} = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""


def unfold_all(page):
    for unfold in each_of(page.locator(".unfold")):
        unfold.dispatch_event("click")


def test_the_heatmaps_stay_in_view_under_every_tab(visit):
    page = visit()
    heatmaps = page.locator("#batches .stage").bounding_box()
    for tab in each_of(page.get_by_role("tab")):
        tab.click()
        settle(page)
        for part in (page.locator("#batches"), page.get_by_role("tabpanel"), page.get_by_role("slider").nth(1)):
            expect(part).to_be_in_viewport(ratio=0.99)
        assert page.locator("#batches .stage").bounding_box() == heatmaps


@pytest.mark.sample(3)
@pytest.mark.parametrize(("screen", "view", "least"), [(LAPTOP, "", 200), (PROJECTOR, "&present=1", 160)])
@pytest.mark.parametrize(
    "scenario", [OPENING, WORKERS, SPLIT, SEVEN, engineers_case(1, 1000), tf(14, shuffle(5, None), batch(4))]
)
def test_both_plots_are_large_whole_and_in_view(visit, scenario, screen, view, least):
    page = visit(scenario, view, **screen)
    for plot in ("batches", "displacement"):
        assert data_area(page, plot) >= least, plot
        expect(page.locator(f"#{plot}")).to_be_in_viewport(ratio=0.99)


@pytest.mark.sample(1)
@pytest.mark.parametrize("plot", ["batches", "displacement", "seen"])
def test_a_plot_fills_the_window_until_escape(visit, plot):
    page = visit(OPENING, f"&tab={plot}")
    page.locator(f"#{plot} [data-fill]").click()
    page.wait_for_function(f"() => document.querySelector('#{plot} .figure').shown.layout.height > 650")
    assert page.locator(f"#{plot} .stage").evaluate(UNCOVERED)
    page.keyboard.press("Escape")
    press(page, "Remove repeat")
    assert data_area(page, plot) < 300


def test_on_a_phone_the_finding_and_undo_stay_in_view_at_the_cards(visit):
    page = visit(**PHONE)
    page.get_by_role("button", name="Move repeat up").tap()
    expect(page.locator("#dock-finding")).to_have_text("No problems found.")
    expect(page.locator("#dock")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Undo the last edit").tap()
    expect(page.locator("#dock-finding")).to_contain_text("3 of 12 batches")


def test_a_closed_tab_is_not_computed(visit):
    page = visit(OPENING, "&tab=text")
    with page.expect_response("**/ui/view") as reply:
        press(page, "pass")
    assert list(reply.value.json()["plots"]) == ["batches"]


@pytest.mark.sample(1)
@pytest.mark.parametrize(
    ("view", "shown", "hidden"),
    [
        ("&hide=tabs&tab=text", "#displacement", "#tabs"),
        ("&hide=tabbar&tab=text", "#text", "#tabs"),
        ("&hide=displacement", "#tabs", "#displacement"),
        ("&hide=displacement,tabs", "#batches", "#lower"),
    ],
)
def test_links_hide_the_first_tab_and_the_others_apart(visit, view, shown, hidden):
    page = visit(OPENING, view)
    expect(page.locator(shown)).to_be_visible()
    expect(page.locator(hidden)).to_be_hidden()


@pytest.mark.sample(1)
@pytest.mark.parametrize("screen", [LAPTOP, PHONE])
def test_an_error_at_the_end_of_a_long_pipeline_is_in_view_and_uncovered(visit, screen):
    page = visit(LONG, **screen)
    enter(page, "Epochs", "many")
    assert page.get_by_text("Epochs needs a whole number").evaluate(UNCOVERED)


def test_on_a_phone_each_slider_can_be_seen_with_the_heatmaps(visit):
    page = visit(LONG, **PHONE)
    for slider in each_of(page.get_by_role("slider")):
        slider.evaluate("slider => slider.scrollIntoView({block: 'end'})")
        assert slider.evaluate(UNCOVERED)
        assert page.locator("#batches .stage").evaluate(UNCOVERED)
        expect(page.locator("#batches .stage")).to_be_in_viewport(ratio=0.99)


@pytest.mark.sample(1)
@pytest.mark.parametrize("scenario", [OPENING, WORKERS, tf(40, shuffle(9), batch(8)), tf(36, shuffle(9), batch(4))])
def test_small_examples_show_their_ids_on_a_phone(visit, scenario):
    assert len(ids_written(visit(scenario, **PHONE))) >= scenario["data"]["size"]


@pytest.mark.sample(1)
@pytest.mark.parametrize(
    ("scenario", "view"), [(LONG, "&tab=flow"), (WORKERS, ""), (SPLIT, ""), (None, "lessons/set-epoch#guess=1")]
)
def test_touch_targets_are_44_pixels(visit, scenario, view):
    page = visit(scenario, view, **PHONE)
    unfold_all(page)
    assert page.evaluate(TOO_SMALL) == []


@pytest.mark.sample(1)
@pytest.mark.parametrize(("screen", "view"), [(LAPTOP, ""), (PHONE, ""), (PROJECTOR, "&present=1")])
@pytest.mark.parametrize("scenario", [WORKERS, SPLIT, engineers_case(1, 13_333)])
def test_no_text_is_cut_off(visit, scenario, screen, view):
    assert visit(scenario, view, **screen).evaluate(CUT_OFF) == []


@pytest.mark.sample(1)
@pytest.mark.parametrize(("screen", "view"), [(LAPTOP, ""), (PHONE, ""), (PROJECTOR, "&present=1")])
@pytest.mark.parametrize("scenario", [LONG, SPLIT])
def test_help_stays_in_its_card_and_each_box_beside_its_label(visit, scenario, screen, view):
    page = visit(scenario, view, **screen)
    unfold_all(page)
    assert page.evaluate(OUT_OF_PLACE) == []


@pytest.mark.full
def test_the_mark_of_a_new_pass_is_clear_of_the_ids(visit):
    page = visit(OPENING, "&tab=compare&present=1", plotly=True, **PROJECTOR)
    press(page, "Pin this pipeline")
    press(page, "Move repeat up")
    expect(page.locator("#sides .figure:has(.heatmap-label)")).to_have_count(2)
    triangles, covered = page.evaluate(IDS_UNDER_A_TRIANGLE)
    assert triangles
    assert not covered


def test_the_numbers_of_the_lessons_stay_on_one_line(visit):
    page = visit(path="lessons", state=None)
    heights = "all => all.map((each) => getComputedStyle(each, '::before').height)"
    assert len(set(page.locator(".lessons a").evaluate_all(heights))) == 1


def test_on_a_projector_tabs_and_short_names_take_one_line(visit):
    page = visit(streamed("webdataset", 96, op("detshuffle"), op("tarfile_to_samples")), "&present=1", **PROJECTOR)
    assert len({tab.bounding_box()["y"] for tab in page.get_by_role("tab").all()}) == 1
    name = page.locator("#pipeline h2").first
    assert name.bounding_box()["height"] < 2 * name.evaluate("name => parseFloat(getComputedStyle(name).fontSize)")


def test_a_notice_on_a_phone_has_its_close_button_beside_the_text(visit):
    page = visit(**PHONE)
    switch_to(page, "Hugging Face")
    _, text = middle(page.locator("#notice p"))
    _, close = middle(page.locator("#notice button"))
    assert close == pytest.approx(text, abs=2)


@pytest.mark.full
def test_the_longest_badge_stays_within_its_column(visit):
    page = visit(tf(24, {"op": "shuffle", "buffer_size": 24}, batch(4), loop="fit"))
    expect(page.locator("#exact")).to_contain_text("One possible order of TensorFlow")
    assert page.locator(".side").evaluate("side => side.scrollWidth <= side.clientWidth")

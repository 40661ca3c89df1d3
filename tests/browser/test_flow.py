"""Flow in the page."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_access import serious
from tests.support.page import LAPTOP, PHONE, PROJECTOR, enter, press
from tests.support.scenarios import OPENING, OPENING_EPOCHS, batch, epochs, op, shuffle, tf, torch

ROWS_IN = """name => {
  const boxes = [...document.querySelectorAll(`#flow .station[aria-label^="${name}"] .box`)];
  const chips = boxes.flatMap(box => [...document.querySelectorAll(`#flow .chip[data-box="${box.dataset.box}"]`)]);
  const place = chip => new DOMMatrix(chip.style.transform);
  return chips.sort((a, b) => place(a).f - place(b).f || place(a).e - place(b).e).map(chip => +chip.dataset.row);
}"""
# The text of each chip or name that lies outside the picture, or over another.
MISPLACED = """() => {
  const stage = document.querySelector("#flow-stage").getBoundingClientRect();
  const parts = [...document.querySelectorAll("#flow :is(.chip[data-box], .name, .count)")];
  const boxes = parts.map(part => (part.querySelector(".shape") ?? part).getBoundingClientRect());
  const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
  const outside = a => a.left < stage.left || a.right > stage.right || a.top < stage.top || a.bottom > stage.bottom;
  return parts.filter((_, i) => outside(boxes[i]) || boxes.some((b, j) => j < i && overlap(boxes[i], b)))
    .map(part => part.textContent);
}"""


def rows_in(page, station):
    return page.evaluate(ROWS_IN, station)


def loaded(page):
    page.wait_for_selector("#panel-flow[data-state=ready]")
    return page


def scrub(page, frame):
    page.get_by_role("slider", name="Move").fill(str(frame))


def sentence(page):
    return expect(page.locator("#flow-sentence"))


def test_the_first_screen_invites_to_play_and_asks_for_nothing_until_then(visit):
    page, asked = visit(OPENING), []
    page.on("request", lambda request: asked.append(request.url))
    enter(page, "Epochs", 2)
    assert {"view", "flow"} & {url.rpartition("/")[2] for url in asked} == {"view"}
    page.locator("#invite-play").click()
    sentence(page).to_contain_text("The buffer takes in 13 rows")
    assert page.evaluate("document.getAnimations().length") >= 13
    press(page, "Pause")
    expect(page.locator("#flow-play")).to_have_text("Play")


def test_by_keyboard_and_without_motion(visit):
    page = loaded(visit(OPENING, "&tab=steps", reduced_motion="reduce"))
    assert rows_in(page, "Data") == list(range(1, 14))
    page.locator("#flow-play").focus()
    for key in ["ArrowRight"] * 9 + ["ArrowLeft"]:
        page.keyboard.press(key)
    assert [rows_in(page, name) for name in ("Training loop", "batch")] == [OPENING_EPOCHS[0][0], [5, 3]]
    assert page.evaluate("document.getAnimations().length") == 0

    page.get_by_role("button", name="shuffle buffer of 13").press("Enter")
    expect(page.locator("#flow-about")).to_contain_text("Keeps a buffer")
    expect(page.locator("#flow .station")).to_have_count(3)
    assert serious(page, "#lower") == []
    page.keyboard.press("Escape")
    expect(page.locator("#flow .station")).to_have_count(5)

    page.get_by_label("Follow row").fill("1")
    assert page.locator("#batches .ring").get_attribute("d").count("M") == 3
    page.get_by_role("button", name="Next move").press("Enter")
    sentence(page).to_contain_text("Row 1 is drawn as the only one in the buffer")


def test_a_clicked_row_is_followed_and_an_edit_keeps_the_place(visit):
    page = loaded(visit(OPENING, "&tab=flow", reduced_motion="reduce"))
    scrub(page, 28)
    page.locator("#flow [data-row='7']").click()
    enter(page, "Seed", 1)
    edited = tf(OPENING["data"], shuffle(13, seed=1), *OPENING["pipeline"][1:])
    assert rows_in(loaded(page), "Training loop") == epochs(edited)[1][0]
    expect(page.locator("#flow .followed")).to_have_attribute("data-row", "7")


@pytest.mark.full
def test_a_window_of_a_large_run_can_be_placed(visit):
    scenario = tf(50_000, op("shard"), shuffle(1000), batch(256), replicas=8)
    page = loaded(visit(scenario, "&tab=flow", reduced_motion="reduce"))
    expect(page.locator("#flow-note")).to_contain_text("2 of 8 replicas. Boxes show some real rows")
    for name, value in (("epoch", "2"), ("step", "8"), ("replica", "7")):
        page.locator(f"#flow-place [name={name}]").fill(value)
        page.keyboard.press("Enter")
        loaded(page)
    sentence(page).to_contain_text("Epoch 2 is under way: this is where the rows are before batch 8.")
    shown = rows_in(page, "Training loop")
    assert shown[-2:] in [epochs(scenario, 7)[1][6][at : at + 2] for at in range(15)]
    assert page.evaluate(MISPLACED) == []


@pytest.mark.sample(2)
@pytest.mark.parametrize(
    "scenario", [OPENING, torch(13, replicas=2, num_workers=2, batch_size=3, shuffle=True)], ids=["one", "lanes"]
)
@pytest.mark.parametrize("screen", ["laptop", "phone", "projector"])
def test_it_fits(visit, screen, scenario):
    options = {"laptop": LAPTOP, "phone": PHONE, "projector": PROJECTOR}[screen]
    page = loaded(
        visit(scenario, "&tab=flow" + "&present=1" * (screen == "projector"), reduced_motion="reduce", **options)
    )
    for frame in (0, 9, 18):
        scrub(page, frame)
        assert page.evaluate(MISPLACED) == []
    picture, button = (page.locator(each).bounding_box() for each in ("#flow-picture", "#flow-play"))
    assert picture["y"] + picture["height"] - button["y"] < options["viewport"]["height"] - 100
    assert screen != "phone" or button["height"] >= 44


def test_on_a_phone_the_first_screen_invites_to_play(visit):
    page = visit(**PHONE)
    invitation = page.locator(".lead .invite-play")
    expect(invitation).to_be_in_viewport(ratio=1)
    invitation.tap()
    sentence(page).to_contain_text("The buffer takes in 13 rows")
    expect(page.locator("#flow-play")).to_be_in_viewport(ratio=1)

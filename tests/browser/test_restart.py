"""A job that dies: its mark, and the ways to restore it."""

import pytest
from playwright.sync_api import expect

from tests.support.page import LAPTOP, PHONE, batches_shown, drag, each_of, in_address, middle, open_pane, press, settle
from tests.support.scenarios import batch, epochs, shuffle, tf

JOB = tf(24, shuffle(24), batch(4))
_OVERFLOWS = """all => all
  .filter(each => each.scrollWidth > each.clientWidth + 1
    || each.scrollHeight > each.clientHeight + 1)
  .map(each => each.textContent)"""


def test_the_three_ways_stand_beside_the_job_that_never_died(visit):
    page = visit(JOB, "&tab=restart")
    page.locator("#let-it-die").click()
    settle(page)
    assert in_address(page)["restart"] == {"epoch": 1, "step": 3, "restore": "skip"}
    expect(page.locator("#findings")).to_contain_text("After the restart")
    expect(page.locator("#restored .about h2")).to_have_text(["Never died", "Start over", "Skip ahead", "Load state"])
    lost = sorted(set(range(24)) - {row for line in epochs(in_address(page))[1] for row in line})
    expect(page.locator("#restored [aria-current=true]")).to_contain_text(f"too seldom: {', '.join(map(str, lost))}")
    press(page, "Use: Load state")
    assert batches_shown(page) == epochs(JOB)
    expect(page.locator("#findings")).to_contain_text("No problems found")


def test_the_mark_is_dragged_or_keyed_to_another_batch_and_epoch(visit):
    page = visit(JOB | {"restart": {"epoch": 1, "step": 3, "restore": "epoch"}})
    mark = page.get_by_role("slider", name="Where the job dies")
    x, y = middle(mark)
    drag(page, (x, y), (x + mark.bounding_box()["width"], y + 150))
    settle(page)
    assert in_address(page)["restart"] == {"epoch": 2, "step": 6, "restore": "epoch"}
    for key in ("ArrowUp", "ArrowLeft", "Tab"):
        page.keyboard.press(key)
    settle(page)
    assert in_address(page)["restart"] == {"epoch": 1, "step": 5, "restore": "epoch"}
    assert batches_shown(page)[1][:11] == epochs(in_address(page))[1]


@pytest.mark.full
@pytest.mark.parametrize("screen", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_a_restart_fits_the_screen_and_its_words_agree(visit, screen):
    page = visit(JOB | {"restart": {"epoch": 1, "step": 3, "restore": "skip"}}, **screen)
    expect(page.locator("[data-question=fresh]")).to_contain_text("until restart")
    page.get_by_role("tab", name="Compare").click()
    settle(page)
    boxes = [each.bounding_box() for each in each_of(page.locator("#restored .stage"))]
    assert len({(box["y"], box["height"]) for box in boxes}) == (1 if screen is LAPTOP else 2)
    assert not page.locator("#restored .about > div, #restored .about p").evaluate_all(_OVERFLOWS)
    open_pane(page, "flow")
    expect(page.locator("#panel-flow")).to_have_attribute("data-state", "ready")
    assert not page.locator("#flow-stage").evaluate_all(_OVERFLOWS)
    expect(page.locator("#flow-stage")).to_have_css("overflow-x", "hidden")  # this browser draws no scrollbars

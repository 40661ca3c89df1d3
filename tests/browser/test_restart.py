"""A job that dies: its mark, and the ways to restore it."""

from playwright.sync_api import expect

from tests.support.page import batches_shown, drag, in_address, middle, press, settle
from tests.support.scenarios import batch, epochs, shuffle, tf

JOB = tf(24, shuffle(24), batch(4))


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

import pytest
from playwright.sync_api import expect

from tests.support.page import (
    PHONE,
    batches_shown,
    drag,
    enter,
    ids_written,
    middle,
    operators,
    pick,
    press,
    settle,
    swipe,
    traces,
)
from tests.support.scenarios import OPENING_EPOCHS, batch, shuffle, tf

# As TensorFlow prints repeat().shuffle(13, seed=42).batch(4).
REPEAT_FIRST = [[9, 8, 13, 3], [4, 7, 1, 5], [12, 1, 7, 3], [2, 12, 4, 6]]
IN_ORDER = [[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12], [13]]


def heading(page, name):
    return page.locator("#pipeline").get_by_role("heading", name=name)


def test_it_opens_on_a_working_example_that_fits_the_screen(visit):
    page = visit(cold=True)
    assert batches_shown(page) == OPENING_EPOCHS
    assert ids_written(page)[:4] == ["9", "13", "10", "12"]
    expect(page.locator("#code")).to_have_text("ds.shuffle(13, seed=42).batch(4).repeat()")
    for part in ("#pipeline", "#batches", "#displacement", "#code"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)


def test_dragging_repeat_above_shuffle(visit):
    page = visit()
    drag(page, middle(heading(page, "repeat")), middle(heading(page, "shuffle")))
    settle(page)
    assert operators(page) == ["repeat", "shuffle", "batch"]
    assert batches_shown(page)[0] == REPEAT_FIRST


def test_dragging_by_touch(visit):
    page = visit(**PHONE)
    heading(page, "batch").evaluate("heading => heading.scrollIntoView({block: 'start'})")
    swipe(page, middle(heading(page, "repeat")), middle(heading(page, "batch")))
    expect(page.locator("#pipeline h2")).to_have_text(["shuffle", "repeat", "batch"])
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_reordering_by_keyboard_and_by_button(visit):
    page = visit()
    page.get_by_role("button", name="Reorder repeat").focus()
    page.keyboard.press("ArrowUp")
    page.keyboard.press("ArrowUp")
    settle(page)
    assert batches_shown(page)[0] == REPEAT_FIRST
    press(page, "Move shuffle down")
    assert operators(page) == ["repeat", "batch", "shuffle"]


def test_plots_follow_a_slider_during_the_drag_and_it_undoes_in_one_step(visit):
    page = visit()
    slider = page.get_by_role("slider", name="Buffer size")
    frames = [page.locator(part).bounding_box() for part in ("#batches", "#displacement")]
    x, y = middle(slider)
    drag(page, (x, y), (slider.bounding_box()["x"], y), release=False)
    settle(page)
    assert batches_shown(page) == [IN_ORDER] * 3
    points = traces(page, "displacement")[-1]
    assert points["x"] == points["y"] == list(range(1, 14))
    assert [page.locator(part).bounding_box() for part in ("#batches", "#displacement")] == frames
    expect(page.get_by_text("7.7% of the data")).to_be_visible()
    page.mouse.up()
    expect(page.get_by_label("Seed", exact=True)).to_have_value("42")
    press(page, "Undo")
    assert batches_shown(page) == OPENING_EPOCHS
    press(page, "Redo")
    assert batches_shown(page) == [IN_ORDER] * 3


def test_a_wide_slider_is_logarithmic(visit):
    page = visit(tf(100_000, shuffle(10), batch(64), epochs=1))
    page.mouse.click(*middle(page.get_by_role("slider", name="Buffer size")))
    assert 100 <= int(page.get_by_label("Buffer size as a number").input_value()) <= 5_000


def test_adding_switching_off_and_removing(visit):
    page = visit()
    page.get_by_role("switch", name="Use shuffle").uncheck()
    press(page, "Remove repeat")
    pick(page, "add", "take")
    enter(page, "Count", 2)
    assert batches_shown(page) == [IN_ORDER[:2]] * 3
    expect(page.locator("#code")).to_have_text("ds.batch(4).take(2)")


def test_a_wrong_value_is_explained_beside_its_control_and_the_plots_stay(visit):
    page = visit()
    enter(page, "Batch size as a number", 0, "refused")
    expect(page.locator("[data-path='pipeline.1.batch_size']")).to_contain_text("must be at least 1, not 0")
    assert batches_shown(page) == OPENING_EPOCHS
    enter(page, "Batch size as a number", 13)
    expect(page.get_by_text("must be at least")).to_have_count(0)


def test_too_much_work_offers_a_way_back(visit):
    page = visit()
    enter(page, "Rows as a number", 10**9, "refused")
    expect(page.locator("#notice")).to_contain_text("limit")
    page.locator("#notice").get_by_role("button", name="Undo").click()
    settle(page)
    expect(page.locator("#notice")).to_be_hidden()
    expect(page.get_by_label("Rows as a number")).to_be_focused()


def test_a_double_click_removes_one_card(visit):
    page = visit()
    page.mouse.dblclick(*middle(page.get_by_role("button", name="Remove shuffle")))
    assert operators(page) == ["batch", "repeat"]


def test_the_focus_and_an_open_fold_survive_undo(visit):
    page = visit()
    press(page, "Move repeat up")
    press(page, "More about batch")
    box = page.get_by_label("Batch size as a number")
    box.press("Control+z")
    assert operators(page) == ["shuffle", "batch", "repeat"]
    expect(box).to_be_focused()
    expect(page.get_by_label("Drop remainder")).to_be_visible()
    press(page, "Redo")
    press(page, "Undo")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    expect(page.get_by_role("button", name="Undo")).to_be_focused()


def test_after_a_batch_a_buffers_share_counts_the_rows_in_its_batches(visit):
    page = visit(tf(100, batch(10), shuffle(5)))
    expect(page.locator("#pipeline .aside").last).to_have_text("50% of the data")
    press(page, "Move shuffle up")
    expect(page.locator("#pipeline .aside").first).to_have_text("5% of the data")


@pytest.mark.parametrize(("role", "key"), [("slider", "ArrowLeft"), ("spinbutton", "ArrowDown")])
def test_presses_of_an_arrow_are_one_step_for_back_and_for_undo(visit, role, key):
    page = visit()
    for size in (12, 11, 10):
        page.get_by_role(role, name="Buffer size").press(key)
        page.wait_for_url(f"**buffer_size%22%3A{size}%2C*")
    page.keyboard.press("Tab")
    assert page.evaluate("history.length") == 2
    press(page, "Undo")
    assert batches_shown(page) == OPENING_EPOCHS


def test_repeat_is_a_few_keys_away_and_so_are_its_buttons(visit):
    page = visit()
    for key in ["Tab", "Enter", *["Tab"] * 8]:
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="Reorder repeat")).to_be_focused()
    for key in ("ArrowLeft", "Enter"):
        page.keyboard.press(key)
    assert operators(page) == ["shuffle", "batch"]

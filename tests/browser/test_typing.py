"""What is typed is read as it was meant, or not at all."""

import pytest
from playwright.sync_api import expect

from tests.support.page import batches_shown, enter, in_address, middle, paste, settle
from tests.support.scenarios import OPENING, OPENING_EPOCHS, batch, shuffle, sorted_classes, tf

MEANT = {
    "1M": 10**6,
    "10k": 10**4,
    "1.5 K": 1500,
    "1e6": 10**6,
    "2.5E3": 2500,
    "1,000": 1000,
    "2 000": 2000,
    "3\u202f000": 3000,
    "1_280_000": 1_280_000,
    "1.000.000": 10**6,
    "10**5": 10**5,
    "2B": 2 * 10**9,
    " 007 ": 7,
    "-1k": -1000,
}


def test_numbers_are_read_as_people_write_them(visit, sample):
    page = visit()
    for text, number in sample.of(MEANT.items(), 6):
        enter(page, "Seed", text)
        assert in_address(page)["pipeline"][0]["seed"] == number, text
        expect(page.get_by_label("Seed", exact=True)).to_have_value(str(number))


@pytest.mark.full
def test_other_text_gets_a_message_and_changes_nothing(visit):
    page = visit(OPENING)
    for text in ("1,5", "1.000", "1.5", "abc", "0x10", "12,34,567", "1,000 000", "1e", "5 5", "1e999", ""):
        enter(page, "Rows as a number", text)
        expect(page.get_by_text("Rows needs a whole number")).to_be_in_viewport()
        assert in_address(page)["data"]["size"] == 13, text
    assert batches_shown(page) == OPENING_EPOCHS


def test_text_that_turns_out_bad_takes_back_what_its_start_did(visit):
    page = visit(tf(sorted_classes(200, 10), shuffle(5), batch(8)))
    for label in ("Classes, stored in order", "Seed"):
        box = page.get_by_label(label, exact=True).filter(visible=True).first
        with page.expect_response("**/ui/view"):
            box.fill("")
        box.press_sequentially("abc")
        expect(page.get_by_text(f"{label} needs a whole number")).to_be_visible()
    settle(page)
    expect(page.locator("#code")).to_contain_text("seed=42")
    expect(page.locator("#findings")).to_contain_text("classes on average")


def test_a_refusal_is_shown_only_with_the_number_that_it_is_about(visit):
    page = visit(OPENING)
    enter(page, "Rows as a number", "1B", "refused")
    expect(page.locator("#notice")).to_be_visible()
    enter(page, "Rows as a number", "abc", "refused")
    expect(page.locator("#notice")).to_be_hidden(timeout=2000)
    with page.expect_response("**/ui/view"):
        page.locator("#tab-mixing").click()
    expect(page.locator("#notice")).to_be_hidden()
    page.get_by_label("Rows as a number").press("Escape")
    expect(page.locator("#notice")).to_be_visible()


def test_arrows_step_and_the_wheel_only_scrolls(visit):
    page = visit()
    box = page.get_by_label("Batch size as a number")
    box.press("ArrowUp")
    for control in (box, page.get_by_role("slider", name="Batch size")):
        control.focus()
        page.mouse.move(*middle(control))
        page.mouse.wheel(0, -300)
    settle(page)
    expect(box).to_have_value("5")


def test_nothing_moves_under_the_pointer_when_an_error_clears(visit):
    page = visit()
    slider = page.get_by_role("slider", name="Batch size")
    for text, state in (("abc", "ready"), (0, "refused")):
        enter(page, "Batch size as a number", text, state)
        before = slider.bounding_box(), page.locator("#training").bounding_box()
        page.mouse.click(*middle(slider))
        settle(page)
        expect(page.locator("#editor .error:not(:empty)")).to_have_count(0)
        assert (slider.bounding_box(), page.locator("#training").bounding_box()) == before
        page.mouse.move(900, 10)
        assert page.locator("#training").bounding_box()["y"] < before[1]["y"]


def test_the_size_of_pasted_code_is_read_in_the_same_way(visit):
    page = visit()
    paste(page, "ds = rows.shuffle(4).batch(2)", show=False)
    page.get_by_label("How many rows").fill("1,5")
    expect(page.locator("#paste-error")).to_contain_text("whole number")
    page.get_by_label("How many rows").fill("2k")
    expect(page.locator("#paste-found")).to_contain_text("2,000 rows")

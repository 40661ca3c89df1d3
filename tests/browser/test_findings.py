import re

import pytest
from playwright.sync_api import expect

from tests.support.page import LAPTOP, PHONE, batches_shown, enter, operators, press, switch_to
from tests.support.scenarios import OPENING, OPENING_EPOCHS, batch, shuffle, sorted_classes, tf, torch

HEAVY = tf(sorted_classes(2000, 40, row_bytes=1000), shuffle(50), batch(20), memory_budget=10**5)


def test_a_fix_is_one_click_and_can_be_undone(visit):
    page = visit()
    press(page, "Fix: Repeat before batching")
    assert operators(page) == ["shuffle", "repeat", "batch"]
    expect(page.locator("#findings")).to_contain_text("No problems found")
    press(page, "Undo")
    assert batches_shown(page) == OPENING_EPOCHS
    expect(page.get_by_role("button", name="Fix: Repeat before batching")).to_be_visible()


def test_pointing_at_a_finding_marks_its_rows_and_its_operator(visit):
    page = visit()
    expect(page.locator("#findings .primary")).to_be_visible()
    page.context.set_offline(True)  # the rows came with the plots
    page.locator("#findings .problem").hover()
    expect(page.locator(".suspect h2")).to_have_text("batch")
    assert page.locator("#batches .ring").get_attribute("d").count("M") == 3
    page.context.set_offline(False)
    press(page, "Why?")
    expect(page.get_by_text("batch normalization")).to_be_visible()


def test_sizes_are_typed_with_units_and_buffers_show_their_bytes(visit):
    page = visit()
    press(page, "More about Data")
    enter(page, "Row size", "150 kB")
    expect(page.locator("#pipeline .held").first).to_have_text("Holds at least 1.95 MB")
    enter(page, "Row size", "lots")
    expect(page.get_by_text("needs a size, such as 150 kB")).to_be_visible()


def test_measures_stand_beside_a_full_shuffle(visit):
    page = visit(tf(sorted_classes(40, 2), batch(20)), "&tab=measures")
    expect(page.get_by_role("row", name="Classes in a batch").get_by_role("cell")).to_contain_text(["1", "2"])


def background(page):
    return page.locator("#findings").evaluate("strip => getComputedStyle(strip).backgroundColor")


@pytest.mark.sample(1)
@pytest.mark.parametrize(
    ("scenario", "words", "fix"),
    [
        (tf(200_000, shuffle(2000), batch(50), epochs=1), "The shuffle is weak", "Pre-shuffle the stored rows"),
        (torch(12, batch_size=4), "Nothing shuffles", "Set shuffle=True"),
    ],
)
def test_a_note_that_advises_a_change_is_not_green_and_has_its_fix(visit, scenario, words, fix):
    page = visit(scenario)
    expect(page.locator("#findings .caution")).to_contain_text(words)
    before = background(page)
    press(page, f"Fix: {fix}")
    expect(page.locator("#findings .clear")).to_be_visible()
    assert background(page) != before


@pytest.mark.sample(1)
@pytest.mark.parametrize("screen", [LAPTOP, PHONE])
@pytest.mark.parametrize(("rows", "notes"), [(14, 2), (13, 1)])
def test_notes_are_in_view_without_a_click(visit, screen, rows, notes):
    shown = visit(tf(rows, shuffle(rows, None), batch(4)), **screen).locator("#findings .note")
    expect(shown).to_have_count(notes)
    for note in shown.all():
        expect(note).to_be_in_viewport(ratio=0.99)


def test_a_note_that_comes_in_a_drag_moves_no_plot_until_the_hand_lets_go(visit):
    page = visit(tf(48, shuffle(48, None), batch(4)))
    heatmaps, slider = page.locator("#batches").bounding_box(), page.get_by_role("slider", name="Batch size")
    slider.evaluate("input => { input.value = 5; input.dispatchEvent(new Event('input')); }")
    expect(page.locator("#findings .note")).to_have_count(2)
    assert page.locator("#batches").bounding_box() == heatmaps
    slider.dispatch_event("change")
    expect(page.locator("#findings .note").last).to_be_in_viewport(ratio=0.99)


def test_several_problems_get_one_button_and_each_its_own_when_unfolded(visit):
    page = visit(torch(25, replicas=2, batch_size=4, sampler={"kind": "distributed", "set_epoch": False}))
    buttons = page.locator("#findings .primary").filter(visible=True)
    press(page, "1 more problem")
    expect(buttons).to_have_text(["Fix: Call set_epoch", "Fix: Set drop_last"])
    press(page, "Less")
    expect(buttons).to_have_count(1)
    press(page, "Fix both: Call set_epoch, and set drop_last")
    expect(page.locator("#findings")).to_contain_text("No problems found")


def test_beside_the_chips_two_problems_leave_the_sentence_more_room_than_its_button(visit):
    page = visit()
    switch_to(page, "Hugging Face")
    page.get_by_label("Call set_epoch").uncheck()
    button = page.get_by_role("button", name="Fix both").bounding_box()
    assert page.locator("#findings .problem > p").first.bounding_box()["width"] > 1.3 * button["width"]


def test_a_finding_is_whole_while_a_number_is_typed_and_lists_its_ids(visit):
    page = visit(tf(48, shuffle(48, None), batch(4)), **PHONE)
    page.get_by_label("Batch size as a number").fill("47")
    expect(page.locator("#findings .problem").first).to_contain_text("a single row")
    strip, last = (page.locator(part).last.bounding_box() for part in ("#findings", "#findings li:visible"))
    assert last["y"] + last["height"] <= strip["y"] + strip["height"]
    page.locator("[data-code=short-batch] .ask").click()
    expect(page.locator("[data-code=short-batch] .ids")).to_contain_text(re.compile(r"\d rows? .*: \d"))


@pytest.mark.full
@pytest.mark.parametrize(("more", "marks"), [("", 1), ("&doubt=a%20filter", 0)])
def test_rows_are_marked_only_for_a_finding_that_is_shown(visit, more, marks):
    expect(visit(OPENING, more).locator("#batches .key").get_by_text("Part of the finding")).to_have_count(marks)

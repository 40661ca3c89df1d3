"""The line of chips, and the three ways to settle what needs the data."""

import random

import pytest
from playwright.sync_api import expect

from tests.support.page import LAPTOP, PHONE, PROJECTOR, each_of, in_address, middle, paste, press, settle
from tests.support.scenarios import batch, op, shuffle, tf

SMALL_BUFFER = tf(600, shuffle(10), batch(8))
SEVEN = tf(400, op("split", train=320), op("shard"), shuffle(160), batch(7), replicas=2, memory_budget=10**6)
SORTED_LABELS = {"name": "y.txt", "mimeType": "text/plain", "buffer": b"cat\n" * 300 + b"dog\n" * 300}
START = "import torch\nfrom torch.utils.data import DataLoader, Subset\n"
LOOP = "for epoch in range(3):\n    for x in loader:\n        model(x).backward()\n        optimizer.step()\n"
WEAK_CODE = """import tensorflow as tf
ds = tf.data.Dataset.from_tensor_slices((x, y)).shuffle(10, seed=1).batch(8)
model = tf.keras.Sequential()
model.fit(ds, epochs=3)
"""
BOXES = """() => [...document.querySelectorAll("#questions button, #upper")]
  .map((each) => JSON.stringify(each.getBoundingClientRect()))"""


def chip(page, question):
    return page.locator(f"#questions [data-question={question}]")


def says(page, question, word):
    expect(chip(page, question)).to_have_text(question + word)


def load_labels(page):
    with page.expect_file_chooser() as chooser:
        page.locator("#findings").get_by_role("button", name="Load labels").click()
    chooser.value.set_files(SORTED_LABELS)
    expect(page.locator("#labels-classes")).to_contain_text("cat")
    press(page, "Done")


def test_the_opening_example_has_one_no_and_ends_green(visit):
    page = visit()
    expect(page.locator("#questions button")).to_have_text(["completeno", "freshyes", "mixedyes"])
    press(page, "Fix: Repeat before batching")
    expect(page.locator("#questions span")).to_have_text(["yes"] * 3)
    expect(page.locator("#findings .clear")).to_be_visible()


def test_a_chip_opens_its_sentence_and_evidence_by_keyboard_and_moves_nothing(visit):
    page = visit()
    before = page.evaluate(BOXES)
    chip(page, "complete").press("Enter")
    expect(page.locator("#evidence")).to_contain_text("in whole batches? no.3 of 12 batches have a single row")
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect(page.locator("#evidence")).to_contain_text("Does each epoch have a new order? yes.")
    assert page.evaluate(BOXES) == before
    page.keyboard.press("Escape")
    expect(page.locator("#evidence")).to_be_hidden()
    expect(chip(page, "fresh")).to_be_focused()


@pytest.mark.sample(1)
@pytest.mark.parametrize("screen", [LAPTOP, PHONE])
def test_an_answer_that_changes_in_a_drag_moves_nothing(visit, screen):
    page = visit(tf(600, shuffle(600), batch(8)), **screen)
    before = page.evaluate(BOXES)
    slider = page.get_by_role("slider", name="Buffer size")
    slider.evaluate("input => { input.value = input.max / 4; input.dispatchEvent(new Event('input')); }")
    says(page, "mixed", "needs data")
    assert page.evaluate(BOXES) == before


@pytest.mark.sample(1)
@pytest.mark.parametrize(("screen", "view"), [(PHONE, ""), (PROJECTOR, "&present=1"), (LAPTOP, "")])
def test_seven_chips_are_whole_and_each_answer_has_its_own_shape(visit, screen, view):
    chips = visit(SEVEN, view, **screen).locator("#questions button")
    expect(chips).to_have_count(7)
    assert chips.evaluate_all("all => all.filter((each) => each.scrollWidth > each.clientWidth).length") == 0
    marks = chips.evaluate_all(
        "all => all.map((each) => [each.dataset.answer, each.querySelector('use').href.baseVal])"
    )
    assert len(dict(marks)) == len(set(dict(marks).values())) == 4


def test_one_click_says_how_the_rows_are_stored_or_loads_their_labels(visit):
    page = visit(SMALL_BUFFER)
    says(page, "mixed", "needs data")
    expect(page.locator("#findings .clear")).to_have_count(0)
    press(page, "They are mixed")
    says(page, "mixed", "yes")
    assert in_address(page)["data"]["mixed"] is True
    press(page, "Undo")
    press(page, "They are sorted")
    says(page, "mixed", "no")
    press(page, "Undo")
    load_labels(page)
    says(page, "mixed", "no")


@pytest.mark.full
def test_code_that_needs_the_data_is_read_again_with_it(visit):
    page = visit()
    paste(page, WEAK_CODE)
    says(page, "mixed", "needs data")
    expect(page.locator("#exact")).not_to_contain_text("Only the part")
    press(page, "They are mixed")
    expect(page.locator("#findings .clear")).to_be_visible()
    says(page, "mixed", "yes")
    press(page, "Undo")
    expect(page.locator("#code-verdict")).to_contain_text("Needs the data")
    press(page, "Redo")
    expect(page.locator("#findings .clear")).to_be_visible()
    paste(page, WEAK_CODE)
    load_labels(page)
    expect(page.locator("#findings .problem").first).to_contain_text("Line 2: A batch holds")


def test_what_was_not_checked_has_its_line_and_the_command_that_settles_it(visit):
    page = visit(permissions=["clipboard-read", "clipboard-write"])
    paste(page, f"{START}import mine\nloader = DataLoader(range(24), 4, sampler=mine.Sampler())\n{LOOP}")
    says(page, "fresh", "not checked")
    chip(page, "fresh").click()
    expect(page.locator("#evidence code")).to_have_text(
        ["shufflescope record --epochs 2 -- python train.py", "shufflescope open train.recording"]
    )
    expect(page.locator("#evidence .record p")).to_have_text(["To settle it, record a real run:", "and then"])
    page.locator("#evidence").get_by_label("Copy shufflescope record").click()
    assert page.evaluate("navigator.clipboard.readText()") == "shufflescope record --epochs 2 -- python train.py"
    page.locator("#evidence").get_by_role("button", name="Line 4").click()
    expect(page.locator("#listing .current")).to_contain_text("mine.Sampler")


@pytest.mark.full
def test_a_log_takes_the_users_word_or_labels_too(visit):
    draw = random.Random(0).random
    epochs = [sorted(range(600), key=lambda row: row + 20 * draw()) for _ in range(2)]
    page = visit()
    paste(page, "\n\n".join("\n".join(str(rows[at : at + 8]) for at in range(0, 600, 8)) for rows in epochs))
    says(page, "mixed", "needs data")
    press(page, "They are mixed")
    says(page, "mixed", "yes")
    page.go_back()
    settle(page)
    load_labels(page)
    says(page, "mixed", "no")


def test_the_evidence_opens_below_its_own_chip(visit):
    page = visit(SEVEN)
    for each in each_of(page.locator("#questions button")):
        each.click()
        panel = page.locator("#evidence").bounding_box()
        assert panel["x"] < middle(each)[0] < panel["x"] + panel["width"] <= LAPTOP["viewport"]["width"]


def test_on_a_phone_two_lines_of_chips_are_about_as_long(visit):
    tops = [each.bounding_box()["y"] for each in each_of(visit(SEVEN, **PHONE).locator("#questions button"))]
    assert [tops.count(top) for top in sorted(set(tops))] == [4, 3]

import json

import pytest
from playwright.sync_api import expect

from tests.support.page import choose_file, enter, in_address, paste, pick, press, settle, text_file

START = "import torch\nfrom torch.utils.data import DataLoader\n"
LOOP = "for epoch in range(3):\n    for x in loader:\n        model(x).backward()\n        optimizer.step()\n"
UNSHUFFLED = f"{START}loader = DataLoader(range(24), batch_size=4)  # <b>x</b>\n{LOOP}"
OWN_SAMPLER = f"{START}import mine\nloader = DataLoader(range(24), 4, sampler=mine.Sampler())\n{LOOP}"
BROKEN_PAIRS = """import keras, numpy as np
(x, y), _ = keras.datasets.mnist.load_data()
np.random.shuffle(x)
keras.Sequential().fit(x, y, epochs=3)
"""


def test_a_problem_marks_its_line_and_its_fix_changes_the_plots_and_shows_the_diff(visit):
    page = visit(permissions=["clipboard-read", "clipboard-write"])
    paste(page, UNSHUFFLED)
    expect(page.locator("#findings .problem")).to_contain_text("Line 3: Nothing shuffles")
    expect(page.locator("#listing .problem")).to_have_text(UNSHUFFLED.splitlines()[2])
    expect(page.locator("#listing .problem")).to_be_in_viewport()
    page.locator("#code-verdict").get_by_label("Copy the diff").click()
    assert "\n+loader = DataLoader(range(24), batch_size=4, shuffle=True)" in page.evaluate(
        "navigator.clipboard.readText()"
    )
    expect(page.locator("#code-verdict .diff").get_by_text("for epoch in range(3):")).to_be_visible()
    fixed = UNSHUFFLED.replace("batch_size=4", "batch_size=4, shuffle=True")
    page.locator("#code-verdict").get_by_text("Copy the fixed file").click()
    expect(page.locator("#code-verdict .whole use")).to_have_attribute("href", "#i-check")
    assert page.evaluate("navigator.clipboard.readText()") == fixed
    expect(page.locator("#applied")).to_be_hidden()
    press(page, "Fix: Set shuffle=True")
    assert in_address(page)["loader"]["shuffle"] is True
    expect(page.locator("#listing")).to_contain_text("shuffle=True")
    expect(page.locator("#applied .removed")).to_have_attribute("data-line", "3")
    with page.expect_download() as saved:
        pick(page, "export", "Your script")
    assert saved.value.path().read_text() == fixed
    press(page, "Undo")
    expect(page.locator("#findings .problem")).to_contain_text("Line 3")
    expect(page.locator("#applied")).to_be_hidden()


@pytest.mark.full
def test_what_was_not_followed_is_amber_and_never_exact_also_after_a_reload(visit):
    page = visit()
    paste(page, OWN_SAMPLER)
    for _ in range(2):
        expect(page.locator("#findings li").first).to_contain_text(
            "Unknown. Line 4: mine.Sampler() is a custom sampler"
        )
        expect(page.locator("#findings")).not_to_contain_text("No problems")
        expect(page.locator("#exact")).to_contain_text("Only the part that was followed")
        expect(page.locator("#listing .unknown")).to_have_count(1)
        page.reload()
        settle(page)
    enter(page, "Rows", "30")
    shared = visit(path="#" + page.url.partition("#")[2])
    for each in (page, shared):
        expect(each.locator("#findings")).to_contain_text("Unknown. This came from code")
        expect(each.locator("#findings li")).to_have_count(1)
    press(shared, "Judge it as it is here")
    expect(shared.locator("#findings")).to_contain_text("Nothing shuffles")


def test_a_notebook_names_the_cell(visit):
    sources = [
        ("markdown", "# Title"),
        ("code", "%matplotlib inline\n" + START),
        ("code", UNSHUFFLED.removeprefix(START)),
    ]
    cells = [{"cell_type": kind, "source": text.splitlines(keepends=True)} for kind, text in sources]
    page = visit()
    choose_file(page, text_file("n.ipynb", json.dumps({"cells": cells})))
    expect(page.locator("#paste-notes .added")).to_contain_text("shuffle=True")
    press(page, "Show it")
    expect(page.locator("#findings .problem")).to_contain_text("Cell 3, line 1")
    expect(page.locator("#listing .problem")).to_contain_text("loader = DataLoader")


def test_flags_settle_a_branch(visit):
    flags = "import argparse\np = argparse.ArgumentParser()\np.add_argument('--mix', action='store_true')\n"
    page = visit()
    paste(page, flags + UNSHUFFLED.replace("=4)", "=4, shuffle=p.parse_args().mix)"), show=False)
    expect(page.locator("#paste-notes .problem")).to_contain_text("This happens without --mix.")
    page.get_by_label("Its flags").fill("--mix")
    expect(page.locator("#paste-notes .headline")).to_contain_text("Sound.")


def test_the_notes_on_faulty_code_stand_beside_the_listing_and_not_in_the_strip(visit):
    page = visit()
    paste(page, BROKEN_PAIRS)
    expect(page.locator("#findings li")).to_have_count(1)
    expect(page.locator("#code-verdict")).to_contain_text("The real order changes from run to run")


def test_edited_cards_say_that_they_have_left_the_script_and_stay_put(visit):
    page = visit()
    paste(page, UNSHUFFLED)
    before = page.locator("#editor").evaluate("cards => cards.offsetTop")
    enter(page, "Epochs", "2")
    expect(page.locator("#see")).to_contain_text("no longer show this script")
    assert page.locator("#editor").evaluate("cards => cards.offsetTop") == before
    press(page, "Back to the script")
    expect(page.locator("#findings .problem")).to_contain_text("Line 3")
    press(page, "Share")
    expect(page.locator("#share-note")).to_contain_text("neither the script nor its verdict")


def test_an_edit_does_not_turn_a_fault_green_that_only_the_code_shows(visit):
    page = visit()
    paste(page, BROKEN_PAIRS)
    expect(page.locator("#findings .problem")).to_contain_text("This shuffles one array")
    expect(page.locator("body.partial")).to_have_count(0)
    enter(page, "Epochs", "2")
    expect(page.locator("#findings li").first).to_contain_text("does not show all of it: This shuffles one array")

"""One subject at a time: nothing of the last one stands beside the next."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_your_code import OWN_SAMPLER
from tests.support.code import LEAKING_MNIST
from tests.support.page import choose_file, drop, enter, in_address, paste, pick, press, settle, switch_to
from tests.support.recordings import REAL
from tests.support.scenarios import batch, op, shuffle, tf, torch

LEAK = tf(16, shuffle(16), op("split", train=12, validation_batch_size=4), batch(4))
OF_24_ROWS = """from torch.utils.data import DataLoader
for epoch in range(3):
    for x in DataLoader(range(24), 4, shuffle=True):
        model(x).backward()
        optimizer.step()
"""


def give_labels(page, rows):
    drop(page, "labels.txt", "".join(f"class{row % 10}\n" for row in range(rows)))
    expect(page.locator("#labels-classes li").first).to_be_visible()
    settle(page)
    said = page.locator("#labels-error").text_content()
    press(page, "Done")
    return said


def says(page, question, answer):
    expect(page.locator(f"[data-question={question}]")).to_have_attribute("data-answer", answer)


def test_labels_rescale_a_split_and_do_not_pass_to_a_script_whose_leak_no_pick_hides(visit):
    page = visit(LEAK)
    assert not give_labels(page, 5000)
    assert in_address(page)["pipeline"][1]["train"] == 3750
    paste(page, LEAKING_MNIST, show=False)
    page.get_by_label("Show the order of").select_option("val_ds")
    press(page, "Show it")
    says(page, "apart", "no")
    assert "names" not in in_address(page)["data"].get("labels", {})


def test_labels_that_a_script_cannot_use_are_refused(visit):
    page = visit()
    paste(page, OF_24_ROWS)
    assert "for 50 rows, and the script reads 24" in give_labels(page, 50)
    assert not give_labels(page, 24)
    expect(page.locator("#data")).to_contain_text("24 labelled rows")


@pytest.mark.full
def test_undo_takes_a_script_away_whole_and_redo_brings_it_back(visit):
    page = visit()
    paste(page, OWN_SAMPLER)
    press(page, "Undo")
    expect(page.locator("#findings li")).to_contain_text(["3 of 12 batches"])
    expect(page.locator("body.partial, #script-panel:visible")).to_have_count(0)
    press(page, "Redo")
    expect(page.locator("#exact")).to_contain_text("Only the part that was followed")
    expect(page.locator("#listing")).to_contain_text("mine.Sampler")


def test_a_recording_has_the_page_to_itself(visit):
    page = visit()
    choose_file(page, REAL / "torchrun.recording")
    expect(page.locator("#run-streams tbody tr").first).to_contain_text("train")
    page.locator("#export summary").click()
    expect(page.locator("#export button:visible strong")).to_have_text(["Report", "Batches as CSV"])
    expect(page.locator(":is(.card, #code, #framework):visible")).to_have_count(0)
    assert in_address(page) is None
    assert "do not fit" in give_labels(page, 7)
    press(page, "Undo")
    expect(page.locator("#code")).to_be_visible()
    expect(page.locator("#run-panel")).to_be_hidden()


def test_a_split_comes_along_to_another_framework(visit):
    page = visit(LEAK)
    switch_to(page, "PyTorch")
    assert in_address(page)["data"]["split"]["train"] == 12
    expect(page.locator("#notice")).to_contain_text("not a translation")


def test_a_kept_pipeline_keeps_its_data(visit):
    page = visit(tf(40, batch(5), epochs=2))
    pick(page, "examples", "5,000 rows with seed 3355")
    page.reload()
    settle(page)
    switch_to(page, "tf.data")
    assert in_address(page) == tf(40, batch(5), epochs=2)


def opacity(page, selector):
    return float(page.locator(selector).evaluate("part => getComputedStyle(part).opacity"))


@pytest.mark.parametrize("how", ["refused", "another subject"])
def test_what_is_out_of_date_is_dimmed(visit, how):
    page = visit(torch(12, batch_size=4, shuffle=True))
    if how == "refused":
        enter(page, "Batch size as a number", 0, "refused")
        expect(page.locator("#findings li")).to_have_text(["Not checked. It cannot run as it stands."])
        says(page, "fresh", "not-checked")
    else:
        page.route("**/ui/view", lambda route: None)
        page.locator("#examples summary").click()
        page.locator("#examples button").first.click()
        assert opacity(page, "#answers") < 0.5
    assert max(opacity(page, part) for part in (".side > .code", "#exact", "#batches .stage")) < 0.5


def test_the_qr_code_of_another_link_goes_at_once(visit):
    page = visit()
    press(page, "Share")
    expect(page.locator("#qr path[d]")).to_be_attached()
    page.route("**/ui/qr", lambda route: None)
    page.get_by_label("In large type").check()
    expect(page.locator("#qr path[d]")).to_have_count(0)


@pytest.mark.full
def test_a_scripts_doubt_outlasts_a_log_and_keeps_its_cards_out_of_compare(visit):
    page = visit()
    paste(page, OWN_SAMPLER)
    drop(page, "run.log", "[3, 1]\n[0, 2]\n")
    press(page, "Close the log")
    expect(page.locator("#findings")).to_contain_text("This came from code")
    page.get_by_role("tab", name="Compare").click()
    expect(page.locator("#compare-status")).to_contain_text("would mislead")
    expect(page.locator("#pin")).to_be_disabled()


def test_a_new_theme_brings_no_withdrawn_verdict_back(visit):
    page = visit(tf(8, shuffle(8), batch(4)))
    page.get_by_label("Batch size as a number").fill("0")
    settle(page, "refused")
    page.locator("#theme").click()
    settle(page, "refused")
    expect(page.locator("#findings")).to_contain_text("Not checked")


@pytest.mark.full
def test_labels_do_not_overrule_the_size_of_an_edited_script(visit):
    page = visit()
    paste(page, OF_24_ROWS)
    give_labels(page, 24)
    press(page, "Edit")
    expect(page.locator("#paste-found")).to_contain_text("with your labels")
    page.locator("#pasted").fill(OF_24_ROWS.replace("24", "50"))
    expect(page.locator("#paste-found")).to_contain_text("no longer fit")
    press(page, "Show it")
    assert in_address(page)["data"] == {"size": 50}


@pytest.mark.full
def test_a_pipeline_waits_behind_a_log_through_a_reload(visit):
    page = visit(LEAK)
    drop(page, "run.log", "[3, 1]\n[0, 2]\n")
    expect(page.locator("#run-panel")).to_be_visible()
    page.reload()
    press(page, "Close the log")
    assert in_address(page)["pipeline"] == LEAK["pipeline"]

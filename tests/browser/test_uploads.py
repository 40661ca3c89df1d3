import random

import pytest
from playwright.sync_api import expect

from tests.support.page import batches_shown, choose_file, drop, enter, operators, paste, pick, press, settle, traces
from tests.support.scenarios import OPENING_EPOCHS, batch, tf


@pytest.mark.full
def test_exported_code_pastes_back(visit):
    page = visit()
    pick(page, "export", "Python script")
    expect(page.locator("#script")).to_contain_text("ds.shuffle(13, seed=42)")
    other = visit(tf(3))
    paste(other, page.locator("#script").text_content(), show=False)
    press(other, "Show it")
    assert batches_shown(other) == OPENING_EPOCHS


def test_pasting_asks_for_the_size_and_the_pipeline_and_shows_notes(visit):
    page = visit()
    paste(page, "train = rows.shuffle(4).batch(2)\ntest = more.filter(ok).batch(3)\ntest.repeat()", show=False)
    expect(page.locator("#paste-notes li", has_text="thrown away")).to_contain_text("Line 3")
    page.get_by_label("Show the order of").select_option("test")
    page.get_by_label("How many rows").fill("6")
    expect(page.locator("#paste-found")).to_have_text("6 rows → batch")
    press(page, "Show it")
    assert operators(page) == ["batch"]


@pytest.mark.full
def test_dropped_labels_show_by_name_as_text(visit):
    page = visit(tf(3, batch(2)), plotly=True)
    drop(page, "pets.csv", "kind;home\n<b>cat</b>;in\ndog;in\n<b>cat</b>;out\ndog;out\n")
    expect(page.locator("#labels-error")).to_contain_text("which column")
    page.get_by_label("Column of labels").select_option("kind")
    expect(page.locator("#labels-classes li")).to_have_text(["<b>cat</b> 2", "dog 2"])
    press(page, "Done")
    expect(page.locator("#batches .colorbar")).to_contain_text("<b>cat</b>")


def test_each_choice_of_the_preview_can_be_changed(visit):
    page = visit(tf(3, batch(2)))
    text = "水果|甲,乙\n" + "苹果|a,b\n香蕉|a,b\n" * 3
    choose_file(page, {"name": "y.txt", "mimeType": "text/plain", "buffer": text.encode("gbk")})
    expect(page.locator("#labels-preview")).to_contain_text("苹果")
    page.get_by_label("Separator").select_option("bar")
    expect(page.locator("#labels-preview td").nth(1)).not_to_have_text("b")
    page.get_by_label("Header").select_option("yes")
    page.get_by_label("Column of labels").select_option("水果")
    expect(page.locator("#labels-classes li")).to_have_text(["苹果 3", "香蕉 3"])
    page.get_by_label("Header").select_option("no")
    expect(page.locator("#labels-read")).to_contain_text("7 rows")


def test_a_folder_is_sent_as_names_only(visit, tmp_path):
    for name in ("dog/1.jpg", "dog/2.jpg", "cat/1.jpg"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("pixels")
    page = visit(tf(9, batch(2)))
    with page.expect_request("**/ui/label-folder") as sent:
        choose_file(page, tmp_path, "From a folder")
    assert sorted(sent.value.post_data_json) == ["cat/1.jpg", "dog/1.jpg", "dog/2.jpg"]
    expect(page.locator("#labels-classes li")).to_have_text(["dog 2", "cat 1"])
    expect(page.locator("#data")).to_contain_text("3 labelled rows")


def test_a_dropped_log_is_compared_and_shows_how_its_lines_were_read(visit):
    page = visit()
    drop(page, "run.log", "Epoch 1\ntorch.Size([4, 3])\ntensor([9, 13, 10, 12])\n<i>done</i>")
    press(page, "Compare with a pipeline")
    expect(page.locator("#log-words")).to_contain_text("agree on")
    press(page, "Show it alone")
    expect(page.locator("#log-words")).not_to_contain_text("agree on")
    press(page, "How it was read")
    expect(page.locator("#log-lines td:nth-child(2)")).to_have_text(["epoch", "passed over", "batch", "passed over"])
    expect(page.locator("#log-lines td").last).to_have_text("<i>done</i>")


@pytest.mark.full
def test_labels_too_large_for_a_link_survive_a_reload_and_are_shared_as_a_file(visit):
    page = visit(tf(3, batch(100), epochs=1))
    text = "\n".join(map(str, random.Random(0).choices(range(900), k=40_000)))
    choose_file(page, {"name": "y.txt", "mimeType": "text/plain", "buffer": text.encode()})
    expect(page.locator("#data")).to_contain_text("40,000 labelled rows")
    expect(page.locator("#see")).to_contain_text("too many for a link")
    page.reload()
    settle(page)
    assert traces(page, "batches")[0]["hovertemplate"].count("class")
    press(page, "Share")
    expect(page.get_by_role("button", name="Save the scenario file")).to_be_visible()


def test_a_log_is_plotted_and_held_against_the_pipeline(visit):
    page = visit()
    paste(page, "tensor([9, 13, ..., 12])", show=False)
    expect(page.locator("#paste-error")).to_contain_text("shortened")
    page.locator("#pasted").fill("tensor([ 9, 13, 10, 12])\ntensor([5, 3, 11, 4])")
    page.get_by_label("Compare it with the open pipeline").check()
    press(page, "Show it")
    expect(page.locator("#log-words")).to_contain_text("agree on all 2 logged batches")
    settle(page)
    assert batches_shown(page) == [OPENING_EPOCHS[0][:2]]
    page.route("**/ui/log", lambda route: route.abort())  # it has been read once, which is enough
    enter(page, "Seed", 1)
    expect(page.locator("#log-words")).to_contain_text("first part at epoch 1, batch 1")
    press(page, "Close the log")
    assert len(batches_shown(page)) == 3

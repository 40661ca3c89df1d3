"""The panes Accuracy, Where rows land, Classes and Times seen."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.page import PROJECTOR, each_of, enter, in_address, middle, press, settle, traces, unpack
from tests.support.scenarios import batch, op, shuffle, sorted_classes, tf


def answered(page, tab):
    page.wait_for_selector(f"#panel-{tab}[data-state=ready]")
    settle(page)


def curves(page):
    return {each["name"]: unpack(each["y"]) for each in traces(page, "accuracy")}


def test_training_follows_the_buffer_and_is_asked_for_only_while_its_tab_is_open(visit):
    page = visit(tf(sorted_classes(1000, 100), shuffle(20), batch(4)))
    asked = []
    page.on("request", lambda request: asked.append(request.url.rpartition("/")[2]))
    enter(page, "Buffer size as a number", 10)
    assert not {"training", "seeds"} & set(asked)
    page.locator("#tab-cost").click()
    answered(page, "training")
    assert curves(page)["This order"][-1] < curves(page)["Worst full shuffle"][-1] - 0.4
    expect(page.locator("#training-method")).to_contain_text("stand-in")
    enter(page, "Buffer size as a number", 1000)
    expect(page.locator("#training-result")).to_contain_text("as a full shuffle does")


@pytest.mark.full
def test_the_other_plots_do_not_wait_for_training(visit):
    page = visit(tf(sorted_classes(100, 10), shuffle(20), batch(4)), "&tab=training")
    answered(page, "training")
    before, held = traces(page, "batches")[0]["customdata"], []
    page.route("**/ui/training", lambda route: held.append(route))
    enter(page, "Buffer size as a number", 50)
    assert traces(page, "batches")[0]["customdata"] != before
    expect(page.locator("#panel-training")).to_have_attribute("data-state", "busy")
    page.unroute_all(behavior="ignoreErrors")


@pytest.mark.full
def test_without_labels_it_offers_to_suppose_some(visit):
    page = visit(tf(200, shuffle(5), batch(4)), "&tab=training")
    press(page, "Suppose the rows are sorted into 10 classes")
    expect(page.locator("#training-result")).to_contain_text("This order trains to")
    assert in_address(page)["data"]["labels"] == {"classes": 10}


@pytest.mark.full
def test_a_leak_shows_both_validation_accuracies(visit):
    page = visit(tf(sorted_classes(100, 10), shuffle(100), op("split", train=80), batch(4), epochs=20), "&tab=training")
    answered(page, "training")
    assert curves(page)["Validation, as shown"][-1] > curves(page)["Validation, in truth"][-1]


@pytest.mark.full
def test_a_clicked_or_typed_row_shows_where_it_can_land(visit):
    page = visit(tf(100, shuffle(20), batch(4)), "&tab=seeds")
    answered(page, "seeds")
    expect(page.locator("#seeds-status")).to_have_text(
        "The first epoch was run 1,000 times, each with other random seeds."
    )
    enter(page, "Row", 90)
    expect(page.locator("#landing")).to_contain_text("Row 90 came within places 72 to 100.")
    x, y = middle(page.locator("#landings .nsewdrag"))
    page.mouse.move(x - 61, y - 10)
    page.mouse.click(x - 60, y - 10)
    expect(page.get_by_label("Row", exact=True)).not_to_have_value("90")
    settle(page)
    row, bars = int(page.get_by_label("Row", exact=True).input_value()), unpack(traces(page, "landing")[0]["y"])
    assert 20 < row < 50
    assert np.flatnonzero(bars)[0] == row - 19


@pytest.mark.full
@pytest.mark.parametrize(("pane", "plot"), [("training", "accuracy"), ("seeds", "landings")])
def test_results_are_dim_while_they_are_not_those_of_the_pipeline(visit, pane, plot):
    page = visit(tf(sorted_classes(100, 10), shuffle(20), batch(4)), f"&tab={pane}")
    answered(page, pane)
    results, held = page.locator(f"#panel-{pane} .results", has=page.locator(f"#{plot}")), []
    enter(page, "Batch size as a number", 0, "refused")
    expect(results).to_have_css("opacity", "0.4")
    enter(page, "Batch size as a number", 4)
    expect(results).to_have_css("opacity", "1")
    page.route(f"**/ui/{pane}", lambda route: held.append(route))
    enter(page, "Buffer size as a number", 50)
    expect(results).to_have_css("opacity", "0.4")
    held[0].continue_()
    page.unroute_all(behavior="ignoreErrors")
    expect(results).to_have_css("opacity", "1")


@pytest.mark.sample(1)
@pytest.mark.parametrize("pane", ["training", "seeds", "classes", "seen"])
def test_a_pane_fits_a_projector_whole(visit, pane):
    page = visit(tf(sorted_classes(200, 10), shuffle(20), batch(4)), f"&tab={pane}&present=1", **PROJECTOR)
    panel = page.locator(f"#panel-{pane}")
    expect(panel.locator(".xtick").first).to_be_visible()
    assert panel.evaluate("panel => panel.scrollHeight - panel.clientHeight") == 0
    assert all(each.bounding_box()["height"] >= 120 for each in each_of(panel.locator(".stage")))
    expect(panel).to_contain_text("Stored row" if pane == "seeds" else "Batch, over all epochs")


@pytest.mark.full
def test_the_key_of_the_classes_keeps_labels_as_text_on_the_page_and_in_a_saved_picture(visit):
    labels = ["<a href='/x'>x</a>", "R&D"]
    page = visit(tf({"size": 2, "labels": {"values": labels}}, batch(2)), "&tab=classes")
    expect(page.locator("#classes .key li")).to_have_text(labels)
    page.locator("#classes .save summary").click()
    with page.expect_download() as saved:
        page.locator("#classes").get_by_text("Save as SVG").click()
    assert "<a " not in saved.value.path().read_text()

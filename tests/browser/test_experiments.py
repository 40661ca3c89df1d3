"""The Training and Many seeds tabs."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.page import enter, in_address, middle, press, settle, traces, unpack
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
    enter(page, "Buffer size", 10)
    assert not {"training", "seeds"} & set(asked)
    page.locator("#tab-cost").click()
    answered(page, "training")
    assert curves(page)["This order"][-1] < curves(page)["Worst full shuffle"][-1] - 0.4
    expect(page.locator("#training-method")).to_contain_text("stand-in")
    enter(page, "Buffer size", 1000)
    expect(page.locator("#training-result")).to_contain_text("as a full shuffle does")


@pytest.mark.full
def test_the_other_plots_do_not_wait_for_training(visit):
    page = visit(tf(sorted_classes(100, 10), shuffle(20), batch(4)), "&tab=training")
    answered(page, "training")
    before, held = traces(page, "batches")[0]["customdata"], []
    page.route("**/ui/training", lambda route: held.append(route))
    enter(page, "Buffer size", 50)
    assert traces(page, "batches")[0]["customdata"] != before
    expect(page.locator("#panel-training")).to_have_attribute("data-state", "busy")
    page.unroute_all(behavior="ignoreErrors")


def test_without_labels_it_offers_to_suppose_some(visit):
    page = visit(tf(200, shuffle(5), batch(4)), "&tab=training")
    press(page, "Suppose the rows are sorted into 10 classes")
    expect(page.locator("#training-result")).to_contain_text("This order trains to")
    assert in_address(page)["data"]["labels"] == {"classes": 10}


def test_a_leak_shows_both_validation_accuracies(visit):
    page = visit(tf(sorted_classes(100, 10), shuffle(100), op("split", train=80), batch(4), epochs=20), "&tab=training")
    answered(page, "training")
    assert curves(page)["Validation, as shown"][-1] > curves(page)["Validation, in truth"][-1]


def test_a_clicked_or_typed_row_shows_where_it_can_land(visit):
    page = visit(tf(100, shuffle(20), batch(4)), "&tab=seeds")
    answered(page, "seeds")
    expect(page.locator("#seeds-status")).to_have_text("The first epoch under 1,000 seeds.")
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


def test_the_sweep_adds_accuracy_when_asked(visit):
    page = visit(tf(sorted_classes(100, 10), shuffle(20), batch(4)), "&tab=sweep")
    page.get_by_label("with accuracy").check()
    press(page, "Start the sweep")
    expect(page.locator("#sweep-best")).to_be_visible()
    expect(page.locator("#swept_accuracy .point").first).to_be_visible()

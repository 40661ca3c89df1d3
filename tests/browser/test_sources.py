"""Several sources in the editor."""

import pytest
from playwright.sync_api import expect

from shufflescope.frameworks import FRAMEWORKS
from tests.support.page import batches_shown, enter, in_address, operators, pick, press, settle, switch_to
from tests.support.scenarios import OPENING, batch, epochs, op, shuffle, tf

SOURCES = {"size": 24, "sources": [{"name": "web", "size": 16}, {"name": "<b>code</b>", "size": 8}]}
MIXED = tf(SOURCES, shuffle(8), op("sample_from_datasets", weights=[3, 1], seed=1), batch(4))


@pytest.mark.sample(2)
@pytest.mark.parametrize("framework", [each.label for each in FRAMEWORKS.values()])
def test_a_source_comes_and_goes_with_all_that_speaks_of_it(visit, framework):
    page = visit(tf(16, shuffle(16), batch(4)))
    if framework != "tf.data":
        switch_to(page, framework)
    before = batches_shown(page)
    expect(page.get_by_role("button", name="Add a source")).to_be_hidden()
    press(page, "More about Data")
    for _ in range(2):
        press(page, "Add a source")
    assert [each["size"] for each in in_address(page)["data"]["sources"]] == [16, 4, 5]
    assert [list(filter(None, lines)) for lines in batches_shown(page)] == epochs(in_address(page))
    for _ in range(2):
        press(page, "Remove source 2")
    assert batches_shown(page) == before


def test_the_plots_follow_a_weight_and_a_name_stays_text(visit):
    page = visit(MIXED)
    page.get_by_role("slider", name="<b>code</b>").fill("81")
    settle(page)
    assert in_address(page)["pipeline"][1]["weights"] == [0.2, 0.8]
    assert batches_shown(page) == epochs(in_address(page))
    expect(page.locator("#editor b")).to_have_count(0)


@pytest.mark.full
def test_an_operator_keeps_its_source_through_a_new_name_and_size(visit):
    page = visit(MIXED)
    press(page, "More about shuffle")
    page.get_by_role("checkbox", name="<b>code</b>").first.uncheck()
    enter(page, "Name of source 1", "books")
    enter(page, "Rows of source 1", 20)
    assert in_address(page)["pipeline"][0]["sources"] == ["books"]
    assert in_address(page)["data"]["size"] == 28
    press(page, "Remove source 1")
    assert operators(page) == ["batch"]


@pytest.mark.full
def test_a_first_source_brings_its_weights_and_its_plot_into_sight(visit):
    page = visit(OPENING)
    switch_to(page, "tf.data")
    press(page, "More about Data")
    press(page, "Add a source")
    assert operators(page) == ["shuffle", "sample_from_datasets", "batch", "repeat"]
    assert in_address(page)["pipeline"][1]["weights"] == [0.7647, 0.2353]
    expect(page.locator("#panel-sources")).to_be_visible()
    expect(page.locator("#editor .weight").last).to_be_in_viewport(ratio=1)


@pytest.mark.full
def test_an_example_opens_on_its_mixture_and_a_weight_of_0_has_a_way_out(visit):
    page = visit(OPENING)
    pick(page, "examples", "A small source runs out")
    expect(page.locator("#panel-sources")).to_be_visible()
    page.get_by_role("slider", name="Weights: code").fill("1")
    press(page, "Try: A weight above 0")
    assert in_address(page)["pipeline"][1]["weights"] == [0.85, 0.15]

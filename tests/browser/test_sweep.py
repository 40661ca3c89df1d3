"""The pane Buffer size."""

import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.support.page import LAPTOP, PHONE, PROJECTOR, enter, middle, press, settle, traces
from tests.support.scenarios import batch, engineers_case, shuffle, sorted_classes, tf

HEAVY = tf(sorted_classes(2000, 40, row_bytes=1000), shuffle(50), batch(20), memory_budget=10**5, epochs=1)
WORDS = "#sweep-plots :is(.xtick text, .ytick text, .ytitle, h2, .across):visible"
BOXES = "all => all.map((each) => each.getBoundingClientRect().toJSON())"


def swept(page):
    press(page, "Try buffer sizes")
    expect(page.locator("#sweep-status")).to_contain_text("adequate", timeout=30_000)
    return page


@pytest.mark.full
def test_a_plan_is_applied_by_a_click_until_the_pipeline_changes(visit):
    page = swept(visit(HEAVY, "&tab=sweep"))
    results = page.locator("#sweep-results")
    page.mouse.click(*middle(page.locator("#swept_class_mix .trace").nth(1).locator(".point").last))
    expect(page.get_by_label("Buffer size as a number")).to_have_value("2000")
    press(page, "Apply that plan")
    expect(page.locator("#findings")).to_contain_text("No problems found")
    enter(page, "Batch size as a number", 10)
    expect(results).to_have_css("opacity", "0.4")
    expect(page.locator("#sweep-best")).to_be_hidden()
    enter(page, "Batch size as a number", 20)
    expect(results).to_have_css("opacity", "1")
    press(page, "Table")
    press(page, "Apply Buffer size 50")
    expect(page.get_by_label("Buffer size as a number")).to_have_value("50")


def overlap(one, other):
    return all(
        min(one[end], other[end]) - max(one[start], other[start]) > 1
        for start, end in [("left", "right"), ("top", "bottom")]
    )


@pytest.mark.full
@pytest.mark.parametrize(("screen", "path"), [(PROJECTOR, "&present=1"), (LAPTOP, ""), (PHONE, "")])
def test_no_words_print_over_each_other_and_nothing_covers_the_button(visit, screen, path):
    page = visit(HEAVY, f"&tab=sweep{path}", **screen)
    heatmaps = page.locator("#upper").bounding_box()["height"]
    page.get_by_label("with accuracy").check()
    swept(page)
    expect(page.locator("#sweep-plots .figure:has(.point)")).to_have_count(4)
    boxes = page.locator(WORDS).evaluate_all(BOXES)
    assert len(boxes) >= 4 * 6
    assert not [pair for pair in combinations(boxes, 2) if overlap(*pair)]
    assert page.locator("#panel-sweep").evaluate("panel => panel.scrollHeight - panel.clientHeight") == 0
    assert page.locator("#upper").bounding_box()["height"] == heatmaps
    press(page, "Apply that plan")


@pytest.mark.full
def test_replicas_that_all_read_every_row_get_no_plan(visit):
    page = swept(visit(HEAVY | {"replicas": 8, "memory_budget": None}, "&tab=sweep"))
    expect(page.locator("#sweep-status")).to_contain_text(re.compile("No plan is adequate.*Replicas get"))
    expect(page.locator("#sweep-best")).to_be_hidden()


@pytest.mark.full
def test_the_engineers_case_works_unscaled_and_its_sweep_can_be_stopped(visit):
    page = visit(engineers_case(1, 13_333), "&tab=sweep&colour=file")
    expect(page.locator("#findings")).to_contain_text(re.compile(r"A batch holds 3[12](\.\d)? classes"))
    expect(page.locator("#batches .how")).to_contain_text("Colour shows the file")
    page.get_by_role("button", name="Try buffer sizes").click()
    expect(page.locator("#sweep-status")).to_contain_text("plans measured", timeout=30_000)
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#sweep-status")).to_contain_text("Stopped")
    settle(page)
    assert traces(page, "swept_class_mix")[0]["x"]

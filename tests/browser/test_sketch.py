"""A sketch stands in while the hand moves, and Plotly's drawing takes its place unnoticed."""

import io

import numpy as np
import pytest
from PIL import Image, ImageFilter
from playwright.sync_api import expect

from tests.support.page import PHONE, PROJECTOR, batches_shown, enter, settle
from tests.support.scenarios import OPENING, THIRTEEN, batch, op, repeat, shuffle, sorted_classes, sourced, tf, torch

NAMED = {"size": 12, "labels": {"values": ["<cat>", "a dog & 100%"] * 6}}
CASES = {
    "opening": (OPENING, "", {}),
    "rings, in the dark": (tf(THIRTEEN, repeat(), shuffle(13), batch(4)), "", {"color_scheme": "dark"}),
    "sorted": (tf(sorted_classes(1000, 100), shuffle(100), batch(4)), "", {}),
    "sampled": (tf(sorted_classes(200_000, 100), shuffle(2000), batch(256), epochs=1), "", {}),
    "workers": (torch(24, op("shard"), dataset="iterable", replicas=2, num_workers=2, batch_size=3), "", {}),
    "names, on a phone": (tf(NAMED, shuffle(5), batch(4), epochs=6), "&picture=displacement", PHONE),
    "histogram": (tf(1000, shuffle(100), batch(4)), "&picture=histogram", {}),
    "sources": (tf(sourced(web=90, code=30), shuffle(30), batch(4)), "&tab=sources", {}),
    "projector": (OPENING, "&present=1&picture=epochs", PROJECTOR),
}
NUDGE = """(slider) => {
  slider.valueAsNumber -= 1;
  slider.dispatchEvent(new Event("input", {bubbles: true}));
  return [...document.querySelectorAll("#batches, #displacement")].map((plot) => plot.ariaBusy);
}"""


def blurred(stage):
    """Half a pixel of smoothing is no jump."""
    image = Image.open(io.BytesIO(stage.screenshot())).convert("RGB")
    return np.asarray(image.filter(ImageFilter.BoxBlur(2)), float)


@pytest.mark.sample(1)
@pytest.mark.parametrize("case", CASES)
def test_the_picture_does_not_jump_when_plotly_takes_over(visit, case):
    scenario, view, screen = CASES[case]
    page = visit(scenario, view, plotly=True, **screen)
    page.get_by_role("slider", name="Batch size").evaluate(NUDGE)
    settle(page)
    for plot in ("batches", "mixture" if case == "sources" else "displacement"):
        stage = page.locator(f"#{plot} .stage")
        drawn = blurred(stage)
        page.locator(f"#{plot}").evaluate("frame => frame.classList.add('sketched')")  # its last sketch is still there
        assert (np.abs(blurred(stage) - drawn).max(axis=2) > 60).mean() < 0.002, plot


def test_plots_are_busy_from_a_change_until_they_show_it(visit):
    page, held = visit(), []
    page.route("**/ui/view", lambda route: held.append(route), times=1)
    assert page.get_by_role("slider", name="Batch size").evaluate(NUDGE) == ["true"] * 2
    page.wait_for_timeout(100)
    expect(page.locator("#batches")).to_have_attribute("aria-busy", "true")
    held[0].continue_()
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    settle(page)
    assert batches_shown(page)[0][0] == [9, 13, 10]


@pytest.mark.full
def test_plotlys_script_never_starts_under_a_hand_at_the_cards_but_once_a_plot_is_pointed_at(visit):
    page, held = visit(cold=True), []
    assert blurred(page.locator("#batches .stage")).std() > 40
    page.route("**/plotly.min.js", lambda route: held.append(route))
    with page.expect_request("**/plotly.min.js"):
        page.locator("#batches .stage").hover()
    page.get_by_role("slider", name="Batch size").click()
    with page.expect_event("requestfinished", lambda request: "plotly.min" in request.url):
        held[0].continue_()
    page.wait_for_timeout(1500)
    enter(page, "Batch size as a number", 2)
    assert (batches_shown(page)[0][0], page.evaluate("typeof Plotly")) == ([9, 13], "undefined")
    page.locator("#batches .stage").hover(position={"x": 90, "y": 35})
    expect(page.locator(".sketched")).to_have_count(0)
    page.locator("#batches .stage").hover(position={"x": 92, "y": 35})
    expect(page.locator("#batches .hovertext")).to_contain_text("Row 9")

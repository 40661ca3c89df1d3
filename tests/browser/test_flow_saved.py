"""Flow, saved as an animated SVG."""

import base64
import re
from xml.etree import ElementTree

import pytest

from tests.browser.test_flow import loaded, scrub
from tests.support.page import press
from tests.support.scenarios import OPENING, OPENING_EPOCHS, batch, epochs, op, tf, torch

# What a picture shows: each text that can be seen, with its middle. A saved one is stopped at the end of a frame.
SEEN = """([text, frame]) => {
  const parsed = () => new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  const saved = text && document.body.appendChild(parsed());
  const picture = saved || document.querySelector("#flow-picture");
  if (saved) {
    const turns = [...saved.querySelectorAll("text:has(tspan) > animate")].at(frame);
    const [times, values] = ["keyTimes", "values"].map(name => turns.getAttribute(name).split(";"));
    const ends = times[values.indexOf("inline") + 1];
    saved.pauseAnimations();
    saved.setCurrentTime((ends ?? 1) * turns.getSimpleDuration() - 0.05);
  }
  const isSeen = each => each === picture
    || getComputedStyle(each).display !== "none" && getComputedStyle(each).opacity === "1" && isSeen(each.parentNode);
  const texts = [...picture.querySelectorAll("text")].filter(isSeen);
  const within = (box, { x, y }) => box.left < x && x < box.right && box.top < y && y < box.bottom;
  const rowsIn = station => [...station.querySelectorAll("g > g > rect")].slice(1).flatMap(box => texts
    .filter(each => /^\\d+$/.test(each.textContent) && isSeen(box))
    .map(each => Object.assign(each.getBoundingClientRect(), { row: +each.textContent }))
    .filter(each => within(box.getBoundingClientRect(), each)))
    .sort((a, b) => Math.round(a.y - b.y) || a.x - b.x).map(each => each.row);
  const stations = [...picture.querySelectorAll("g[aria-label]")];
  const rows = Object.fromEntries(stations.map(each => [each.ariaLabel, [...new Set(rowsIn(each))]]));
  const words = texts.map(each => each.textContent).join("\\n");
  if (saved) saved.remove();
  return { rows, words };
}"""
SHOW = """async source => {
  const image = Object.assign(new Image(), { id: "saved", src: source, style: "position:fixed;inset:0;z-index:99" });
  await document.body.appendChild(image).decode();
}"""


def save(page):
    with page.expect_download() as download:
        press(page, "Save as an animated SVG")
    assert re.fullmatch(r"flow-[\w-]+\.svg", download.value.suggested_filename)
    return download.value.path().read_text(encoding="utf-8")


def seen(page, text=None, frame=-1):
    return page.evaluate(SEEN, [text, frame])


def in_the_loop(shown):
    return next(rows for name, rows in shown["rows"].items() if name.startswith("Training loop"))


def test_it_plays_in_an_image_and_shows_the_order(visit):
    page = loaded(visit(OPENING, "&tab=flow", reduced_motion="reduce"))
    page.get_by_label("Speed").select_option("4")
    text = save(page)
    assert len(text) < 150_000
    assert not re.search(r"<script|href|url\(|var\(|@import", text)
    assert text.count('repeatCount="indefinite"') == text.count("<animate") > 0

    last = seen(page, text)
    assert in_the_loop(last) == [row for each in OPENING_EPOCHS[-1] for row in each]
    assert "13 rows: shuffle(13, seed=42), batch(4), repeat" in last["words"]
    assert ("The run ends here." in last["words"], "window" in last["words"]) == (True, False)
    for frame in (0, 1, 9, 40):
        scrub(page, frame)
        saved = seen(page, text, frame)
        assert saved["rows"] == seen(page)["rows"]
        assert page.locator("#flow-sentence").text_content() in saved["words"].split("\n")

    page.evaluate(SHOW, f"data:image/svg+xml;base64,{base64.b64encode(text.encode()).decode()}")
    above_the_clock = page.locator("#saved").bounding_box() | {"height": 200}
    first = page.screenshot(clip=above_the_clock)
    assert any(page.screenshot(clip=above_the_clock) != first for _ in range(100))


def test_a_name_stays_text(visit):
    sources = [{"name": "</text><b>&", "size": 4}, {"name": "é字 1.2345", "size": 4}]
    scenario = tf({"size": 8, "sources": sources}, op("sample_from_datasets", seed=1), batch(4), epochs=1)
    picture = ElementTree.fromstring(save(loaded(visit(scenario, "&tab=flow"))))
    assert {"</text><b>&", "é字 1.2345"} <= set(picture.itertext())


@pytest.mark.full
def test_a_long_run_stays_small_and_says_that_it_is_a_window(visit):
    page = loaded(visit(tf(200, batch(2)), "&tab=flow"))
    page.locator("#flow-place [name=step]").fill("8")
    page.keyboard.press("Enter")
    text = save(loaded(page))
    assert len(text.encode()) <= 500_000
    words = seen(page, text)["words"]
    moves = re.search(r"only a window of the run: (\d+) moves from epoch 1, batch 8\. Boxes show some", words)[1]
    assert 20 < int(moves) < int(page.get_by_role("slider", name="Move").get_attribute("max"))
    assert "The run goes on." in words


@pytest.mark.full
def test_rows_that_workers_colour_arrive_in_their_order(visit):
    scenario = torch(12, num_workers=2, batch_size=3, shuffle=True, epochs=1)
    page = loaded(visit(scenario, "&tab=flow&colour=worker"))
    assert in_the_loop(seen(page, save(page))) == [row for each in epochs(scenario)[0] for row in each]

"""From slider to painted plot, in Chromium."""

import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np

from tests.support import chromium
from tests.support.page import LAPTOP, choose_file, settle
from tests.support.scenarios import OPENING, THIRTEEN, batch, link, op, shuffle, sorted_classes, tf, torch
from tests.support.server import live_server

# A task queued from an animation frame runs once that frame is painted.
WATCH = """
window.paints = [];
addEventListener("refreshed", ({detail}) => requestAnimationFrame(() => setTimeout(() => {
  if (detail === "ready") paints.push(performance.now());
})));
window.nudge = (slider, home, turn) => {
  slider.valueAsNumber = home - 1 - turn % 8;
  slider.dispatchEvent(new Event("input", {bubbles: true}));
};
window.pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
"""
LATENCIES = """async (slider) => {
  const times = [], home = Math.max(slider.valueAsNumber, 10);
  for (let turn = 0; turn < 15; turn++) {
    await pause(150);
    const seen = paints.length, start = performance.now();
    nudge(slider, home, turn);
    while (paints.length === seen && performance.now() - start < 20000) await pause(1);
    times.push(paints[seen] - start);
  }
  return times;
}"""
PAINT_RATE = """async (slider) => {
  const seen = paints.length, home = Math.max(slider.valueAsNumber, 10), start = performance.now();
  for (let turn = 0; performance.now() - start < 2000; turn++) {
    nudge(slider, home, turn);
    await pause(16);
  }
  return (paints.length - seen) / (performance.now() - start) * 1000;
}"""

MILLION = sorted_classes(10**6, 100)
PIPE = {"dataset": "datapipe"}
CASES = [  # what, its scenario, the slider, the target in ms, and in paints a second
    ("opening example", OPENING, "Buffer size", "<= 100", ">= 10"),
    ("10**6 delivered rows", tf(MILLION, shuffle(10**4), batch(256), epochs=1), "Buffer size", "<= 350", None),
    ("the same over 3 epochs", tf(333_334, shuffle(10**4), batch(256)), "Buffer size", "<= 350", None),
    ("DataLoader, 13 rows", torch(THIRTEEN, batch_size=4, shuffle=True), "Batch size", "<= 100", ">= 10"),
    ("DataLoader, 10**6 rows", torch(MILLION, epochs=1, batch_size=256, shuffle=True), "Batch size", "<= 350", None),
    (
        "DataPipe, 13 rows",
        torch(THIRTEEN, op("shuffle", buffer_size=13), **PIPE, batch_size=4),
        "Buffer size",
        None,
        None,
    ),
    (
        "DataPipe, 10**6 rows",
        torch(MILLION, op("shuffle"), **PIPE, epochs=1, batch_size=256),
        "Buffer size",
        None,
        None,
    ),
]


def opened(browser, address):
    page = browser.new_context(**LAPTOP).new_page()
    page.add_init_script(WATCH)
    page.goto(address)
    settle(page)
    page.wait_for_function("() => paints.length")
    return page


def measure(python):
    with live_server(stderr=subprocess.DEVNULL) as (url, _), chromium.launch() as browser:
        firsts = []
        for _ in range(5):
            page = opened(browser, url)
            firsts.append(page.evaluate("paints[0]"))
            page.context.close()
        yield "first plot, with an empty cache", median(firsts), "ms", "<= 1500"
        for what, document, label, latency, rate in CASES:
            page = opened(browser, f"{url}/{link(document)}")
            slider = page.get_by_role("slider", name=label)
            yield f"slider to paint, {what}", median(slider.evaluate(LATENCIES)), "ms", latency
            if rate:
                yield "  paints during a drag", slider.evaluate(PAINT_RATE), "/s", rate
            page.context.close()
        yield from labels(browser, url)


def labels(browser, url):
    classes = np.random.default_rng(0).integers(1000, size=1_280_000)
    text = "id,label\n" + "".join(f"{index},n{label:08}\n" for index, label in enumerate(classes.tolist()))
    page = opened(browser, f"{url}/{link(tf(len(classes), shuffle(10**4), batch(256), epochs=1))}")
    slider = page.get_by_role("slider", name="Buffer size")
    without = median(slider.evaluate(LATENCIES))
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "labels.csv")).write_text(text)
        start = time.perf_counter()
        choose_file(page, "Your labels", file)
        page.get_by_text("Colour shows the class").wait_for()
        settle(page)
        yield "loading 1.28 million shuffled labels from CSV", time.perf_counter() - start, "s", "<= 5"
    page.keyboard.press("Escape")
    yield (
        "  slider to paint, against the same without labels",
        median(slider.evaluate(LATENCIES)) / without,
        "x",
        "<= 2",
    )

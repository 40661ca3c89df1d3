"""From slider to painted plot, in Chromium, beside the release."""

import random
import subprocess
import tempfile
import time
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import median

import numpy as np

from tests.support import chromium
from tests.support.page import LAPTOP, choose_file, settle
from tests.support.scenarios import OPENING, THIRTEEN, batch, link, shuffle, sorted_classes, tf, torch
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
  for (let turn = 0; turn < 8; turn++) {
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
CASES = [  # what, its scenario, the slider, and its target
    ("opening example", OPENING, "Buffer size", "<= 33"),
    ("1,000 rows in 100 classes", tf(sorted_classes(1000, 100), shuffle(100), batch(4)), "Buffer size", None),
    ("10**6 rows, one epoch", tf(MILLION, shuffle(10**4), batch(256), epochs=1), "Buffer size", "<= 100"),
    ("10**6 rows over 3 epochs", tf(333_334, shuffle(10**4), batch(256)), "Buffer size", "<= 100"),
    ("DataLoader, 13 rows", torch(THIRTEEN, batch_size=4, shuffle=True), "Batch size", None),
    ("DataLoader, 10**6 rows", torch(MILLION, epochs=1, batch_size=256, shuffle=True), "Batch size", "<= 100"),
]


def opened(browser, address):
    page = browser.new_context(**LAPTOP).new_page()
    page.add_init_script(WATCH)
    page.goto(address)
    settle(page)
    page.wait_for_function("() => paints.length")
    return page


def first_plots(browser, url):
    page = opened(browser, url)
    with page.context:
        return [page.evaluate("paints[0]")]


def moves(browser, url, document, label, script=LATENCIES):
    """A seed of its own keeps the server from answering out of its memory."""
    page = opened(browser, f"{url}/{link(document | {'global_seed': random.randrange(10**6)})}")
    with page.context:
        return page.get_by_role("slider", name=label).evaluate(script)


def in_turns(urls, times, turns):
    """The median time on each server. They take turns, so that a slow spell of the machine falls on both."""
    rounds = [[times(url) for url in urls] for _ in range(turns)]
    return [median(chain(*own)) for own in zip(*rounds, strict=True)]


def measure(python, released):
    with (
        live_server(workers=None, stderr=subprocess.DEVNULL) as (url, _),
        live_server(stderr=subprocess.DEVNULL, env=released) as (released_url, _),
        chromium.launch() as browser,
    ):
        urls = url, released_url
        ours, theirs = in_turns(urls, partial(first_plots, browser), 7)
        yield "first plots, with an empty cache", ours, "ms", None
        yield "  times as fast as the release", theirs / ours, "x", ">= 1"
        for what, document, label, target in CASES:
            ours, theirs = in_turns(urls, partial(moves, browser, document=document, label=label), 3)
            yield f"slider to paint, {what}", ours, "ms", target
            yield "  times as fast as the release", theirs / ours, "x", ">= 1"
        yield (
            "paints during a drag of the opening example",
            moves(browser, url, OPENING, "Buffer size", PAINT_RATE),
            "/s",
            ">= 10",
        )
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
        choose_file(page, file)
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

"""How smoothly Flow plays, and how soon a film comes."""

import subprocess
import time
from statistics import median

from tests.support import chromium
from tests.support.page import LAPTOP, settle
from tests.support.scenarios import OPENING, batch, link, op, shuffle, tf
from tests.support.server import connect, live_server

MILLION = tf(10**6, op("shard"), shuffle(10**4), batch(256), replicas=8, epochs=1)
# The milliseconds between painted frames, over a fill of the buffer, draws and a delivered batch.
GAPS = """async () => {
  document.querySelector("#flow-play").click();
  const times = [await new Promise(requestAnimationFrame)];
  while (times.at(-1) - times[0] < 8000) times.push(await new Promise(requestAnimationFrame));
  return times.slice(1).map((time, index) => time - times[index]);
}"""


def measure(python, released):
    with live_server(stderr=subprocess.DEVNULL) as (url, _), chromium.launch() as browser, connect(url) as client:
        for what, document, target in (
            ("opening example", OPENING, ">= 59"),
            ("10**6 rows, 8 replicas", MILLION, None),
        ):
            page = browser.new_page(**LAPTOP)
            page.goto(f"{url}/{link(document)}&tab=flow")
            settle(page)
            page.wait_for_selector("#panel-flow[data-state=ready]")
            gaps = page.evaluate(GAPS)
            assert int(page.locator("#flow-scrubber").input_value()) > 4, "it did not play"
            page.close()
            yield f"Flow plays, {what}", 1000 * len(gaps) / sum(gaps), "fps", target
            times = []
            for turn in range(5):  # each request differs, or the server would answer from memory
                start = time.perf_counter()
                answer = client.post("/ui/flow", json={"scenario": document, "turn": turn}).raise_for_status()
                times.append(time.perf_counter() - start)
            yield "  its film comes in", 1000 * median(times), "ms", None
            yield "  and has", len(answer.content) / 1000, "kB", "<= 250"

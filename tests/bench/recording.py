"""What recording costs a real training loop, and how long a large recording takes to open."""

import subprocess
import tempfile
import time
from pathlib import Path

from tests.bench.browser import opened
from tests.support import chromium
from tests.support.page import choose_file
from tests.support.server import COMMAND, live_server

START = """
import os, time, torch
from torch.utils.data import DataLoader, Dataset, DistributedSampler
class Rows(Dataset):
    def __init__(self, size):
        self.targets = [each * 1000 // size for each in range(size)]
    def __len__(self):
        return len(self.targets)
    def __getitems__(self, indices):
        return indices
optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)])
"""
LOOP = """
loader = DataLoader(Rows(256 * 200), 256, shuffle=True, collate_fn=list)
start = time.perf_counter()
for _ in range(2):
    for batch in loader:
        until = time.perf_counter() + 0.01
        while time.perf_counter() < until:
            pass
        optimizer.step()
print(time.perf_counter() - start)
"""
# One process plays each rank in turn, since eight would not fit on a small machine.
EIGHT_RANKS = """
rows = Rows(1_280_000)
for rank in range(8):
    if os.fork() == 0:
        os.environ.update(RANK=str(rank), WORLD_SIZE="8")
        sampler = DistributedSampler(rows, 8, rank)
        loader = DataLoader(rows, 256, sampler=sampler, collate_fn=list)
        for epoch in range(3):
            sampler.set_epoch(epoch)
            for batch in loader:
                optimizer.step()
        os._exit(0)
    os.wait()
"""


def output(*words):
    return subprocess.run(words, capture_output=True, text=True, check=True).stdout


def measure(python, released):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "run.recording")
        recording = [*COMMAND, "record", "-o", file, "--"]
        turns = [[float(output(*before, python, "-c", START + LOOP)) for before in ([], recording)] for _ in range(3)]
        plain, recorded = map(min, zip(*turns, strict=True))
        yield "recording a loop of 10 ms a step, in batches of 256, adds", 100 * (recorded / plain - 1), "%", "<= 5"
        output(*recording, python, "-c", START + EIGHT_RANKS)
        size = file.stat().st_size / (3 * 1_280_000)
        yield "1.28 million labelled rows, 3 epochs, 8 ranks: for each delivered row", size, "B", "<= 10"
        start = time.perf_counter()
        assert "Sound" in output(*COMMAND, "check", file)
        yield "  check", time.perf_counter() - start, "s", "<= 3"
        with live_server(stderr=subprocess.DEVNULL) as (url, _), chromium.launch() as browser:
            page = opened(browser, url)
            start, seen = page.evaluate("[performance.now(), paints.length]")
            choose_file(page, file)
            # By the page's clock: Playwright hears nothing while it copies the recording out of the next request.
            page.wait_for_function("(seen) => paints.length > seen", arg=seen)
            assert "on 8 replicas" in page.locator("#log-words").text_content()
            seconds = (page.evaluate("(seen) => paints[seen]", seen) - start) / 1000
            yield "  from choosing the file to its plots", seconds, "s", "<= 3"

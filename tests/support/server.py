"""A live server, started as a user starts it."""

import re
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx2

COMMAND = [sys.executable, "-m", "shufflescope"]


@contextmanager
def live_server(*flags, command=COMMAND, port=0, workers=1, **options):
    """Yields the server's address and its process. With `workers=None` it has as many as a user gets."""
    words = [*command, "serve", "--port", str(port), *(["--workers", str(workers)] if workers else []), *flags]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            url = re.search(r"http://\S+", process.stdout.readline())[0]
            wait_until_up(url)
            yield url, process
        finally:
            process.terminate()


def wait_until_up(url):
    for _ in range(200):
        try:
            return httpx2.get(f"{url}/healthz", trust_env=False).raise_for_status()
        except httpx2.HTTPError:
            time.sleep(0.05)
    raise TimeoutError(f"{url} did not come up")


def connect(url):
    return httpx2.Client(base_url=url, trust_env=False, timeout=60)

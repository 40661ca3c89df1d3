"""Finds a Chromium for the browser tests. Run as a module, it installs one if there is none."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"]
MAC = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"


def find(playwright):
    places = [os.environ.get("CHROMIUM"), *map(shutil.which, NAMES), MAC, playwright.chromium.executable_path]
    return next((place for place in places if place and Path(place).exists()), None)


@contextmanager
def launch():
    with sync_playwright() as playwright:
        path = find(playwright)
        if path is None:
            raise RuntimeError("No Chromium was found. Run `make browser`, or set CHROMIUM to its path.")
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


def install():
    if shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run("apt-get update -qq && apt-get install -y -qq chromium", shell=True, check=False)
        if shutil.which("chromium"):
            return
    subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)


if __name__ == "__main__":
    with sync_playwright() as playwright:
        found = find(playwright)
    if not found:
        install()

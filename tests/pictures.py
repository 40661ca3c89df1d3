"""`make pictures`: retakes the README's animation and screenshot."""

import io
from pathlib import Path

from PIL import Image, ImageDraw

from tests.support import chromium
from tests.support.page import LAPTOP, middle, pick, settle
from tests.support.server import live_server

DOCS = Path(__file__).parents[1] / "docs"


class Film:
    """Frames of the real page. A screenshot has no pointer, so that is drawn in."""

    def __init__(self, page):
        self.page, self.frames, self.at = page, [], (700, 400)

    def shoot(self, ms):
        settle(self.page)
        image = Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")
        ImageDraw.Draw(image).circle(self.at, 9, fill="#1b2330", outline="white", width=2)
        self.frames.append((image.resize((1024, 576), Image.LANCZOS), ms))

    def glide(self, to, steps=5):
        start = self.at
        for step in range(1, steps + 1):
            self.at = tuple(a + (b - a) * step / steps for a, b in zip(start, to, strict=True))
            self.page.mouse.move(*self.at)
            self.shoot(110)

    def drag(self, start, end):
        self.glide(start, 3)
        self.page.mouse.down()
        self.glide(end, 8)
        self.page.mouse.up()

    def save(self, path):
        images, durations = zip(*self.frames, strict=True)
        images[0].save(path, save_all=True, append_images=images[1:], duration=durations, loop=0, optimize=True)


def flow(film):
    page = film.page
    film.glide(middle(page.locator("#invite-play")), 4)
    page.get_by_role("tab", name="Flow").click()
    page.wait_for_selector("#panel-flow[data-state=ready]")
    for frame in range(1, 11):
        page.locator("#flow-scrubber").fill(str(frame))
        page.wait_for_function("() => document.getAnimations().every((each) => each.playState !== 'running')")
        film.shoot(650)
    page.get_by_role("tab", name="Movement").click()


def tour(page):
    film, fix = Film(page), page.locator("#findings .primary").first
    fix.wait_for()
    film.shoot(1800)
    flow(film)
    film.drag(*(middle(page.locator("#pipeline h2", has_text=name)) for name in ("repeat", "shuffle")))
    fix.wait_for()
    film.shoot(2400)
    film.glide(middle(fix))
    fix.click()
    film.shoot(2200)
    slider = page.get_by_role("slider", name="Buffer size")
    film.drag(middle(slider), (slider.bounding_box()["x"] + 25, middle(slider)[1]))
    film.shoot(2000)
    film.save(DOCS / "tour.gif")


with live_server() as (url, _), chromium.launch() as browser:
    page = browser.new_context(**LAPTOP).new_page()
    page.goto(url)
    tour(page)
    pick(page, "examples", "A million sorted images")
    page.locator("#findings .primary").first.wait_for()
    page.screenshot(path=DOCS / "screenshot.png")

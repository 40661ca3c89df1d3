import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from shufflescope.figures.view import PANES
from tests.support.page import PHONE, open_pane, press, settle, switch_to
from tests.support.scenarios import batch, op, shuffle, sorted_classes, tf

BUSY = tf(sorted_classes(25, 5, row_bytes=100), shuffle(3), op("cache"), op("map", enabled=False), batch(4))


def serious(page, part="html"):
    if not page.evaluate("'axe' in window"):  # Axe.run would start its large script afresh each time
        page.evaluate(Axe().axe_script)
    found = page.evaluate("async part => (await axe.run(part, {resultTypes: ['violations']})).violations", part)
    return [(each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")]


def tour(page):
    """Yields in each state that the workbench has, with a selector for the part that is new in it."""
    expect(page.locator("#findings .primary").first).to_be_visible()
    page.locator("#more-findings").click()
    yield "html"
    for pane in (each for each in PANES if each != "sources"):  # which only several sources bring
        open_pane(page, pane)
        if pane == "compare":
            press(page, "Pin this pipeline")
            expect(page.locator("#differences table")).to_be_visible()
        if pane == "sweep":
            press(page, "Try buffer sizes")
            expect(page.locator("#sweep-status")).to_contain_text("adequate", timeout=30_000)
        yield "#lower"
    switch_to(page, "PyTorch")
    page.locator("#examples summary").click()
    yield "html"
    page.keyboard.press("Escape")
    press(page, "Share")
    yield "dialog[open]"
    for opener in ("#open", "#export-script"):
        page.keyboard.press("Escape")
        page.locator(opener).dispatch_event("click")
        expect(page.get_by_role("dialog")).to_be_visible()
        yield "dialog[open]"


each_scheme = pytest.mark.parametrize("scheme", ["light", "dark"])


@pytest.mark.full
@each_scheme
def test_axe_finds_nothing_serious(visit, scheme):
    page = visit(BUSY, color_scheme=scheme)
    for part in tour(page):
        assert serious(page, part) == []


@pytest.mark.full
@each_scheme
@pytest.mark.parametrize("path", ["lessons", "docs"])
def test_axe_finds_nothing_serious_on_a_plain_page(visit, path, scheme):
    assert serious(visit(path=path, state=None, color_scheme=scheme)) == []


@pytest.mark.sample(1)
@each_scheme
def test_axe_finds_nothing_serious_in_a_lesson(visit, scheme):
    lesson = visit(path="lessons/sorted-classes", color_scheme=scheme)
    assert serious(lesson) == []
    lesson.locator("#predictions button").first.click()
    settle(lesson)
    assert serious(lesson) == []


@pytest.mark.full
def test_a_phone_never_scrolls_sideways(visit):
    page = visit(BUSY, **PHONE)
    for _ in tour(page):
        assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_plots_have_summaries_and_zoom_by_keyboard(visit):
    page = visit(tf(20_000, shuffle(100), batch(50), epochs=1))
    figure = page.get_by_role("img", name="Epoch 1 has 400 batches and 20,000 rows")
    expect(page.get_by_role("img", name="places on average")).to_have_count(1)
    for _ in range(2):
        figure.press("+")
        settle(page)
    expect(page.locator("#batches .reduced")).not_to_contain_text("Sampled")
    figure.press("0")
    expect(page.locator("#batches .reduced")).to_contain_text("Sampled")

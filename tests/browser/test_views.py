import pytest
from playwright.sync_api import expect

from shufflescope.document import to_document
from shufflescope.lessons.examples import examples
from tests.support.page import PHONE, batches_shown, enter, middle, pick, press, traces
from tests.support.scenarios import epochs, link, shuffle, tf


@pytest.mark.full
def test_every_example_loads_with_its_sentence(visit, sample):
    page = visit()
    for example in sample.of(examples(), 4, lambda example: example.title):
        pick(page, "examples", example.title)
        expect(page.locator("#see")).to_have_text(example.see)
        assert batches_shown(page)[0][0][0] == epochs(to_document(example.scenario))[0][0][0]


def test_hovering_a_row_lights_it_up_in_every_epoch_and_view(visit):
    page = visit(plotly=True)
    page.mouse.move(*middle(page.locator("#batches .heatmap-label").first))
    for plot in ("batches", "displacement"):
        assert page.locator(f"#{plot} .ring").get_attribute("d").count("M") == 3


@pytest.mark.full
def test_the_first_tap_lights_a_row_up(visit):
    page = visit(plotly=True, **PHONE)
    page.touchscreen.tap(*middle(page.locator("#batches .heatmap-label").first))
    page.wait_for_timeout(300)  # it has to stay
    assert page.locator("#batches .ring").get_attribute("d").count("M") == 3


def test_tabs_pictures_and_later_epochs(visit):
    page = visit()
    press(page, "As text")
    expect(page.locator("#text")).to_contain_text("[9 13 10 12]")
    page.get_by_role("tab", name="Mixing").click()
    expect(page.locator("#seen")).to_be_visible()
    press(page, "Classes")
    expect(page.locator("#classes")).to_contain_text("no classes")
    page.get_by_role("tab", name="Movement").click()
    press(page, "Two epochs")
    expect(page.locator("#displacement")).to_contain_text("Place in epoch 2")
    enter(page, "Epochs", 9)
    press(page, "Later epochs")
    assert [each["name"] for each in traces(page, "batches") if each["type"] == "heatmap"][-1] == "Epoch 9"


def test_dark_mode_reaches_the_plots(visit):
    page = visit(color_scheme="dark")
    paper = "document.querySelector('#batches .figure').shown.layout.paper_bgcolor"
    assert page.evaluate(paper) == "#171d27"
    press(page, "Switch between light and dark")
    assert page.evaluate(paper) == "#ffffff"


def test_the_code_line_can_be_copied(visit):
    page = visit(permissions=["clipboard-read", "clipboard-write"])
    press(page, "Copy the code")
    assert page.evaluate("navigator.clipboard.readText()") == "ds.shuffle(13, seed=42).batch(4).repeat()"


def test_an_order_without_a_seed_is_not_called_exact(visit, url):
    page = visit()
    expect(page.locator("#exact")).to_have_text("Exact order of TensorFlow 2.22")
    page.goto(f"{url}/{link(tf(9, shuffle(9, None)))}")
    expect(page.locator("#exact")).to_contain_text("One possible order")

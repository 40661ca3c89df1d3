"""Using the page, and reading what its plots hold."""

import base64
import json
from urllib.parse import unquote

import numpy as np

LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}
PROJECTOR = {"viewport": {"width": 1280, "height": 720}}
_SETTLED = """state => document.body?.dataset.state === state
  && !(window.Plotly && document.querySelector(".sketched"))"""
_LOAD_PLOTLY = """async () => {
  const main = document.querySelector("script[type=module]").src;
  await (await import(main)).default["js/figure/plotly.js"].loadPlotly();
}"""
_DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""


def settle(page, state="ready"):
    """Waits until the last change is drawn: by Plotly too, if that is loaded."""
    page.wait_for_function(_SETTLED, arg=state)


def with_plotly(page):
    """For a test that reads what Plotly draws. The page loads it only once a pointer rests on a plot."""
    page.evaluate(_LOAD_PLOTLY)
    settle(page)
    return page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settle(page)


def switch_to(page, framework):
    page.locator("#framework").select_option(label=framework)
    settle(page)


def open_pane(page, name):
    """By its name in a link."""
    choice = page.locator(f"#panes [data-pane={name}]").first
    page.locator(f"#{choice.get_attribute('data-tab')}").click()
    if page.locator(".views").get_attribute("data-tab") != name:
        choice.click()
    settle(page)


def pick(page, menu, title):
    page.locator(f"#{menu} summary").click()
    page.locator(f"#{menu}").get_by_text(title, exact=True).filter(visible=True).click()
    settle(page)


def choose_file(page, file, button="Choose a file"):
    page.locator("#open").click()
    with page.expect_file_chooser() as chooser:
        page.locator("#open-dialog").get_by_role("button", name=button).click()
    chooser.value.set_files(file)


def text_file(name, text, encoding="utf-8"):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode(encoding)}


def drop(page, name, text):
    page.evaluate(_DROP, [name, text])


def paste(page, text, show=True):
    page.locator("#open").click()
    page.locator("#pasted").fill(text)
    if show:
        press(page, "Show it")


def enter(page, label, value, state="ready"):
    box = page.get_by_label(label, exact=True)
    box.fill(str(value))
    box.press("Enter")
    settle(page, state)


def each_of(locator):
    """For a loop, which would pass in silence if nothing matched."""
    found = locator.all()
    assert found, f"nothing matches {locator}"
    return found


def middle(locator):
    box = locator.bounding_box() or locator.bounding_box()  # a plot that is drawn again replaces its elements
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, start, end, release=True):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=8)
    if release:
        page.mouse.up()


def swipe(page, start, end):
    session = page.context.new_cdp_session(page)
    for step in range(6):
        x, y = (a + (b - a) * step / 5 for a, b in zip(start, end, strict=True))
        touch = {"type": "touchMove" if step else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        session.send("Input.dispatchTouchEvent", touch)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def data_area(page, plot):
    """The height in pixels between the ends of its y axis."""
    return page.locator(f"#{plot} .figure").evaluate(
        """figure => {
          const {height, margin} = figure.shown.layout;
          return (height - margin.t - margin.b) * figure.getBoundingClientRect().height / height;
        }"""
    )


def operators(page):
    return page.locator("#pipeline h2").all_text_contents()


def traces(page, plot):
    return page.locator(f"#{plot} .figure").evaluate("figure => figure.shown.data")


def ids_written(page):
    """Those that stand in the heatmaps' cells."""
    lines = [line for each in traces(page, "batches") if "texttemplate" in each for line in each["text"]]
    return [text for line in lines for text in line if text]


def unpack(packed):
    if isinstance(packed, list):
        return np.array(packed, float)
    array = np.frombuffer(base64.b64decode(packed["bdata"]), packed["dtype"]).astype(float)
    return array.reshape([int(each) for each in packed.get("shape", "-1").split(",")])


def lines_of(heatmaps):
    """The ids in each line of each heatmap."""
    return [
        [
            ids[~np.isnan(z)].astype(int).tolist()
            for ids, z in zip(unpack(each["customdata"]), unpack(each["z"]), strict=True)
        ]
        for each in heatmaps
        if each["type"] == "heatmap"
    ]


def batches_shown(page):
    return lines_of(traces(page, "batches"))


def in_address(page, name="s"):
    """One part of the address, read as JSON."""
    parts = dict(part.split("=", 1) for part in page.url.partition("#")[2].split("&") if part)
    return json.loads(unquote(parts[name])) if name in parts else None

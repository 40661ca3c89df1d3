"""Pages without a server, opened from disk with the network off."""

import json
from html import unescape

import pytest
from playwright.sync_api import expect

import shufflescope
from shufflescope.cli import main
from tests.browser.test_your_code import UNSHUFFLED
from tests.support.page import (
    LAPTOP,
    batches_shown,
    drag,
    each_of,
    enter,
    middle,
    open_pane,
    operators,
    pick,
    press,
    settle,
)
from tests.support.recordings import REAL
from tests.support.scenarios import batch, epochs, repeat, shuffle, tf

SCRIPT = "</script><script>alert(1)</script>"
SMALL = tf({"size": 5, "labels": {"values": [SCRIPT, "b", "b", "b", "b"]}}, shuffle(5), batch(4), repeat())


@pytest.fixture
def offline(browser):
    context, faults = browser.new_context(**LAPTOP, offline=True), []

    def open_file(path):
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(("file:", "data:")) or faults.append(request.url))
        page.goto(path.as_uri())
        return page

    yield open_file
    context.close()
    assert not faults


@pytest.fixture
def report(tmp_path, offline):
    def report(name, text=None):
        file = tmp_path / name
        if text:
            file.write_text(text)
        assert main(["report", str(file), "-o", str(tmp_path / "out.html")]) == 0
        assert (tmp_path / "out.html").stat().st_size < 6_000_000
        return offline(tmp_path / "out.html")

    return report


def test_a_report_is_alive_and_shows_the_ids_of_order(report):
    page = report("s.json", json.dumps(SMALL))
    settle(page)
    assert batches_shown(page) == epochs(SMALL)
    expect(page.locator("#about-prepared")).to_contain_text([f"{shufflescope.__version__}. It holds"])
    expect(page.get_by_role("slider", name="Batch size")).to_be_hidden()
    page.get_by_role("slider", name="Buffer size").fill("2")
    settle(page)
    assert batches_shown(page) == epochs(SMALL | {"pipeline": [shuffle(2), batch(4), repeat()]})
    press(page, "Undo")
    press(page, "Fix: Repeat before batching")
    assert operators(page) == ["shuffle", "repeat", "batch"]
    press(page, "Move repeat up")
    assert batches_shown(page) == epochs(SMALL | {"pipeline": [repeat(), shuffle(5), batch(4)]})
    page.locator("#invite-play").click()
    expect(page.locator("#flow-play")).to_have_text("Pause")


DIES = tf({"size": 24}, shuffle(24), batch(4)) | {"restart": {"epoch": 1, "step": 3, "restore": "skip"}}
MIXED = tf(
    {"size": 12, "sources": [{"name": "a", "size": 4}, {"name": "b", "size": 8}]},
    shuffle(4),
    {"op": "sample_from_datasets", "weights": [0.5, 0.5], "seed": 1},
    batch(2),
)


@pytest.mark.full
@pytest.mark.parametrize("scenario", [DIES, MIXED], ids=["restart", "sources"])
def test_every_control_that_is_on_leads_somewhere(report, scenario):
    page = report("s.json", json.dumps(scenario))
    settle(page)
    page.add_style_tag(content=".card .control.folded:not([hidden]) { display: flex !important }")
    for fix in (None, "#findings .primary"):
        if fix:
            page.locator(fix).first.click()
        for control in each_of(page.locator("#editor :is(input, select, .icon:not(.grip)):enabled:visible")):
            before = page.locator("#code").text_content(), page.locator("#restart").aria_snapshot()
            kind = control.get_attribute("type")
            if kind == "range":
                control.fill("1" if control.input_value() != "1" else "2")
            elif kind == "text":
                control.fill("0" if control.input_value() != "0" else "1000")
                control.press("Enter")
            elif kind:
                control.click()
            else:
                control.select_option(control.locator("option:enabled:not(:checked)").first.get_attribute("value"))
            settle(page)
            expect(page.locator("#notice")).to_be_hidden()
            assert (page.locator("#code").text_content(), page.locator("#restart").aria_snapshot()) != before, control
            press(page, "Undo")
        if scenario is MIXED:
            break


@pytest.mark.full
def test_the_mark_of_a_restart_snaps_to_what_is_held(report):
    page = report("s.json", json.dumps(DIES))
    settle(page)
    open_pane(page, "restart")
    x, y = middle(mark := page.locator("#death"))
    drag(page, (x, y), (x - mark.bounding_box()["width"], y + 200))
    settle(page)
    expect(mark).to_have_attribute("aria-valuetext", "After batch 5 of epoch 1")
    mark.press("ArrowUp")
    expect(mark).to_have_attribute("aria-valuetext", "After batch 3 of epoch 1")
    press(page, "Use: Start over")
    enter(page, "Batches after that", 100)
    expect(mark).to_have_attribute("aria-valuetext", "After batch 5 of epoch 1")


@pytest.mark.full
def test_a_scripts_report_has_its_diff_and_applies_it(report):
    page = report("train.py", f"{UNSHUFFLED}# {SCRIPT}\n")
    settle(page)
    expect(page.locator("#listing")).to_contain_text(SCRIPT)
    expect(page.locator("#about-prepared")).to_contain_text("lines of the script")
    page.locator("#findings .primary").click()
    expect(page.locator("#applied")).to_contain_text("shuffle")
    expect(page.locator("#findings .problem")).to_have_count(0)


@pytest.mark.full
@pytest.mark.parametrize(("name", "text"), [(REAL / "torchrun.recording", None), ("run.log", "[1, 0]\n[3, 2]\n\n" * 3)])
def test_a_real_runs_report(report, name, text):
    page = report(name, text)
    settle(page)
    expect(page.locator("[data-question=fresh]")).to_be_visible()
    assert len(batches_shown(page)) == 3
    assert page.evaluate("JSON.parse(config.textContent).prepared.states[0].views[980].log.pipeline") is None


@pytest.mark.full
def test_export_writes_a_report(visit, offline, tmp_path):
    page = visit(SMALL)
    with page.expect_download() as download:
        pick(page, "export", "Report")
    download.value.save_as(tmp_path / "report.html")
    settle(saved := offline(tmp_path / "report.html"))
    assert batches_shown(saved) == epochs(SMALL)


@pytest.mark.full
def test_a_notebooks_output_draws_its_plots(offline, tmp_path):
    output = shufflescope.simulate(shufflescope.Scenario.model_validate(SMALL))._repr_html_()
    assert "Does each epoch have a new order?" in unescape(output.partition("<iframe")[0])
    (tmp_path / "cell.html").write_text(f"<meta charset=utf-8>{output}", encoding="utf-8")
    frame = offline(tmp_path / "cell.html").frames[1]
    frame.wait_for_selector("body[data-state=ready]")
    assert batches_shown(frame) == epochs(SMALL)

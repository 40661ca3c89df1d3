import json
import re
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.support.page import batches_shown, choose_file, operators, press, settle, text_file, traces
from tests.support.recordings import REAL, TORCHRUN_SCENARIO
from tests.support.server import COMMAND, connect, wait_until_up


@contextmanager
def opened(*files):
    with subprocess.Popen([*COMMAND, "open", "--no-browser", *files], stdout=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://\S+", process.stdout.readline())[0]
            wait_until_up(url)
            yield url
        finally:
            process.terminate()


def test_a_chosen_recording_is_shown_with_its_line_and_advice(visit):
    page = visit()
    choose_file(page, REAL / "trainer.recording")
    expect(page.locator("#log-words")).to_contain_text("60 training batches in 3 epochs")
    settle(page)
    fed = json.loads((REAL / "trainer.json").read_text())["fed"][0]
    assert [[line[:10] for line in epoch] for epoch in batches_shown(page)] == fed
    choose_file(page, REAL / "torchrun.recording")
    expect(page.locator("#findings .problem")).to_contain_text(re.compile(r"by_hand.py:\d+: .*set_epoch"))
    choose_file(page, text_file("other.recording", "not one"))
    expect(page.get_by_text("This is not a recording")).to_be_visible()
    expect(page.locator("#subject h2")).to_contain_text("torchrun.recording")


@pytest.mark.full  # costly, and the tests around it show a recording and run `open`
def test_open_marks_where_a_recording_parts_from_its_scenario_and_survives_a_reload(visit, tmp_path):
    (beside := tmp_path / "s.json").write_text(json.dumps(TORCHRUN_SCENARIO))
    with opened(REAL / "torchrun.recording", beside) as url:
        page = visit(at=url)
        for _ in range(2):
            expect(page.locator("#log-words")).to_contain_text("epoch 2, batch 1")
            settle(page)
            assert [each["y"] for each in traces(page, "batches") if each.get("name") == "First difference"] == [[1]]
            page.reload()
        settle(page)
        press(page, "Close the recording")
        expect(page.locator("#findings")).to_contain_text("No problems")
        assert connect(url).get("/ui/opened", headers={"Host": "elsewhere.example"}).status_code == 404


@pytest.mark.full
def test_open_takes_a_script(visit, tmp_path):
    (script := tmp_path / "train.py").write_text("ds = tf.data.Dataset.range(9).batch(2).shuffle(5)")
    with opened(script) as url:
        page = visit(at=url)
        expect(page.locator("#listing")).to_contain_text("range(9)")
        assert operators(page) == ["batch", "shuffle"]


def test_a_recording_is_edited_as_a_pipeline_and_comes_back(visit):
    page = visit()
    choose_file(page, REAL / "torchrun.recording")
    expect(page.locator("#run-pipeline")).to_contain_text("this kind of order, with the same problems, but not")
    press(page, "Edit as a pipeline")
    expect(page.locator("#from-run")).to_contain_text("From torchrun.recording. The pipeline gives this kind")
    expect(page.locator("#findings .problem")).to_contain_text("same order")
    page.get_by_label("Call set_epoch", exact=True).check()
    expect(page.locator("#findings")).to_contain_text("No problems")
    expect(page.locator("#from-run")).to_contain_text("edited since")
    press(page, "Back to the recording")
    expect(page.locator("#run-pipeline")).to_be_visible()
    press(page, "Compare with a pipeline")
    expect(page.locator("#log-words")).to_contain_text("They first part")
    expect(page.get_by_label("Call set_epoch", exact=True)).not_to_be_checked()

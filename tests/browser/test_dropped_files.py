"""What a dropped file is taken for, and the encoding that it is read in."""

import json

from playwright.sync_api import expect

from tests.support.page import choose_file, drop, press, text_file
from tests.support.scenarios import batch, tf

KIND = """async ([name, text]) => {
  const main = document.querySelector("script[type=module]").src;
  return (await import(main)).default["js/uploads/kinds.js"].kindOf(name, text);
}"""
ORDER = json.dumps({"exact": True, "streams": [{"name": "train", "replica": 0, "epochs": [[[0, 1]]]}]})
KINDS = {
    "log": [
        ("out.txt", "[0, 1, 2, 3]\n[4, 5, 6, 7]\n"),
        ("out", "\ufeff[0,1,2,3]\r\n\r\n[4,5,6,7]\r\n"),
        ("out.jsonl", "[0, 1]\n[2, 3]\n"),
        ("slurm-1.out", "loading 'data'\nstep 1: [4, 2, 7] loss 0.3\nstep 2: [1, 0, 3] loss 0.2\n"),
        ("out.txt", "[[0, 1], [2, 3]]\n\n[[3, 1], [2, 0]]\n"),
        ("out.txt", "[0 1 2 3]\n"),
        ("out.json", "W0000 cuda_platform.cc:51] a warning\n" * 400 + ORDER),
    ],
    "labels": [
        ("y.json", "[0, 1, 2, 3]"),
        ("y.json", "[\n [0, 1, 5],\n [2, 3, 5]\n]"),
        ("y.txt", "[0, 1, 0]\n[1, 0, 0]\n"),
        ("y.txt", "0\n1\n2\n"),
        ("y.jsonl", '{"tokens": [5, 9], "label": 1}\n{"tokens": [7, 2], "label": 0}\n'),
        ("y.tsv", "box\tlabel\n[5, 9]\tcat\n[7, 2]\tdog\n"),
        ("y.csv", "code,label\nnp.array(x),python\n"),
    ],
}


def test_a_dropped_file_is_told_by_what_it_holds(visit):
    page = visit()
    told = {kind: [each for each in files if page.evaluate(KIND, each) == kind] for kind, files in KINDS.items()}
    assert told == KINDS
    drop(page, *KINDS["log"][0])
    press(page, "Compare with a pipeline")
    expect(page.locator("#log-words")).to_contain_text("the log has [0 1 2 3], the scenario [9 13 10 12]")


def test_a_file_that_passed_for_labels_can_be_read_as_a_log(visit):
    page = visit()
    drop(page, "out.txt", "0 1 2 3\n4 5 6 7\n")
    press(page, "Read it as a log")
    press(page, "Compare with a pipeline")
    expect(page.locator("#log-words")).to_contain_text("the log has [0 1 2 3], the scenario [9 13 10 12]")


def test_names_in_a_guessed_encoding_are_shown_before_they_are_used(visit):
    page = visit(tf(3, batch(2)), plotly=True)
    file = {"name": "y.txt", "mimeType": "text/plain", "buffer": ("kůň\nčáp\n" * 3).encode("cp1250")}
    choose_file(page, file)
    expect(page.locator("#labels-guess")).to_contain_text("name its encoding")
    expect(page.locator("#data")).not_to_contain_text("labelled rows")
    press(page, "Use these names")
    expect(page.locator("#data")).to_contain_text("6 labelled rows")
    choose_file(page, file)
    page.locator("#labels-choices").get_by_label("Encoding").fill("Windows-1250")
    page.keyboard.press("Enter")
    expect(page.locator("#labels-classes li")).to_have_text(["kůň 3", "čáp 3"])
    press(page, "Done")
    expect(page.locator("#batches .colorbar")).to_contain_text("kůň")


def test_a_logs_encoding_can_be_named(visit):
    page = visit()
    choose_file(page, text_file("run.log", "старт\n[1 2]", "cp1251"))
    press(page, "Edit")
    page.get_by_label("Its encoding").fill("windows-1251")
    press(page, "Show it")
    press(page, "How it was read")
    expect(page.locator("#log-lines")).to_contain_text("старт")

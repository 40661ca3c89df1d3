"""`shufflescope report`, as far as it needs no browser."""

import json
import re
from dataclasses import replace
from html import unescape
from importlib import import_module

import pytest

from shufflescope.cli import main
from shufflescope.lessons.library import load_library
from tests.code.test_command import LOOP, START
from tests.support.code import LEAKING_MNIST

# No report may hold this word, and none shows it.
SECRET = "CANARY"
PLAIN = f"{START}loader = DataLoader(range(8), 4)\n{LOOP}"
NOTEBOOK = json.dumps(
    {
        "metadata": {"authors": [SECRET]},
        "cells": [
            {"cell_type": "markdown", "source": SECRET, "attachments": {SECRET: {}}},
            {
                "cell_type": "code",
                "source": PLAIN,
                "id": SECRET,
                "outputs": [{"text": SECRET}],
                "metadata": {SECRET: 1},
            },
        ],
    },
    indent=1,
)
FLAGS = f"""{START}import argparse, os, other
parser = argparse.ArgumentParser()
parser.add_argument("--token")
parser.add_argument("--data")
args = parser.parse_args()
os.environ["TOKEN"]
import torchvision
loader = DataLoader(torchvision.datasets.ImageFolder(args.data), 4, sampler=other.Sampler(args.token))
{LOOP}"""
PRIVATE = {
    "book.ipynb": NOTEBOOK,
    "train.py": f"from data import make\nloader = make()\n{LOOP}",
    "data.py": f"KEY = '{SECRET}'\n{START}\n\n\ndef make():\n    return DataLoader(range(8), 4)\n",
    "flags.py": FLAGS,
    "s.json": json.dumps({"data": {"size": 8}, "view": {"log": SECRET}}),
    "run.log": f"key={SECRET}\n" + "[1, 0]\n[3, 2]\n\n" * 3,
    "labels.csv": "path,label\n" + "".join(f"{SECRET}{row},{'ab'[row // 4]}\n" for row in range(8)),
}


@pytest.fixture
def private(tmp_path, monkeypatch):
    monkeypatch.setenv("TOKEN", SECRET)
    monkeypatch.setattr(import_module("shufflescope.cli.report"), "_MOST_WORK", 1)
    (folder := tmp_path / SECRET / "project").mkdir(parents=True)
    for name, text in PRIVATE.items():
        (folder / name).write_text(text)
    return folder


def footer(page):
    return unescape(re.search(r'"hint">Made by .*? It holds (.*?)\.( Its|</p>)', page)[1])


@pytest.mark.sample(2)
@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("{}/book.ipynb", "the name book.ipynb, the notebook's code cells, row numbers and the pipeline's settings"),
        ("{}/train.py", "all 6 lines of the script, the lines of data.py that a fix or a message shows"),
        (f"{{}}/flags.py -- --token {SECRET} --data /{SECRET}", "what its flags make of the pipeline"),
        ("{}/s.json", "the name s.json, row numbers and the pipeline's settings"),
        ("{0}/s.json --labels {0}/labels.csv --column label", "the names of any classes"),
        ("{}/run.log", "the name run.log"),
        (f"{{}} -- --token {SECRET}", "the folder's name"),
    ],
)
def test_a_report_holds_only_what_it_says(private, tmp_path, words, said):
    out = tmp_path / "out.html"
    assert main(["report", "-o", str(out), *words.format(private).split()]) == 0
    page = out.read_text(encoding="utf-8")
    assert not re.findall(f".{{0,60}}{SECRET}", page)
    assert said in footer(page)


@pytest.mark.full
def test_so_does_an_exported_one(client):
    asked = {"scenario": {"data": {"size": 8}}}
    page = client.post("/ui/report", json=asked | {"script": {"code": NOTEBOOK}}).json()["html"]
    assert page.count(SECRET) == 0
    assert footer(client.post("/ui/report", json=asked).json()["html"]) == "row numbers and the pipeline's settings"


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("s.json", '{"data": {"size": 0}}', "size must be at least 1"),
        ("s.json", "{", "JSON"),
        ("train.py", "print(1)", "pipeline"),
        ("run.log", "no batches here", "batch"),
        ("x.recording", "text", "not a recording"),
        ("missing.py", None, "Cannot read"),
    ],
)
def test_bad_input_leaves_an_earlier_report_as_it_was(tmp_path, capsys, name, text, said):
    (out := tmp_path / "out.html").write_text("earlier")
    if text:
        (tmp_path / name).write_text(text)
    assert main(["report", str(tmp_path / name), "-o", str(out)]) == 2
    error = capsys.readouterr().err
    assert said in error
    assert error.count(name) == 1
    assert not re.search("Paste|code:|log:|recording: .*recording:", error.replace(f"{name}:", ""))
    assert out.read_text() == "earlier"


def test_only_an_html_file_is_written(tmp_path, capsys):
    (script := tmp_path / "train.py").write_text(LEAKING_MNIST)
    assert main(["report", str(script), "-o", str(script)]) == 2
    assert "report.html" in capsys.readouterr().err
    assert script.read_text() == LEAKING_MNIST


def test_a_folder_gets_an_index_in_which_names_stay_text(tmp_path):
    (tmp_path / "a&b.py").write_text(LEAKING_MNIST)
    (tmp_path / "other.py").write_text("print(1)")
    (tmp_path / "broken.py").write_text("def (")
    assert main(["report", str(tmp_path), "-o", str(tmp_path / "index.html")]) == 0
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert "1 file with a pipeline: 1 with problems" in page
    assert "a&amp;b.py" in page
    assert "<script" not in page
    assert "broken.py: Line 1 is not valid Python" in page
    assert '<span class="added">+' in page


def test_a_faulty_lesson_stops_the_site_before_anything_is_written(tmp_path, capsys):
    (tmp_path / "own.toml").write_text("title = 1")
    assert main(["report", "--lessons", str(tmp_path), "-o", str(tmp_path / "site")]) == 2
    assert "own.toml" in capsys.readouterr().err
    assert not (tmp_path / "site").exists()


@pytest.mark.full
def test_a_site_replaces_only_its_own_files(tmp_path, monkeypatch, capsys):
    library = replace(load_library(), builtin=load_library().builtin[:1])
    monkeypatch.setattr("shufflescope.cli.site.load_library", lambda _: library)
    monkeypatch.setattr("shufflescope.web.report.site._WORK", 1)
    command = ["report", "--lessons", "-o", str(tmp_path)]
    (index := tmp_path / "index.html").write_text("mine")
    assert main(command) == 2
    assert "would replace index.html" in capsys.readouterr().err
    assert [(each, each.read_text()) for each in tmp_path.iterdir()] == [(index, "mine")]
    index.unlink()
    assert [main(command), main(command)] == [0, 0]
    assert "Lesson 1 of 1" in capsys.readouterr().err
    index.write_text("mine again")
    assert main(command) == 2

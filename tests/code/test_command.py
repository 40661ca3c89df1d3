import json
import re
from pathlib import Path

import pytest

from shufflescope.cli import main

LOOP = "for epoch in range(3):\n    for x in loader:\n        model(x).backward()\n        optimizer.step()\n"
START = "import torch\nfrom torch.utils.data import DataLoader\n"
FILES = {
    "sound.py": f"{START}loader = DataLoader(range(24), 4, True, generator=torch.Generator().manual_seed(1))\n{LOOP}",
    "unknown.py": f"{START}import other\nloader = DataLoader(range(24), 4, sampler=other.Sampler())\n{LOOP}",
    "flags.py": f"""{START}import argparse
parser = argparse.ArgumentParser()
parser.add_argument("--order", choices=["random", "stored"], default="random")
loader = DataLoader(range(24), 4, shuffle=parser.parse_args().order == "random")
{LOOP}""",
    "pyproject.toml": "",
    "scripts/train.py": f"from project.data import make\nloader = make()\n{LOOP}",
    "src/project/__init__.py": "",
    "src/project/data.py": f"{START}from .settings import SIZE\ndef make():\n    return DataLoader(range(24), SIZE)\n",
    "src/project/settings.py": "SIZE = 4\n",
    "old.py": "print 'a DataLoader'\n",
    ".venv/lib.py": f"{START}loader = DataLoader(range(24), 4)\n{LOOP}",
}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    return lambda *words: (main(words), *capsys.readouterr())


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("sound.py", 0),
        ("sound.py --strict", 0),
        ("unknown.py", 0),
        ("unknown.py --strict", 3),
        ("flags.py", 1),
        ("flags.py -- --order random", 0),
        ("flags.py --", 0),
        ("flags.py -- --order stored", 1),
        ("flags.py -- --other", 2),
        ("-- sound.py", 0),
        ("unknown.py flags.py --strict", 1),
        ("src/project/settings.py", 2),
        ("--skip-others src/project/settings.py", 0),
        ("sound.py missing.py", 2),
    ],
)
def test_exit_status(run, words, status):
    assert run("check", *words.split())[0] == status


def test_a_problem_in_an_imported_module_is_told_there_with_its_line_and_diff(run):
    _, out, _ = run("check", "scripts/train.py")
    assert out.startswith(f"{Path('src/project/data.py')}:5: not-shuffled ")
    assert "5 |     return DataLoader(range(24), SIZE)\n" in out
    assert "+    return DataLoader(range(24), SIZE, shuffle=True)\n" in out


def test_a_problem_behind_a_flag_names_it(run):
    assert "This happens with --order stored." in run("check", "flags.py")[1]


def test_unknown_names_the_line_and_points_to_record(run):
    _, out, _ = run("check", "unknown.py")
    assert out.startswith("unknown.py:4: unknown other.Sampler() is a custom sampler")
    assert "shufflescope record" in out
    assert "No problems" not in out


@pytest.mark.parametrize("copies", [0, 45], ids=["in one process", "in several"])
def test_a_folder_gives_a_line_for_each_file_with_a_pipeline(run, copies):
    for number in range(copies):
        Path(f"z{number:02}.py").write_text(FILES["sound.py"])
    status, out, _ = run("check", ".", "--json")
    verdicts = {Path(each["file"]).name: each["verdict"] for each in map(json.loads, out.splitlines())}
    assert status == 1
    assert verdicts == {
        **{"flags.py": "problems", "old.py": "unknown", "sound.py": "sound", "unknown.py": "unknown"},
        **{"train.py": "problems", "data.py": "unknown"},
        **{f"z{number:02}.py": "sound" for number in range(copies)},
    }


def test_a_broken_file_is_told_of_even_if_it_shows_no_pipeline(run):
    Path("src/broken.py").write_text("def (")
    status, out, error = run("check", "src/broken.py", "sound.py", "--json")
    assert (status, len(out.splitlines())) == (0, 1)
    assert error.startswith("src/broken.py: Line 1 is not valid Python")


@pytest.mark.parametrize("command", ["check", "order"])
@pytest.mark.parametrize(("name", "text"), [("b.py", "def ("), ("b.py", "x = 1"), ("b.json", "{}"), ("b.json", "")])
def test_a_refusal_names_the_file(run, command, name, text):
    Path(name).write_text(text)
    status, _, error = run(command, name)
    assert status == 2
    assert re.match(rf"{name}: (?!code:)(?!.*Paste)", error)


def test_other_pipelines_are_named_and_a_sketch_is_called_one(run):
    parts = "X = torch.arange(20)\nloader = DataLoader(X[:16], 4, True)\nval_loader = DataLoader(X[12:], 4)\n"
    Path("two.py").write_text(f"{START}{parts}{LOOP}    for x in val_loader:\n        model(x)\n")
    _, out, error = run("check", "two.py")
    assert "loader is shown; --pipeline picks val_loader instead" in error
    assert "This sketch shows the idea, with names of its own" in out


def test_order_is_exact_only_if_the_script_is(run):
    assert json.loads(run("order", "sound.py", "--json")[1])["exact"]
    assert not json.loads(run("order", "unknown.py", "--json")[1])["exact"]  # its scenario alone would be


def test_the_server_agrees_and_opens_no_file(run, client):
    for name in ("sound.py", "unknown.py", "flags.py"):
        local = json.loads(run("check", name, "--json")[1])
        served = client.post("/api/v1/import", json={"code": FILES[name], "file": name}).json()
        assert [served[key] for key in ("verdict", "exact", "findings", "unchecked")] == [
            local[key] for key in ("verdict", "exact", "findings", "unchecked")
        ]
    asked = {"code": FILES["scripts/train.py"], "file": str(Path("scripts/train.py").resolve())}
    assert client.post("/api/v1/import", json=asked).json()["verdict"] == "unknown"


def test_the_pre_commit_hook_passes_a_file_without_a_pipeline_and_fails_a_problem(run):
    hook = (Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text()
    words = re.search(r"entry: shufflescope (.*)", hook)[1].split()
    assert [run(*words, name)[0] for name in ("src/project/settings.py", "flags.py")] == [0, 1]

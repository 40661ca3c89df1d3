"""`shufflescope report`, as far as it needs no browser."""

import pytest

from shufflescope.cli import main
from tests.support.code import LEAKING_MNIST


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
    assert said in capsys.readouterr().err
    assert out.read_text() == "earlier"


def test_only_an_html_file_is_written(tmp_path, capsys):
    (script := tmp_path / "train.py").write_text(LEAKING_MNIST)
    assert main(["report", str(script), "-o", str(script)]) == 2
    assert "report.html" in capsys.readouterr().err
    assert script.read_text() == LEAKING_MNIST


def test_a_folder_gets_an_index_in_which_names_stay_text(tmp_path):
    (tmp_path / "a&b.py").write_text(LEAKING_MNIST)
    (tmp_path / "other.py").write_text("print(1)")
    assert main(["report", str(tmp_path), "-o", str(tmp_path / "index.html")]) == 0
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert "1 file with a pipeline: 1 with problems" in page
    assert "a&amp;b.py" in page
    assert "<script" not in page


def test_a_faulty_lesson_stops_the_site_before_anything_is_written(tmp_path, capsys):
    (tmp_path / "own.toml").write_text("title = 1")
    assert main(["report", "--lessons", str(tmp_path), "-o", str(tmp_path / "site")]) == 2
    assert "own.toml" in capsys.readouterr().err
    assert not (tmp_path / "site").exists()

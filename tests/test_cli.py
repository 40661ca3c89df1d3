import json
import subprocess

import pytest

import shufflescope
from shufflescope.cli import main
from tests.analysis.test_fix_all import FEW_ROWS
from tests.support.scenarios import OPENING, OPENING_EPOCHS, batch, epochs, shuffle, sorted_classes, tf
from tests.support.server import COMMAND


def cli(*words, given=None):
    text = given if isinstance(given, str | None) else json.dumps(given)
    return subprocess.run([*COMMAND, *map(str, words)], input=text, capture_output=True, text=True, timeout=60)


def test_version():
    assert cli("--version").stdout == f"shufflescope {shufflescope.__version__}\n"


def test_order_is_readable_by_default(tmp_path):
    (tmp_path / "s.json").write_text(json.dumps(OPENING))
    assert cli("order", tmp_path / "s.json").stdout.startswith("Epoch 1\n[9 13 10 12]\n[5 3 11 4]\n")


def test_order_as_json_from_standard_input():
    assert json.loads(cli("order", "-", "--json", given=OPENING).stdout)["streams"][0]["epochs"] == OPENING_EPOCHS


def test_an_order_that_is_not_exact_says_so():
    assert "Not exact" in cli("order", "-", given=tf(5, shuffle(5, None))).stderr


def test_bad_input_exits_2_with_one_line():
    wrong, missing = cli("order", "-", given=tf(5, shuffle(0))), cli("order", "nowhere.json")
    assert (wrong.returncode, wrong.stderr) == (2, "pipeline[0].buffer_size: buffer_size must be at least 1, not 0.\n")
    assert (missing.returncode, missing.stderr) == (2, "Cannot read nowhere.json: No such file or directory.\n")


def test_check_exits_1_on_a_problem_and_prints_its_fix():
    done = cli("check", "-", given=OPENING)
    assert done.returncode == 1
    assert "problem [short-batch] 3 of 12 batches have a single row instead of 4." in done.stdout
    assert "ds.shuffle(13, seed=42).repeat().batch(4)" in done.stdout


def test_check_says_what_a_fix_uncovers():
    assert "Fix: Call set_epoch (which uncovers same-batches)" in cli("check", "-", given=FEW_ROWS).stdout


def test_check_passes_the_fix_that_it_offers():
    fix = json.loads(cli("check", "-", "--json", given=OPENING).stdout)["findings"][0]["fix"]
    done = cli("check", "-", given=fix["scenario"])
    assert done.returncode == 0
    assert "No problems" in done.stdout


def test_a_port_in_use_gets_one_line(url):
    port = url.rpartition(":")[2]
    done = cli("--port", port)
    assert done.returncode == 1
    assert done.stderr.startswith(f"Port {port} is in use.")
    assert done.stderr.count("\n") == 1


def test_check_reads_a_script_and_notes_by_line(tmp_path):
    (tmp_path / "train.py").write_text("ds = tf.data.Dataset.range(13)\nds.shuffle(9)\nds = ds.batch(4)\n")
    done = cli("check", tmp_path / "train.py")
    assert done.returncode == 1
    assert "train.py:2: The result of this line is thrown away" in done.stderr


def test_labels_give_classes_and_size(tmp_path):
    (tmp_path / "labels.csv").write_text("a;b\n" + "x;cat\n" * 150 + "x;dog\n" * 150)
    done = cli("check", "-", "--json", "--labels", tmp_path / "labels.csv", "--column", "b", given="ds = ds.batch(10)")
    assert 'Read 300 rows from column "b", in 2 classes: "cat" (150), "dog" (150).' in done.stderr
    assert json.loads(done.stdout)["findings"][0]["code"] == "poor-class-mix"


def test_a_refused_label_file_names_the_flag_that_helps(tmp_path):
    (tmp_path / "labels.txt").write_text("飞机\n汽车\n" * 9, encoding="gbk")
    words = ["order", "-", "--labels", tmp_path / "labels.txt"]
    assert "--encoding" in cli(*words, given=OPENING).stderr
    assert "18 rows in 2 classes" in cli(*words, "--encoding", "gbk", given=OPENING).stderr


def test_a_folder_gives_labels(tmp_path):
    for name in ("dog/1.jpg", "dog/2.jpg", "cat/1.jpg"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert '3 rows in 2 classes: "dog" (2), "cat" (1)' in cli("order", "-", "--labels", tmp_path, given=OPENING).stderr


def test_an_unreadable_script_without_a_pipeline_does_not_stop_a_folder(tmp_path):
    (tmp_path / "old.py").write_text("name = 'é'", encoding="cp1252")
    (tmp_path / "train.py").write_text("ds = tf.data.Dataset.range(8).shuffle(8).batch(4)")
    assert cli("check", tmp_path).returncode == 0


def test_check_holds_a_log_against_a_scenario(tmp_path):
    (tmp_path / "run.log").write_text("[0 1 2]\n")
    assert cli("check", "--logged", tmp_path / "run.log").returncode == 0
    done = cli("check", "-", "--logged", tmp_path / "run.log", given=OPENING)
    assert done.returncode == 1
    assert "They first part at epoch 1, batch 1" in done.stdout


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        (["-h"], 0, "check"),
        (["check", "--help"], 0, "SHUFFLESCOPE_MAX_ROWS"),
        (["order"], 2, "FILE"),
        (["order", "-", "--size", "1.5"], 2, "a whole number above 0"),
        (["order", "-", "--js"], 2, "--json"),
        (["--lessons", "nowhere"], 2, "nowhere"),
    ],
)
def test_help_exits_0_and_a_wrong_option_2(capsys, words, status, said):
    assert main(words) == status
    assert said in "".join(capsys.readouterr())


def test_a_closed_pipe_is_no_failure():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "order", "-"], **pipes) as process:
        process.stdout.close()
        assert (process.communicate(json.dumps(tf(10**5)).encode())[1], process.returncode) == (b"", 0)


@pytest.mark.full
def test_cost_gives_the_figures_of_the_training_tab(client):
    scenario = tf(sorted_classes(1000, 100), shuffle(100), batch(4))
    sentence = client.post("/ui/training", json={"scenario": scenario}).json()["result"]
    assert cli("cost", "-", given=scenario).stdout == f"{sentence}\n"
    done = cli("cost", "-", "--json", given=scenario)
    own, (low, high) = json.loads(done.stdout).values()
    assert sentence == f"This order trains to {own:.0%}; a full shuffle trains to {100 * low:.0f} to {high:.0%}."
    assert "stand-in" in done.stderr


def test_cost_says_what_it_supposes_and_refuses_where_nothing_can_be_learnt():
    assert "supposed to be sorted into 10 classes" in cli("cost", "-", given=tf(100, batch(4))).stderr
    refused = cli("cost", "-", given=tf(sorted_classes(9, 1)))
    assert (refused.returncode, "same class" in refused.stderr) == (2, True)


@pytest.mark.parametrize(("flags", "status"), [([], 0), (["--strict"], 3), (["--strict", "--stored", "mixed"], 0)])
@pytest.mark.parametrize("is_log", [False, True])
def test_what_needs_the_data_fails_only_a_strict_check(tmp_path, capsys, is_log, flags, status):
    document = tf(600, shuffle(10), batch(8))
    log = "\n\n".join("\n".join(map(str, epoch)) for epoch in epochs(document))
    (file := tmp_path / "given").write_text(log if is_log else json.dumps(document))
    assert main(["check", *["--logged"] * is_log, str(file), *flags]) == status
    printed = capsys.readouterr().out
    assert (
        printed.count("mixed     needs the data") == printed.count("Labels would settle it") == ("mixed" not in flags)
    )

"""Keras and tf.data, without either: recordings of real runs, and the parts of the recorder that need only numpy."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from shufflescope import Limits
from shufflescope.core.edit import changed
from shufflescope.core.meter import Meter
from shufflescope.files.recordings import examine_recording
from shufflescope.files.recordings.answers import report_of_recording
from shufflescope.files.recordings.as_pipeline import as_pipeline
from shufflescope.files.recordings.reading import frames_of, read_recording
from shufflescope.recorder.shufflescope_recorder import arrays, columns, frames, tensors
from tests.recordings.real_keras import RUNS, hold
from tests.support.recordings import REAL, environment
from tests.support.server import COMMAND

SCRIPT = (Path(__file__).with_name("launchers") / "with_keras.py").read_text().splitlines()
X, Y = np.random.default_rng(0).normal(size=(40, 3)), np.arange(40) % 4


def recorded(name):
    return REAL / "keras" / f"{name}.recording"


def finding(answer, name, code):
    return next(each for each in answer("check", recorded(name))["findings"] if each["code"] == code)


def rows_of(*batch):
    return tensors.rows_of(*tensors.inputs_and_targets(batch))


def form_of(*batch):
    return columns.form(rows_of(*batch).columns)


@pytest.mark.parametrize("name", RUNS)
def test_a_real_run_is_what_its_steps_were_fed(answer, name):
    fed = json.loads(recorded(name).with_suffix(".json").read_text())
    hold(name, fed, answer("order", recorded(name)), answer("check", recorded(name)))


@pytest.mark.parametrize("name", ["tensorflow-arrays", "tensorflow-by-hand"])
def test_classes_are_stored_as_numbers_from_0(name):
    (process,) = read_recording(recorded(name).read_bytes(), Meter(Limits())).processes
    classes = {int(one) for each in process.passes.values() for one in each.classes}
    assert classes | {one for names, _ in process.labels.values() for one in names} == {0, 1, 2}


def test_the_frozen_order_of_arrays_is_a_fault_of_keras(answer):
    frozen = finding(answer, "tensorflow-arrays", "same-order")
    assert (frozen["severity"], frozen["advice"]) == ("note", None)
    assert "Keras 3.16" in frozen["message"]


@pytest.mark.parametrize(
    ("name", "code", "advice", "line"),
    [
        ("tensorflow-cached", "same-order", "Call cache before shuffle.", "rows.cache()"),
        ("tensorflow-cut-anew", "validation-leak", "Call take and skip before shuffle.", "rows = dataset().shuffle"),
        ("tensorflow-shuffled-once", "same-batches", "on_epoch_end", "model.fit("),
        ("tensorflow-folders", "same-batches", "batch_size=None", "image_dataset_from_directory"),
        ("tensorflow-stored", "not-shuffled", "Call shuffle(240) before batch.", '"stored"'),
        ("tensorflow-runs-dry", "runs-dry", "repeat()", '"runs-dry"'),
    ],
)
def test_advice_names_the_call_and_its_line(answer, name, code, advice, line):
    found = finding(answer, name, code)
    assert advice in found["advice"]
    assert line in SCRIPT[found["line"] - 1]


@pytest.mark.parametrize(
    ("name", "ops"),
    [
        ("tensorflow-cached", ["shuffle", "cache", "batch", "prefetch"]),
        ("tensorflow-cut-anew", ["shuffle", "split", "batch"]),
        ("tensorflow-shuffled-once", ["batch", "shuffle"]),
    ],
)
def test_it_can_be_edited_as_a_pipeline_with_the_same_problems(name, ops):
    meter = Meter(Limits())
    offered = as_pipeline(examine_recording(recorded(name).read_bytes(), None, meter).diagnosis, meter)
    assert [each.op for each in offered.scenario.pipeline] == ops


def test_a_seeded_dataset_agrees_with_its_scenario_though_its_rows_have_no_ids():
    data, meter = recorded("tensorflow-runs-on").read_bytes(), Meter(Limits())
    offered = as_pipeline(examine_recording(data, None, meter).diagnosis, meter)
    assert offered.words == "The pipeline gives this very order."
    assert (offered.scenario.global_seed, offered.scenario.pipeline[0].seed) == (0, 1)
    classes, stored = offered.scenario.data.labels.numbered(240)[1], np.random.RandomState(1).permutation(240) % 3
    assert len(set(zip(classes, stored, strict=True))) == 3
    assert examine_recording(data, offered.scenario, Meter(Limits())).agrees
    assert not examine_recording(data, changed(offered.scenario, global_seed=5), Meter(Limits())).agrees


def test_an_endless_dataset_that_starts_over_after_a_crash_is_a_bad_restart():
    data = recorded("tensorflow-runs-on").read_bytes()
    died = data.removesuffix(frames.event(0, "exit", status=0)) + frames.event(0, "exit", status=1)
    of_another_process = (frames.frame(kind, own // 2, bytes(rest)) for kind, own, rest in frames_of(data))
    both = examine_recording(b"".join([died, frames.FIRST_LINE, *of_another_process]), None, Meter(Limits()))
    assert both.diagnosis.problems == ["bad-restart"]
    assert "skip the batches" in report_of_recording("", both).findings[0].advice


def test_a_random_map_hides_no_leak_behind_a_yes(answer):
    report = answer("check", recorded("tensorflow-augmented"))
    assert {each["answer"] for each in report["questions"]} == {"not-checked"}
    assert any("RandomUniform" in each["message"] for each in report["unchecked"])


def test_casts_weights_and_padding_leave_a_row_the_same():
    plain = rows_of(X, Y).hashes
    assert len(set(plain)) == len(X)
    assert rows_of(X.astype("float32"), Y.astype("int32")[:, None], np.ones(40)).hashes == plain
    assert rows_of(np.pad(X, ((0, 0), (0, 2))), Y).hashes == plain
    assert not set(rows_of(X, Y + 1).hashes) & set(plain)


def test_wide_rows_that_are_mostly_empty_are_told_apart():
    assert len(set(rows_of(np.eye(40, 50_000), np.zeros(40)).hashes)) == 40


def test_rows_that_hash_in_another_way_have_another_form():
    plain = form_of(X, Y)
    assert form_of(X[:7].astype("float32"), Y[:7, None].astype("int32")) == plain
    assert form_of(X.astype("uint8"), Y) != plain
    assert form_of(X) != plain


@pytest.mark.parametrize(("targets", "classes"), [(Y, Y), (Y * 1.0, Y), (np.eye(4)[Y], Y), (X[:, 0], []), (X, [])])
def test_targets_are_classes_only_where_each_row_has_one(targets, classes):
    assert rows_of(X, targets).labels == list(classes)


def test_arrays_get_their_row_numbers_and_copies_one_each():
    rows = np.arange(60) % 40
    finder, order = arrays.Finder(arrays.table_of((X[rows], Y[rows])), True), np.random.default_rng(1).permutation(60)
    found = [each for part in np.split(rows[order], 6) for each in finder.numbers(rows_of(X[part], Y[part]).hashes)]
    assert (sorted(found), rows[found].tolist()) == (list(range(60)), rows[order].tolist())
    assert finder.numbers(rows_of(X + 1, Y).hashes) is None


@pytest.mark.sample(1)
@pytest.mark.parametrize(
    ("backend", "said"),
    [("tensorflow", "this version of Keras has no Model.make_train_function"), ("jax", "not on jax")],
)
def test_a_keras_that_cannot_be_recorded_says_so_and_trains_on(tmp_path, backend, said):
    for name, code in {
        "backend/config.py": f"def backend(): return {backend!r}",
        "models/model.py": "import keras.src.backend.config\nclass Model:\n    def fit(self): print('trained')",
    }.items():
        (file := tmp_path / "keras" / "src" / name).parent.mkdir(parents=True)
        file.write_text(code)
    (tmp_path / "keras" / "__init__.py").write_text("from keras.src.models.model import Model")
    command = [*COMMAND, "record", "--", sys.executable, "-c", "import keras; keras.Model().fit()"]
    done = subprocess.run(command, cwd=tmp_path, env=environment(), capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "trained\n")
    assert said in done.stderr

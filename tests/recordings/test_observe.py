import random
import shutil

import numpy as np
import pytest

from shufflescope import Limits, ScenarioError, observe
from tests.support.recordings import REAL


class Loader:
    """Batches of (features, ids, labels), over 400 rows in 10 sorted classes."""

    def __init__(self, rows=range(400), shuffles=True, noise=0):
        self.rows, self.shuffles, self.noise, self.random = rows, shuffles, noise, random.Random(0)

    def __iter__(self):
        order = self.random.sample(self.rows, len(self.rows)) if self.shuffles else self.rows
        for ids in np.reshape(order, (-1, 8)):
            yield np.outer(ids + self.noise * self.random.random(), [1.0, 2.0]), ids, ids // 40


def problems(result):
    return {each.code for each in result.findings if each.severity == "problem"}


def still_open(result):
    return {each.question: each.answer for each in result.questions if each.answer not in ("yes", "noted")}


def test_the_ids_are_those_that_came():
    result, same = observe(Loader(), epochs=2, key=lambda batch: batch[1]), Loader()
    assert [each.tolist() for each in result.streams[0].epochs] == [[ids.tolist() for _, ids, _ in same] for _ in "12"]
    assert result.verdict == "sound"


def test_without_a_key_rows_are_told_apart_by_content():
    assert still_open(observe(Loader(range(320)), Loader(range(320, 400)))) == {"alike": "needs-data"}
    assert "validation-leak" in problems(observe(Loader(range(320)), Loader(range(240, 400))))
    assert {"same-order", "poor-class-mix"} <= problems(observe(Loader(shuffles=False), label=lambda batch: batch[2]))


def test_rows_known_by_content_that_keep_near_their_first_places_need_the_data():
    class Buffered(Loader):
        def __iter__(self):
            self.rows = sorted(range(400), key=lambda row: row + 30 * self.random.random())
            return super().__iter__()

    assert still_open(observe(Buffered(shuffles=False))) == {"mixed": "needs-data"}
    assert still_open(observe(Loader())) == {}


def test_one_epoch_or_parts_of_one_pass_cannot_show_a_new_order():
    for options in ({"epochs": 1}, {"steps": 10}):
        assert still_open(observe(Loader(), key=lambda batch: batch[1], **options)) == {"fresh": "not-checked"}


def test_random_augmentation_makes_it_unknown():
    result = observe(Loader(noise=0.1))
    assert result.verdict == "unknown"
    assert "augmented" in result.unchecked[0]
    assert "Unknown" in result._repr_html_()


def test_steps_cut_an_endless_iterator_into_epochs():
    loader = Loader()
    endless = (batch for _ in iter(int, 1) for batch in loader)
    result = observe(endless, steps=50, key=lambda batch: batch[1])
    assert (result.verdict, [len(each.ids) for each in result.streams[0].epochs]) == ("sound", [400] * 3)


@pytest.mark.parametrize(
    ("train", "options", "said"),
    [
        (iter([[1, 2]]), {}, "read only once"),
        (iter(lambda: [1, 2], None), {"limits": Limits(rows=100)}, "pass steps"),
        ([[1, 2]], {"epochs": 0}, "above 0"),
        ([[1, 2]], {"label": lambda batch: [0]}, "one for each"),
    ],
)
def test_refusals(train, options, said):
    with pytest.raises(ScenarioError, match=said):
        observe(train, **options)


class Batches:
    """As a PyDataset of Keras, which only on_epoch_end shuffles."""

    def __init__(self):
        self.order, self.random = np.arange(400), np.random.default_rng(0)

    def __len__(self):
        return 50

    def __getitem__(self, index):
        return self.order[8 * index :][:8]

    def on_epoch_end(self):
        self.random.shuffle(self.order)


def test_on_epoch_end_is_called_as_keras_does():
    result = observe(Batches(), label=lambda batch: batch // 40, limits=Limits(rows=2000))
    assert (result.verdict, [len(each.ids) for each in result.streams[0].epochs]) == ("sound", [400] * 3)


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ([Loader(range(320)), Loader(range(240, 400))], {}),
        ([Loader(range(80, 480), shuffles=False)], {"key": lambda batch: batch[1]}),
        ([Loader()], {"label": lambda batch: [f"secret {each}" for each in batch[2]]}),
        ([Loader()], {"steps": 30, "key": lambda batch: batch[1]}),
        ([Loader(noise=0.1)], {}),
    ],
)
def test_a_saved_result_opens_with_the_same_verdict(tmp_path, answer, data, options):
    result, file = observe(*data, **options), tmp_path / "seen.recording"
    result.save(file)
    report, order = answer("check", file), answer("order", file)
    assert report["verdict"] == result.verdict
    assert [each["answer"] for each in report["questions"]] == [each.answer for each in result.questions]
    assert [each["code"] for each in report["findings"]] == [each.code for each in result.findings]
    assert [each["epochs"] for each in order["streams"]] == [
        [one.tolist() for one in each.epochs] for each in result.streams
    ]
    assert b"secret" not in file.read_bytes()


def test_saving_replaces_no_other_kind_of_file(tmp_path):
    (file := tmp_path / "train.py").write_text("mine")
    with pytest.raises(ScenarioError, match="not a recording"):
        observe(Loader()).save(file)
    assert file.read_text() == "mine"


def test_saving_replaces_its_own_file_but_not_a_jobs(tmp_path):
    for _ in range(2):
        observe(Loader()).save(tmp_path / "seen.recording")
    shutil.copy(REAL / "workers.recording", job := tmp_path / "job.recording")
    with pytest.raises(ScenarioError, match="holds a job"):
        observe(Loader()).save(job)


def test_it_has_no_link():
    with pytest.raises(ScenarioError, match="save"):
        observe(Loader()).link()


X = np.random.default_rng(0).normal(size=(200, 8))


def batches(*columns):
    return [[each[at : at + 10] for each in columns] for at in range(0, len(columns[0]), 10)]


def test_a_weight_beside_the_training_rows_hides_no_leak():
    labels = np.arange(200) % 2
    assert "validation-leak" in problems(observe(batches(X, labels, np.ones(200)), batches(X[:40], labels[:40])))


@pytest.mark.parametrize(
    "held", [batches(X[:40].astype("float32")), Loader(range(40), noise=0.1)], ids=["another type", "changing rows"]
)
def test_validation_whose_content_could_not_match_is_not_checked(tmp_path, answer, held):
    result = observe(batches(X) if isinstance(held, list) else Loader(), held)
    assert still_open(result)["apart"] == "not-checked"
    result.save(file := tmp_path / "seen.recording")
    assert {each["question"]: each["answer"] for each in answer("check", file)["questions"]}["apart"] == "not-checked"


def test_advice_names_no_framework(tmp_path, answer):
    observe(Loader(shuffles=False), Loader(range(40))).save(file := tmp_path / "seen.recording")
    advice = {each["code"]: each["advice"] for each in answer("check", file)["findings"]}
    assert advice["validation-leak"].startswith("Leave the validation rows out")
    assert advice["same-order"] == "Shuffle all rows anew in each epoch, before they are batched."

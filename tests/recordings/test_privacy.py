"""The recorder runs no code of a dataset's, and the file holds none of its values."""

import json
import struct

import pytest

from shufflescope import Limits
from shufflescope.core.data import Data
from shufflescope.core.labels import labels_from
from shufflescope.core.meter import Meter
from shufflescope.files.recordings import examine_recording
from shufflescope.files.recordings.reading import read_recording
from shufflescope.recorder.shufflescope_recorder.journal import KEY
from tests.support.recordings import REAL, environment, record

TWICE = "for _ in range(2): epoch(DataLoader(rows, 4, shuffle=not isinstance(rows, IterableDataset)))\n"
NOTES = """\
class Notes(IterableDataset):
    def __iter__(self):
        return (f"confidential {each}" for each in random.sample(range(20), 20))
rows = Notes()
"""
# It has every name that a library's array or table has, and counts each use of itself.
LOOKALIKE = """\
uses = []
class Lookalike({}):
    def __init__(self):
        self.shape, self.dtype, self.features, self.iloc, self.column_names = (40,), "f4", [1], [], []
        self.tensors = self.indices = self._data = self.classes = self
    def __len__(self):
        return 40
    def __getitem__(self, index):
        uses.append(index)
        return index
    def __getattr__(self, name):
        uses.append(name)
        raise AttributeError(name)
    def __array__(self):
        uses.append("array")
"""


def stored(folder):
    return (folder / "train.recording").read_bytes()


def classes(data, labelled=None):
    found = examine_recording(data, None, Meter(Limits()), labelled).diagnosis.run.storage.data
    names, codes = found.labels.numbered(found.size)
    return [names[each] for each in codes]


@pytest.mark.sample(1)
@pytest.mark.parametrize(
    ("base", "made", "reads"),
    [
        ("Dataset", "rows = Lookalike()", 80),
        ("list", "rows = Lookalike()", 80),
        ("object", "rows = Rows(40); rows.targets = rows.features = Lookalike(); rows.all = [Lookalike()] * 40", 0),
    ],
    ids=["a dataset", "a list's subclass", "held by a dataset"],
)
def test_only_the_job_reads_a_dataset(tmp_path, answer, base, made, reads):
    done = record(tmp_path, LOOKALIKE.format(base) + f"{made}\n{TWICE}print(len(uses))")
    assert done.stdout.split()[-1] == str(reads)
    assert [len(each) for each in answer("order", tmp_path / "train.recording")["streams"][0]["epochs"]] == [10, 10]


@pytest.mark.parametrize(
    "made",
    [
        "rows = Rows(40); rows.targets = [f'confidential {each % 4}' for each in range(40)]",
        "rows = Rows(40); rows.y = [0, 1, 2, 3] * 10; rows.classes = [f'confidential {each}' for each in range(4)]",
        "rows = TensorDataset(list(range(40)), [7654321 + each % 4 for each in range(40)])",
    ],
    ids=["texts", "class names", "numbers"],
)
def test_classes_are_stored_as_numbers_from_0(tmp_path, made):
    record(tmp_path, f"{made}\n{TWICE}")
    assert classes(stored(tmp_path)) == [0, 1, 2, 3] * 10
    assert not any(each in stored(tmp_path) for each in (b"confidential", b"7654321", struct.pack("<I", 7654321)))


def test_two_datasets_share_their_class_numbers_and_labels_name_them(tmp_path):
    code = """\
    rows, held = Rows(40), Rows(8, 40)
    rows.targets, held.targets = ["b", "c"] * 20, ["a", "c"] * 4
    epoch(DataLoader(rows, 4)); list(DataLoader(held, 4))
    """
    record(tmp_path, code)
    assert classes(stored(tmp_path)) == [0, 1] * 20 + [2, 1] * 4
    names = Data(size=40, labels=labels_from(["bee", "cat"] * 20))
    assert classes(stored(tmp_path), names) == ["bee", "cat"] * 20 + ["recorded class 2", "cat"] * 4


def hashes(folder, env):
    record(folder, NOTES + "epoch(DataLoader(rows, 4))", env=env)
    assert b"confidential" not in stored(folder)
    assert b"our secret" not in stored(folder)
    return set(read_recording(stored(folder), Meter(Limits())).processes[0].passes[1].rows.tolist())


@pytest.mark.full
def test_hashes_are_under_a_key_that_is_new_for_each_job_unless_it_is_given(tmp_path):
    given = environment() | {KEY: "our secret"}
    assert not hashes(tmp_path, environment()) & hashes(tmp_path, environment())
    assert hashes(tmp_path, given) == hashes(tmp_path, given)


@pytest.mark.full
@pytest.mark.parametrize("rows", [NOTES, "rows = Rows(40)\n"], ids=["iterable", "map"])
@pytest.mark.parametrize(("key", "verdict"), [("", "unknown"), ("shared", "problems")])
def test_machines_that_read_the_same_rows_are_never_called_sound(tmp_path, answer, rows, key, verdict):
    for rank in "01":
        record(tmp_path, rows + TWICE, "-o", rank, env=environment() | {"RANK": rank, "WORLD_SIZE": "2", KEY: key})
    (joined := tmp_path / "both.recording").write_bytes(b"".join((tmp_path / each).read_bytes() for each in "01"))
    report = answer("check", joined)
    assert (report["verdict"], KEY in json.dumps(report["unchecked"])) == (verdict, not key)


def test_a_recording_of_the_first_release_keeps_its_classes():
    assert classes((REAL / "torchrun.recording").read_bytes()) == [each // 60 for each in range(240)]

"""Rows by their content, steps that no batch explains, samplers, groups of replicas, and restarts."""

import json
import os
import subprocess
import sys
from textwrap import dedent

import numpy as np
import pytest

from shufflescope import Limits, recorder
from shufflescope.core.meter import Meter
from shufflescope.document import to_document
from shufflescope.files.recordings import examine_recording
from shufflescope.files.recordings.answers import report_of_recording
from shufflescope.files.recordings.as_pipeline import as_pipeline
from shufflescope.recorder.shufflescope_recorder import columns, frames, journal
from shufflescope.recorder.shufflescope_recorder.inputs import inputs_of
from tests.support.recordings import REAL, START, environment, problems

MORE = """\
import functools, itertools, operator
def rows(values):
    made = Rows(0)
    made.values = list(values)
    return made
class Noisy(Rows):
    def __getitem__(self, index):
        return self.values[index] + random.random()
class Through(Rows):
    def __init__(self, size, first, transform):
        super().__init__(size, first)
        self.transform = transform
    def __getitem__(self, index):
        return self.transform(self.values[index])
class Doubled(Rows):
    def __getitem__(self, index):
        return 2 * self.values[index] + 0.5
class Stream(IterableDataset):
    def __init__(self, values, transform=float):
        self.values, self.transform = values, transform
    def __iter__(self):
        return map(self.transform, random.sample(self.values, len(self.values)))
def shift(by):
    return lambda x: x + by
def make(dataset, **settings):
    return DataLoader(dataset, 4, **{"shuffle": hasattr(dataset, "__len__")} | settings)
def fit(train, held=()):
    loader, other = (make(each) if isinstance(each, Dataset) else each for each in (train, held))
    for _ in range(3):
        epoch(loader)
        list(other)
class Cut:
    def __init__(self, of):
        self.of = of
    def __iter__(self):
        return iter(random.sample(range(self.of), 36))
class DistributedSampler:
    def __init__(self, num_replicas):
        self.num_replicas = num_replicas
    def __iter__(self):
        return iter(random.sample(range(40), 40)[: 40 // self.num_replicas])
def job(start=(0, 0), saves=None, dies=None, seeds=True, skips=False):
    loader = make(Rows(40))
    if any(start):
        torch.load("checkpoint")
    for at in range(start[0], 4):
        if seeds:
            random.seed(at)
        for step, batch in enumerate(loader):
            if (at, step) == saves:
                torch.save({}, "checkpoint")
            if (at, step) == dies:
                os._exit(1)
            if not skips or (at, step) >= start:
                optimizer.step()
"""


def recorded(folder, code, **variables):
    """As `record` would, without the cost of starting it."""
    (folder / "train.py").write_text(START + MORE + dedent(code))
    (file := folder / "run.recording").write_bytes(frames.FIRST_LINE)
    own = {journal.FILE: str(file), journal.FOLDER: str(folder), journal.KEY: os.urandom(8).hex(), **variables}
    env = environment(recorder.__path__[0]) | own
    done = subprocess.run([sys.executable, "train.py"], cwd=folder, env=env, capture_output=True, text=True)
    assert not done.stderr
    return file.read_bytes() + frames.event(0, "exit", status=done.returncode)


def examined(data):
    return examine_recording(data, None, Meter(Limits()), is_mixed=True)


def report_of(data):
    return json.loads(report_of_recording("", examined(data)).model_dump_json())


def gist(report):
    """The problems, or else why it is unknown, or else the notes."""
    return " ".join(
        problems(report)
        or [f"unknown: {each['message']}" for each in report["unchecked"]]
        or ["sound", *(each["code"] for each in report["findings"])]
    )


OTHERWISE = "unknown: Training and validation read their rows through different"
OVERSAMPLED = "[*range(100), *4 * [*range(20)]]"
CASES = {
    "a leak behind another transform": (
        "fit(Through(200, 0, lambda x: x + 1000), Through(40, 0, lambda x: x + 2000))",
        "unknown: Training and validation read their rows through different",
    ),
    "equal transforms": ("fit(Through(200, 0, lambda x: x + 1), Through(40, 200, lambda x: x + 1))", "sound"),
    "wholly inside": ("fit(Rows(200), Rows(40))", "validation-leak"),
    "oversampled before the split": (
        f"all = rows(random.sample({OVERSAMPLED}, 180)); fit(Subset(all, range(140)), Subset(all, range(140, 180)))",
        "validation-leak",
    ),
    "oversampled after it": (f"fit(rows({OVERSAMPLED}), Rows(40, 100))", "sound rows-repeated"),
    "oversampled by indices": (f"fit(Subset(Rows(100), {OVERSAMPLED}))", "sound rows-repeated"),
    "copies do not skew the classes": (
        f"all = Rows(100); all.targets = [0] * 20 + [1] * 80; fit(Subset(all, {OVERSAMPLED} * 4))",
        "sound rows-repeated",
    ),
    "one equal row": ("fit(Rows(200), Rows(200, 199))", "sound validation-leak"),
    "few values": ("fit(*(rows(random.choices(range(9), k=each)) for each in (200, 40)))", "unknown: These rows seem"),
    "changing rows": ("fit(Noisy(200), Noisy(40, 180))", "unknown: Rows change as they are read"),
    "changing rows of one dataset": (
        "all = Noisy(240); fit(Subset(all, range(200)), Subset(all, range(200, 240)))",
        "sound",
    ),
    "one epoch": ("epoch(make(Rows(40))); list(make(Rows(20, 40)))", "unknown: One epoch cannot show"),
    "cycle": (
        "epoch(itertools.islice(itertools.cycle(make(Rows(40))), 30))",
        "unknown: The optimizer takes more steps",
    ),
    "extraction": ("fit(list(make(Rows(40), shuffle=False)))", "unknown: The optimizer steps only after"),
    "several steps a batch": ("for _ in range(2): epoch(make(Rows(40)), lambda _: optimizer.step())", "sound"),
    "a weight for each class": ("fit(make(Rows(40), sampler=WeightedRandomSampler([1, 9], 40)))", "rows-missed"),
    "a weight for each row": ("fit(make(Rows(40), sampler=WeightedRandomSampler([1, 9] * 20, 40)))", "sound"),
    "cycle, with accumulation": (
        "for at, _ in zip(range(100), itertools.cycle(make(Rows(100)))): at % 4 == 3 and optimizer.step()",
        "unknown: The optimizer takes more steps",
    ),
    "accumulation": (
        "for _ in range(3):\n for at, _ in enumerate(make(Rows(100))): at % 4 == 3 and optimizer.step()\n"
        " optimizer.step()",
        "sound",
    ),
    "one helper, and one dataset": (
        "all = Rows(40); fit(make(all), make(all, shuffle=False))",
        "unknown: This loader has only rows that are trained on",
    ),
    "treated otherwise: closures": ("fit(Through(200, 0, shift(1000)), Through(40, 0, shift(2000)))", OTHERWISE),
    "treated otherwise: partial": (
        "fit(*(Through(size, 0, functools.partial(operator.add, 9 * size)) for size in (200, 40)))",
        OTHERWISE,
    ),
    "treated otherwise: arrays": (
        "import numpy\ndef centred(mean): return lambda x: x - float(mean[0])\n"
        "fit(*(Through(size, 0, centred(numpy.full(1, 9 * size))) for size in (200, 40)))",
        OTHERWISE,
    ),
    "treated otherwise: collated": (
        "fit(make(Rows(200), collate_fn=lambda rows: [each + 1000 for each in rows]), Rows(40))",
        OTHERWISE,
    ),
    "treated otherwise: its own code": ("fit(Doubled(200), Rows(40))", OTHERWISE),
    "treated alike: closures": ("fit(Through(200, 0, shift(7)), Through(40, 200, shift(7)))", "sound"),
    "streams: treated otherwise": ("fit(Stream(range(200)), Stream(range(40), shift(0.5)))", OTHERWISE),
    "streams: validation changes": (
        "noisy = lambda x: x + (x >= 200) * random.random()\n"
        "fit(Stream(range(200), noisy), Stream(range(200, 240), noisy))",
        "unknown: Validation has other rows each time",
    ),
    "streams: apart": ("fit(Stream(range(200)), Stream(range(200, 240)))", "sound"),
    "texts that were doubled before the split": (
        "all = rows(random.sample([f'the sentence number {at % 300}' for at in range(450)], 450))\n"
        "fit(Subset(all, range(360)), Subset(all, range(360, 450)))",
        "validation-leak",
    ),
    "few values, in one dataset": (
        "all = rows(random.choices(range(9), k=240)); fit(Subset(all, range(200)), Subset(all, range(200, 240)))",
        "sound validation-leak",
    ),
    "a dataset that picks its rows itself": (
        "fit(Through(200, 0, lambda _: random.randrange(40)))",
        "unknown: One index gives other rows",
    ),
    "validation without a loader": (
        "x_val = Rows(8).values; fit(Rows(40)); sum(x_val)",
        "unknown: No loader was read for validation",
    ),
    "a loader that is not used": ("val_loader = make(Rows(8)); fit(Rows(40))", "sound"),
    "streams: texts that were doubled before the split": (
        "all = random.sample([f'the sentence number {at % 300}' for at in range(450)], 450)\n"
        "fit(Stream(all[:360], str), Stream(all[360:], str))",
        "validation-leak",
    ),
    "cut, then shuffled": ("fit(make(Rows(40), sampler=Cut(36)))", "rows-missed"),
    "shuffled, then cut": ("fit(make(Rows(40), sampler=Cut(40)))", "sound rows-missed"),
}


@pytest.mark.sample(8)
@pytest.mark.parametrize(("code", "expected"), CASES.values(), ids=CASES)
def test_verdict(tmp_path, code, expected):
    assert gist(report_of(recorded(tmp_path, code))).startswith(expected)


def test_rows_of_another_dataset_are_the_same_where_their_content_is(tmp_path):
    data = recorded(tmp_path, "fit(Rows(160), make(Rows(50, 150), shuffle=False))")
    assert examined(data).diagnosis.run.validation[0].epochs[0].rows.tolist() == list(range(150, 200))
    assert report_of(data)["findings"][0]["rows"]["ids"] == list(range(150, 160))


def test_a_loader_that_was_set_aside_is_not_also_missed(tmp_path):
    code = "all = Rows(40); val_loader = make(all, shuffle=False); fit(make(all), val_loader)"
    assert len(report_of(recorded(tmp_path, code))["unchecked"]) == 1


def test_advice_names_a_sampler_of_ones_own(tmp_path):
    code = "loader = make(Rows(36), sampler=Cut(36))\nfor _ in range(3): random.seed(1); epoch(loader)"
    assert report_of(recorded(tmp_path, code))["findings"][0]["advice"].startswith("Let Cut draw a new order")


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("other = make(Rows(20))\nfor at in range(9): epoch(loader); at > 4 and list(other)", "unknown: The job ended"),
        ("val_rows = Rows(20)\nfor at in range(9): epoch(loader); at > 4 and list(make(val_rows))", "unknown: The job"),
        ("for at in range(9): epoch(loader)", "sound"),
        ("other = make(Rows(20)); other.dataset.values = None\nfor at in range(9): epoch(loader)", "unknown: The job"),
    ],
    ids=["a loader", "a name", "no sign", "a dataset without a length"],
)
def test_validation_that_a_stop_comes_before(tmp_path, code, expected):
    data = recorded(tmp_path, f"loader = make(Rows(40))\n{code}", **{journal.EPOCHS: "2"})
    assert gist(report_of(data)).startswith(expected)


def test_validation_from_the_same_helper_between_a_batch_and_its_step_is_no_epoch(tmp_path):
    code = """\
    loader, other = make(Rows(40)), make(Rows(40, 40))
    for _ in range(4):
        for batch in loader:
            list(other)
            optimizer.step()
    """
    found = examined(recorded(tmp_path, code, **{journal.EPOCHS: "2"})).diagnosis.judged
    assert [each.distinct.tolist() for each in found.run.merged] == [list(range(40))] * 2


@pytest.mark.parametrize(("shares", "expected"), [(1, "sound"), (2, "replicas-overlap")])
def test_replicas_may_get_the_same_batches_if_their_sampler_asks_for_it(tmp_path, shares, expected):
    code = f"fit(make(Rows(40), sampler=DistributedSampler({shares})))"
    data = b"".join(recorded(tmp_path, code, RANK=rank, WORLD_SIZE="2") for rank in "01")
    assert gist(report_of(data)).startswith(expected)
    assert len(examined(data).diagnosis.run.train) == 2


RESTARTS = {
    "the first order again": ("saves=(2, 0), dies=(2, 0), seeds=False", "(2, 0), seeds=False", "bad-restart"),
    "the epoch starts over": ("saves=(2, 5), dies=(2, 5)", "(2, 5)", "bad-restart"),
    "in the first epoch": ("saves=(0, 5), dies=(0, 7)", "(0, 5)", "bad-restart"),
    "from the epoch's checkpoint": ("saves=(1, 0), dies=(2, 5)", "(1, 0)", "sound"),
    "it skips ahead": ("saves=(2, 5), dies=(2, 8)", "(2, 5), skips=True", "sound"),
    "it skips in another order": ("saves=(2, 5), dies=(2, 5), seeds=False", "(2, 5), skips=True", "bad-restart"),
    "no checkpoint is seen": ("dies=(2, 5)", "(2, 0)", "unknown: No checkpoint"),
    "no load is seen": ("dies=(2, 0), seeds=False", "seeds=False", "bad-restart"),
    "two jobs": ("", "", "unknown: The earlier run ended well"),
}


@pytest.mark.sample(4)
@pytest.mark.parametrize(("first", "later", "expected"), RESTARTS.values(), ids=RESTARTS)
def test_a_job_joined_with_its_resumed_run(tmp_path, first, later, expected):
    found = gist(report_of(recorded(tmp_path, f"job({first})") + recorded(tmp_path, f"job({later})")))
    assert found.startswith(expected) if expected.startswith("unknown") else found == expected


def test_a_rows_hash_is_that_of_its_input_alone():
    def hashes(*batch):
        return columns.hashes(inputs_of(*batch))

    x, sparse = np.random.default_rng(0).random((8, 3)), np.eye(8, 50_000, dtype=np.uint8)
    alone, indices = hashes(x, 8), list(range(8))
    assert hashes([np.arange(8), x, np.ones(8)], 8, indices) == alone
    assert hashes({"label": np.ones(8), "x": x}, 8) == alone
    assert hashes(x[2:5], 3) == alone[2:5]
    assert len(set(hashes(sparse, 8))) == 8
    assert (columns.are_varied([x]), columns.are_varied([x.round()])) == (True, False)


def offered(data):
    return as_pipeline(examined(data).diagnosis, Meter(Limits()))


def test_a_pipeline_is_offered_for_the_very_order_or_its_kind_or_not_at_all(tmp_path):
    assert offered(recorded(tmp_path, "fit(make(Rows(40), shuffle=False))")).words.startswith(
        "The pipeline gives this very order. There"
    )
    assert offered(recorded(tmp_path, CASES["cut, then shuffled"][0])) is None
    kind = offered((REAL / "torchrun.recording").read_bytes())
    document = to_document(kind.scenario)
    assert "but not this very order" in kind.words
    assert (document["replicas"], document["loader"]["sampler"]["set_epoch"]) == (2, False)
    assert kind.scenario.data.labels.numbered(240)[1].tolist() == [each // 60 for each in range(240)]


def test_a_resumed_run_under_another_key_does_not_seem_to_have_other_transforms(tmp_path):
    code = "random.seed({}); fit(Rows(40), Rows(20, 40))"
    data = recorded(tmp_path, code.format(1)) + recorded(tmp_path, "torch.load('checkpoint'); " + code.format(2))
    assert gist(report_of(data)) == "sound"


@pytest.mark.parametrize(("label", "expected"), [(3, "split-skew"), (0, "sound")])
def test_validation_of_one_class_keeps_its_labels_unless_they_look_like_placeholders(tmp_path, label, expected):
    code = f"""\
    train, held = Rows(160), Rows(40, 160)
    train.targets, held.targets = [at // 50 for at in range(160)], [{label}] * 40
    fit(train, held)
    """
    assert gist(report_of(recorded(tmp_path, code))) == expected

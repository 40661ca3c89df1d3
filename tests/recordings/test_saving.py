"""A good recording is never replaced by a worse one."""

import subprocess

import pytest

from tests.support.recordings import SHUFFLED, environment, record, recording_command

FULL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))\n"


def training(epochs):
    return SHUFFLED + f"for _ in range({epochs}): epoch(loader)\n"


@pytest.fixture
def epochs_in(tmp_path, answer):
    def epochs_in():
        files = [each for each in tmp_path.iterdir() if each.name != "train.py"]
        return {each.name: len(answer("order", each)["streams"][0]["epochs"]) for each in files}

    return epochs_in


@pytest.mark.sample(1)
@pytest.mark.parametrize(
    ("rerun", "left"),
    [
        (training(4), {"train.recording": 4}),
        (training(4) + "1 / 0", {"train.recording": 4}),
        (training(2), {"train.recording": 2, "train.2.recording": 3}),
        (SHUFFLED + "epoch(loader, lambda step: 1 / 0)", {"train.recording": 3, "train.1.recording": 1}),
        (FULL_DISK + training(9), {"train.recording": 3, "train.1.recording": 2}),
    ],
    ids=["longer", "longer, and fails", "shorter", "fails at once", "full disk"],
)
def test_a_rerun(tmp_path, epochs_in, rerun, left):
    record(tmp_path, training(3))
    said = record(tmp_path, rerun).stderr
    assert epochs_in() == left
    assert all(name in said for name in left)


def test_a_full_disk_neither_stops_the_job_nor_passes_unsaid(tmp_path, answer):
    done = record(tmp_path, FULL_DISK + training(99), "--epochs", "9")
    assert (done.returncode, len(done.stdout.splitlines())) == (0, 9)
    assert "Is the disk full?" in done.stderr
    assert answer("check", tmp_path / "train.recording")["verdict"] == "unknown"


@pytest.mark.full
@pytest.mark.parametrize("was_there", [False, True])
def test_two_runs_under_one_name_both_stay(tmp_path, epochs_in, was_there):
    if was_there:
        record(tmp_path, training(1))
    command = recording_command(tmp_path, SHUFFLED + "epoch(loader); input(); epoch(loader)")
    with subprocess.Popen(
        command, cwd=tmp_path, env=environment(), stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as slow:
        slow.stdout.readline()
        record(tmp_path, training(3))
        slow.communicate(b"\n")
    assert sorted(epochs_in().values()) == [2, 3]


@pytest.mark.sample(1)
@pytest.mark.parametrize(
    ("first", "later"),
    [(training(2) + "1 / 0", training(2)), (training(2), "torch.load('checkpoint')\n" + training(3))],
    ids=["it died", "a checkpoint is loaded"],
)
def test_a_run_that_may_be_resumed_is_kept(tmp_path, epochs_in, first, later):
    record(tmp_path, first)
    said = record(tmp_path, later).stderr
    assert len(epochs_in()) == 2
    assert "cat train.2.recording train.recording" in said

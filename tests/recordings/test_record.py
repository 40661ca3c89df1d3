"""`shufflescope record` leaves the job as it is, and keeps what came however the job ends."""

import os
import signal
import subprocess
import sys

import pytest

from tests.support.recordings import SHUFFLED, environment, fed, problems, record, recording_command
from tests.support.server import COMMAND

THREE_EPOCHS = SHUFFLED + "for _ in range(3): epoch(loader)\n"


def test_the_job_is_unchanged_and_its_order_is_recorded(tmp_path, answer):
    done = record(tmp_path, THREE_EPOCHS + "print(random.random()); print(sys.path, file=sys.stderr); sys.exit(7)")
    plain = subprocess.run(
        [sys.executable, "train.py"], cwd=tmp_path, env=environment(), capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (7, plain.stdout)
    assert done.stderr == plain.stderr + "Recorded train.recording. See it with: shufflescope open train.recording\n"
    assert answer("order", tmp_path / "train.recording")["streams"][0]["epochs"] == fed(done)[:3]


@pytest.mark.parametrize(("ending", "status"), [("1 / 0", 1), ("os.kill(os.getpid(), signal.SIGKILL)", 137)])
def test_an_epoch_that_is_cut_off_raises_no_problem(tmp_path, answer, ending, status):
    done = record(tmp_path, THREE_EPOCHS + f"epoch(loader, lambda step: step == 3 and {ending})")
    report = answer("check", tmp_path / "train.recording")
    assert (done.returncode, report["verdict"]) == (status, "sound")
    assert "Epoch 4 was cut off" in report["notes"][0]["message"]
    assert len(answer("order", tmp_path / "train.recording")["streams"][0]["epochs"][3]) >= 2


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_to_all_processes_leaves_a_usable_recording(tmp_path, answer, number):
    command = recording_command(tmp_path, THREE_EPOCHS + "time.sleep(50)")
    with subprocess.Popen(
        command, cwd=tmp_path, env=environment(), stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True
    ) as job:
        for _ in range(3):
            job.stdout.readline()
        os.killpg(job.pid, number)
        job.communicate()
    assert len(answer("order", tmp_path / "train.recording")["streams"][0]["epochs"]) == 3


def test_a_fault_of_the_recorder_does_not_stop_the_training(tmp_path, answer):
    done = record(tmp_path, THREE_EPOCHS + "del loader.num_workers\nepoch(loader)")
    report = answer("check", tmp_path / "train.recording")
    assert (done.returncode, len(fed(done)), report["verdict"], problems(report)) == (0, 4, "unknown", [])
    assert "The recorder failed" in report["unchecked"][0]["message"]


def test_the_users_own_sitecustomize_still_runs(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "sitecustomize.py").write_text("WHOSE = 'mine'")
    done = record(tmp_path, "import sitecustomize; print(sitecustomize.WHOSE)", env=environment(tmp_path / "site"))
    assert done.stdout == "mine\n"


@pytest.mark.sample(1)
@pytest.mark.parametrize(
    ("words", "said"),
    [
        ([sys.executable, "-c", "import torch"], "no DataLoader, Dataset or fit delivered a batch"),
        ([sys.executable, "-c", "import torch, missing"], "failed before"),
        ([sys.executable, "-c", "pass"], "never imported torch"),
        ([sys.executable, "-I", "-c", "pass"], "Leave out -I"),
        (["no-such-program"], "Give the whole command"),
    ],
)
def test_an_empty_run_says_why_and_keeps_the_earlier_recording(tmp_path, words, said):
    earlier = b"shufflescope recording 1\nof yesterday"
    (tmp_path / "run.recording").write_bytes(earlier)
    done = subprocess.run([*COMMAND, "record", "--", *words], cwd=tmp_path, env=environment(), capture_output=True)
    assert said.encode() in done.stderr
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [earlier]


def test_another_file_is_never_overwritten(tmp_path):
    done = record(tmp_path, THREE_EPOCHS, "-o", "train.py")
    assert (done.returncode, done.stdout) == (2, "")
    assert (tmp_path / "train.py").read_text().endswith(THREE_EPOCHS)

"""Records a real run under each launcher, and holds it against what the training steps were fed.

The recordings and what was fed go to tests/fixtures/recordings, for `make test`.
"""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from tests.frameworks.libraries.__main__ import ENVIRONMENT
from tests.recordings import real_keras
from tests.support.recordings import REAL, problems
from tests.support.server import COMMAND

TORCHRUN = "-m torch.distributed.run --nproc-per-node=2 --rdzv-backend=c10d --rdzv-endpoint=127.0.0.1:0"
TORCHRUN += " --local-addr=127.0.0.1"
RUNS = {  # the flags of `record`, those of Python, and the problems
    "workers": ("", "by_hand.py --workers", []),
    "torchrun": ("", f"{TORCHRUN} by_hand.py --no-set-epoch", ["same-order"]),
    "torchrun-stopped": ("--epochs 3", f"{TORCHRUN} by_hand.py --endless --workers", []),
    "spawn": ("", "by_hand.py --spawn", []),
    "lightning": ("", "with_lightning.py", []),
    "accelerate": ("", f"{TORCHRUN} with_accelerate.py", []),
    "trainer": ("", "with_trainer.py", []),
}

STOPPED = {  # jobs that would go on for long, and the checkpoint that each must leave
    "stop-torchrun": (f"{TORCHRUN} --max-restarts=2 by_hand.py --endless --workers --save", "last.pt"),
    "stop-spawn": ("by_hand.py --spawn --endless --save", "last.pt"),
    "stop-lightning": ("with_lightning.py --save", "checkpoints/epoch=1-step=20.ckpt"),
    "stop-lightning-spawn": ("with_lightning.py --save --spawn", "checkpoints/epoch=1-step=20.ckpt"),
    "stop-trainer": ("with_trainer.py --save", "out/checkpoint-20/optimizer.pt"),
}


def run(folder, *words):
    done = subprocess.run(words, cwd=folder, env=os.environ | ENVIRONMENT, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0 or "check" in words, done.stderr
    return done.stdout


def taken_notes(folder):
    """For each rank, the batches of each epoch."""
    ranks = []
    for file in sorted(Path(folder).glob("fed-*.jsonl")):
        steps = [json.loads(line) for line in file.read_text().splitlines()]
        ranks.append([[batch for own, batch in steps if own == epoch] for epoch in range(steps[-1][0] + 1)])
        file.unlink()
    return ranks


def check(name, python, folder):
    flags, words, expected = RUNS[name]
    command = [python, *words.split()]
    printed = run(folder, *COMMAND, "record", "-o", "run.recording", *flags.split(), "--", *command)
    fed = taken_notes(folder)
    if name == "workers":
        assert (run(folder, *command), taken_notes(folder)) == (printed, fed), "recording changed the run"
    order, report = (json.loads(run(folder, *COMMAND, each, "run.recording", "--json")) for each in ("order", "check"))
    assert [each["epochs"] for each in order["streams"] if each["name"] == "train"] == fed
    assert (report["verdict"], problems(report)) == ("problems" if expected else "sound", expected), report
    if not (REAL / f"{name}.recording").exists():  # one that is there also shows that its format still opens
        shutil.copy(Path(folder, "run.recording"), REAL / f"{name}.recording")
        (REAL / f"{name}.json").write_text(json.dumps({"problems": expected, "fed": fed}, separators=(",", ":")) + "\n")


def check_stop(name, python, folder):
    words, checkpoint = STOPPED[name]
    run(folder, *COMMAND, "record", "--epochs", "2", "--", "sh", "-c", f"{python} {words} && touch published")
    assert {len(epochs) for epochs in taken_notes(folder)} == {2}
    assert not Path(folder, "published").exists(), "the job went on as if it had finished"
    run(folder, python, "-c", f"import torch; assert torch.load({checkpoint!r}, weights_only=False)")
    assert json.loads(run(folder, *COMMAND, "check", "run.recording", "--json"))["verdict"] == "sound"


CHECKS = {
    **dict.fromkeys(RUNS, check),
    **dict.fromkeys(STOPPED, check_stop),
    **dict.fromkeys(real_keras.RUNS, partial(real_keras.check, run=run)),
    **dict.fromkeys(real_keras.STOPPED, partial(real_keras.check_stop, run=run)),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", required=True, help="an interpreter that has the libraries")
    parser.add_argument("--only", nargs="+", choices=CHECKS, default=list(CHECKS))
    args = parser.parse_args()
    for name in args.only:
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree(Path(__file__).with_name("launchers"), folder, dirs_exist_ok=True)
            CHECKS[name](name, str(Path(args.python).absolute()), folder)
        is_stopped = name in STOPPED or name in real_keras.STOPPED
        held = "it stops, and leaves its checkpoint" if is_stopped else "the recording is what the steps were fed"
        print(f"{name}: {held}", flush=True)

"""The part of `make recordings` for Keras and tf.data."""

import json
import shutil
from collections import defaultdict
from pathlib import Path

from tests.support.recordings import REAL, problems
from tests.support.server import COMMAND

RUNS = {  # by backend and way: the verdict, or the problems
    "tensorflow-arrays": "sound",
    "tensorflow-cached": ["same-order"],
    "tensorflow-folders": ["same-batches"],
    "tensorflow-stored": ["not-shuffled"],
    "tensorflow-cut-anew": ["validation-leak"],
    "tensorflow-runs-dry": ["runs-dry"],
    "tensorflow-augmented": "unknown",
    "tensorflow-shuffled-once": ["same-batches"],
    "tensorflow-generator": "sound",
    "tensorflow-by-hand": "sound",
    "tensorflow-runs-on": "sound",
    "torch-cast": "unknown",
    "torch-arrays": "sound",
    "torch-overlap": ["validation-leak"],
    "torch-cached": ["same-order"],
    "torch-reshuffled": "sound",
    "torch-generator": "sound",
    "torch-loader": "sound",
}
STOPPED = ["tensorflow-long", "tensorflow-long-by-hand", "torch-long"]


def command(name, python):
    backend, _, way = name.partition("-")
    return ["env", f"KERAS_BACKEND={backend}", python, "with_keras.py", way]


def taken_notes(folder):
    """For training and validation, the batches of each epoch."""
    streams = defaultdict(lambda: defaultdict(list))
    for name, epoch, batch in map(json.loads, Path(folder, "fed.jsonl").read_text().splitlines()):
        streams[name][epoch].append(batch)
    Path(folder, "fed.jsonl").unlink()
    return {name: list(epochs.values()) for name, epochs in streams.items()}


def comparable(name, streams):
    """Arrays and a DataLoader keep their row numbers. Others are numbered as they come; noisy ones are new."""
    if name.endswith(("arrays", "loader")):
        return streams
    if name.endswith("cast"):  # its validation rows do not show as the training's
        return streams["train"]
    if name.endswith("augmented"):
        return {stream: [list(map(len, each)) for each in epochs] for stream, epochs in streams.items()}
    numbers = defaultdict(lambda: len(numbers))
    return {
        stream: [[[numbers[row] for row in batch] for batch in epoch] for epoch in streams[stream]]
        for stream in sorted(streams)
    }


def hold(name, fed, order, report):
    assert comparable(name, {each["name"]: each["epochs"] for each in order["streams"]}) == comparable(name, fed)
    assert (problems(report) or report["verdict"]) == RUNS[name], report


def check(name, python, folder, run):
    weights = run(folder, *COMMAND, "record", "-o", "run.recording", "--", *command(name, python))
    fed = taken_notes(folder)
    assert (run(folder, *command(name, python)), taken_notes(folder)) == (weights, fed), "recording changed the run"
    order, report = (json.loads(run(folder, *COMMAND, each, "run.recording", "--json")) for each in ("order", "check"))
    hold(name, fed, order, report)
    if not (kept := REAL / "keras" / f"{name}.recording").exists():
        kept.parent.mkdir(exist_ok=True)
        shutil.copy(Path(folder, "run.recording"), kept)
        kept.with_suffix(".json").write_text(json.dumps(fed, separators=(",", ":")) + "\n")


def check_stop(name, python, folder, run):
    job = f"{' '.join(command(name, python))} && touch published"
    run(folder, *COMMAND, "record", "--epochs", "2", "--", "sh", "-c", job)
    assert [len(epochs) for epochs in taken_notes(folder).values()] == [2, 2]
    assert not Path(folder, "published").exists(), "the job went on as if it had finished"
    assert Path(folder, "epoch-2.weights.h5").exists()
    assert json.loads(run(folder, *COMMAND, "check", "run.recording", "--json"))["verdict"] == "sound"

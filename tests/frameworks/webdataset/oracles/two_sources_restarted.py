"""The shards of two sources in one list. The job dies in its second epoch, and the new process skips ahead."""

import json
import tempfile

import webdataset as wds

SCENARIO = {
    "framework": "webdataset",
    "data": {"size": 14, "sources": [{"name": "a", "size": 8, "files": 2}, {"name": "b", "size": 6, "files": 3}]},
    "pipeline": [{"op": "detshuffle", "bufsize": 5, "seed": 3}, {"op": "tarfile_to_samples"}],
    "loader": {"batch_size": None},
    "restart": {"epoch": 1, "step": 5, "restore": "skip"},
}


def epochs_of_a_process(folder):
    shards = wds.SimpleShardList(f"{folder}/a{{0..1}}.tar::{folder}/b{{0..2}}.tar")
    pipeline = wds.DataPipeline(shards, wds.detshuffle(5, seed=3), wds.tarfile_samples)
    return [[int(sample["cls"]) for sample in pipeline] for _ in range(2)]


with tempfile.TemporaryDirectory() as folder:
    for name, rows, each in (("a", range(8), 4), ("b", range(8, 14), 2)):
        with wds.ShardWriter(f"{folder}/{name}%d.tar", maxcount=each, verbose=0) as writer:
            for row in rows:
                writer.write({"__key__": str(row), "cls": row})
    old, new = epochs_of_a_process(folder), epochs_of_a_process(folder)
epochs = [old[0], old[1][:5] + new[0][5:], new[1]]
print(json.dumps({"streams": [{"name": "train", "replica": 0, "epochs": epochs}]}))

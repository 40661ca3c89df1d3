"""A shuffled stream that resumes from its state. Nothing calls set_epoch, so the last epoch is short too."""

import json
import tempfile

import datasets
import pyarrow as pa
import pyarrow.parquet as pq
from torchdata.stateful_dataloader import StatefulDataLoader

SCENARIO = {
    "framework": "huggingface",
    "data": {"size": 36, "files": 3},
    "pipeline": [{"op": "shuffle", "buffer_size": 8, "seed": 7}],
    "loader": {"batch_size": 4, "set_epoch": False},
    "restart": {"epoch": 1, "step": 3, "restore": "state"},
}


def new_loader(folder):
    stream = datasets.load_dataset("parquet", data_files=f"{folder}/*.parquet", split="train", streaming=True)
    return StatefulDataLoader(stream.shuffle(seed=7, buffer_size=8), batch_size=4)


def ids(batches):
    return [batch["id"].tolist() for batch in batches]


datasets.config.SLEEP_TIME_ON_THREADS_SHUTDOWN = 0
with tempfile.TemporaryDirectory() as folder:
    for shard in range(3):
        pq.write_table(pa.table({"id": range(12 * shard, 12 * shard + 12)}), f"{folder}/{shard}.parquet")
    old, new = new_loader(folder), new_loader(folder)
    first, batches = ids(old), iter(old)
    before = ids(next(batches) for _ in range(3))
    new.load_state_dict(old.state_dict())
    epochs = [first, before + ids(new), ids(new)]
print(json.dumps({"streams": [{"name": "train", "replica": 0, "epochs": epochs}]}))

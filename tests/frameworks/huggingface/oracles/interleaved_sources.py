"""A small source that starts over beside a large one, which alone is shuffled."""

import json
import tempfile

import datasets
import pyarrow as pa
import pyarrow.parquet as pq
from torch.utils.data import DataLoader

SCENARIO = {
    "framework": "huggingface",
    "data": {"size": 26, "sources": [{"name": "web", "size": 20, "files": 2}, {"name": "code", "size": 6, "files": 3}]},
    "pipeline": [
        {"op": "shuffle", "buffer_size": 6, "seed": 3, "sources": ["web"]},
        {"op": "interleave_datasets", "probabilities": [0.6, 0.4], "seed": 5, "stopping_strategy": "all_exhausted"},
    ],
    "loader": {"batch_size": 4},
}


def stored(stem, *shards):
    for number, rows in enumerate(shards):
        pq.write_table(pa.table({"id": rows}), f"{stem}-{number}.parquet")
    return datasets.load_dataset("parquet", data_files=f"{stem}-*.parquet", split="train", streaming=True)


datasets.config.SLEEP_TIME_ON_THREADS_SHUTDOWN = 0
with tempfile.TemporaryDirectory() as folder:
    web = stored(f"{folder}/web", range(10), range(10, 20)).shuffle(seed=3, buffer_size=6)
    code = stored(f"{folder}/code", [20, 21], [22, 23], [24, 25])
    mixed = datasets.interleave_datasets([web, code], [0.6, 0.4], seed=5, stopping_strategy="all_exhausted")
    epochs = []
    for epoch in range(3):
        mixed.set_epoch(epoch)
        epochs.append([batch["id"].tolist() for batch in DataLoader(mixed, batch_size=4)])
print(json.dumps({"streams": [{"name": "train", "replica": 0, "epochs": epochs}]}))

"""The chain of Grain's own tutorial, sharded, with one iterator through all epochs."""

import json

import grain

SCENARIO = {
    "framework": "grain",
    "replicas": 2,
    "steps_per_epoch": 4,
    "data": {"size": 21},
    "pipeline": [
        {"op": "shuffle", "seed": 10},
        {"op": "shard"},
        {"op": "map"},
        {"op": "repeat"},
        {"op": "batch", "batch_size": 3},
    ],
}

streams = []
for rank in range(2):
    shuffled = grain.MapDataset.source(list(range(21))).shuffle(seed=10)
    batches = iter(shuffled.slice(slice(rank, None, 2)).map(int).repeat().batch(3).to_iter_dataset())
    epochs = [[next(batches).tolist() for _ in range(4)] for _ in range(3)]
    streams.append({"name": "train", "replica": rank, "epochs": epochs})
print(json.dumps({"streams": streams}))

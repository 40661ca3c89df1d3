"""A shuffle whose indices need more than 32 bits, with a slice of it repeated."""

import json

import grain

SCENARIO = {
    "framework": "grain",
    "epochs": 1,
    "data": {"size": 300_000_000_000},
    "pipeline": [{"op": "shuffle", "seed": 4_000_000_000}, {"op": "take", "count": 20}, {"op": "repeat", "count": 2}],
}

rows = list(grain.MapDataset.range(300_000_000_000).shuffle(4_000_000_000)[:20].repeat(2))
print(json.dumps({"streams": [{"name": "train", "replica": 0, "epochs": [rows]}]}))

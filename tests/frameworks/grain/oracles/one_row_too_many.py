"""The end of a shuffle of 4**8 + 1 rows, and the start of the next pass."""

import json

import grain

SCENARIO = {
    "framework": "grain",
    "epochs": 1,
    "data": {"size": 65537},
    "pipeline": [
        {"op": "shuffle", "seed": 5},
        {"op": "repeat", "count": 2},
        {"op": "skip", "count": 65500},
        {"op": "take", "count": 60},
    ],
}

shuffled = grain.MapDataset.range(65537).shuffle(5)
assert shuffled[65536] == shuffled[0]
print(json.dumps({"streams": [{"name": "train", "replica": 0, "epochs": [list(shuffled.repeat(2)[65500:][:60])]}]}))

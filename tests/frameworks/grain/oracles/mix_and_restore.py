"""A mix of a shuffled and a plain source, whose iterator is restored in a dataset that is built afresh."""

import json

import grain

SCENARIO = {
    "framework": "grain",
    "epochs": 2,
    "steps_per_epoch": 5,
    "data": {"size": 16, "sources": [{"name": "web", "size": 11}, {"name": "code", "size": 5}]},
    "pipeline": [
        {"op": "shuffle", "seed": 3, "sources": ["web"]},
        {"op": "repeat"},
        {"op": "mix", "weights": [0.7, 0.3]},
        {"op": "batch", "batch_size": 4},
    ],
    "restart": {"epoch": 1, "step": 2, "restore": "state"},
}


def start():
    web, code = grain.MapDataset.range(11).shuffle(3).repeat(), grain.MapDataset.range(11, 16).repeat()
    return iter(grain.MapDataset.mix([web, code], [0.7, 0.3]).batch(4))


old, new = start(), start()
batches = [next(old).tolist() for _ in range(7)]
new.set_state(old.get_state())
batches += [next(new).tolist() for _ in range(3)]
print(json.dumps({"streams": [{"name": "train", "replica": 0, "epochs": [batches[:5], batches[5:]]}]}))

"""Three sources by weight, of which only the smallest repeats."""

import json

import tensorflow as tf

SCENARIO = {
    "data": {"size": 21, "sources": [{"name": "a", "size": 12}, {"name": "b", "size": 6}, {"name": "c", "size": 3}]},
    "pipeline": [
        {"op": "shuffle", "buffer_size": 5, "seed": 1},
        {"op": "repeat", "count": 2, "sources": ["c"]},
        {"op": "sample_from_datasets", "weights": [0.5, 0.2, 0.3], "seed": 2, "rerandomize_each_iteration": True},
        {"op": "batch", "batch_size": 5},
    ],
}

a, b, c = (tf.data.Dataset.range(*ids).shuffle(5, seed=1) for ids in ((0, 12), (12, 18), (18, 21)))
mixed = tf.data.Dataset.sample_from_datasets([a, b, c.repeat(2)], [0.5, 0.2, 0.3], 2, rerandomize_each_iteration=True)
batches = mixed.batch(5)
epochs = [[batch.numpy().tolist() for batch in batches] for _ in range(3)]
print(json.dumps({"streams": [{"name": "train", "replica": 0, "epochs": epochs}]}))

"""A checkpoint loses the first of two shuffles, which the second has read to its end."""

import json
import tempfile

import tensorflow as tf

SCENARIO = {
    "data": {"size": 20},
    "pipeline": [{"op": "shuffle", "buffer_size": 4, "seed": 1}, {"op": "shuffle", "buffer_size": 50, "seed": 2}],
    "restart": {"epoch": 1, "step": 3, "restore": "state"},
}


def dataset():
    return tf.data.Dataset.range(20).shuffle(4, seed=1).shuffle(50, seed=2)


with tempfile.TemporaryDirectory() as folder:
    old = dataset()
    first = [int(row) for row in old]
    rows = iter(old)
    second = [int(next(rows)) for _ in range(3)]
    path = tf.train.Checkpoint(rows=rows).save(f"{folder}/checkpoint")

    new = dataset()
    rows = iter(new)
    tf.train.Checkpoint(rows=rows).restore(path)
    second += [int(row) for row in rows]
    third = [int(row) for row in new]
print(json.dumps({"streams": [{"name": "train", "replica": 0, "epochs": [first, second, third]}]}))

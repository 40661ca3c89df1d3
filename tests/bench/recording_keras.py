"""What recording adds to a step of Keras's `fit`."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np

from tests.support.server import COMMAND

# The recorder works in the thread that trains, whose own time a busy machine disturbs least. A callback stands for the
# 10 ms of a step.
SCRIPT = """
import time, keras, numpy as np, tensorflow as tf
for shape, size in (((64,), 3200), ((224, 224, 3), 320)):
    x, y = np.random.default_rng(0).random((size, *shape), "float32"), np.arange(size) % 10
    rows = tf.data.Dataset.from_tensor_slices((x, y)).batch(32).cache()
    model = keras.Sequential([keras.Input(shape), keras.layers.Lambda(lambda x: x[:, :1]), keras.layers.Flatten(),
                              keras.layers.Dense(10)])
    model.compile("sgd", "sparse_categorical_crossentropy")
    times = []
    def work(batch, logs):
        times.append(time.thread_time())
        time.sleep(0.01)
    callback = keras.callbacks.LambdaCallback(on_train_batch_end=work)
    model.fit(rows, epochs=9600 // size, shuffle=False, callbacks=[callback], verbose=0)
    print(np.median(np.diff(times)))
"""


def seconds(*command):
    return list(map(float, subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()))


def measure(python, released):
    with tempfile.TemporaryDirectory() as folder:
        recording = [*COMMAND, "record", "-o", Path(folder, "run.recording"), "--"]
        turns = [[seconds(*before, python, "-c", SCRIPT) for before in ([], recording)] for _ in range(5)]
    plain, recorded = np.median(turns, axis=0)
    small, large = (100 * (after - before) / 0.01 for before, after in zip(plain, recorded, strict=True))
    yield "recording Keras's fit, of a 10 ms step on 32 rows of 64 numbers, adds", small, "%", "<= 5"
    yield "  on 32 images of 224 x 224 x 3", large, "%", ""

"""Trains in the way that its argument names, and prints the weights. A row's first feature is its number.

The fixtures point at its lines. If those move, delete the fixtures and record them again.
"""

import itertools
import json
import sys
from pathlib import Path

import keras
import numpy as np

NUMBERS = np.arange(240)
X = np.column_stack([NUMBERS, np.random.RandomState(0).randn(240, 3)])
Y = np.random.RandomState(1).permutation(240) % 3 + 4100  # no recording may hold these
LOSS = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
epoch = 0


def note(name, features):
    with Path("fed.jsonl").open("a") as file:
        print(json.dumps([name, epoch, np.rint(np.asarray(features)[:, 0]).astype(int).tolist()]), file=file)


def loss(labels, logits):
    return LOSS(labels - 4100, logits / 100)


class Noting(keras.Sequential):
    def train_step(self, data):
        self.note("train", data[0])
        return super().train_step(data)

    def test_step(self, data):
        self.note("validation", data[0])
        return super().test_step(data)

    def note(self, name, features):
        if keras.backend.backend() == "torch":
            return note(name, features)
        return sys.modules["tensorflow"].numpy_function(lambda own: note(name, own), [features], [])


def fit(*data, epochs=3, at_once=1, **options):
    model = Noting([keras.Input((4,)), keras.layers.Dropout(0.1), keras.layers.Dense(3)])
    model.compile("sgd", loss, jit_compile=False, steps_per_execution=at_once)
    clock = keras.callbacks.LambdaCallback(on_epoch_begin=lambda number, _: globals().update(epoch=number))
    saving = keras.callbacks.ModelCheckpoint("epoch-{epoch}.weights.h5", save_weights_only=True)
    model.fit(*data, epochs=epochs, callbacks=[clock, saving], verbose=0, **options)
    return model


def dataset(rows=slice(None)):
    import tensorflow as tf

    return tf.data.Dataset.from_tensor_slices((X[rows], Y[rows]))


class Batches(keras.utils.PyDataset):
    def __init__(self, reshuffles):
        super().__init__(workers=1 if reshuffles else 2)
        self.reshuffles, self.random = reshuffles, np.random.RandomState(2)
        self.order = self.random.permutation(200)

    def __len__(self):
        return 20

    def __getitem__(self, index):
        rows = self.order[10 * index :][:10]
        return X[rows], Y[rows]

    def on_epoch_end(self):
        if self.reshuffles:
            self.order = self.random.permutation(200)


def endless():
    for seed in itertools.count():
        for rows in np.random.RandomState(seed).permutation(200).reshape(-1, 10):
            yield X[rows], Y[rows]


def cached():
    rows = dataset().shuffle(240)
    return fit(rows.cache().batch(10).prefetch(4), at_once=5, class_weight={4100: 2.0})


def cut_anew():
    rows = dataset().shuffle(240)
    return fit(rows.take(200).batch(10), validation_data=rows.skip(200).batch(10))


def augmented():
    import tensorflow as tf

    noisy = dataset(slice(200)).shuffle(200).map(lambda x, y: (x + tf.random.uniform([4], 0, 0.1, tf.float64), y))
    return fit(noisy.batch(10), validation_data=dataset(slice(150, None)).batch(10))


def from_folders():
    for row in range(60):
        Path(f"images/{row % 3}").mkdir(parents=True, exist_ok=True)
        image = sys.modules["tensorflow"].io.encode_png(np.full((2, 2, 1), row, "uint8"))
        Path(f"images/{row % 3}/{row}.png").write_bytes(image.numpy())
    images = keras.utils.image_dataset_from_directory("images", color_mode="grayscale", image_size=(2, 2), batch_size=6)
    return fit(images.map(lambda x, y: (keras.ops.reshape(x, (-1, 4)), y + 4100)).cache().shuffle(100))


def loader():
    from torch.utils.data import DataLoader

    return fit(DataLoader(list(zip(X, Y, strict=True)), 10, shuffle=True))


def by_hand(epochs=3):
    global epoch
    import tensorflow as tf

    model, optimizer = keras.Sequential([keras.Input((4,)), keras.layers.Dense(3)]), keras.optimizers.Adam()
    train, held = dataset(slice(200)).shuffle(200).batch(10).prefetch(4), dataset(slice(200, None)).batch(10)

    @tf.function
    def step(features, labels):
        with tf.GradientTape() as tape:
            value = loss(labels, model(features))
        optimizer.apply(tape.gradient(value, model.trainable_weights), model.trainable_weights)

    next(iter(train))
    for epoch in range(epochs):
        for features, labels in train:
            note("train", features)
            step(features, labels)
        for features, _ in held:
            note("validation", features)
        model.save_weights(f"epoch-{epoch + 1}.weights.h5")
    return model


WAYS = {
    "arrays": lambda: fit(X, Y, batch_size=10, validation_split=0.25),
    "overlap": lambda: fit(X[:200], Y[:200], batch_size=10, validation_data=(X[180:], Y[180:])),
    "cached": cached,
    "folders": from_folders,
    "stored": lambda: fit(dataset().batch(10)),
    "cut-anew": cut_anew,
    "runs-dry": lambda: fit(dataset().shuffle(240).batch(10), steps_per_epoch=20),
    "augmented": augmented,
    "shuffled-once": lambda: fit(Batches(reshuffles=False)),
    "reshuffled": lambda: fit(Batches(reshuffles=True), validation_data=dataset(slice(200, None)).batch(10)),
    "generator": lambda: fit(endless(), steps_per_epoch=15, epochs=4, validation_data=(X[200:], Y[200:])),
    "loader": loader,
    "by-hand": by_hand,
    "long": lambda: fit(Batches(reshuffles=True), epochs=1000, validation_data=(X[200:], Y[200:])),
    "long-by-hand": lambda: by_hand(1000),
    "runs-on": lambda: fit(dataset().shuffle(240, seed=1).repeat().batch(10), steps_per_epoch=24),
    "cast": lambda: fit(abs(X[:200]) // 1, Y[:200], validation_data=(abs(X[:40]).astype("uint8"), Y[:40])),
}

if __name__ == "__main__":
    keras.utils.set_random_seed(0)
    print([each.tolist() for each in WAYS[sys.argv[1]]().get_weights()])

"""Checks a piece of code as the server does, but lets a slip of the reader fail the test."""

import subprocess
import textwrap

from shufflescope import Limits, reader
from shufflescope.core.meter import Meter


def import_code(text, size=None, name="train.py", **more):
    request = reader.Request(meter=Meter(Limits()), size=size, surprises=(), **more)
    return reader.imported(reader.check(reader.load(name, text), request))


def problems(found):
    return [each.code for each in found.findings if each.severity == "problem"]


def outcome(found):
    """The codes of the problems, or else the verdict. One that waits only for the data says so."""
    still_open = {each.answer for each in found.questions} - {"yes", "noted"}
    return " ".join(problems(found)) or ("needs-data" if still_open == {"needs-data"} else found.verdict)


def answers(found):
    return {each.question: each.answer for each in found.questions}


def script(*parts):
    return "".join(textwrap.dedent(part).strip("\n") + "\n" for part in parts)


def patched(folder, text, diff, name="train.py"):
    (folder / name).write_bytes(text.encode())
    subprocess.run(["git", "apply", "-p0", "-"], input=diff.encode(), cwd=folder, check=True)
    return (folder / name).read_bytes().decode()


LEAKING_MNIST = """import tensorflow as tf, keras
(x, y), _ = keras.datasets.mnist.load_data()
ds = tf.data.Dataset.from_tensor_slices((x, y)).shuffle(60000, seed=1)
train_ds = ds.take(50000).batch(32)
val_ds = ds.skip(50000).batch(32)
keras.Sequential().fit(train_ds, validation_data=val_ds, epochs=3)
"""

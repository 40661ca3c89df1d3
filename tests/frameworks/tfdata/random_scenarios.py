"""Random tf.data scenarios, thick with the edge cases: sizes near the data's, odd seeds, repeats of repeats."""

from contextlib import suppress

from pydantic import ValidationError

from shufflescope import Scenario, ScenarioError
from shufflescope.core.operator import is_endless
from tests.support.scenarios import batch, op, repeat, run, shuffle, take


def seed(rng):
    return rng.choice([0, 1, 42, -7, 2**31 - 1, 2**32 + 5, rng.randrange(2**31), -(2**53) + 1])


def data(rng):
    size = rng.randint(1, 24) if rng.random() < 0.93 else rng.randint(500, 70_000)
    stored = {"preshuffle_seed": rng.randrange(100)} if rng.random() < 0.2 else {}
    return {"size": size, "start": rng.choice([0, 0, 1, -3, 100]), **stored}


def near(rng, size):
    return rng.choice([1, 2, 3, rng.randint(1, size), rng.randint(1, size), size, size + 1, 3 * size])


def core_operator(rng, size, seeded):
    kind = rng.choice(["shuffle"] * 3 + ["repeat"] * 2 + ["batch", "take"])
    if kind == "shuffle":
        own = None if seeded and rng.random() < 0.4 else seed(rng)
        return shuffle(near(rng, size), own, reshuffle_each_iteration=rng.random() < 0.8)
    if kind == "repeat":
        return repeat(rng.choice([None, None, 1, 2, 3]))
    if kind == "batch":
        return batch(rng.choice([1, 2, 3, 4, 7]), drop_remainder=rng.random() < 0.4)
    return take(0 if rng.random() < 0.05 else near(rng, size))


def frame(rng, operator):
    rows, global_seed = data(rng), seed(rng) if rng.random() < 0.5 else None
    large = rows["size"] > 100
    pipeline = [operator(rng, rows["size"], global_seed is not None) for _ in range(rng.randint(0, 3 if large else 6))]
    for each in pipeline:
        if rng.random() < 0.04:
            each["enabled"] = False
    if large:  # the real thing takes long over single items
        pipeline = [each for each in pipeline if each["op"] != "batch"] + [batch(rng.choice([64, 100]))]
    steps = rng.randint(1, 12) if rng.random() < 0.3 else None
    fields = {"global_seed": global_seed, "epochs": rng.randint(2, 4), "steps_per_epoch": steps}
    return {"data": rows, "pipeline": pipeline, **{name: value for name, value in fields.items() if value is not None}}


def core(rng):
    return frame(rng, core_operator)


def any_operator(rng, size, seeded):
    if rng.random() < 0.55:
        drawn = core_operator(rng, size, seeded)
        return drawn | ({"seed_per_replica": True} if drawn.get("seed") is not None and rng.random() < 0.2 else {})
    kind = rng.choice(["skip", "unbatch", "cache", "cache", "shard", "shard", "map", "prefetch", "split"])
    shards = rng.randint(1, 3)
    arguments = {
        "skip": {"count": rng.choice([0, 1, 2, size // 2])},
        "shard": rng.choice([{}, {}, {"num_shards": shards, "index": rng.randrange(shards)}]),
        "prefetch": {"buffer_size": rng.choice([-1, 2])},
        "split": {"train": rng.randint(1, max(1, size // 2))},
    }
    return op(kind, **arguments.get(kind, {}))


def full(rng):
    """Draws until the scenario is well formed, and its validation ends."""
    while True:
        document = frame(rng, any_operator) | {"replicas": rng.choice([1, 1, 2, 3])}
        if rng.random() < 0.4:
            document["data"]["files"] = rng.randint(1, 9)
            reading = op("interleave", cycle_length=rng.randint(1, 5), block_length=rng.choice([1, 1, 2, 3, 30]))
            document["pipeline"].insert(rng.randint(0, min(3, len(document["pipeline"]))), reading)
        try:
            ops = [each for each in Scenario.model_validate(document).pipeline if each.enabled]
        except ValidationError:
            continue
        if not any(each.op == "split" and is_endless(ops[:place]) for place, each in enumerate(ops)):
            return document


def keras(rng):
    """Keras takes long to set up, and for each step."""
    while (document := full(rng))["data"]["size"] > 100:
        pass
    return document | {"loop": "fit", "replicas": min(document["replicas"], 2)}


def stored_split(rng, size):
    """A `data.split`. Its two parts may overlap, and may leave rows out."""
    train = rng.randint(1, size)
    split = {"train": train, "train_start": rng.choice([0, 0, rng.randint(0, size - train)])}
    start = rng.choice([None, None, 0, rng.randint(0, size)])
    room = size - (split["train_start"] + train if start is None else start)
    split |= {"validation_start": start, "validation": rng.choice([None, None, rng.randint(0, room)])}
    split["validation_batch_size"] = 100 if size > 100 else rng.choice([None, 1, 3])
    for prefix, kinds in (("", []), ("validation_", ["same"] * 8)):
        kind = split[f"{prefix}permutation"] = rng.choice(["none", "torch", "torch", "numpy", *kinds])
        if kind in ("torch", "numpy"):
            split[f"{prefix}seed"] = rng.randrange(2**31) if kind == "numpy" else rng.choice([None, seed(rng)])
    return split | {"seed_per_replica": split.get("seed") is not None and rng.random() < 0.3}


def split_operator(rng, size):
    train, start = rng.choice([None, *[rng.randint(1, size)] * 2]), rng.choice([0, rng.randint(0, size)])
    return op(
        "split",
        train=train,
        train_start=rng.choice([0, rng.randint(0, size // 2)]),
        validation=rng.choice([None, rng.randint(0, size), rng.randint(1, size)]),
        validation_start=start if train is None else rng.choice([None, start]),
        validation_batch_size=rng.choice([None, 1, 3]),
    )


def splits(rng):
    """A pipeline of any kind, with a split of its stored rows, of its files, or anywhere among its operators."""
    while (document := full(rng))["data"]["size"] > 100:
        pass
    rows, ops = document["data"], [each for each in document["pipeline"] if each["op"] != "split"]
    reader = next((place for place, each in enumerate(ops) if each["op"] == "interleave"), -1)
    if reader < 0 and rng.random() < 0.4:
        rows["split"] = stored_split(rng, rows["size"])
    else:
        at = rng.randint(0, len(ops))
        split = split_operator(rng, rows["files"] if at <= reader else rows["size"]) | {"files": at <= reader}
        if is_endless(each for each in Scenario(data=rows, pipeline=ops).pipeline[:at] if each.enabled):
            split["validation"] = rng.randint(1, 5)
        ops.insert(at, split)
    return document | {"pipeline": ops, "loop": rng.choice(["for", "for", "for", "fit"])}


def sources(rng):
    """Eight weights or more take another way through TensorFlow's logarithm."""
    sizes = [rng.randint(1, 12) for _ in range(rng.choice([2, 2, 3, 3, 4, 9]))]
    parts = [{"name": f"s{at}", "size": size, "files": rng.randint(1, 4)} for at, size in enumerate(sizes)]
    return data(rng) | {"size": sum(sizes), "sources": parts}


def join(rng, count, seeded):
    stop = rng.random() < 0.5
    if rng.random() < 0.3:
        return op("choose_from_datasets", stop_on_empty_dataset=stop)
    weights = [rng.choice([0, 1, 0.25, 3, round(0.05 + rng.random(), 4)]) for _ in range(count)]
    return op(
        "sample_from_datasets",
        weights=rng.choice([None, weights, weights, weights]),
        seed=None if seeded and rng.random() < 0.4 else seed(rng),
        stop_on_empty_dataset=stop,
        rerandomize_each_iteration=rng.random() < 0.6,
    )


def mixtures(rng):
    """Several sources, most often with a join, and with operators that act on some of them."""
    while True:
        document = frame(rng, core_operator) | {"data": (rows := sources(rng)), "replicas": rng.choice([1, 1, 1, 2])}
        names, seeded = [each["name"] for each in rows["sources"]], "global_seed" in document
        before, after = ([any_operator(rng, 8, seeded) for _ in range(rng.randint(0, 3))] for _ in range(2))
        if rng.random() < 0.35:
            reading = op("interleave", cycle_length=rng.randint(1, 3), block_length=rng.randint(1, 2))
            before.insert(rng.randint(0, len(before)), reading)
        if rng.random() < 0.85:
            some = ({"sources": rng.sample(names, rng.randint(1, 2))} if rng.random() < 0.4 else {} for _ in before)
            before = [*(each | own for each, own in zip(before, some, strict=True)), join(rng, len(names), seeded)]
        document |= {"pipeline": before + after, "loop": rng.choice(["for"] * 7 + ["fit"])}
        with suppress(ValidationError):
            scenario = Scenario.model_validate(document)
            ops = scenario.pipeline
            if not any(each.op == "split" and is_endless(ops[:at], scenario.data) for at, each in enumerate(ops)):
                return document


def restarts(rng):
    """Draws until our engine takes it: a job cannot die after its epoch's end, and a restored join may hang."""
    while True:
        document = rng.choice([full, full, core, mixtures, mixtures, splits])(rng)
        death = {"epoch": rng.randrange(document["epochs"]), "step": rng.choice([0, 1, 2, rng.randint(0, 12)])}
        restore = rng.choice(["epoch", "skip", "state", "state", "state"])
        document |= {"restart": death | {"restore": restore}, "loop": rng.choice(["for", "for", "fit"])}
        if document["data"]["size"] <= 100 and any(each["op"] == "shuffle" for each in document["pipeline"]):
            with suppress(ValidationError, ScenarioError):
                run(document)
                return document


# By the name of its fixture: a function that draws a scenario, and how many are recorded.
SUITES = {
    "tf-core": (core, 300),
    "tf-full": (full, 500),
    "keras": (keras, 150),
    "tf-splits": (splits, 300),
    "tf-mixtures": (mixtures, 80),
    "tf-restarts": (restarts, 80),
}

"""Random streams: long chains, few and many shards, workers and replicas."""

from tests.frameworks.tfdata.random_scenarios import near
from tests.frameworks.torch_loader.random_shards import frame
from tests.support.scenarios import batch, op, repeat


def operator(rng, size):
    kind = rng.choice(["shuffle"] * 4 + ["split_by_node"] * 2 + ["batch", "repeat", "take", "skip", "map", "split"])
    count = rng.choice([1, 2, rng.randint(1, size), rng.randint(1, size), size + 1])
    if kind == "shuffle":
        seed = rng.choice([0, 1, 42, 2**32 + 5, rng.randrange(2**31), 2**53 - 9])
        shards = {"max_buffer_input_shards": rng.randint(1, 4)} if rng.random() < 0.5 else {}
        return op(kind, buffer_size=near(rng, size), seed=seed, seed_per_replica=rng.random() < 0.2, **shards)
    if kind == "batch":
        return batch(rng.choice([1, 2, 3, 5]), drop_last_batch=rng.random() < 0.3)
    if kind == "repeat":
        return repeat(rng.randint(1, 3))
    if kind == "split":
        return op(kind, **{rng.choice(["train", "train", "validation"]): count})
    return op(kind, count=0 if rng.random() < 0.05 else count) if kind in ("take", "skip") else op(kind)


def stream(rng):
    document = frame(rng, "huggingface")
    size = document["data"]["size"]
    pipeline = [operator(rng, size) for _ in range(rng.randint(0, 2 if size > 100 else 5))]
    splits = [index for index, each in enumerate(pipeline) if each["op"] == "split"]
    document["pipeline"] = [each for index, each in enumerate(pipeline) if index not in splits[1:]]
    document["loader"]["set_epoch"] = rng.random() < 0.8
    return document


def _loader(rng):
    workers, size = rng.choice([0, 0, 0, 0, 1, 2, 3]), rng.choice([None, 1, 2, 3, 5])
    return {
        "batch_size": size,
        "drop_last": bool(size) and rng.random() < 0.3,
        "num_workers": workers,
        "persistent_workers": bool(workers) and rng.random() < 0.5,
        "set_epoch": rng.random() < 0.6,
    }


def _operators(rng, size, most, without=()):
    """With small buffers and mild cuts, so that rows are left. There is at most one split."""
    ops = []
    for each in (operator(rng, size) for _ in range(rng.randint(0, most))):
        each |= {"buffer_size": rng.randint(1, size)} if each["op"] == "shuffle" else {}
        each |= {"count": each["count"] // 3} if each["op"] == "skip" else {}
        if each["op"] not in without and not (each["op"] == "split" and any(old["op"] == "split" for old in ops)):
            ops.append(each)
    return ops


def _join(rng, count):
    strategy = rng.choice(["first_exhausted", "all_exhausted", "all_exhausted_without_replacement"])
    weights = [rng.randint(1, 5) for _ in range(count)]
    weights[0] *= strategy != "first_exhausted" or rng.random() < 0.8
    drawn = {"probabilities": [each / sum(weights) for each in weights], "seed": rng.randrange(1000)}
    return op("interleave_datasets", stopping_strategy=strategy, **(drawn if rng.random() < 0.7 else {}))


def mixture(rng):
    names = ["web", "code", "math"][: rng.randint(2, 3)]
    sources = [{"name": name, "size": rng.randint(2, 20), "files": rng.choice([1, 2, 2, 3, 4])} for name in names]
    data = {"size": sum(each["size"] for each in sources), "sources": sources, "start": rng.choice([0, 1])}
    data |= {"preshuffle_seed": rng.randrange(100)} if rng.random() < 0.2 else {}
    pipeline = []
    if rng.random() < 0.85:
        for each in _operators(rng, 12, 3, without=["split"]):
            is_for_some = rng.random() < 0.5 and each["op"] not in ("batch", "split_by_node")
            pipeline.append(each | ({"sources": rng.sample(names, len(names) - 1)} if is_for_some else {}))
        pipeline.append(_join(rng, len(names)))
    pipeline += _operators(rng, 16, 3)
    more = {"epochs": 2, "replicas": rng.choice([1, 1, 2]), "loader": _loader(rng)}
    return {"framework": "huggingface", "data": data, "pipeline": pipeline, **more}


def restarted(rng):
    document = mixture(rng)
    if rng.random() < 0.6:
        size = rng.randint(20, 60)
        document |= {"data": {"size": size, "files": rng.randint(1, 5)}, "pipeline": _operators(rng, size // 2, 4)}
    restore = rng.choice(["epoch", "skip", *["state"] * 6])
    restart = {"epoch": rng.randint(0, 1), "step": rng.choice([0, 1, 2, 2, 3, 3, 4, 5, 7, 9]), "restore": restore}
    return document | {"epochs": restart["epoch"] + 2, "restart": restart}


SUITES = {"huggingface": (stream, 300), "huggingface-mixtures": (mixture, 60), "huggingface-restarts": (restarted, 80)}

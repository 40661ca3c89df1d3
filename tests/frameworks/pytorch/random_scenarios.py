"""Random DataLoaders of every kind."""

from tests.frameworks.tfdata.random_scenarios import data, near, seed, stored_split
from tests.frameworks.torch_loader.random_jobs import cut_into_sources, restart
from tests.support.scenarios import op, torch


def labels(rng, size):
    if size > 100 or rng.random() < 0.5:
        return {"classes": rng.randint(1, 7)}
    return {"values": [rng.choice(["cat", "cat", "cat", "dog", 3]) for _ in range(size)]}


def sampler(rng, size):
    kind, count = rng.choice(["distributed", "random", "balanced"]), rng.choice([None, 1, near(rng, size)])
    if kind == "distributed":
        flags = {name: rng.random() < 0.7 for name in ("shuffle", "drop_last", "set_epoch")}
        return {"kind": kind, "seed": seed(rng), **flags}
    return {"kind": kind, "num_samples": count, **({"replacement": rng.random() < 0.5} if kind == "random" else {})}


def datapipe(rng, size):
    shufflers = [op("shuffle", buffer_size=near(rng, size)) for _ in range(rng.choice([0, 1, 1, 1, 2]))]
    batchers = [
        op("batch", batch_size=rng.randint(1, 4), drop_last=rng.random() < 0.3) for _ in range(rng.choice([0, 0, 1, 2]))
    ]
    pipeline = shufflers + batchers + [op("sharding_filter")] * (rng.random() < 0.6)
    return rng.sample(pipeline, len(pipeline))


def loader(rng):
    rows, dataset = data(rng), rng.choice(["map", "map", "map", "iterable", "datapipe", "datapipe"])
    size = rows["size"]
    settings = {"dataset": dataset, "batch_size": 100 if size > 100 else rng.choice([None, 1, 2, 3, 5])}
    settings["drop_last"] = bool(settings["batch_size"]) and rng.random() < 0.3
    settings["num_workers"] = rng.choice([0, 0, 0, 1, 2, 3])
    settings["persistent_workers"] = bool(settings["num_workers"]) and rng.random() < 0.5
    settings["generator_seed"] = seed(rng) if rng.random() < 0.3 else None
    settings |= {name: rng.random() < 0.2 for name in ("reseed_each_epoch", "validation_loader")}
    pipeline = []
    if dataset == "iterable":
        pipeline = [op("shard", by=rng.choice(["worker", "replica", "both"]))] * (rng.random() < 0.8)
    elif dataset == "map" and rng.random() < 0.6:
        settings["sampler"], rows["labels"] = sampler(rng, size), labels(rng, size)
    else:
        settings["shuffle"] = rng.choice([None, True, True, False])
        pipeline = datapipe(rng, size) if dataset == "datapipe" else []
    return torch(rows, *pipeline, seed=seed(rng), replicas=rng.choice([1, 1, 1, 2, 3]), **settings)


def splits_and_loops(rng):
    """A loader of any kind, mostly over a split, and with what a script may do around it."""
    document = loader(rng)
    rows, settings = document["data"], document["loader"]
    if rng.random() < 0.75:
        rows["split"] = stored_split(rng, rows["size"])
    if settings["dataset"] == "map" and rng.random() < 0.25:
        settings |= {"shuffle": None, "sampler": {"kind": "subset"}}
    if settings.get("sampler", {}).get("kind") == "distributed":
        settings["sampler"]["late"] = rng.random() < 0.5
    settings |= {"cycle": rng.random() < 0.15, "shard_batches": rng.random() < 0.25}
    return document


def mixture(rng):
    """A loader of any kind over several sources, often with the weighted sampler."""
    document = splits_and_loops(rng) if rng.random() < 0.3 else loader(rng)
    rows, settings = document["data"], document["loader"]
    if rows["size"] < 2:
        return mixture(rng)
    cut_into_sources(rng, rows)
    if settings["dataset"] == "map" and rng.random() < 0.7:
        weights = [rng.choice([0, 1, 3, 0.1, rng.random()]) for _ in rows["sources"]]
        weights[rng.randrange(len(weights))] = 0.7
        count = rng.choice([None, None, 1, near(rng, rows["size"])])
        settings |= {"shuffle": None, "sampler": {"kind": "weighted", "weights": weights, "num_samples": count}}
    return document


def restarted(rng):
    document = rng.choice([loader, loader, splits_and_loops, mixture])(rng)
    rows, settings = document["data"], document["loader"]
    is_grouped = settings["dataset"] == "datapipe" and document["replicas"] > 1
    # A replica that fails would leave the others of its process group waiting.
    if rows["size"] < 12 or (is_grouped and ("split" in rows or len(document["pipeline"]) > 2 or rows["size"] > 100)):
        return restarted(rng)
    if is_grouped:
        document["pipeline"] = [op("shuffle", buffer_size=near(rng, rows["size"])), op("sharding_filter")]
        settings |= {"batch_size": None, "drop_last": False, "shard_batches": False}
    settings["seed_by_epoch"] = not settings["reseed_each_epoch"] and rng.random() < 0.2
    most = rows.get("split", {}).get("train", rows["size"]) // document["replicas"] // (settings["batch_size"] or 1)
    is_wrapped = settings.get("cycle") or settings.get("shard_batches")
    return document | {"restart": restart(rng, most if is_grouped or most < 3 else most // 2, not is_wrapped)}


def saved_order(rng):
    """The loaders whose saved state holds a generator or a seed."""
    document = loader(rng)
    size, settings = rng.randint(6, 40), document["loader"]
    settings |= {"batch_size": rng.choice([None, 2, 3]), "drop_last": False, "shuffle": None, "sampler": None}
    steps, kind = -(-size // (settings["batch_size"] or 1)), rng.choice(["shuffle", "shuffle", "random", "datapipe"])
    settings |= {"dataset": "datapipe" if kind == "datapipe" else "map", "shuffle": None if kind == "random" else True}
    if kind == "random":
        settings["sampler"] = {"kind": kind, "replacement": rng.random() < 0.5, "num_samples": size * rng.randint(1, 3)}
    pipeline = [op("shuffle", buffer_size=near(rng, size)), op("sharding_filter")] * (kind == "datapipe")
    dies = restart(rng, steps) | {"restore": "state"}
    return document | {"data": {"size": size}, "replicas": 1, "pipeline": pipeline, "restart": dies}


SUITES = {
    "pytorch": (loader, 300),
    "pytorch-splits": (splits_and_loops, 250),
    "pytorch-mixtures": (mixture, 50),
    "pytorch-restarts": (restarted, 80),
    "pytorch-states": (saved_order, 60),
}

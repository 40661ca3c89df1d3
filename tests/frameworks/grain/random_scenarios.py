"""Random Grain scenarios: chains in any order, mixes, splits and restarts."""

from contextlib import suppress

from shufflescope import ScenarioError
from tests.frameworks.tfdata.random_scenarios import near, stored_split
from tests.support.scenarios import batch, op, repeat, run, take


def operator(rng, size, kinds):
    kind = rng.choice(kinds)
    if kind == "shuffle":
        seed = rng.choice([0, 42, 2**32 - 1, rng.randrange(2**32)])
        return op(kind, seed=seed, seed_per_replica=seed < 2**31 and rng.random() < 0.2)
    if kind == "batch":
        return batch(rng.choice([1, 2, 3, 5]), drop_remainder=rng.random() < 0.3)
    if kind == "repeat":
        return repeat(rng.choice([None, None, 1, 2, 3]))
    if kind in ("take", "skip"):
        return take(near(rng, size)) if kind == "take" else op(kind, count=rng.randint(0, size // 3))
    return op(kind)


ROWS = ["shuffle"] * 3 + ["repeat"] * 2 + ["take", "skip", "shard", "map"]
ANY = [*ROWS, "batch", "batch"]


def frame(rng, data, pipeline):
    data |= {"start": rng.choice([0, 1, -3])} | ({"preshuffle_seed": rng.randrange(99)} if rng.random() < 0.2 else {})
    document = {"framework": "grain", "replicas": rng.choice([1, 1, 2, 3]), "data": data, "pipeline": pipeline}
    return document | ({"steps_per_epoch": rng.randint(1, 9)} if rng.random() < 0.35 else {})


def chain(rng):
    size = rng.randint(1, 24) if rng.random() < 0.93 else rng.randint(500, 3_000)
    data = {"size": size} | ({"split": stored_split(rng, size)} if rng.random() < 0.15 else {})
    pipeline = [operator(rng, size, ANY) for _ in range(rng.randint(1, 5))]
    return frame(rng, data, pipeline) | {"global_seed": 7}


def mixed(rng):
    sources = [{"name": name, "size": rng.randint(2, 14)} for name in "abcd"[: rng.randint(2, 4)]]
    names, pipeline = [each["name"] for each in sources], []
    if rng.random() < 0.85:
        for _ in range(rng.randint(0, 3)):
            some = {"sources": rng.sample(names, rng.randint(1, 2))} if rng.random() < 0.35 else {}
            pipeline.append(operator(rng, 6, ROWS if some else ANY) | some)
        weights = [rng.choice([1, 3, 0.1, 0.25, 0.7, round(rng.uniform(0.05, 1), 4)]) for _ in names]
        pipeline.append(op("mix", weights=weights if rng.random() < 0.75 else None))
    pipeline += [operator(rng, 12, ANY) for _ in range(rng.randint(0, 3))]
    return frame(rng, {"size": sum(each["size"] for each in sources), "sources": sources}, pipeline)


def restarted(rng):
    """Our engine only tells how late the job can die."""
    streams = None
    while streams is None:
        with suppress(ScenarioError):
            streams = run(document := rng.choice([chain, mixed])(rng)).streams
    epoch = rng.randrange(3)
    steps = min(len(each.epochs[epoch].tolist()) for each in streams if each.name == "train")
    restart = {"epoch": epoch, "step": rng.randint(0, steps)}
    return document | {"restart": restart | {"restore": rng.choice(["epoch", "epoch", "skip", "state"])}}


SUITES = {"grain": (chain, 120), "grain-mixes": (mixed, 80), "grain-restarts": (restarted, 60)}

"""Random DataPipelines, with stages on shards and on samples."""

from tests.frameworks.tfdata.random_scenarios import near, seed
from tests.frameworks.torch_loader.random_jobs import cut_into_sources, restart
from tests.frameworks.torch_loader.random_shards import frame
from tests.support.scenarios import op


def stage(rng, size, kinds):
    kind = rng.choice(kinds)
    if kind == "batched":
        return op(kind, batchsize=rng.choice([1, 2, 3, 5]), partial=rng.random() < 0.7)
    if "shuffle" not in kind:
        return op(kind)
    initial = {"initial": near(rng, size)} if rng.random() < 0.6 else {}
    if kind == "detshuffle" and rng.random() < 0.2:
        return op(kind, bufsize=near(rng, size), **initial)
    return op(kind, bufsize=near(rng, size), seed=seed(rng), seed_per_replica=rng.random() < 0.2, **initial)


def pipeline(rng):
    document, shuffles, splits = (
        frame(rng, "webdataset"),
        ["shuffle", "detshuffle"],
        ["split_by_node", "split_by_worker"],
    )
    data = document["data"]
    of_shards = [stage(rng, data["files"], shuffles + splits) for _ in range(rng.randint(0, 3))]
    of_rows = [stage(rng, data["size"], [*shuffles * 3, *splits, "batched"]) for _ in range(rng.randint(0, 3))]
    return document | {"pipeline": [*of_shards, op("tarfile_to_samples"), *of_rows]}


def job(rng):
    """Over several sources, or restarted, or both."""
    document = pipeline(rng)
    data = document["data"]
    if not 12 <= data["size"] <= 100:
        return job(rng)
    if rng.random() < 0.5:
        cut_into_sources(rng, data, most_files=4)
    for each in document["pipeline"]:
        each |= {"resumes": True} if each["op"] == "detshuffle" and rng.random() < 0.3 else {}
    most = data["size"] // document["replicas"] // (document["loader"]["batch_size"] or 1) // 2
    return document | ({"restart": restart(rng, most)} if "sources" not in data or rng.random() < 0.5 else {})


def uneven_workers(rng):
    """The new process deals uneven shards otherwise than the old one, so StatefulDataLoader may fail to skip ahead."""
    data = {"size": rng.randint(12, 20)}
    cut_into_sources(rng, data, most_files=2)
    stages = [op("detshuffle", seed=rng.randrange(99)), op("split_by_worker"), op("tarfile_to_samples")]
    loader = {"batch_size": 3, "drop_last": rng.random() < 0.5, "num_workers": 2, "persistent_workers": True}
    dies = {"epoch": 1, "step": data["size"] // 3 - rng.randrange(2), "restore": "state"}
    return {"framework": "webdataset", "epochs": 2, "data": data, "pipeline": stages, "loader": loader, "restart": dies}


SUITES = {"webdataset": (pipeline, 300), "webdataset-jobs": (job, 80), "webdataset-uneven": (uneven_workers, 16)}

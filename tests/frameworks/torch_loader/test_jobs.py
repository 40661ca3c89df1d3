"""Sources and restarts behind a DataLoader: each fault is found, explained and fixed."""

import pytest

from shufflescope import ScenarioError
from shufflescope.document import to_document
from tests.support.scenarios import epochs, findings, op, problems, run, streamed, torch

TWO = {"size": 480, "sources": [{"name": "web", "size": 320, "files": 4}, {"name": "code", "size": 160, "files": 2}]}
WEIGHTED, READ = {"kind": "weighted", "weights": [1, 1]}, op("tarfile_to_samples")
PIPE = (op("shuffle"), op("sharding_filter"))


def dies(document, restore, epoch=2):
    return document | {"restart": {"epoch": epoch, "step": 5, "restore": restore}}


def loader(data, *pipeline, **more):
    return torch(data, *pipeline, batch_size=8, **more)


def shards(data, *pipeline, **more):
    return streamed("webdataset", data, *pipeline, **more)


# A scenario, and a part of the finding's message and of its fix's label.
RESTARTS = {
    "shuffle=True": (dies(loader(96, shuffle=True), "skip"), "same seed as the first epoch", "StatefulDataLoader"),
    "no seed": (dies(loader(96, shuffle=True, seed=None), "skip"), "With no seed", "StatefulDataLoader"),
    "a late set_epoch": (
        dies(loader(96, sampler={"kind": "distributed", "late": True}), "skip"),
        "set_epoch comes after",
        "set_epoch before",
    ),
    "a weighted sampler": (dies(loader(TWO, sampler=WEIGHTED), "state"), "does not restore", "Seed by the epoch"),
    "workers that persist": (
        dies(loader(96, sampler={"kind": "subset"}, num_workers=2, persistent_workers=True), "state"),
        "does not restore",
        "Seed by the epoch",
    ),
    "a DataPipe in workers": (
        dies(loader(96, *PIPE, dataset="datapipe", num_workers=2), "state", epoch=0),
        "saves another seed",
        "Skip ahead",
    ),
    "detshuffle": (dies(shards(96, READ, op("detshuffle")), "state"), "from 0 again", "Tell detshuffle"),
    "a shuffle by the clock": (dies(shards(96, READ, op("shuffle")), "skip"), "without a seed", "Use detshuffle"),
}
MIXTURES = {
    "a ConcatDataset": (loader(TWO), "one source after another", "shuffle=True"),
    "an IterableDataset": (loader(TWO, dataset="iterable"), "of the rows", "DataPipe"),
    "a small DataPipe buffer": (loader(TWO, op("shuffle", buffer_size=9), dataset="datapipe"), "of the rows", "full"),
    "shards in one list": (shards(TWO, READ, op("detshuffle", bufsize=9)), "rows of one source", "Fill a buffer"),
}


@pytest.mark.parametrize(
    ("code", "document", "cause", "label"),
    [
        pytest.param(code, *case, id=name)
        for code, cases in (("bad-restart", RESTARTS), ("mixture-drift", MIXTURES))
        for name, case in cases.items()
    ],
)
def test_a_fault_is_explained_and_fixed(code, document, cause, label):
    found = findings(document)[code]
    assert cause in found.message
    assert label in found.fix.label
    assert problems(to_document(found.fix.scenario)) <= problems(document) - {code}


def test_replicas_that_draw_alike_keep_their_weights_in_the_fix():
    fixed = findings(loader(TWO, sampler=WEIGHTED, replicas=2))["replicas-overlap"].fix.scenario
    assert fixed.loader.sampler.weights == [1, 1]
    assert "replicas-overlap" not in problems(to_document(fixed))


def test_a_saved_state_brings_back_an_order_that_has_no_seed():
    early, late = (epochs(dies(loader(96, shuffle=True, seed=None), "state", epoch)) for epoch in (0, 2))
    assert early == late


def test_a_split_that_leaves_only_weightless_rows_is_refused():
    document = loader(TWO | {"split": {"train": 300}}, sampler=WEIGHTED | {"weights": [0, 1]})
    with pytest.raises(ScenarioError) as caught:
        run(document)
    assert caught.value.detail[0]["loc"] == ["loader", "sampler", "weights"]

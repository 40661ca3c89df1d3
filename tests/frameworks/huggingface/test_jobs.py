"""Streams from several sources, and streams that are restarted: their faults, and what is refused."""

import numpy as np
import pytest

from shufflescope.document import to_document
from tests.support.scenarios import (
    batch,
    epochs,
    findings,
    measured,
    op,
    problems,
    repeat,
    run,
    shuffle,
    streamed,
    take,
)

ALL, ONCE = "all_exhausted", "all_exhausted_without_replacement"


def mixed(*pipeline, sizes=(1800, 200), **more):
    sources = [{"name": name, "size": size, "files": 2} for name, size in zip(("web", "code"), sizes, strict=True)]
    return streamed("huggingface", {"size": sum(sizes), "sources": sources}, *pipeline, **more)


def join(strategy="first_exhausted", probabilities=(0.5, 0.5), seed=1):
    return op("interleave_datasets", probabilities=list(probabilities), seed=seed, stopping_strategy=strategy)


def restarted(restore, *pipeline, step=10, **more):
    restart = {"epoch": 1, "step": step, "restore": restore}
    return streamed("huggingface", {"size": 240, "files": 4}, *pipeline, **more) | {"restart": restart}


FAULTS = {
    "a join that stops early": (mixed(shuffle(200), join()), "rows-missed", "89% of web"),
    "a source that drops out": (mixed(shuffle(200), join(ONCE)), "mixture-drift", "drops out"),
    "concatenated sources": (mixed(shuffle(10, max_buffer_input_shards=1)), "mixture-drift", "concatenate_datasets"),
    "a join without a seed": (
        mixed(join(ONCE, seed=None), op("split_by_node"), sizes=(900, 900), replicas=3),
        "replicas-overlap",
        "seeds differ",
    ),
    "starting the epoch over": (restarted("epoch", shuffle(40)), "bad-restart", "starts that epoch over"),
    "skipping in another order": (restarted("skip", shuffle(40, None)), "bad-restart", "has no seed"),
    "a lost buffer": (restarted("state", shuffle(40)), "bad-restart", "loses the shuffle buffer's rows"),
    "a state that stays": (restarted("state", set_epoch=False), "bad-restart", "each later epoch"),
}


@pytest.mark.parametrize(("document", "code", "words"), FAULTS.values(), ids=FAULTS)
def test_it_is_found_explained_and_fixed(document, code, words):
    found = findings(document)[code]
    assert found.severity == "problem"
    assert words in found.message
    assert problems(to_document(found.fix.scenario)) <= problems(document) - {code}


REFUSED = {
    "add up to 3": mixed(join(probabilities=(1, 2))),
    "never end": mixed(join(ALL, (1, 0))),
    "one shape": mixed(batch(2, sources=["web"]), join()),
    "split by node alike": mixed(op("split_by_node", sources=["web"]), join()),
    "after the join": mixed(op("split", train=9), join()),
    "empty after a map": mixed(op("map"), take(0), join()),
    "IndexError": restarted("state", shuffle(40), num_workers=2),
}


@pytest.mark.parametrize("words", REFUSED)
def test_it_is_refused(client, words):
    answer = client.post("/api/v1/order", json=REFUSED[words])
    assert answer.status_code == 422
    assert words in answer.json()["detail"][0]["msg"]


def test_a_join_needs_a_seed_unless_a_shuffle_lends_it_one():
    assert not run(mixed(join(seed=None))).exact
    assert run(mixed(join(seed=None), shuffle(9))).exact
    assert not run(mixed(join(seed=None), take(99), shuffle(9))).exact


def test_a_source_is_read_no_further_than_it_is_drawn_from():
    assert len(epochs(mixed(op("interleave_datasets"), sizes=(10**11, 5), batch_size=None))[0]) == 10


def test_passes_count_for_each_source():
    document = mixed(op("interleave_datasets", stopping_strategy=ALL), repeat(2), sizes=(6, 2), epochs=1)
    epoch = measured(document).run.streams[0].epochs[0]
    assert np.array_equal(epoch.passes[epoch.rows == 0], range(2))
    assert np.array_equal(epoch.passes[epoch.rows == 6], range(6))

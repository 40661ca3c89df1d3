"""The faults that people report of streams: each is found, explained and fixed."""

import pytest

from shufflescope.document import to_document
from tests.support.scenarios import epochs, findings, op, problems, run, shuffle, sorted_classes, streamed, take

BY_NODE = op("split_by_node")


def stream(data, *pipeline, **more):
    return streamed("huggingface", data, *pipeline, **more)


FAULTS = {
    "no set_epoch": (stream(240, shuffle(240), set_epoch=False), "same-order", "until set_epoch"),
    "no split by node": (stream(240, shuffle(240), replicas=2), "replicas-overlap", "identical"),
    "a seed that differs by rank": (
        stream(240, BY_NODE, shuffle(240, seed_per_replica=True), replicas=2),
        "replicas-overlap",
        "seeds differ",
    ),
    "no seed": (stream(240, shuffle(240, None), BY_NODE, replicas=2), "replicas-overlap", "seeds differ"),
    "shards that do not divide": (
        stream({"size": 241, "files": 3}, shuffle(241), BY_NODE, replicas=2),
        "uneven-steps",
        "3 shards do not divide among 2 replicas",
    ),
    "shards of unequal size": (
        stream({"size": 244, "files": 8}, shuffle(244), BY_NODE, replicas=4, batch_size=None),
        "uneven-steps",
        "steps and replica",
    ),
    "a buffer for each worker": (
        stream(sorted_classes(480, 8, files=8), shuffle(480), num_workers=4),
        "poor-class-mix",
        "Each of the 4 workers",
    ),
    "a split after the shuffle": (stream(240, shuffle(240), op("split", train=200)), "validation-leak", "set_epoch"),
    "a repeat after the shuffle": (stream(240, shuffle(240), op("repeat", count=2)), "same-order", "repeat does not"),
}


@pytest.mark.parametrize(("document", "code", "words"), FAULTS.values(), ids=FAULTS)
def test_it_is_found_explained_and_fixed(document, code, words):
    found = findings(document)[code]
    assert found.severity == "problem"
    assert words in found.message
    assert problems(to_document(found.fix.scenario)) <= problems(document) - {code}


def test_the_usual_pipeline_is_sound():
    assert (
        findings(
            stream(sorted_classes(960, 4, files=8, preshuffle_seed=0), shuffle(500), BY_NODE, replicas=2, num_workers=2)
        )
        == {}
    )


def test_a_shuffle_without_a_seed_is_not_exact():
    assert not run(stream(24, shuffle(8, None))).exact


def test_shards_that_set_epoch_moves_are_not_called_stored_order():
    assert "not-shuffled" not in findings(stream(240))
    assert "not-shuffled" in findings(stream(240, set_epoch=False))


def test_a_take_reads_only_what_decides_it():
    small, huge = (
        stream({"size": 8 * rows, "files": 8}, shuffle(20, 1), take(30), epochs=1) for rows in (10**3, 10**9)
    )
    within = [
        [divmod(row, rows) for batch in epochs(each)[0] for row in batch]
        for each, rows in ((small, 10**3), (huge, 10**9))
    ]
    assert within[0] == within[1]
    assert len(within[0]) == 30


def test_each_worker_buffers_only_its_own_rows():
    document = stream({"size": 800, "files": 8, "row_bytes": 10}, shuffle(800), num_workers=4)
    assert run(document).metrics.buffer_bytes == 8_000

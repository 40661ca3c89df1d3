import pytest

from shufflescope.analysis.findings import RULES
from shufflescope.document import to_document
from tests.analysis.plain_checks import CLEAR, Delivery
from tests.support.scenarios import (
    OPENING,
    batch,
    engineers_case,
    op,
    problems,
    repeat,
    run,
    shuffle,
    sorted_classes,
    streamed,
    take,
    tf,
    torch,
)

CACHE, SHARD, FILTER = op("cache"), op("shard"), op("sharding_filter")
SORTED = sorted_classes(600, 30)
HEAVY = sorted_classes(600, 30, row_bytes=1000)
MIXED = {"size": 30, "preshuffle_seed": 1}
DISTRIBUTED = {"kind": "distributed"}


def split(train):
    return op("split", train=train)


def interleave(cycle_length):
    return op("interleave", cycle_length=cycle_length)


# The code, a scenario that has the problem, and the fix that an expert would press.
FAULTS = [
    ("short-batch", OPENING, "Repeat before batching"),
    ("short-batch", tf(13, shuffle(13), batch(4)), "Drop the remainder"),
    ("short-batch", torch(13, batch_size=4), "Set drop_last"),
    ("duplicate-in-batch", tf(9, repeat(4), shuffle(9), batch(6)), "Shuffle before repeating"),
    ("passes-mix", tf({"size": 24, "files": 3}, repeat(2), interleave(2), batch(4)), "Repeat after the mixing"),
    ("same-order", tf(24, shuffle(24), CACHE, batch(4)), "Cache before shuffling"),
    ("same-order", tf(24, shuffle(24), op("map"), CACHE, batch(4)), "Shuffle after the cache"),
    ("same-order", tf(22, shuffle(22, reshuffle_each_iteration=False), repeat(), batch(4)), "Reshuffle each iteration"),
    ("same-order", tf(24, shuffle(1), batch(4)), "Use a full buffer of 24"),
    ("same-order", torch(24, batch_size=4, shuffle=True, reseed_each_epoch=True), "Stop reusing the seed"),
    ("same-order", torch(24, replicas=3, sampler=DISTRIBUTED | {"set_epoch": False}), "Call set_epoch"),
    ("same-batches", tf(24, batch(4), shuffle(6)), "Shuffle before batching"),
    ("poor-class-mix", tf(SORTED, shuffle(5), batch(10)), "Use a full buffer of 600"),
    ("poor-class-mix", tf(HEAVY, shuffle(20), batch(10), memory_budget=50_000), "Pre-shuffle the stored rows"),
    ("poor-class-mix", torch(SORTED, batch_size=10), "Set shuffle=True"),
    ("class-drift", tf(SORTED, batch(2)), "Shuffle the rows"),
    ("validation-leak", tf(MIXED, shuffle(30), split(24), batch(4)), "Split before shuffling"),
    ("split-skew", tf(SORTED, split(400), shuffle(400), batch(10)), "Pre-shuffle the stored rows"),
    ("split-skew", torch(SORTED | {"split": {"train": 400}}, shuffle=True), "Pre-shuffle the stored rows"),
    (
        "validation-leak",
        tf(SORTED, shuffle(600), split(400), batch(10)),
        "Freeze the split, then shuffle",
    ),
    ("replicas-overlap", tf(24, shuffle(24), batch(4), replicas=2), "Shard by replica"),
    ("replicas-overlap", torch(24, replicas=2, batch_size=4, shuffle=True), "Use a DistributedSampler"),
    ("rows-missed", tf(24, shuffle(24, None), SHARD, batch(4), replicas=2), "Use one seed before the shard"),
    ("rows-missed", tf(24, SHARD, SHARD, replicas=2), "Shard only once"),
    ("rows-repeated", torch(24, dataset="datapipe", num_workers=3, batch_size=4), "Add a sharding_filter"),
    ("uneven-steps", tf({"size": 40, "files": 5}, SHARD, interleave(1), batch(4), replicas=2), "Shard rows, not files"),
    ("runs-dry", tf(12, shuffle(12), batch(4), steps_per_epoch=2), "Repeat the data"),
    ("empty-epoch", tf(12, shuffle(12), batch(16, drop_remainder=True)), "Keep the remainder"),
    ("empty-epoch", torch(12, batch_size=16, shuffle=True, drop_last=True), "Keep the last batch"),
    ("endless-epoch", tf(12, repeat(), batch(4), loop="fit"), "Set steps_per_epoch to 3"),
    ("buffer-memory", tf(HEAVY, op("map", row_bytes=9000), shuffle(600), memory_budget=10**6), "Map after the shuffle"),
    (
        "buffer-memory",
        tf(HEAVY, shuffle(600), batch(10), memory_budget=30_000),
        "Shrink the buffer to 30, and pre-shuffle the stored rows",
    ),
    ("shuffle-ignored", torch(24, dataset="datapipe", shuffle=True), "Add a shuffle to the pipe"),
    (
        "shuffle-ignored",
        torch(24, op("shuffle"), dataset="datapipe", shuffle=False),
        "Leave the loader's shuffle at None",
    ),
]

# The code, and a scenario in which it is a note at most.
HARMLESS = [
    ("short-batch", tf(14, shuffle(14), batch(4))),
    ("duplicate-in-batch", tf(3, repeat(4), batch(4))),
    ("duplicate-in-batch", torch(8, batch_size=8, sampler={"kind": "random", "replacement": True})),
    ("rows-missed", tf(14, shuffle(14), batch(4, drop_remainder=True))),
    ("rows-missed", tf(14, take(8), repeat(), batch(4))),
    ("rows-repeated", torch(8, batch_size=4, sampler={"kind": "random", "num_samples": 16})),
    ("replicas-overlap", torch(23, batch_size=4, replicas=3, sampler=DISTRIBUTED)),
    ("idle-workers", streamed("huggingface", {"size": 32, "files": 2}, shuffle(32), num_workers=4)),
    ("not-shuffled", tf(12, batch(4))),
    ("weak-shuffle", tf(1000, shuffle(10), batch(4))),
    ("not-repeatable", tf(12, shuffle(12, None))),
    ("not-repeatable", tf(12, shuffle(12), repeat(), op("map"), take(12))),
    ("not-repeatable", tf(12, shuffle(12), batch(4), repeat(2), loop="fit")),
]


def finding(document, code):
    return next(each for each in run(document).findings if each.code == code)


def test_every_rule_has_a_case():
    elsewhere = {"pairs-broken", "bad-restart", "mixture-drift", "source-repeated", "short-epoch"}  # in other files
    assert {case[0] for case in FAULTS + HARMLESS} | elsewhere == {rule.code for rule in RULES}


@pytest.mark.parametrize(("code", "document", "label"), FAULTS)
def test_a_fault_is_a_problem_with_the_experts_fix(code, document, label):
    found = finding(document, code)
    assert found.severity == "problem"
    assert found.fix.label == label
    assert CLEAR[code](Delivery(document))
    assert not CLEAR[code](Delivery(to_document(found.fix.scenario)))


@pytest.mark.parametrize(("code", "document"), HARMLESS)
def test_what_was_asked_for_is_only_a_note(code, document):
    assert finding(document, code).severity == "note"
    assert not problems(document)
    assert run(document).exact == (code != "not-repeatable")


def test_the_verdict_follows_the_run_and_not_the_order_of_operators():
    assert not problems(tf(24, shuffle(24), SHARD, batch(4), replicas=2))
    own_seeds = tf(24, shuffle(24, seed_per_replica=True), SHARD, batch(4, drop_remainder=True), replicas=2)
    assert problems(own_seeds) == {"replicas-overlap", "rows-missed"}


def test_messages_carry_the_measured_numbers():
    assert (
        finding(tf(8, repeat(2), split(8)), "validation-leak").message
        == "Every one of the 8 validation rows is also trained on."
    )
    assert (
        finding(torch(6, dataset="iterable", num_workers=3), "rows-repeated").message
        == "6 rows come 3 times each in one epoch."
    )


def test_where_there_is_no_fix_the_finding_says_why():
    found = finding(torch(7, op("shard"), dataset="iterable", replicas=2), "uneven-steps")
    assert found.fix is None
    assert "None of the usual changes" in found.no_fix


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        (tf({"size": 100, "row_bytes": 10}, shuffle(1000), CACHE), 2000),
        (tf({"size": 100, "row_bytes": 10}, batch(5), op("map", row_bytes=30), shuffle(4), replicas=2), 1200),
        (tf({"size": 100, "row_bytes": 10, "files": 4}, shuffle(4), SHARD, interleave(1), CACHE, replicas=2), 1000),
        (torch({"size": 100, "row_bytes": 10}, op("shuffle", buffer_size=8), dataset="datapipe", num_workers=3), 240),
        (tf(100, shuffle(10)), None),
    ],
)
def test_buffer_bytes(document, expected):
    assert run(document).metrics.buffer_bytes == expected


@pytest.mark.parametrize(
    ("document", "classes"),
    [
        (engineers_case(1, None), 1.1),
        (engineers_case(1, 13_333), 32),
        (engineers_case(128, 1000), 51),
        (engineers_case(1, 1000, preshuffle_seed=0), 62),
    ],
)
def test_classes_in_a_batch_of_a_million_sorted_images(document, classes):
    assert run(document).metrics.class_mix * 1000 * (1 - 0.999**64) == pytest.approx(classes, rel=0.03)


@pytest.mark.parametrize(
    ("pipeline", "words"),
    [
        ([batch(10, drop_remainder=True), take(5)], "950 of the 1,000 rows, through take."),
        ([take(5000), op("shard", num_shards=4, index=0), batch(10)], "750 of the 1,000 rows, through shard."),
        ([take(95), batch(10, drop_remainder=True)], "910 of the 1,000 rows, through take and drop_remainder."),
    ],
)
def test_missed_rows_are_blamed_on_what_left_them_out(pipeline, words):
    assert finding(tf(1000, *pipeline), "rows-missed").message.endswith(words)


@pytest.mark.parametrize(("pipeline", "times"), [([], 4), ([op("shard", by="replica")], 2)])
def test_repeated_rows_are_counted_over_all_replicas(pipeline, times):
    findings = run(torch(12, *pipeline, dataset="iterable", num_workers=2, replicas=2)).findings
    assert f"12 rows come {'twice' if times == 2 else f'{times} times'} each in one epoch." in [
        each.message for each in findings
    ]


@pytest.mark.parametrize(("rows", "verdict"), [(12, "sound"), (14, "sound"), (13, "problems")])
def test_only_a_problem_changes_the_verdict(client, rows, verdict):
    document = tf(rows, shuffle(rows), batch(4))
    assert run(document).verdict == client.post("/api/v1/simulate", json=document).json()["verdict"] == verdict


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (tf(12, op("skip", count=12), batch(4)), "Training gets no rows at all."),
        (torch(12, batch_size=16, drop_last=True), "Training gets no rows at all."),
        (tf(12, batch(4), steps_per_epoch=3), "In epoch 2, training gets no rows."),
        (tf({"size": 12, "files": 2}, SHARD, interleave(1), replicas=3), "In epoch 1, replica 2 gets no rows."),
        (tf(12, batch(4), split(9)), "The split leaves no rows for validation."),
        (torch({"size": 12, "split": {"train": 12}}), "The split leaves no rows for validation."),
        (streamed("huggingface", 16, split(16)), "The split leaves no rows for validation."),
        (torch({"size": 12, "split": {"train": 12, "validation": 0}}), None),
    ],
)
def test_an_empty_epoch_is_a_problem(document, message):
    found = [(each.severity, each.message) for each in run(document).findings if each.code == "empty-epoch"]
    assert found == [("problem", message)] * bool(message)


BY_NODE, BY_WORKER, SAMPLES = op("split_by_node"), op("split_by_worker"), op("tarfile_to_samples")


@pytest.mark.parametrize(
    ("framework", "pipeline", "replicas", "idle", "enough"),
    [
        ("webdataset", [BY_WORKER, SAMPLES], 1, "2 of the 4", 4),
        ("webdataset", [BY_NODE, BY_WORKER, SAMPLES], 2, "6 of the 8", 8),
        ("huggingface", [], 1, "2 of the 4", 4),
        ("huggingface", [BY_NODE], 2, "6 of the 8", 8),
    ],
)
def test_idle_workers_are_counted_and_so_many_shards_occupy_them(framework, pipeline, replicas, idle, enough):
    def said(files):
        document = streamed(framework, {"size": 64, "files": files}, *pipeline, replicas=replicas, num_workers=4)
        return [each.message for each in run(document).findings if each.code == "idle-workers"]

    assert said(2) == [f"{idle} workers get no rows. {enough} shards would occupy them all."]
    assert said(enough) == []


def test_workers_that_divide_rows_are_not_idle():
    document = streamed("webdataset", {"size": 64, "files": 2}, SAMPLES, BY_WORKER, num_workers=4)
    assert "idle-workers" not in [each.code for each in run(document).findings]

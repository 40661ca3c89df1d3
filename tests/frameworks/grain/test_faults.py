"""What goes wrong with Grain: each fault is found, explained and fixed, and what it refuses gets a clear answer."""

import pytest

from shufflescope import Limits, ScenarioError
from shufflescope.analysis.variants import in_framework
from shufflescope.core.meter import Meter
from shufflescope.document import from_document, to_document
from shufflescope.frameworks import FRAMEWORKS, labels_in_words
from shufflescope.frameworks.grain.map_dataset.cipher import loses_last
from tests.support.flow import film_of
from tests.support.scenarios import batch, findings, grain, measured, op, problems, repeat, run, shuffle, take, tf
from tests.support.scenarios import sorted_classes as classes

SHUFFLE, SHARD, MIX = op("shuffle", seed=1), op("shard"), op("mix")
TWO = {"size": 240, "sources": [{"name": "web", "size": 200}, {"name": "code", "size": 40}]}
ODD = {"size": 131_074, "sources": [{"name": "web", "size": 65_537}, {"name": "code", "size": 65_537}]}
SOUND = [SHUFFLE, repeat(), batch(8)]

# A scenario, its finding, and how the label of the fix begins.
FAULTS = {
    "no repeat": (grain(240, SHUFFLE, batch(8)), "same-order", "Repeat, with 30 steps"),
    "no shuffle": (grain(240, batch(8)), "not-shuffled", "Shuffle the rows"),
    "sorted rows": (grain(classes(240, 8), batch(8)), "poor-class-mix", "Shuffle the rows"),
    "batches shuffled": (grain(240, batch(8), SHUFFLE, repeat()), "same-batches", "Shuffle before batching"),
    "passes shuffled": (grain(240, repeat(2), SHUFFLE, batch(8), epochs=1), "passes-mix", "Shuffle before repeating"),
    "endless passes shuffled": (grain(13, repeat(), SHUFFLE, batch(8)), "duplicate-in-batch", "Shuffle before rep"),
    "a batch of one": (grain(241, SHUFFLE, batch(8), repeat()), "short-batch", "Repeat before batching"),
    "no shard": (grain(240, *SOUND, replicas=2), "replicas-overlap", "Shard by replica"),
    "two shards": (grain(240, SHARD, SHARD, *SOUND, replicas=2), "rows-missed", "Shard only once"),
    "a seed for each replica": (
        grain(240, SHUFFLE | {"seed_per_replica": True}, SHARD, repeat(), batch(8), replicas=2),
        "replicas-overlap",
        "Use one seed",
    ),
    "uneven shares": (grain(49, SHUFFLE, SHARD, batch(8), replicas=2, epochs=1), "uneven-steps", "Drop the remainder"),
    "too few rows": (grain(240, SHUFFLE, batch(8), steps_per_epoch=30), "runs-dry", "Repeat"),
    "all dropped": (grain(6, SHUFFLE, batch(8, drop_remainder=True), epochs=1), "empty-epoch", "Keep the remainder"),
    "a split that overlaps": (
        grain({"size": 240, "split": {"train": 200, "validation_start": 192, "validation": 40}}, *SOUND),
        "validation-leak",
        "Validate on what comes after",
    ),
    "a split of sorted rows": (grain(classes(240, 6, split={"train": 200}), *SOUND), "split-skew", "Pre-shuffle"),
    "a restart from index 0": (
        grain(240, *SOUND, restart={"epoch": 1, "step": 9, "restore": "epoch"}),
        "bad-restart",
        "Load the saved state",
    ),
    "a mix that ends early": (grain(TWO, SHUFFLE, MIX, batch(8), epochs=1), "rows-missed", "Repeat each source"),
    "sources in blocks": (grain(TWO, batch(8), epochs=1), "mixture-drift", "Shuffle the rows"),
    "the defect": (grain(65_537, SHUFFLE, batch(100), epochs=1), "rows-repeated", "Shuffle only the first 65,536"),
    "the defect in a source": (
        grain(ODD, SHUFFLE | {"sources": ["code"]}, MIX, batch(100), epochs=1),
        "rows-repeated",
        "Shuffle only the first 65,536",
    ),
    "the defect on replicas": (
        grain(65_537, SHUFFLE, SHARD, batch(100), epochs=1, replicas=3),
        "replicas-overlap",
        "Shard before shuffling",
    ),
}


@pytest.mark.parametrize(("document", "code", "label"), FAULTS.values(), ids=FAULTS)
def test_a_fault_is_found_and_its_fix_brings_no_other(document, code, label):
    fix = findings(document)[code].fix
    assert fix.label.startswith(label)
    assert problems(to_document(fix.scenario)) <= problems(document) - {code}


@pytest.mark.parametrize("replicas", [1, 3])
def test_the_usual_pipeline_is_sound_and_holds_no_rows(replicas):
    usual = in_framework(
        from_document(tf({"size": 240, "row_bytes": 10**6}, shuffle(9, -7), batch(8), replicas=replicas)),
        FRAMEWORKS["grain"],
        Meter(Limits()),
    )
    result = run(to_document(usual))
    assert (result.verdict, result.findings, result.metrics.buffer_bytes) == ("sound", [], 0)


def test_a_mixture_in_batches_of_one_still_runs_as_grain():
    given = from_document(tf(TWO, shuffle(9), op("sample_from_datasets", seed=1), batch(1)))
    assert run(to_document(in_framework(given, FRAMEWORKS["grain"], Meter(Limits())))).verdict == "sound"


def test_the_defect_is_named_at_its_sizes_and_at_no_other():
    found = findings(grain(65_537, SHUFFLE, epochs=1))
    assert found["rows-missed"].message.startswith("Epoch 1 lacks 1 of the 65,537 rows. Grain 0.2.19 has a defect")
    assert "Grain 0.2.19 has a defect" in found["rows-repeated"].message
    assert not findings(grain(65_538, SHUFFLE, epochs=1))
    near = [2**bits + more for bits in range(1, 21) for more in (0, 1, 2)]
    assert list(filter(loses_last, near)) == [65_537, 262_145, 1_048_577]


def test_passes_count_on_where_a_take_leaps_over_laps():
    stream = measured(grain(4, repeat(3), take(6), repeat(2), epochs=1)).run.train[0]
    assert stream.epochs[0].passes.tolist() == [0, 0, 0, 0, 1, 1, 2, 2, 2, 2, 3, 3]


def test_a_pass_is_finished_only_once_no_later_index_has_its_rows():
    def finished(*pipeline, steps):
        return measured(grain(10, *pipeline, steps_per_epoch=steps, epochs=1)).run.train[0].iterators[0].finished

    assert [finished(SHUFFLE, repeat(), steps=steps) for steps in (9, 10, 25)] == [0, 1, 2]
    assert [finished(repeat(2), SHUFFLE, repeat(), steps=steps) for steps in (19, 20)] == [0, 2]


@pytest.mark.parametrize(
    ("document", "loc", "advice"),
    [
        (grain(9, op("shuffle")), ["pipeline", 0, "seed"], "seed"),
        (grain(9, op("shuffle", seed=-1)), ["pipeline", 0, "seed"], "at least 0"),
        (grain(9, op("shuffle", seed=2**32 - 1, seed_per_replica=True), replicas=2), ["pipeline", 0, "seed"], "lower"),
        (grain(TWO, op("mix", weights=[1, 0])), ["pipeline", 0, "weights"], "raise it"),
        (grain(TWO, batch(2, sources=["web"]), MIX), ["pipeline", 1], "batch all of them"),
        (grain(TWO, op("skip", count=40), MIX), ["pipeline", 1], "no items left"),
        (grain(9, repeat(), repeat(2)), ["pipeline", 1], "remove this repeat"),
        (grain(9, repeat(), batch(1)), ["pipeline", 1], "set drop_remainder"),
        (grain(9, batch(2), batch(3)), ["pipeline", 1], "unequal size"),
        (grain(10**12, SHUFFLE), ["pipeline"], "limit"),
    ],
)
def test_a_refusal_names_its_place_and_what_would_work(document, loc, advice):
    with pytest.raises(ScenarioError) as refused:
        run(to_document(from_document(document)))
    assert list(refused.value.detail[0]["loc"]) == loc
    assert advice in refused.value.detail[0]["msg"]


def test_flow_draws_from_all_rows_and_speaks_of_no_buffer_or_sampler():
    said = " ".join(frame.sentence for frame in film_of(grain(6, SHUFFLE, repeat(), batch(4))).frames)
    assert "is drawn from the shuffle's 6 rows" in said
    assert "pass 2 through the data begins" in said
    assert "buffer" not in said
    assert "sampler" not in said


def test_nobody_is_asked_to_paste_its_code():
    assert "Grain" not in labels_in_words()

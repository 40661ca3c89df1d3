"""The rules about several sources, and the tools that must cope with them."""

from collections import Counter

import pytest

from shufflescope import Limits, Scenario
from shufflescope.analysis import many_seeds, sweep
from shufflescope.analysis.settings import changed_settings, name_of
from shufflescope.analysis.variants import in_framework, six_orders
from shufflescope.core.errors import ScenarioError
from shufflescope.core.meter import Meter
from shufflescope.document import to_document
from shufflescope.frameworks import FRAMEWORKS
from tests.analysis.plain_checks import flat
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
    sourced,
    streamed,
    tf,
    torch,
)

TWO = sourced(web=1800, code=200)
TURNS, RESTART = op("choose_from_datasets"), {"epoch": 1, "step": 2, "restore": "skip"}


def draw(*weights, seed=3, **more):
    return op("sample_from_datasets", weights=list(weights), seed=seed, rerandomize_each_iteration=True, **more)


def weighted(data, *weights, seed=0):
    return torch(data, seed=seed, batch_size=10, sampler={"kind": "weighted", "weights": list(weights)})


def said(document):
    return {code: each.message for code, each in findings(document).items()}


def test_a_user_learns_how_often_each_source_is_seen():
    document = tf(sourced(web=700, code=20), shuffle(700), repeat(), TURNS, batch(10), steps_per_epoch=56, epochs=1)
    assert said(document) == {
        "source-repeated": "code is seen 14 times in each epoch, and web 0.4 times. In 1 epoch, 60% of web never comes."
    }


def test_a_source_that_runs_out_is_named():
    document = tf(TWO, shuffle(2000), TURNS | {"stop_on_empty_dataset": False}, batch(10))
    message = "code has 50% of the weights, but none of it comes after 20% of epoch 1."
    assert said(document)["mixture-drift"].startswith(message)


def test_concatenated_sources_come_in_blocks():
    message = "code has 10% of the rows, but 100% of the last tenth of epoch 1."
    assert said(tf(TWO, batch(10)))["mixture-drift"].startswith(message)
    assert run(tf(TWO, shuffle(2000), batch(10))).verdict == "sound"


@pytest.mark.parametrize("drops", [False, True])
def test_a_join_that_stops_early_is_a_problem_even_beside_a_dropped_remainder(drops):
    found = findings(tf(TWO, shuffle(2000), TURNS, batch(10, drop_remainder=drops)))["rows-missed"]
    assert found.severity == "problem"
    assert "That is 89% of web. choose_from_datasets stops when the first source runs out." in found.message


def test_a_take_that_ends_first_is_no_fault_of_the_join():
    found = findings(tf(TWO, shuffle(2000), TURNS, op("take", count=100), batch(10)))["rows-missed"]
    assert found.severity == "note"


@pytest.mark.parametrize("document", [weighted(TWO, 1, 0), tf(TWO, repeat(), draw(1, 0), steps_per_epoch=9)])
def test_a_source_without_weight_is_missed(document):
    assert "rows-missed" in problems(document)
    assert "With a weight of 0, code can never come." in said(document)["rows-missed"]


def test_a_source_without_weight_is_told_what_would_help():
    assert "Give code a weight above 0" in findings(tf(TWO, shuffle(2000), draw(1, 0)))["rows-missed"].no_fix


def test_repeats_that_leave_out_the_repeated_source_say_so():
    found = said(weighted(sourced(web=180, code=20), 1, 1))
    for code in ("rows-repeated", "duplicate-in-batch"):
        assert " of web " in found[code]


@pytest.mark.parametrize(
    ("more", "weights", "is_short"),
    [({}, [1, 1], True), ({"steps_per_epoch": 15}, [1, 1], False), ({}, [17, 3], False)],
)
def test_an_epoch_that_the_smallest_source_cuts_short_gets_a_note(more, weights, is_short):
    pipeline = op("shuffle", seed=42), repeat(), op("mix", weights=weights), batch(8)
    document = tf(sourced(web=340, code=60), *pipeline, framework="grain", **more)
    assert run(document).verdict == "sound"
    assert said(document).get("short-epoch") == (
        "An epoch has only 120 of the 400 rows: with no steps per epoch, it ends where mix would run out. "
        "The next goes on from there. In 3 epochs, 47% of web never comes."
        if is_short
        else None
    )


ALL = op("interleave_datasets", stopping_strategy="all_exhausted")
TINY = sourced(web=(96, 2), code=(4, 2))


@pytest.mark.parametrize(
    "document",
    [
        tf(TINY, shuffle(100), repeat(), draw(1, 1), batch(10)),
        tf(TINY, shuffle(100), repeat(), draw(1, 1), shuffle(30), batch(10)),
        tf(TINY, shuffle(100), repeat(), draw(1, 1), op("shard"), batch(10), replicas=2),
        streamed("huggingface", TINY, ALL, shuffle(200)),
        streamed("huggingface", TINY, shuffle(100), ALL, num_workers=2),
        tf(TINY, op("shuffle", seed=1), repeat(), op("mix"), batch(10), framework="grain", steps_per_epoch=10),
    ],
)
def test_a_repeated_source_raises_nothing_else(document):
    assert max(Counter(flat(epochs(document)[0])).values()) > 5
    assert set(said(document)) - {"weak-shuffle", "short-batch"} == {"source-repeated"}


@pytest.mark.parametrize(
    ("code", "pipeline", "more"),
    [
        ("passes-mix", [repeat(), shuffle(500), draw(1, 1)], {}),
        ("passes-mix", [draw(9, 1), repeat(), shuffle(500)], {}),
        ("same-order", [shuffle(2000, reshuffle_each_iteration=False), repeat(), draw(1, 1)], {}),
        ("same-order", [shuffle(2000), draw(9, 1), op("cache"), repeat()], {}),
        ("replicas-overlap", [shuffle(2000), repeat(), draw(1, 1)], {"replicas": 2}),
    ],
)
def test_a_fault_inside_a_mixture_is_still_found(code, pipeline, more):
    assert code in problems(tf(TWO, *pipeline, batch(10), **more))


def test_joining_displaces_nothing():
    assert measured(tf(TWO, repeat(), draw(1, 1), batch(10))).displacement_range == (0, 0)


@pytest.mark.parametrize("labels", [{"classes": 10}, {"values": [row // 200 for row in range(2000)]}])
def test_classes_are_held_against_the_weights(labels):
    """code is one class of ten, and gets nine draws of ten."""
    data = TWO | {"labels": labels}
    for document in (tf(data, shuffle(2000), repeat(), draw(1, 9), batch(10)), weighted(data, 1, 9)):
        assert run(document).metrics.class_mix == pytest.approx(1, abs=0.08)
        assert run(document).metrics.class_drift < 0.02
    assert "class-drift" in problems(tf(data, shuffle(5), repeat(), draw(1, 1), batch(10)))


@pytest.mark.parametrize(("buffer", "verdict"), [(2000, "sound"), (10, "unknown")])
def test_without_labels_each_source_may_be_sorted(buffer, verdict):
    document = tf(TWO, shuffle(buffer), repeat(), draw(1, 1), batch(10))
    assert run(document).verdict == verdict
    assert ("were each source sorted" in said(document).get("weak-shuffle", "")) == (buffer == 10)


SOUND = {
    "shuffled together": lambda data, seed: tf(data, shuffle(data["size"], seed), batch(2)),
    "in proportion": lambda data, seed: tf(
        data, shuffle(data["size"], seed), draw(*(each["size"] for each in data["sources"]), seed=seed), batch(2)
    ),
    "endless": lambda data, seed: tf(data, shuffle(data["size"], seed), repeat(), draw(3, 1, seed=seed), batch(2)),
    "batched": lambda data, seed: tf(data, shuffle(data["size"], seed), repeat(), batch(8), draw(3, 1, seed=seed)),
    "sampler": lambda data, seed: weighted(data | {"labels": {"classes": 2}}, 3, 1, seed=seed),
}


@pytest.mark.sample(8)
@pytest.mark.parametrize("sizes", [(2, 2), (5, 5), (10, 10), (57, 3), (300, 20), (1800, 200)])
@pytest.mark.parametrize("kind", SOUND)
def test_luck_raises_no_problem_in_a_sound_mixture(kind, sizes, sample):
    for seed in range(sample.either(3, 25)):
        assert not problems(SOUND[kind](sourced(web=sizes[0], code=sizes[1]), seed)), seed


@pytest.mark.parametrize("seed", [37, 108])
def test_tiny_sources_may_repeat_their_order_by_luck(seed):
    assert not problems(SOUND["batched"](sourced(web=2, code=2), seed))


MIXED = tf(TINY, shuffle(100), repeat(), draw(3, 1), batch(10), restart=RESTART)


@pytest.mark.parametrize("name", FRAMEWORKS)
def test_another_framework_keeps_the_weights_and_the_restart_or_refuses(name):
    def switch():
        return in_framework(Scenario.model_validate(MIXED), FRAMEWORKS[name], Meter(Limits()))

    if name == "webdataset":
        with pytest.raises(ScenarioError, match="the weights would be lost"):
            switch()
        return
    document = to_document(switch())
    assert measured(document).run.intent.mixture.shares == (0.75, 0.25)
    assert document["restart"] == RESTART


def test_the_six_orders_keep_the_join():
    document = tf(TINY, shuffle(9, sources=["web"]), draw(3, 1), batch(10), restart=RESTART)
    for each in six_orders(Scenario.model_validate(document)):
        assert measured(to_document(each)).run.intent.mixture.shares == (0.75, 0.25)


def test_many_seeds_runs_the_first_epoch_of_a_job_that_dies_later():
    first = many_seeds.first_epoch(Scenario.model_validate(MIXED), 0, Meter(Limits()))
    assert first.merged[0].items.tolist() == epochs(MIXED)[0]


def test_the_sweep_sizes_the_shuffles_of_all_sources():
    own = [shuffle(5, sources=[name]) for name in ("web", "code")]
    plans = sweep.plans(Scenario.model_validate(tf(TWO | {"labels": {"classes": 10}}, *own, draw(9, 1), batch(10))))
    assert [each.size for each in plans[-1].scenario.pipeline[:2]] == [1800, 1800]


def test_sources_weights_and_restarts_are_named_and_told_apart():
    before = Scenario.model_validate(tf(TWO, shuffle(9, sources=["web"]), draw(3, 1), restart=RESTART))
    assert name_of(before) == (
        "tf.data, 2,000 rows (web 1,800, code 200): shuffle(9, seed=42) on web, sample_from_datasets([3, 1], seed=3); "
        "restart after 2 steps of epoch 2, skip ahead"
    )
    after = Scenario.model_validate(tf(sourced(web=1900, code=100), shuffle(9), draw(1, 1)))
    assert changed_settings(before, after) == {
        "Sources": ("web 1,800, code 200", "web 1,900, code 100"),
        "Restart": ("on", "off"),
        "Sources of shuffle": ("web", "all"),
        "Weights of sample_from_datasets": ("[3, 1]", "[1, 1]"),
    }

import pytest
from pydantic import ValidationError

from shufflescope import Scenario, ScenarioError
from shufflescope.core.remembered import remembering
from shufflescope.frameworks.tfdata.engine import philox
from tests.support.scenarios import batch, epochs, findings, op, problems, repeat, run, shuffle, tf


def sources(*sizes):
    return {"size": sum(sizes), "sources": [{"name": "abc"[at], "size": size} for at, size in enumerate(sizes)]}


def sample(*weights, seed=1, **more):
    return op("sample_from_datasets", weights=list(weights), seed=seed, rerandomize_each_iteration=True, **more)


def dying(document, epoch, step, restore, **more):
    return document | {"restart": {"epoch": epoch, "step": step, "restore": restore}, **more}


IN_TURNS = op("choose_from_datasets", stop_on_empty_dataset=False)
PLAIN = tf(60, shuffle(60), batch(4))


def test_each_source_counts_its_own_passes():
    document = tf(sources(1, 1), repeat(2) | {"sources": ["a"]}, IN_TURNS, repeat(2), epochs=1)
    epoch = run(document).streams[0].epochs[0]
    assert (epoch.ids.tolist(), epoch.passes.tolist()) == ([0, 1, 0, 0, 1, 0], [0, 0, 1, 2, 1, 3])


def test_a_join_without_a_seed_is_not_exact():
    assert not run(tf(sources(5, 5), sample(1, 1, seed=None))).exact
    assert run(tf(sources(5, 5), sample(1, 0, seed=None))).exact


def test_the_cost_of_a_join_follows_the_rows_drawn():
    document = tf(sources(10**11, 10**11), op("interleave", cycle_length=1), sample(1, 3), batch(8), steps_per_epoch=2)
    assert [len(epoch.ids) for epoch in run(document).streams[0].epochs] == [16, 16, 16]


def test_a_checkpoint_near_an_epochs_end_hangs_on_how_far_threads_have_read():
    prefetched = tf(600, shuffle(60), batch(4), op("prefetch"))
    assert run(dying(prefetched, 0, 3, "state")).exact
    assert not run(dying(prefetched, 0, 148, "state")).exact


@pytest.mark.parametrize(
    ("document", "loc"),
    [
        (tf(sources(4, 4), batch(2) | {"sources": ["a"]}, IN_TURNS), ("pipeline", 1)),
        (tf(sources(4, 4), op("split", train=2), IN_TURNS), ("pipeline", 0)),
        (tf(sources(4, 4), IN_TURNS, op("interleave", cycle_length=1)), ("pipeline", 1)),
        (tf(sources(4, 4), sample(1, 1e-20)), ("pipeline", 0, "weights")),
        (dying(PLAIN, 1, 1, "state", loop="fit"), ("restart", "restore")),
        (dying(PLAIN, 1, 1, "skip", loop="fit", steps_per_epoch=3), ("steps_per_epoch",)),
    ],
)
def test_what_cannot_be_matched_is_refused_at_its_field(document, loc):
    with pytest.raises(ValidationError) as caught:
        Scenario.model_validate(document)
    assert caught.value.errors()[0]["loc"] == loc


def test_a_restored_join_that_would_never_end_is_refused():
    with pytest.raises(ScenarioError, match="never finds the end"):
        run(dying(tf(sources(1, 10), IN_TURNS), 0, 5, "state"))


@pytest.mark.sample(3)
@pytest.mark.parametrize(
    ("code", "document"),
    [
        ("mixture-drift", tf(sources(900, 100), shuffle(900), sample(1, 1), batch(10))),
        ("mixture-drift", tf(sources(900, 100), sample(1, 1), shuffle(20), batch(10), loop="fit")),
        ("mixture-drift", tf(sources(900, 100), shuffle(9), batch(10))),
        ("mixture-drift", tf(sources(900, 100) | {"row_bytes": 99}, shuffle(9), batch(10), memory_budget=9000)),
        ("rows-missed", tf(sources(900, 100), shuffle(900), op("choose_from_datasets"), batch(10))),
        ("bad-restart", dying(PLAIN, 1, 3, "skip")),
        ("bad-restart", dying(PLAIN, 1, 3, "epoch", loop="fit")),
        ("bad-restart", dying(PLAIN, 2, 15, "state", epochs=4)),
        ("validation-leak", tf(sources(50, 50), sample(1, 1), op("split", train=60), shuffle(60), batch(5))),
    ],
)
def test_each_fault_has_a_fix(code, document):
    fixed = findings(document)[code].fix.scenario.model_dump()
    assert problems(fixed) <= problems(document) - {code}


def test_the_page_gets_the_same_order_from_remembered_words(monkeypatch):
    document = tf(sources(300, 200), shuffle(99), sample(1, 2))
    expected = epochs(document)
    with remembering():
        assert epochs(document) == expected
        monkeypatch.setattr(philox, "_rounds", None)
        assert epochs(document) == expected

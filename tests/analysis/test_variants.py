import pytest

from shufflescope import Limits, Scenario, ScenarioError, simulate
from shufflescope.analysis.variants import in_framework, on_equal_terms
from shufflescope.core.meter import Meter
from shufflescope.document import to_document
from shufflescope.frameworks import FRAMEWORKS
from tests.support.scenarios import batch, op, shuffle, streamed, tf, torch


def scenario(document):
    return Scenario.model_validate(document)


@pytest.mark.parametrize(
    "seeded",
    [
        lambda seed: torch(9, seed=seed, shuffle=True),
        lambda seed: torch(9, shuffle=True, generator_seed=seed),
        lambda seed: torch(9, sampler={"kind": "distributed", "seed": seed}),
        lambda seed: tf(9, shuffle(3, seed), shuffle(9, seed + 1)),
    ],
)
def test_a_pinned_scenario_shares_every_kind_of_seed(seeded):
    assert on_equal_terms(scenario(seeded(1)), scenario(seeded(5))) == scenario(seeded(5))


def test_the_last_shuffles_correspond_and_a_missing_seed_stays_missing():
    pinned, current = tf(9, shuffle(2, 1), shuffle(3, 2)), tf(9, shuffle(9, 7), global_seed=4)
    assert on_equal_terms(scenario(pinned), scenario(current)) == scenario(tf(9, shuffle(2, 1), shuffle(3, 7)))


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (tf(12, shuffle(5, 7), batch(4)), torch(12, seed=7, batch_size=4, shuffle=True)),
        (
            tf(12, replicas=2),
            torch(12, seed=None, replicas=2, batch_size=None, sampler={"kind": "distributed", "shuffle": False}),
        ),
        (
            tf(12, shuffle(5, 7), batch(4), replicas=2, global_seed=1),
            torch(12, seed=7, replicas=2, batch_size=4, sampler={"kind": "distributed", "seed": 7}),
        ),
        (torch(12, seed=7, batch_size=4, shuffle=True), tf(12, shuffle(12, 7), batch(4))),
        (
            torch(12, seed=None, replicas=2, sampler={"kind": "distributed"}),
            tf(12, shuffle(12, 0), op("shard"), batch(1), replicas=2),
        ),
    ],
)
def test_another_framework_gets_the_data_the_batch_size_and_the_shuffling(given, expected):
    framework = FRAMEWORKS[scenario(expected).framework]
    assert to_document(in_framework(scenario(given), framework, Meter(Limits()))) == to_document(scenario(expected))


SPLITTING = [
    tf(20, shuffle(20), op("split", train=16), batch(4)),
    tf(20, batch(4), op("split", train=4)),
    torch({"size": 20, "split": {"train": 16}}, batch_size=4),
    streamed("huggingface", {"size": 20}, op("split", validation=4)),
]


@pytest.mark.parametrize("document", SPLITTING)
@pytest.mark.parametrize("name", FRAMEWORKS)
def test_another_framework_keeps_the_sizes_of_a_split_or_refuses(document, name):
    def switch():
        return in_framework(scenario(document), FRAMEWORKS[name], Meter(Limits()))

    if name == "webdataset":
        with pytest.raises(ScenarioError, match="validation would be lost"):
            switch()
    else:
        assert [len(stream.epochs[0].ids) for stream in simulate(switch()).streams] == [16, 4]

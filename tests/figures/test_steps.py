from itertools import chain

import pytest

from tests.frameworks.suites import recorded
from tests.support.scenarios import OPENING, OPENING_EPOCHS, batch, epochs, op, repeat, shuffle, tf, torch


def steps(client, scenario):
    return client.post("/ui/view", json={"scenario": scenario, "tab": "flow"}).raise_for_status().json()["steps"]


def ids(answer, frame, station):
    return [[answer["chips"][chip]["id"] for chip in item] for item in frame[station]]


def outputs(answer):
    """Each epoch's output, as it stands in the last frame."""
    found = {}
    for each in answer["outputs"][: answer["frames"][-1]["done"]]:
        found.setdefault(each["epoch"], []).append([answer["chips"][chip]["id"] for chip in each["chips"]])
    return list(found.values())


def test_the_draws_are_tensorflows(client):
    answer = steps(client, OPENING)
    drawn = [item[0] for frame in answer["frames"] for item in ids(answer, frame, "draw")]
    assert drawn == [row for epoch in OPENING_EPOCHS for step in epoch for row in step]
    assert outputs(answer) == OPENING_EPOCHS
    assert (
        answer["frames"][2]["sentence"] == "Row 9 is drawn out of 13, and row 1 fills the gap; row 9 goes to batch 1."
    )


@pytest.mark.parametrize(
    "scenario",
    [
        tf(12, shuffle(3), repeat(), batch(5)),
        tf(6, repeat(), shuffle(4), batch(4)),
        tf(12, batch(3), shuffle(2)),
        tf(60, shuffle(9), repeat(), batch(2)),
        tf(13, shuffle(5), op("shard"), batch(3, drop_remainder=True), replicas=2),
        torch(10, op("shuffle", buffer_size=4), dataset="datapipe", batch_size=3),
        torch(10, batch_size=3, shuffle=True),
        torch(10, batch_size=2, replicas=2, sampler={"kind": "distributed"}),
        torch(4, batch_size=3, sampler={"kind": "random", "replacement": True, "num_samples": 9}),
    ],
)
def test_the_last_frame_holds_the_runs_batches(client, scenario):
    assert outputs(steps(client, scenario)) == epochs(scenario)


@pytest.mark.sample(1)
@pytest.mark.parametrize("suite", ["tf-full", "pytorch"])
def test_a_row_is_never_in_two_places(client, suite):
    small = [scenario for scenario, real in recorded(suite) if "error" not in real and scenario["data"]["size"] <= 24]
    stepped = [answer for scenario in small[:75] if (answer := steps(client, scenario))["frames"]]
    assert len(stepped) > 20
    for answer in stepped:
        for frame in answer["frames"]:
            items = chain(*(frame[name] for name in ("input", "buffer", "draw", "batch")))
            chips = list(chain(*items, *(each["chips"] for each in answer["outputs"][: frame["done"]])))
            assert len(chips) == len(set(chips))
    assert all(any(frame["draw"] for frame in answer["frames"]) for answer in stepped)


@pytest.mark.parametrize(
    ("scenario", "words"),
    [
        (tf(101, shuffle(4)), "too large"),
        (tf(20, repeat(), shuffle(500)), "too large"),
        (tf(5), "Nothing shuffles"),
        (tf({"size": 8, "files": 4}, shuffle(4), op("interleave", cycle_length=2)), "Only the files"),
    ],
)
def test_it_says_where_it_cannot_step(client, scenario, words):
    assert words in steps(client, scenario)["why_not"]

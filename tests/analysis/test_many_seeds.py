import json

import numpy as np
import pytest

from tests.support.page import unpack
from tests.support.scenarios import batch, op, shuffle, tf, torch


def parts(client, scenario):
    return [json.loads(line) for line in client.post("/ui/seeds", json={"scenario": scenario}).iter_lines()]


def chances(answer):
    """By place and row."""
    return unpack(answer["plots"]["landings"]["figure"]["data"][0]["customdata"])


def exact(size, buffer):
    """A row waits from the draw before which it is read, and each draw takes one of those that wait."""
    found = np.zeros((size, size))
    for row in range(size):
        waits = 1.0
        for place in range(max(row - buffer + 1, 0), size):
            found[place, row] = waits / min(buffer, size - place)
            waits -= found[place, row]
    return found


@pytest.mark.parametrize(
    "scenario",
    [
        lambda size: tf(20, shuffle(size), batch(3)),
        lambda size: tf(20, shuffle(size, None)),
        lambda size: tf(20, shuffle(size, None), global_seed=3),
    ],
    ids=["seeded", "unseeded", "global seed"],
)
@pytest.mark.parametrize("buffer", [1, 5, 20])
def test_one_shuffle_has_the_exact_distribution(client, scenario, buffer):
    answer, expected = parts(client, scenario(buffer))[-1], exact(20, buffer)
    assert answer["status"] == "The first epoch was run 1,000 times, each with other random seeds."
    assert not chances(answer)[expected == 0].any()
    assert (np.abs(chances(answer) - expected) <= 4.5 * np.sqrt(expected * (1 - expected) / 1000) + 0.002).all()
    assert np.abs(chances(answer) - exact(20, buffer % 20 + 3)).max() > 0.05  # so the bounds can tell buffers apart


@pytest.mark.full
def test_a_sampler_is_flat_and_shuffled_batches_or_files_keep_their_blocks(client):
    assert np.abs(chances(parts(client, torch(20, shuffle=True))[-1]) - 0.05).max() < 0.035
    in_step = (np.arange(20)[:, None] - np.arange(20)) % 5 == 0
    files = tf({"size": 20, "files": 4}, shuffle(4), op("interleave", cycle_length=1))
    for scenario in (tf(20, batch(5), shuffle(4)), files):
        assert ((chances(parts(client, scenario)[-1]) > 0) == in_step).all()


@pytest.mark.full
def test_large_data_is_binned_and_says_how_many_seeds_it_got(client):
    answers = parts(client, tf(1_000_000, shuffle(50_000), batch(64)))
    assert answers[0]["status"].startswith("Shuffled 1 of ")
    assert "Data this large gets fewer runs." in answers[-1]["status"]
    assert answers[-1]["plots"]["landings"]["reduced"] == "A cell is 10,000 rows by 10,000 places."
    assert chances(answers[-1]).sum(0) == pytest.approx(np.ones(100), abs=1e-4)
    assert answers[-1]["reach"][-1] == "Rows 990,000 to 999,999 came within places 940,001 to 1,000,000."


def test_rows_that_never_come_are_named(client):
    assert parts(client, tf({"size": 5, "start": 1}, op("take", count=2)))[-1]["reach"][1:3] == [
        "Row 2 always came at place 2.",
        "Row 3 never came.",
    ]

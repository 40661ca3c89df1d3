from itertools import combinations
from statistics import mean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shufflescope.analysis.chance import Chance
from tests.support.scenarios import OPENING, OPENING_EPOCHS, batch, repeat, run, shuffle, sorted_classes, take, tf


def test_displacement_of_tensorflows_own_order():
    rows = [[row for step in epoch for row in step] for epoch in OPENING_EPOCHS]
    expected = mean(abs(position - row) for epoch in rows for position, row in enumerate(epoch, start=1))
    assert run(OPENING).metrics.mean_displacement == pytest.approx(expected)


def test_nothing_moves_when_nothing_reorders():
    assert run(tf(50, take(17), repeat(2), batch(4), repeat())).metrics.mean_displacement == 0


def test_rows_still_in_the_buffer_are_ranked():
    # The first row that TensorFlow draws is row 9, which has eight rows before it.
    assert run(tf({"size": 13, "start": 1}, shuffle(13), take(1), epochs=1)).metrics.mean_displacement == 8


def test_a_full_shuffle_moves_rows_a_third_of_the_way():
    assert run(tf(30_000, shuffle(30_000))).metrics.mean_displacement == pytest.approx(10_000, rel=0.02)


def test_epoch_correlation_is_spearmans():
    before, after = (np.argsort([row for step in epoch for row in step]) for epoch in OPENING_EPOCHS[1:])
    assert run(OPENING).metrics.epoch_correlation == pytest.approx(np.corrcoef(before, after)[0, 1])
    assert run(tf(20, shuffle(20, reshuffle_each_iteration=False))).metrics.epoch_correlation == 1


def test_class_measures_of_sorted_and_of_shuffled_rows():
    data = sorted_classes(10_000, 10)
    unshuffled, shuffled = run(tf(data, batch(500))).metrics, run(tf(data, shuffle(10_000), batch(20))).metrics
    assert unshuffled.class_mix == pytest.approx(0.1)
    assert unshuffled.class_drift == pytest.approx(0.9 - 0.036, abs=0.002)
    assert shuffled.class_mix == pytest.approx(1, abs=0.02)
    assert shuffled.class_drift < 0.01


def test_given_labels_measure_like_sorted_classes():
    given = {"size": 40, "labels": {"values": [name for name in ("a", "b", 3, "3") for _ in range(10)]}}
    pipeline = shuffle(5), batch(4)
    assert run(tf(given, *pipeline)).metrics.class_mix == run(tf(sorted_classes(40, 4), *pipeline)).metrics.class_mix


def test_measures_without_meaning_are_null():
    assert set(run(tf(sorted_classes(5, 2), take(0), batch(2))).metrics.model_dump().values()) == {None}
    assert run(tf(sorted_classes(5, 2))).metrics.class_mix is None
    assert run(tf(5, epochs=1)).metrics.epoch_correlation is None


@given(st.lists(st.integers(0, 4), min_size=1, max_size=3).filter(any), st.integers(1, 12))
def test_chance_equals_the_mean_over_every_sample(sizes, rows):
    labels = [label for label, size in enumerate(sizes) for _ in range(size)]
    rows = min(rows, len(labels))
    samples = list(combinations(labels, rows))
    distances = [
        sum(abs(s.count(label) / rows - n / len(labels)) for label, n in enumerate(sizes)) / 2 for s in samples
    ]
    chance = Chance(np.array(sizes))
    assert chance.distinct(rows) == pytest.approx(mean(len(set(sample)) for sample in samples))
    assert chance.distance(rows) == pytest.approx(mean(distances), abs=1e-9)


def test_chance_keeps_its_precision_on_huge_data():
    assert Chance(np.full(1000, 10**9)).distinct(64) == pytest.approx(1000 * (1 - 0.999**64), rel=1e-6)

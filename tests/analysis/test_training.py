"""The stand-in model: that it is trained rightly, on the right steps, and shows what an order costs."""

import json
from dataclasses import replace

import numpy as np
import pytest

from shufflescope import Limits
from shufflescope.analysis.training import cost_of, digits, network, words
from shufflescope.analysis.training.steps import MAX_ROWS, MAX_STEPS, full_shuffles, steps_of
from shufflescope.core.meter import Meter
from tests.frameworks import training as against_pytorch
from tests.support.scenarios import batch, measured, op, shuffle, sorted_classes, take, tf, torch

SORTED = sorted_classes(1000, 100)


def cost(document):
    return cost_of(measured(document), Meter(Limits()))


def test_the_digits_are_all_there_and_no_held_out_image_is_trained_on():
    pixels, labels = digits.load()
    assert pixels.shape == (1797, 64)
    assert np.bincount(labels).tolist() == [178, 182, 177, 183, 181, 182, 181, 179, 174, 180]
    classes = measured(tf(sorted_classes(5000, 7), batch(50), epochs=1)).run.storage.classes
    images = digits.images_of(np.arange(5000), classes)
    assert images.max() < digits.TRAINING
    assert (labels[images] == np.arange(5000) * 7 // 5000 * 10 // 7).all()


def test_the_gradients_are_those_of_the_loss():
    random = np.random.default_rng(0)
    weights = [each + random.normal(0, 0.1, each.shape) for each in network.initial_weights(1)]
    pixels, labels, shares = random.random((1, 5, 64)), random.integers(10, size=5), random.random(5)

    def loss():
        logits = network.forward(weights, pixels)[1][0]
        return shares @ (np.log(np.exp(logits).sum(1)) - logits[range(5), labels])

    for each, gradient in zip(weights, network.gradients(weights, pixels, np.eye(10)[labels], shares), strict=True):
        for place in random.choice(each.size, 10):
            each.flat[place] += 1e-6
            above = loss()
            each.flat[place] -= 2e-6
            assert gradient.flat[place] == pytest.approx((above - loss()) / 2e-6, abs=1e-6)


def test_two_replicas_train_as_they_do_in_pytorch():
    real = json.loads(against_pytorch.RECORDED.read_text())
    assert np.abs(against_pytorch.our_logits() - real["logits"]).max() < against_pytorch.TOLERANCE
    assert cost(against_pytorch.SCENARIO).accuracy == pytest.approx(real["accuracy"], abs=0.003)


def test_each_replica_weighs_the_same_however_short_its_batch():
    steps = steps_of(measured(tf(sorted_classes(3, 3), op("shard"), batch(2), replicas=2, epochs=1)).run)
    assert dict(zip(steps.rows[0], steps.weights[0], strict=True)) == {0: 0.25, 2: 0.25, 1: 0.5}


def test_accuracy_rises_with_the_buffer_and_a_pre_shuffle_does_as_well_as_a_full_one():
    small, medium, full = (cost(tf(SORTED, shuffle(size), batch(4))) for size in (10, 100, 1000))
    low, high = full.full_shuffle
    assert small.accuracy < medium.accuracy < full.accuracy
    assert small.accuracy <= low - 0.4
    assert [words.is_worse(each) for each in (small, medium, full)] == [True, True, False]
    assert low - 0.05 <= cost(tf(SORTED | {"preshuffle_seed": 0}, shuffle(10), batch(4))).accuracy <= high + 0.05


def test_sound_pipelines_are_not_called_worse():
    assert not any(words.is_worse(cost(torch(SORTED, shuffle=True, batch_size=4, seed=seed))) for seed in range(20))


def test_unshuffled_classes_are_learnt_and_forgotten():
    by_digit = cost(tf(sorted_classes(1000, 10), batch(4), epochs=1)).by_digit
    assert (by_digit.max(0) > 0.9).all()
    assert by_digit[-1, -1] > 0.9 > 0.2 > by_digit[-1, :5].max()


def test_a_long_run_is_thinned_over_its_whole_length_and_says_so():
    found = cost(tf(sorted_classes(200_000, 10), batch(50), epochs=2))
    assert found.steps.rows.shape == (MAX_STEPS, MAX_ROWS)
    assert found.steps.rows[-1].min() >= 199_800
    assert found.checked_at[-1] == 8000
    assert words.caveats(found) == [
        "Thinned to 2,000 of 8,000 batches, spread over the run.",
        "Each batch was thinned to 32 of its up to 50 rows.",
    ]
    assert words.caveats(cost(tf(SORTED, batch(4)))) == []


@pytest.mark.parametrize(
    ("pipeline", "rows"),
    [([op("split", train=60), batch(4)], 60), ([take(30), batch(4)], 30), ([batch(7)], 100)],
)
def test_a_full_shuffle_has_the_same_rows_as_often(pipeline, rows):
    measures = measured(tf(sorted_classes(100, 10), *pipeline))
    steps = steps_of(measures.run)
    first, second = full_shuffles(measures, steps, 2)[:, steps.weights > 0]
    assert np.bincount(first).tolist() == [3] * rows
    assert (first != second).any()


def test_a_leak_flatters_validation_and_a_clean_split_shows_none():
    def split(**more):
        return cost(tf(sorted_classes(100, 10), shuffle(100, **more), op("split", train=80), batch(4), epochs=20))

    assert split().leak.seen[-1] > split().leak.true[-1] + 0.04
    assert "Validation would show" in words.summary(split())
    assert split(reshuffle_each_iteration=False).leak is None


def test_a_gap_that_luck_has_turned_round_is_not_put_down_to_the_leak():
    leaking = cost(tf(sorted_classes(100, 10), shuffle(100), op("split", train=80), batch(4)))
    unlucky = replace(leaking, leak=replace(leaking.leak, seen=leaking.leak.true - 0.05))
    assert words.summary(unlucky).endswith("memorises too little for the leak to show.")


@pytest.mark.parametrize(
    ("scenario", "result", "supposed"),
    [
        (tf(50), "no classes", 10),
        (tf(4), "no classes", 4),
        (tf(sorted_classes(9, 1)), "same class", None),
        (tf(SORTED, take(0)), "delivers nothing", None),
    ],
)
def test_the_tab_says_why_nothing_can_be_trained(client, scenario, result, supposed):
    answer = client.post("/ui/training", json={"scenario": scenario}).json()
    assert result in answer["result"]
    assert (answer["supposed_classes"], answer["plots"]) == (supposed, {})


def test_a_run_too_short_to_learn_is_not_called_as_good_as_a_full_shuffle():
    assert words.result(cost(tf(sorted_classes(20, 10), shuffle(20), batch(4)))).startswith("In 15 batches even a")

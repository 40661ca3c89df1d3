import random
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shufflescope import ScenarioError
from shufflescope.core.limits import Limits
from shufflescope.core.meter import Meter
from shufflescope.document import from_document
from shufflescope.frameworks.pytorch.engine.samplers import _multinomial
from shufflescope.frameworks.pytorch.engine.shuffler import shuffle
from tests.support.scenarios import epochs, op, run, torch


def test_the_first_batches_of_5000_rows_with_seed_3355_are_real_torchs():
    first, second = epochs(torch(5000, seed=3355, epochs=2, batch_size=16, shuffle=True))
    assert first[0] == [2088, 3823, 2857, 3155, 4599, 179, 4679, 1026, 4106, 1882, 3168, 2446, 2177, 621, 251, 3415]
    assert second[0] == [3457, 812, 37, 4982, 3661, 2219, 1051, 3963, 4886, 3447, 2410, 1129, 4205, 4489, 2295, 2982]


def test_draws_from_2_to_the_28_rows_are_real_torchs():
    sampler = {"kind": "random", "replacement": True, "num_samples": 3}
    assert epochs(torch(2**28, seed=1, batch_size=3, sampler=sampler))[0] == [[43305060, 62214065, 35757632]]


@given(
    st.sampled_from([0, 1, 2, 9, 64, 700, 20_000]),
    st.sampled_from([1, 2, 3, 64, 500, 10**9]),
    st.integers(0, 2**63 - 1),
)
def test_the_shuffler_equals_a_plain_buffer_under_pythons_generator(count, buffer_size, seed):
    generator, buffer, expected = random.Random(seed), list(range(min(count, buffer_size))), []
    for item in range(len(buffer), count):
        slot = generator.randrange(len(buffer))
        expected.append(buffer[slot])
        buffer[slot] = item
    expected += [buffer.pop(generator.randrange(left)) for left in range(len(buffer), 0, -1)]
    assert shuffle(count, buffer_size, seed, Meter(Limits())).tolist() == expected


@pytest.mark.parametrize("of_source", [[0.1, 0.7, 0.3], [0, 1 / 3, 0], [1 / 7, 0, 1e-9], [1e15, 1e-320, 1]])
def test_weighted_draws_equal_a_plain_search_even_at_ties(of_source):
    weights = np.repeat(of_source, [3000, 7, 500])
    running = np.cumsum(weights) / np.cumsum(weights)[-1]
    uniforms = np.concatenate([[0], running, np.nextafter(running, 0), np.nextafter(running, 1), running * 0.999])
    uniforms = uniforms[uniforms < 1]
    drawn = _multinomial(weights, len(uniforms), SimpleNamespace(uniform=lambda count: uniforms), Meter(Limits()))
    assert drawn.tolist() == np.searchsorted(running, uniforms).tolist()


@pytest.mark.parametrize(
    ("settings", "exact"),
    [
        ({"shuffle": True}, False),
        ({"shuffle": True, "generator_seed": 1}, True),
        ({"shuffle": False}, True),
        ({"sampler": {"kind": "distributed"}}, True),
        ({"sampler": {"kind": "random"}, "generator_seed": 1}, False),
    ],
)
def test_without_a_global_seed_only_what_does_not_use_it_is_exact(settings, exact):
    assert run(torch(9, seed=None, **settings)).exact == exact


@pytest.mark.parametrize(
    ("document", "loc"),
    [
        (torch(5, shuffle=True, sampler={"kind": "random"}), ["loader", "shuffle"]),
        (torch(5, dataset="iterable", shuffle=True), ["loader", "shuffle"]),
        (torch(5, dataset="datapipe", sampler={"kind": "random"}), ["loader", "sampler"]),
        (torch(5, persistent_workers=True), ["loader", "persistent_workers"]),
        (torch(5, batch_size=None, drop_last=True), ["loader", "drop_last"]),
        (torch(5, sampler={"kind": "balanced"}), ["loader", "sampler"]),
        (torch(5, sampler={"kind": "sorted"}), ["loader", "sampler", "kind"]),
        (torch(5, sampler={"kind": "weighted"}), ["loader", "sampler", "weights"]),
        (torch(5, sampler={"kind": "weighted", "weights": [1, 2]}), ["loader", "sampler", "weights"]),
        (torch(5, seed=None, seed_by_epoch=True), ["loader", "seed_by_epoch"]),
        (torch(5, seed_by_epoch=True, reseed_each_epoch=True), ["loader", "seed_by_epoch"]),
        (torch(5, cycle=True) | {"restart": {"epoch": 0, "step": 1, "restore": "state"}}, ["restart", "restore"]),
        (torch(5, sampler={"kind": "random", "num_samples": 0}), ["loader", "sampler", "num_samples"]),
        (torch(5, seed=None, reseed_each_epoch=True), ["loader", "reseed_each_epoch"]),
        (torch(5, op("shuffle")), ["pipeline", 0]),
        (torch(5, op("repeat")), ["pipeline", 0, "op"]),
        (torch(5, op("sharding_filter"), op("sharding_filter"), dataset="datapipe"), ["pipeline", 1]),
        (torch(5) | {"steps_per_epoch": 2}, ["steps_per_epoch"]),
        (torch(5, batch_size=2) | {"framework": "tf.data"}, ["loader"]),
    ],
)
def test_what_dataloader_refuses_is_refused_at_its_field(document, loc):
    with pytest.raises(ScenarioError) as caught:
        from_document(document)
    assert caught.value.detail[0]["loc"] == loc

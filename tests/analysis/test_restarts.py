"""`bad-restart`, on runs that are written out by hand. Each framework's tests have real ones."""

import numpy as np
import pytest

from shufflescope import Limits
from shufflescope.analysis.findings.restart import bad_restart
from shufflescope.analysis.measures import Measures
from shufflescope.core.arrays import NO_INTS
from shufflescope.core.data import Data
from shufflescope.core.intent import Intent
from shufflescope.core.items import Items
from shufflescope.core.meter import Meter
from shufflescope.core.restart import spliced
from shufflescope.core.run import IteratorSpan, Run, Stream, one_pass
from shufflescope.core.scenario import Restart
from shufflescope.core.storage import Storage
from tests.support.scenarios import batch, run, shuffle, tf


def stream(text):
    epochs = [one_pass(Items(np.array(list(map(int, each)), np.int64)).batch(2, False)) for each in text.split(" ")]
    return Stream("train", 0, epochs, [IteratorSpan(range(at, at + 1), NO_INTS, 1) for at in range(len(epochs))])


@pytest.mark.parametrize(
    ("unbroken", "step", "resumed", "said"),
    [
        ("01234567 76543210", 2, "3210", None),
        ("01234567 76543210", 0, "13570246", None),
        ("012345 765432", 0, "135702", None),  # a fresh order drops other rows
        ("01234567 01234567", 2, "4567", None),
        ("01234567 76543210", 2, "4567", "4 rows come too often and 4 too seldom"),
        ("01234567 76543210", 1, "76543210", "2 rows come too often"),
        ("01234567 76543210", 3, "", "2 rows come too seldom"),
        ("01234567 76543210", 0, "01234567", "epoch 1's order comes back"),
    ],
)
def test_a_restart_in_the_second_epoch(unbroken, step, resumed, said):
    whole = Run(Storage(Data(size=8), Meter(Limits())), [stream(unbroken)], Intent(batch_rows=2), "")
    broken = spliced(whole, [stream(resumed)], Restart(epoch=1, step=step, restore="skip"))
    observed = bad_restart.check(Measures(broken))
    assert (observed and observed.message) == (said and f"After the restart, {said}.")


def test_fresh_says_that_it_leaves_out_an_order_that_a_restart_brings_back():
    document = tf(24, shuffle(24), batch(4), restart={"epoch": 1, "step": 3, "restore": "skip"})
    fresh = next(each for each in run(document).questions if each.question == "fresh")
    assert fresh.answer == "yes"
    assert "The restart brings back the order of epoch 1" in fresh.message

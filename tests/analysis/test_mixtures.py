"""The rules about several sources."""

import numpy as np
import pytest

from shufflescope import Limits
from shufflescope.analysis.findings import RULES
from shufflescope.analysis.measures import Measures
from shufflescope.core.arrays import NO_INTS
from shufflescope.core.data import Data
from shufflescope.core.intent import Intent, Mixture, Reason
from shufflescope.core.items import Items
from shufflescope.core.meter import Meter
from shufflescope.core.run import Epoch, IteratorSpan, Run, Stream
from shufflescope.core.storage import Storage
from tests.support.scenarios import batch, findings, problems, run, shuffle, sourced, tf

WEB_AND_CODE = sourced(web=1800, code=200)


def in_turns(web, code, **mixture):
    """One epoch of 100 rows of web and 5 of code, by hand. The two lists count on through their source's passes."""
    web, code = np.array(web), np.array(code)
    order = np.argsort(np.concatenate([2 * np.arange(len(web)), 2 * np.arange(len(code)) + 1]))
    rows, passes = np.concatenate([web % 100, 100 + code % 5])[order], np.concatenate([web // 100, code // 5])[order]
    epoch = Epoch(Items(rows, (np.arange(0, len(rows) + 1, 10),)), passes)
    steps = (None,) if mixture.get("ends_with_first") or len(web) == 100 else (epoch.steps,)
    stream = Stream("train", 0, [epoch], [IteratorSpan(range(1), NO_INTS, int(steps == (None,)))])
    intent = Intent(batch_rows=10, mixture=Mixture((0.5, 0.5), Reason("the join", 0), **mixture))
    storage = Storage(Data.model_validate(sourced(web=100, code=5)), Meter(Limits()))
    return Measures(Run(storage, [stream], intent, "by hand", steps))


def said(measures):
    found = {rule.code: each.message for rule in RULES if (each := rule.check(measures))}
    del found["not-shuffled"]
    return found


def test_a_repeated_source_raises_nothing_else_and_moves_no_row():
    measures = in_turns(range(40), range(40))
    assert said(measures) == {
        "source-repeated": "code is seen 8 times in each epoch, and web 0.4 times. In 1 epoch, 60% of web never comes."
    }
    assert measures.displacement_range == (0, 0)


def test_passes_of_one_source_can_still_mix():
    assert "passes-mix" in said(in_turns(range(40), [0, 5, 1, 2, 3, 4, *range(6, 40)]))


def test_a_source_that_runs_out_is_named():
    assert said(in_turns(range(100), range(10)))["mixture-drift"] == (
        "code has 50% of the weights, but none of it comes after 18% of epoch 1."
    )


def test_a_join_that_stops_early_misses_rows():
    assert said(in_turns(range(5), range(5), ends_with_first=True)) == {
        "rows-missed": "Epoch 1 lacks 95 of the 105 rows. That is 95% of web. "
        "the join stops when the first source runs out."
    }


def test_concatenated_sources_come_in_blocks():
    message = findings(tf(WEB_AND_CODE, shuffle(20), batch(10)))["mixture-drift"].message
    assert message.startswith("code has 10% of the rows, but 9")
    assert message.endswith("% of the last tenth of epoch 1.")
    assert run(tf(WEB_AND_CODE, shuffle(2000), batch(10))).verdict == "sound"


@pytest.mark.parametrize("sizes", [(2, 2), (5, 1), (10, 10), (57, 3), (300, 12)])
def test_luck_raises_no_drift_in_a_full_shuffle(sizes, sample):
    data = sourced(web=sizes[0], code=sizes[1])
    for seed in range(sample.either(5, 200)):
        assert not problems(tf(data, shuffle(data["size"], seed), batch(2)))

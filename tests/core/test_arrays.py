"""The short cuts that long arrays take give what plain Python does."""

from collections import Counter

import numpy as np
import pytest

from shufflescope.core.arrays import ranges, repeated


@pytest.mark.parametrize("starts", [[7, 4007, 4007], [7, 4007, 4008], [4000, 0, 0], [2**70, *[2**70 + 4000] * 2]])
def test_ranges_follow_each_other_whether_or_not_they_adjoin(starts):
    sizes = [4000, 0, 3000]
    expected = [each for start, size in zip(starts, sizes, strict=True) for each in range(start, start + size)]
    assert ranges(np.array(starts), np.array(sizes)).tolist() == expected


@pytest.mark.parametrize("least", [0, 2**31 - 5000, 2**31 - 4999, 2**62, -(2**40)])
def test_repeated_values_keep_their_width(least):
    values = least + np.append(np.random.default_rng(0).integers(5000, size=9000), [4999, 4999])
    before, found = values.tolist(), repeated(values)
    assert found.tolist() == sorted((Counter(before) - Counter(set(before))).elements())
    assert found.dtype == np.int64
    assert values.tolist() == before

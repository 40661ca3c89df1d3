"""The quick ways to count copies, against the plain ones."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from shufflescope.analysis.positions import twice_in_a_step
from shufflescope.core.arrays import occurrences_of, splits_of
from shufflescope.core.items import Items
from shufflescope.core.run import one_pass

# The last is another row than 1, though its low 32 bits are the same.
ROWS = st.sampled_from([0, 1, 2, 3, 4, 5, 2**32 + 1])


@given(st.lists(st.lists(ROWS, min_size=3, max_size=3) | st.lists(ROWS, min_size=1, max_size=4), min_size=1))
def test_rows_that_share_a_batch_with_their_copy_are_found(batches):
    epoch = one_pass(Items(np.concatenate(batches), (splits_of(np.array([len(each) for each in batches])),)))
    is_twice = [batch.count(row) > 1 for batch in batches for row in batch]
    assert twice_in_a_step(epoch).tolist() == np.flatnonzero(is_twice).tolist()


@given(st.lists(st.integers(0, 30), min_size=1), st.lists(st.integers(0, 9), min_size=1))
def test_occurrences_are_counted_among_dense_and_sparse_values(wanted, values):
    assert occurrences_of(np.array(wanted), np.array(values)).tolist() == [values.count(each) for each in wanted]

import numpy as np
import pytest

from shufflescope import Limits
from shufflescope.core.data import Data
from shufflescope.core.meter import Meter
from shufflescope.core.storage import Storage

SOURCES = [{"name": "web", "size": 7, "files": 3}, {"name": "code", "size": 2, "files": 4}, {"name": "x", "size": 5}]


@pytest.mark.parametrize("seed", [None, 3])
def test_each_source_is_stored_and_cut_into_files_by_itself(seed):
    storage = Storage(Data(size=14, sources=SOURCES, preshuffle_seed=seed), Meter(Limits()))
    files = []
    for start, source in zip([0, 7, 9], SOURCES, strict=True):
        rows = np.arange(source["size"]) if seed is None else np.random.RandomState(seed).permutation(source["size"])
        files += np.array_split(rows + start, source.get("files", 1))
    assert storage.rows_at(np.arange(14)).tolist() == np.concatenate(files).tolist()
    assert storage.file_sizes(np.arange(8)).tolist() == [len(each) for each in files]
    assert [set(storage.files_of(rows)) <= {number} for number, rows in enumerate(files)] == [True] * 8
    assert storage.sources_of(np.arange(14)).tolist() == [0] * 7 + [1] * 2 + [2] * 5

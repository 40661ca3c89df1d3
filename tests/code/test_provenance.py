"""Rows stay traced through calls and syntax that have no model, so that `apart` is never "yes" by losing them."""

import pytest

from tests.code import test_pytorch, test_tfdata
from tests.support.code import answers, import_code, script

START = """
import copy, functools, itertools, pickle
import keras, numpy as np, pandas as pd, scipy.sparse
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import normalize
import lib
data = {}
"""
SPLIT = "train, held = train_test_split(data, random_state=0)"
FIT = "keras.Sequential().fit(train{0}, train{1}, validation_data=(held{0}, held{1}), epochs=3)"
KINDS = {
    "array": ("np.load('rows.npy')", FIT.format("", "[:, 0]")),
    "table": ("pd.read_csv('rows.csv')", FIT.format("[['a', 'b']]", "['y']")),
}
of_each_kind = pytest.mark.parametrize("kind", KINDS)


def asked(kind, *lines, load=None):
    usual, fit = KINDS[kind]
    return answers(import_code(script(START.format(load or usual), *lines, fit)))


@of_each_kind
@pytest.mark.parametrize(
    "both",
    [
        "np.row_stack((train, held))",
        "np.block([[train], [held]])",
        "scipy.sparse.vstack([train, held]).toarray()",
        "pd.DataFrame(np.r_[train, held])",
        "pd.DataFrame(data=np.vstack([train, held]))",
        "pd.concat({'a': train, 'b': held})",
        "np.array(list(itertools.chain(train, held)))",
        "np.array([row for part in (train, held) for row in part])",
        "functools.reduce(np.append, [train, held])",
        "normalize(train) + normalize(held)",
        "np.concatenate([train, lib.more_rows()]).round()",
    ],
)
def test_training_rows_that_may_take_in_the_validation_are_not_apart(kind, both):
    assert asked(kind, SPLIT, f"train = {both}")["apart"] == "not-checked"


WAYS = [
    "{}.dropna()",
    "{}.nlargest(9, 'a')",
    "{}.T.T",
    "{}[None][0]",
    "{}" + ".round()" * 9,
    "np.round({}, 2)",
    "np.eye(3)[0] * np.log({})",
    "normalize(X={})",
    "np.column_stack(({0}, {0}))",
    "np.array_split({}, 2)[0]",
    "copy.deepcopy(np.log({}))",
    "np.array([{0}[at] * 2 for at in range(len({0}))])",
]


@of_each_kind
@pytest.mark.parametrize("way", WAYS)
def test_a_validation_that_is_made_from_all_rows_is_not_apart(kind, way):
    assert asked(kind, SPLIT, f"held = {way.format('data')}")["apart"] != "yes"


@pytest.mark.parametrize(
    "way",
    [
        *WAYS,
        "keras.utils.pad_sequences({}, maxlen=train.shape[1])",
        "keras.utils.pad_sequences({}, maxlen=max(len(row) for row in train))",
        "(np.log({}) - train.mean(0)) / train.std(0)",
        "pd.DataFrame(normalize({}), columns=train.columns)",
    ],
)
def test_parts_that_go_the_same_way_each_by_itself_stay_apart(way):
    assert asked("array", SPLIT, f"train, held = {way.format('train')}, {way.format('held')}")["apart"] == "yes"


@pytest.mark.parametrize("load", ["pd.read_csv('rows')", "pd.read_excel('rows')", "pickle.load(open('rows', 'rb'))"])
@pytest.mark.parametrize("picks", ["data.query('a > 0'), data.query('a > 5')", "np.log(data), np.flip(data)"])
def test_two_picks_from_one_table_may_overlap_however_it_was_loaded(load, picks):
    assert asked("table", f"train, held = {picks}", load=load)["apart"] == "not-checked"


@pytest.mark.parametrize("load", ["np.load('rows.npz')", "pd.read_excel('rows', sheet_name=None)"])
def test_the_entries_of_an_archive_stay_apart(load):
    assert asked("array", "train, held = np.log(data['a']), np.log(data['b'])", load=load)["apart"] == "yes"


def test_columns_of_a_cleaned_table_stay_paired():
    found = asked("table", SPLIT, "train, held = train.dropna(), held.dropna()")
    assert (found["apart"], found["paired"]) == ("yes", "yes")


@pytest.mark.parametrize("fill", ["buffer[:50] = {}[:50]", "for at in range(500):\n    buffer[at] = np.log({}[at])"])
@pytest.mark.parametrize(("source", "apart"), [("held", "not-checked"), ("train", "yes")])
def test_an_array_holds_the_rows_that_it_is_filled_with(fill, source, apart):
    assert asked("array", SPLIT, "buffer = np.zeros((500, 3))", fill.format(source), "train = buffer")["apart"] == apart


def test_values_that_are_mended_in_place_keep_their_rows():
    mend = "for at in range(500):\n    held[at] = held[at] - train.mean()"
    assert asked("array", SPLIT, mend)["apart"] == "yes"


def test_two_filters_of_one_list_may_overlap():
    picks = "train, held = [row for row in data if row[0] < 5], [row for row in data if row[0] > 2]"
    assert asked("array", picks, load="pickle.load(open('rows', 'rb'))")["apart"] == "not-checked"


@pytest.mark.parametrize(
    ("train", "held", "apart"),
    [
        ("['a', 'b']", "['b']", "not-checked"),
        ("['a', 'b']", "'b'", "not-checked"),
        ("['a', 'b']", "['c']", "yes"),
        ("files", "files[:2]", "not-checked"),
    ],
)
def test_lists_of_record_files_are_apart_only_without_a_common_name(train, held, apart):
    read = "tf.data.TFRecordDataset({}).shuffle(9).batch(8)".format
    code = script(test_tfdata.START, "files = sorted(glob.glob('*'))", test_tfdata.fit(read(train), read(held)))
    assert answers(import_code(code))["apart"] == apart


@pytest.mark.parametrize(("held", "apart"), [("rows", "not-checked"), ("np.load('other.npy')", "yes")])
def test_datasets_that_compute_their_places_in_one_array_may_overlap(held, apart):
    own = f"""
    class Part(Dataset):
        def __init__(self, rows, start, count):
            self.rows, self.start, self.count = rows, start, count
        def __len__(self):
            return self.count
        def __getitem__(self, index):
            return self.rows[self.start + index]
    rows = np.load('rows.npy')
    train, val = Part(rows, 0, 800), Part({held}, 700, 300)
    """
    assert answers(import_code(script(test_pytorch.START, own, test_pytorch.BOTH)))["apart"] == apart


@pytest.mark.parametrize(
    ("kind", "change"),
    [
        ("array", "held = held + train.mean()"),
        ("array", "held[np.isnan(held)] = np.load('means.npy')"),
        ("table", "train = pd.DataFrame({'a': train['a'], 'b': 1.0, 'y': train['y']})"),
    ],
)
def test_statistics_and_constants_bring_no_rows(kind, change):
    found = asked(kind, SPLIT, change)
    assert (found["apart"], found["paired"]) == ("yes", "yes")


@pytest.mark.parametrize("take", ["train, held = data", "train, held = data[0], data[1]"])
def test_the_items_of_a_saved_pair_stay_apart(take):
    assert asked("array", take, load="np.load('pair.npy')")["apart"] == "yes"


def test_columns_that_are_cleaned_in_different_ways_may_not_be_paired():
    fit = "keras.Sequential().fit(data.dropna(subset=['a'])[['a']], data.dropna(subset=['y'])['y'], epochs=3)"
    assert answers(import_code(script(START.format("pd.read_csv('rows')"), fit)))["paired"] == "not-checked"


def test_rows_that_are_too_far_back_to_be_traced_are_not_apart():
    long_way = "train = normalize([train, held])" + "\ntrain = train.round()" * 300
    assert asked("array", SPLIT, long_way)["apart"] == "not-checked"


@pytest.mark.parametrize(("then", "paired"), [("", "not-checked"), (".reset_index(drop=True)", "no")])
def test_pandas_joins_columns_by_their_index_while_they_have_it(then, paired):
    join = f"data = pd.concat([data['a'].sample(frac=1){then}, data['y']], axis=1)"
    assert asked("table", join, SPLIT)["paired"] == paired

"""Which rows a script holds: their pairs, their copies, its folds, and the public datasets."""

import pytest

from tests.code import test_pytorch, test_tfdata
from tests.code.test_pytorch import BOTH, TABLE, TRAIN
from tests.code.test_tfdata import fit
from tests.support.code import answers, import_code, outcome, script

SKLEARN = """
from sklearn.model_selection import KFold, StratifiedKFold, train_test_split
from sklearn.utils import resample, shuffle
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.under_sampling import RandomUnderSampler
"""
SPLIT = "\nx, xv, y, yv = train_test_split(x, y, random_state=0)" + fit("x, y", "(xv, yv)")
FOLDS = """
for a, b in {}.split(x, y):
    model = keras.Sequential()
    model.fit(x[a], y[a], validation_data=(x[b], y[b]), epochs=3)
"""


def of_keras(code, **more):
    return import_code(script(test_tfdata.START, SKLEARN, code), **more)


@pytest.mark.parametrize(
    ("change", "paired"),
    [
        ("np.random.shuffle(x)", "no"),
        ("x = shuffle(x, random_state=1)", "no"),
        ("x = x[np.random.permutation(n)]", "no"),
        ("np.random.shuffle(x)\nnp.random.shuffle(y)", "no"),
        ("x, y = shuffle(x, random_state=1), shuffle(y, random_state=2)", "no"),
        ("import pandas\nx = pandas.read_csv('x').pipe(lambda table: table.sample(frac=1))", "no"),
        ("x, y = shuffle(x, y)", "yes"),
        ("order = np.random.permutation(n)\nx, y = x[order], y[order]", "yes"),
        ("x, y = shuffle(x, random_state=1), shuffle(y, random_state=1)", "yes"),
        ("np.random.seed(1)\nnp.random.shuffle(x)\nnp.random.seed(1)\nnp.random.shuffle(y)", "yes"),
        ("x = x[np.argsort(y)]", "not-checked"),
        ("x = np.round(x[np.random.permutation(n)])", "no"),
        ("x = np.clip(a=x[np.random.permutation(n)], a_min=0, a_max=1)", "no"),
        ("x = keras.random.shuffle(x)", "not-checked"),
        ("x, y = shuffle(x, y)\nx = tf.cast(dtype=float, x=x)", "not-checked"),
        ("order = np.random.permutation(n)\nx, y = [x[order[at]] for at in range(n)], y[order]", "not-checked"),
        ("x = tf.reverse(x, [0])", "not-checked"),
    ],
)
def test_inputs_keep_their_labels_only_if_both_move_alike(change, paired):
    assert answers(of_keras(change + fit("x, y")))["paired"] == paired


@pytest.mark.parametrize(
    ("change", "apart"),
    [
        ("", "yes"),
        ("x, y = resample(x, y)", "no"),
        ("x, y = RandomOverSampler().fit_resample(x, y)", "no"),
        ("x, y = np.concatenate([x, x]), np.concatenate([y, y])", "no"),
        ("x, y = np.repeat(x, 2, axis=0), np.repeat(y, 2, axis=0)", "no"),
        ("x, y = SMOTE().fit_resample(x, y)", "not-checked"),
        ("x, y = np.tile(x, (2, 1)), np.tile(y, 2)", "not-checked"),
        ("x, y = np.concatenate([x, x[:, ::-1]]), np.concatenate([y, y])", "no"),
        ("import lib\nx, y = lib.balance(x, y)", "not-checked"),
        ("x, y = np.r_[x, np.fliplr(x)], np.r_[y, y]", "not-checked"),
        ("x, y = np.block([[x], [x]]), np.hstack((y, y))", "not-checked"),
        ("x, y = keras.ops.concatenate([x, x[:99]]), keras.ops.concatenate([y, y[:99]])", "not-checked"),
        ("d = np.load('d.npz')\nx, y = np.r_[d['x'], d['x']], np.r_[d['y'], d['y']]", "not-checked"),
        ("x, y = np.row_stack([x * by for by in np.linspace(1, 2)]), np.hstack([y for _ in y])", "not-checked"),
        ("x, y = np.r_[x, np.load('a.npy')], np.r_[y, np.load('b.npy')]", "yes"),
        ("x = np.c_[x, np.log(x)]", "yes"),
        ("x, y = np.array([np.load(at) for at in x if at]), np.array([at[0] for at in x if at])", "yes"),
        ("x, y = RandomUnderSampler().fit_resample(x, y)", "yes"),
    ],
)
def test_copies_before_a_split_are_a_leak_or_not_checked(change, apart):
    assert answers(of_keras(change + SPLIT))["apart"] == apart


def test_copies_after_the_split_leak_nothing():
    assert answers(of_keras(SPLIT.replace("\nmodel", "\nx, y = resample(x, y)\nmodel")))["apart"] == "yes"


def test_rows_of_a_table_that_are_drawn_again_leak():
    more = "df = pd.concat([df, df[df.label == 1].sample(500, replace=True)]).sample(frac=1)\n"
    code = script(test_pytorch.START, TABLE + more + "train, val = Own(df[:800]), Own(df[800:])" + BOTH)
    assert outcome(import_code(code)) == "validation-leak"


def test_every_fold_is_judged():
    labels = {"values": [0, 1] * 40 + [2] * 20}
    (skew, *_) = of_keras(FOLDS.format("KFold(5)").replace("5", "10"), size=100, labels=labels).findings
    assert skew.code == "split-skew"
    assert of_keras(FOLDS.format("StratifiedKFold(5)"), size=100, labels=labels).verdict == "sound"


def test_shuffled_folds_come_in_stored_order():
    code = "for a, b in KFold(5, shuffle=True).split(data):\n  model = nn.Linear(4, 1)\n"
    code += "  for epoch in range(3): run(DataLoader(Subset(data, a), 8))"
    assert outcome(import_code(script(test_pytorch.START, SKLEARN, code))) == "not-shuffled"


@pytest.mark.parametrize(
    ("load", "expected"),
    [
        ("(x, y), _ = keras.datasets.mnist.load_data()", "sound"),
        ("(x, y), _ = keras.datasets.imdb.load_data()", "sound"),
        ("from sklearn.datasets import load_iris\nx, y = load_iris(return_X_y=True)", "split-skew"),
        ("", "needs-data"),
    ],
)
def test_the_stored_order_of_public_data_is_known(load, expected):
    assert outcome(of_keras(load + fit("x, y", more="validation_split=0.3"))) == expected


def test_a_public_stream_that_is_sorted_is_known_to_be():
    code = "from datasets import load_dataset\nloader = DataLoader(load_dataset('imdb', split='train[:20000]'), 8)"
    assert "poor-class-mix" in outcome(import_code(script(test_pytorch.START, code + TRAIN)))

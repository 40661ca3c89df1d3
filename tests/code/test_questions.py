"""Each question of a script starts as not checked, and says what would settle it."""

import pytest

from tests.code import test_pytorch, test_tfdata
from tests.code.test_pytorch import BOTH, SAMPLER, TRAIN
from tests.code.test_tfdata import fit
from tests.support.code import LEAKING_MNIST, answers, import_code, outcome, script

SMALL_BUFFER = script(test_tfdata.START, fit("rows.shuffle(1000).batch(8)"))


def of_torch(code, **more):
    return import_code(script(test_pytorch.START, code), **more)


def test_only_the_questions_that_arise_are_answered():
    plain, split = "loader = DataLoader(data, 8, True)" + TRAIN, "train, val = random_split(data, [0.8, 0.2])" + BOTH
    assert answers(of_torch(plain, size=800)).keys() & {"shared", "apart", "alike", "fits"} == set()
    assert set(answers(of_torch(split, size=800)).values()) == {"yes"}
    assert answers(of_torch(split)).keys() >= {"apart", "alike"}


def test_a_doubt_touches_only_its_own_questions():
    found = of_torch(SAMPLER + test_pytorch.each_epoch("sampler.set_epoch(state.epoch)", "run(loader)"))
    assert (answers(found)["fresh"], answers(found)["mixed"]) == ("not-checked", "yes")
    assert [each.questions for each in found.unchecked] == [["fresh"]]


@pytest.mark.parametrize("end", ["", "for batch in loader: print(batch)", "for batch in loader: elsewhere(batch)"])
def test_rows_that_reach_no_gradient_are_never_green(end):
    assert set(answers(import_code(f"loader = DataLoader(range(8), 4, True)\n{end}")).values()) == {"not-checked"}


def test_a_script_that_only_scores_may_read_in_any_order():
    assert outcome(of_torch("score(DataLoader(data, 8))")) == "sound"


@pytest.mark.parametrize(
    ("given", "mixed"),
    [
        ({}, "needs-data"),
        ({"size": 1000}, "yes"),
        ({"size": 100_000}, "needs-data"),
        ({"stored": "mixed"}, "yes"),
        ({"stored": "sorted", "size": 100_000}, "no"),
    ],
)
def test_a_buffer_that_holds_the_assumed_size_is_not_known_to_hold_the_data(given, mixed):
    assert answers(import_code(SMALL_BUFFER, **given))["mixed"] == mixed


def test_a_number_that_depends_on_an_assumed_size_is_no_fact():
    code = "train, val = Subset(data, range(len(data))), Subset(data, range(len(data) // 5))" + BOTH
    assert of_torch(code).findings[0].message.startswith("Assuming 1,000 rows")
    assert "Assuming" not in of_torch(code, size=1000).findings[0].message


def test_what_depends_on_an_assumed_size_is_no_yes():
    code = "loader = DataLoader(data, 8, True)" + TRAIN
    assert [answers(of_torch(code, size=size))["complete"] for size in (None, 1000)] == ["noted", "yes"]


@pytest.mark.parametrize(
    ("start", "given", "words"),
    [
        (
            "",
            {},
            "`shufflescope record --epochs 2 -- python 'my job.py'`, and then `shufflescope open 'my job.recording'`",
        ),
        (test_pytorch.GROUP, {"arguments": ["--lr", "1"]}, "-- torchrun --nproc-per-node 2 'my job.py' --lr 1`"),
        (
            "p = argparse.ArgumentParser()\np.add_argument('--data', required=True)\np.parse_args()\n",
            {},
            "with its --data",
        ),
    ],
)
def test_not_checked_gives_the_whole_command_for_this_script(start, given, words):
    found = of_torch(start + "import lib\nloader = lib.loader()" + TRAIN, name="my job.py", **given)
    assert words in found.record
    assert found.unchecked[0].message == f"{found.unchecked[0].reason} {found.record}"


def test_a_recording_is_advised_for_keras_too():
    assert "shufflescope record" in import_code(script(test_tfdata.START, fit("rows.window(3)"))).record


def test_a_count_says_that_it_is_of_the_first_epochs():
    (found, *_) = of_torch(SAMPLER + TRAIN, size=800).findings
    assert "in the first 3 epochs: " in found.message


@pytest.mark.parametrize("picked", ["train_ds", "val_ds"])
def test_picking_a_pipeline_hides_no_leak(client, picked):
    answer = client.post("/api/v1/import", json={"code": LEAKING_MNIST, "pipeline": picked}).json()
    assert (answer["pipeline"], answer["verdict"]) == (picked, "problems")
    assert {each["question"]: each["answer"] for each in answer["questions"]}["apart"] == "no"

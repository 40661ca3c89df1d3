"""Splits in the editor and in the plots."""

import pytest
from playwright.sync_api import expect

from tests.support.page import PHONE, batches_shown, enter, ids_written, in_address, pick, press, settle, traces
from tests.support.scenarios import batch, op, shuffle, sorted_classes, tf, torch

DISTRIBUTED = {"kind": "distributed"}


@pytest.mark.full
@pytest.mark.parametrize(
    ("scenario", "code"),
    [
        (tf(10, batch(4)), "validation = tf.data.Dataset.from_tensor_slices(rows[range(8, 10)]).batch(4)"),
        (torch(10, batch_size=4), "validation_loader = DataLoader(Subset(dataset, range(8, 10)), batch_size=4)"),
    ],
)
def test_a_split_is_added_edited_and_removed_in_every_framework(visit, scenario, code):
    page = visit(scenario)
    press(page, "Split off validation")
    assert batches_shown(page)[0] == [[0, 1, 2, 3, 8, 9], [4, 5, 6, 7]]
    expect(page.locator("#code")).to_contain_text(code)
    enter(page, "Train on as a number", 4)
    enter(page, "Validation batch", 6)
    assert batches_shown(page)[0] == [[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]]
    enter(page, "Train on as a number", 11, "refused")
    expect(page.locator("#split")).to_contain_text("there are only 10")
    press(page, "Remove the split")
    assert in_address(page)["data"] == {"size": 10}


def test_only_a_random_split_asks_for_a_seed(visit):
    page = visit(torch({"size": 10, "split": {"train": 8}}, batch_size=None))
    expect(page.get_by_label("Split seed", exact=True)).to_be_hidden()
    page.get_by_label("Random order").select_option("numpy")
    enter(page, "Split seed", 0)
    assert batches_shown(page)[0][:3] == [[2, 0], [8, 5], [4]]  # RandomState(0) gives 2 8 4 9 1 6 7 3 0 5


def test_a_split_keeps_its_shares_when_the_rows_change(visit):
    split = {"train": 70, "train_start": 20, "validation_start": 0, "validation": 20}
    page = visit(torch({"size": 100, "split": split}, shuffle=True))
    for size in (7, 1000):
        enter(page, "Rows as a number", size)
    assert in_address(page)["data"]["split"] == {name: 10 * rows for name, rows in split.items()}
    page.get_by_role("slider", name="Train on").press("ArrowLeft")
    settle(page)
    expect(page.locator("#split .aside")).to_have_text("69% of the data")


def test_the_split_operator_starts_with_a_share_of_the_rows_and_keeps_it(visit):
    page = visit(tf(100, batch(5)))
    pick(page, "add", "split")
    expect(page.get_by_role("button", name="Split off validation")).to_be_hidden()
    for size in (7, 1000):
        enter(page, "Rows as a number", size)
    expect(page.get_by_label("Train on", exact=True)).to_have_value("800")


@pytest.mark.sample(1)
@pytest.mark.parametrize(
    "scenario",
    [
        tf(100, batch(5), op("split", train=8)),
        tf(100, op("take", count=10), op("split", train=8)),
        tf({"size": 100, "files": 10}, op("split", train=8, files=True), op("interleave", cycle_length=2)),
    ],
)
def test_a_split_of_batches_files_or_a_fixed_number_of_rows_stays(visit, scenario):
    page = visit(scenario)
    enter(page, "Rows as a number", 1000)
    expect(page.get_by_label("Train on", exact=True)).to_have_value("8")


def test_the_split_operator_batches_validation_and_may_put_it_first(visit):
    page = visit(tf(14, batch(5)))
    pick(page, "add", "split")
    enter(page, "Train on", 10)
    press(page, "More about split")
    enter(page, "Training starts at", 4)
    enter(page, "Validation starts at", 0)
    expect(page.locator("#code")).to_contain_text("validation = ds.take(4).batch(4)")
    assert batches_shown(page)[0] == [[4, 5, 6, 7, 8, 0, 1, 2, 3], [9, 10, 11, 12, 13]]


def test_a_skewed_split_shows_in_the_classes_and_on_its_card(visit):
    page = visit(torch(sorted_classes(40, 2, split={"train": 20}), batch_size=4, shuffle=True), "&tab=classes")
    assert [each["y"] for each in traces(page, "classes") if each.get("xaxis") == "x2"] == [[1, 0], [0, 1]]
    page.locator("[data-code=split-skew]").hover()
    expect(page.locator(".suspect h2")).to_have_text("Split")
    press(page, "Fix: Pre-shuffle the stored rows")
    expect(page.locator("#findings")).to_contain_text("No problems found")


@pytest.mark.sample(1)
@pytest.mark.parametrize(
    ("control", "fix"),
    [
        ("Called too late", "Call set_epoch before the epoch"),
        ("Cycle", "Loop over the loader, not a cycle of it"),
        ("Shard batches", "Shard only once"),
    ],
)
def test_each_slip_around_a_loader_has_a_control_that_its_fix_clears(visit, control, fix):
    page = visit(torch(32, replicas=2, batch_size=4, sampler=DISTRIBUTED))
    press(page, "More about DataLoader")
    page.get_by_label(control, exact=True).check()
    press(page, f"Fix: {fix}")
    expect(page.get_by_label(control, exact=True)).not_to_be_checked()


def test_the_subset_sampler_draws_from_the_training_part(visit):
    page = visit(torch({"size": 10, "split": {"train": 8}}, batch_size=4))
    page.get_by_label("Sampler", exact=True).select_option("subset")
    expect(page.locator("#code")).to_contain_text("SubsetRandomSampler(range(8))")


def test_a_small_split_shows_its_ids_on_a_phone(visit):
    page = visit(tf(16, op("split", train=12, validation_batch_size=4), shuffle(12), batch(4)), **PHONE)
    assert len(ids_written(page)) >= 16

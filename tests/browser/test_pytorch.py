import pytest
from playwright.sync_api import expect

from tests.support.page import batches_shown, enter, pick, press, settle, switch_to, traces
from tests.support.scenarios import OPENING_EPOCHS, torch


def test_the_switch_carries_over_data_batch_size_and_shuffling(visit):
    page = visit()
    switch_to(page, "PyTorch")
    assert batches_shown(page)[0] == [[2, 3, 11, 7], [1, 10, 12, 9], [8, 13, 6, 5], [4]]  # as real torch gives
    expect(page.locator("#code")).to_contain_text("DataLoader(dataset, batch_size=4, shuffle=True)")
    expect(page.locator("#exact")).to_contain_text("PyTorch 2.13")
    expect(page.locator("#notice")).to_contain_text("Yours is kept under tf.data")


@pytest.mark.full
def test_switching_back_loses_nothing_even_after_a_reload(visit):
    page = visit()
    switch_to(page, "PyTorch")
    enter(page, "Workers", 3)
    page.reload()
    settle(page)
    switch_to(page, "tf.data")
    assert batches_shown(page) == OPENING_EPOCHS
    enter(page, "Batch size as a number", 5)
    switch_to(page, "PyTorch")
    expect(page.locator("#code")).to_contain_text("batch_size=4, shuffle=True, num_workers=3")


def test_undo_covers_the_pipelines_of_all_frameworks(visit):
    page = visit()
    enter(page, "Buffer size as a number", 5)
    for name in ("PyTorch", "tf.data", "Undo", "tf.data"):
        (press if name == "Undo" else switch_to)(page, name)
    expect(page.locator("#code")).to_have_text("ds.shuffle(5, seed=42).batch(4).repeat()")


def test_what_cannot_go_with_a_choice_comes_back_with_the_old_one(visit):
    page = visit(torch(8, sampler={"kind": "distributed", "seed": 7}))
    code = page.locator("#code")
    page.get_by_label("Dataset", exact=True).select_option("datapipe")
    pick(page, "add", "shuffle")
    expect(code).not_to_contain_text("Sampler")
    page.get_by_label("Dataset", exact=True).select_option("map")
    expect(code).to_contain_text("rank=rank, seed=7)")
    page.get_by_label("Sampler", exact=True).select_option("None")
    expect(code).to_contain_text("DataLoader(dataset, shuffle=True)")
    page.get_by_label("Dataset", exact=True).select_option("datapipe")
    expect(code).to_contain_text("dataset.shuffle()")


def test_replicas_are_lanes_and_batches_name_their_worker(visit):
    page = visit(torch(8, {"op": "shard"}, dataset="iterable", replicas=2, num_workers=2, batch_size=2), plotly=True)
    assert batches_shown(page)[0] == [[0, 4, 1, 5], [2, 6, 3, 7]]
    expect(page.locator("#batches").get_by_text("replica 1").first).to_be_visible()
    assert next(each["text"] for each in traces(page, "batches") if each["name"] == "worker") == ["w0", "w1"] * 2


def test_a_private_generator_ends_the_warning_about_real_scripts(visit):
    page = visit(torch(8, shuffle=True))
    expect(page.locator("#caveat")).to_contain_text("dropout")
    press(page, "More about DataLoader")
    enter(page, "Private generator", 1)
    expect(page.locator("#caveat")).to_be_hidden()


def test_datapipe_operators_are_added_and_reordered(visit):
    page = visit(torch(8, batch_size=None))
    page.get_by_label("Dataset", exact=True).select_option("datapipe")
    pick(page, "add", "shuffle")
    pick(page, "add", "batch")
    press(page, "Move batch up")
    assert sorted(batches_shown(page)[0]) == [[0, 1, 2, 3], [4, 5, 6, 7]]
    expect(page.locator("#code")).to_contain_text("dataset.batch(4).shuffle()")

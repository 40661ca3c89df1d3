"""Pictures and CSV."""

import csv
import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.page import pick, press
from tests.support.scenarios import OPENING, batch, op, sorted_classes, streamed, take, tf


def saved(page, act):
    with page.expect_download() as download:
        act()
    return download.value.path().read_bytes()


@pytest.mark.sample(1)
@pytest.mark.parametrize("plot", ["batches", "displacement", "seen"])
def test_a_plot_saves_as_png_and_svg(visit, plot):
    page = visit(OPENING, f"&tab={plot}")
    png, svg = (saved(page, lambda kind=kind: pick(page, plot, f"Save as {kind}")) for kind in ("PNG", "SVG"))
    assert Image.open(io.BytesIO(png)).height == 960
    assert page.locator(f"#{plot} h2").text_content() in svg.decode()


def test_a_picture_names_its_pipeline(visit):
    page = visit(OPENING, "&tab=compare")
    press(page, "All six orders")
    side = page.locator("#sides > div").last
    side.get_by_label("Save this plot").click()
    with page.expect_download() as download:
        side.get_by_text("Save as SVG").click()
    assert (
        download.value.suggested_filename
        == "what-is-in-each-batch-tf-data-13-rows-repeat-batch-4-shuffle-13-seed-42.svg"
    )
    assert "tf.data, 13 rows: repeat, batch(4), shuffle(13, seed=42)" in download.value.path().read_text()


def test_a_plots_own_menu_saves_its_key_and_its_csv(visit):
    page = visit(OPENING)
    assert "Short batch" in saved(page, lambda: pick(page, "batches", "Save as SVG")).decode()
    assert saved(page, lambda: pick(page, "batches", "Save the batches as CSV")).count(b"\n") == 1 + 39


def test_batches_save_as_csv_and_labels_stay_text(visit):
    page = visit(tf({"size": 2, "labels": {"values": ["=1+1", 'a,"b"']}}, batch(2), epochs=1))
    lines = csv.reader(saved(page, lambda: pick(page, "export", "Batches as CSV")).decode("utf-8-sig").splitlines())
    assert list(lines)[1:] == [
        ["train", "0", "1", "1", "1", "0", "1", "'=1+1"],
        ["train", "0", "1", "1", "2", "1", "1", 'a,"b"'],
    ]


@pytest.mark.sample(1)
@pytest.mark.parametrize("rows", [24, 24_000])
def test_csv_names_each_rows_worker_and_shard(visit, rows):
    stages = op("split_by_worker"), op("tarfile_to_samples"), op("detshuffle")
    page = visit(streamed("webdataset", {"size": rows, "files": 4}, *stages, epochs=1, num_workers=2))
    text = saved(page, lambda: pick(page, "export", "Batches as CSV")).decode("utf-8-sig")
    assert text.startswith("stream,replica,epoch,step,place,id,pass,worker,shard\r\n")
    found = {int(line["id"]): (int(line["worker"]), int(line["shard"])) for line in csv.DictReader(text.splitlines())}
    assert found == {row: (4 * row // rows % 2, 4 * row // rows) for row in range(rows)}


def test_many_rows_over_three_epochs_save_as_csv(visit, sample):
    rows, last_step = sample.either((10**5, "391,160"), (10**6, "3907,64"))
    page = visit(tf(sorted_classes(rows, 1000), batch(256)))
    page.set_default_timeout(60_000)
    text = saved(page, lambda: pick(page, "export", "Batches as CSV"))
    assert text.count(b"\n") == 1 + 3 * rows
    assert text.endswith(f"\r\ntrain,0,3,{last_step},{rows - 1},1,999\r\n".encode())


def test_the_ids_behind_a_finding_can_be_copied_and_saved(visit):
    document = tf(1000, take(8))
    page = visit(document)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.locator("[data-code=rows-missed] .ask").click()
    expect(page.locator("#findings .ids")).to_contain_text("992 rows missing from epoch 1: 8, 9, 10")
    page.get_by_label("Copy the ids").click()
    assert page.evaluate("navigator.clipboard.readText()") == ", ".join(map(str, range(8, 1000)))
    assert saved(page, page.get_by_label("Save the ids").click).decode().split() == ["id", *map(str, range(8, 1000))]

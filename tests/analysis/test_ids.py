"""The ids behind a finding, held against what plain Python makes of the delivered batches."""

import csv
import json
from collections import Counter

import pytest

from shufflescope import ScenarioError, observe
from shufflescope.cli import main
from tests.analysis.plain_checks import Delivery, flat
from tests.support.code import import_code, script
from tests.support.recordings import fed, record
from tests.support.scenarios import OPENING, batch, findings, op, repeat, shuffle, take, tf, torch

ROWS = {"size": 30, "start": 100}
LEAK = tf(ROWS, shuffle(30), op("split", train=24), batch(4))
OWN_SEEDS = tf(ROWS, shuffle(30, seed_per_replica=True), op("shard"), batch(5), replicas=2, epochs=1)


def twice(rows):
    return {row for row, times in Counter(rows).items() if times > 1}


def overtaken(delivery):
    rows = delivery.first_epoch[0]
    passes = delivery.result.streams[0].epochs[0].passes.tolist()
    return {row for at, row in enumerate(rows) if passes[at] < max(passes[: at + 1])}


@pytest.mark.parametrize(
    ("code", "document", "expected"),
    [
        ("short-batch", OPENING, lambda each: {1, 2, 4}),
        ("validation-leak", LEAK, lambda each: set(flat(each.replicas)) & set(flat(each.validation))),
        ("rows-missed", OWN_SEEDS, lambda each: set(range(100, 130)) - set(flat(each.first_epoch))),
        ("replicas-overlap", OWN_SEEDS, lambda each: twice(flat(each.first_epoch))),
        (
            "duplicate-in-batch",
            tf(ROWS, repeat(2), shuffle(30), batch(6)),
            lambda each: set().union(*map(twice, each.steps)),
        ),
        ("passes-mix", tf(ROWS, repeat(2), shuffle(9), batch(6), epochs=1), overtaken),
        (
            "rows-repeated",
            torch(ROWS, epochs=1, sampler={"kind": "random", "replacement": True}),
            lambda each: twice(each.first_epoch[0]),
        ),
        (
            "uneven-steps",
            tf(ROWS | {"files": 3}, op("shard"), op("interleave", cycle_length=1), batch(5), replicas=2),
            lambda each: set(range(120, 130)),
        ),
    ],
)
def test_a_finding_lists_all_of_its_rows(code, document, expected):
    found, wanted = findings(document)[code], sorted(expected(Delivery(document)))
    assert found.ids.tolist() == found.rows.ids == wanted
    assert (found.rows.total, found.rows.caveat) == (len(wanted), None)


def test_rows_that_only_illustrate_are_not_listed():
    found = findings(tf(24, batch(4), shuffle(6)))["same-batches"]
    assert (found.rows, found.ids) == (None, None)


def test_a_long_list_is_cut_beside_its_total(client):
    document = tf(5000, take(8))
    rows = client.post("/api/v1/simulate", json=document).json()["findings"][-1]["rows"]
    assert rows == {"what": "missing from epoch 1", "total": 4992, "ids": list(range(8, 1008)), "caveat": None}
    assert findings(document)["rows-missed"].ids.tolist() == list(range(8, 5000))


def test_more_ids_than_memory_holds_are_counted_and_refused():
    found = findings(tf(10**11, take(8)))["rows-missed"]
    assert found.rows.total == 10**11 - 8
    with pytest.raises(ScenarioError, match="99,999,999,992 ids"):
        found.ids  # noqa: B018


def test_ids_that_are_not_those_of_the_real_run_say_so():
    assert "one possible run" in findings(tf(13, shuffle(13, None), batch(4)))["short-batch"].rows.caveat
    by_content = observe([[0.5, 1.5], [2.5, 3.5], [4.5]], key=lambda rows: rows)
    assert "as they first came" in by_content.findings[0].rows.caveat


@pytest.mark.parametrize(
    ("source", "seed", "caveat"),
    [("range(30)", "1", ""), ("range(30)", "None", "one possible run"), ("from_tensor_slices(x)", "1", "1,000 rows")],
)
def test_a_scripts_ids_say_what_they_rest_on(source, seed, caveat):
    code = script(f"""
        import numpy as np, tensorflow as tf
        x = np.load("x.npy")
        ds = tf.data.Dataset.{source}.shuffle(30, seed={seed})
        model.fit(ds.take(24).batch(4), validation_data=ds.skip(24).batch(4), epochs=3)
    """)
    rows = next(each.rows for each in import_code(code).findings if each.code == "validation-leak")
    assert caveat in rows.caveat if caveat else rows.caveat is None


def test_a_recording_lists_the_rows_that_it_missed(tmp_path, capsys):
    done = record(tmp_path, "epoch(DataLoader(Rows(40), 4, batch_sampler=[[7, 3, 9], [30, 1, 2]]))")
    main(["check", "--json", str(tmp_path / "train.recording")])
    found = {each["code"]: each["rows"] for each in json.loads(capsys.readouterr().out)["findings"]}
    assert found["rows-missed"]["ids"] == sorted(set(range(40)) - set(flat(fed(done))))


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.json").write_text(json.dumps(OPENING))
    (tmp_path / "b.json").write_text(json.dumps(tf(5000, take(8))))
    (tmp_path / "log.csv").write_text("Epoch 1\n[7 5 6]\n[8]\n")
    return lambda words: (main(["check", *words.split()]), *capsys.readouterr())


def test_check_prints_the_first_ids_and_saves_all(check, tmp_path):
    status, out, _ = check("a.json b.json --save-ids ids.csv")
    assert status == 1
    assert "3 rows in short batches: 1, 2, 4." in out
    assert "16, 17 and 4,982 more" in out
    assert list(csv.reader((tmp_path / "ids.csv").read_text().splitlines())) == [
        ["file", "finding", "id"],
        *(["a.json", "short-batch", each] for each in "124"),
        *(["b.json", "rows-missed", str(each)] for each in range(8, 5000)),
    ]


def test_a_log_has_ids_too(check):
    assert "1 row in short batches: 8." in check("--logged log.csv")[1]


def test_saving_says_where_it_stops(check):
    assert "only the first 100 of 4,992 ids" in check("b.json --save-ids ids.csv --max-rows 100")[2]


@pytest.mark.parametrize("words", ["--save-ids a.json b.json", "--logged log.csv --save-ids log.csv"])
def test_saving_overwrites_no_input(check, words):
    status, _, error = check(words)
    assert (status, error.split()[0]) == (2, "--save-ids")

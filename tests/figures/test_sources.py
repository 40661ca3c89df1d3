"""Several sources in the plots, the CSV and Flow."""

import pytest

from shufflescope.figures.mixture import ASKED, RAN_OUT, STARTED_OVER
from tests.support.flow import film_of, station_of
from tests.support.scenarios import batch, op, repeat, shuffle, sourced, streamed, tf, torch

DATA = sourced(web=80, code=20)
TURNS = op("choose_from_datasets", stop_on_empty_dataset=False)


def view(client, document, **more):
    return client.post("/ui/view", json={"scenario": document, **more}).raise_for_status().json()


def traces(client, document):
    plot = view(client, document | {"epochs": 1}, tab="sources")["plots"]["mixture"]
    return {each["name"]: each for each in plot["figure"]["data"]}


def test_the_bands_show_the_shares_and_where_a_source_runs_out(client):
    drawn = traces(client, tf(DATA, TURNS, batch(10)))
    assert drawn["code"]["y"][:20] == [50] * 8 + [100] * 12  # its lower edge
    assert drawn[ASKED]["y"][:2] == [50, 50]
    assert drawn[RAN_OUT]["hovertext"] == ["web runs out in batch 10", "code runs out in batch 4"]
    assert STARTED_OVER not in drawn


def test_each_start_of_a_source_is_marked(client):
    drawn = traces(client, tf(DATA, repeat(), TURNS, batch(10), steps_per_epoch=10))
    assert drawn[STARTED_OVER]["hovertext"] == ["code starts over in batch 5", "code starts over in batch 9"]
    assert RAN_OUT not in drawn


@pytest.mark.parametrize(("buffer", "colour"), [(100, "source"), (2, "class")])
def test_rows_are_coloured_by_source_unless_the_classes_are_at_fault(client, buffer, colour):
    assert view(client, tf(DATA | {"labels": {"classes": 10}}, shuffle(buffer), batch(10)))["colour"] == colour


def test_a_sources_name_stays_text(client):
    document = tf(sourced(**{"<b>%{x}": 2, "=1,2": 2}), batch(2))
    plots = view(client, document, tab="sources")["plots"]
    assert plots["batches"]["figure"]["data"][0]["hovertext"][0][0] == " · source &lt;b&gt;&#37;{x}"
    assert "<b>" not in str([each["figure"] for each in plots.values()])
    columns = client.post("/ui/csv", json={"scenario": document}).json()
    assert (columns["source_cells"], columns["epochs"][0]["sources"]) == (["<b>%{x}", '"\'=1,2"'], [0, 0, 1, 1])


def test_many_sources_keep_the_answer_small(client):
    data = sourced(**{f"{'source' * 16}{at}": 10 + 300 * (at < 1) for at in range(32)})
    document = tf(data, repeat(), TURNS, batch(64), steps_per_epoch=300, epochs=6)
    assert len(client.post("/ui/view", json={"scenario": document, "tab": "sources"}).raise_for_status().text) < 250_000


NAMED = sourced(Validation=6, Code=2)


@pytest.mark.parametrize(
    "document",
    [
        tf(NAMED, TURNS, batch(2)),
        tf(NAMED, shuffle(4), batch(2)),
        tf(NAMED, op("mix"), batch(2), framework="grain"),
        torch(NAMED, batch_size=2, sampler={"kind": "weighted", "weights": [1, 1]}),
        streamed("huggingface", NAMED, op("interleave_datasets")),
        streamed("webdataset", NAMED, op("tarfile_to_samples")),
    ],
)
def test_sources_flow_in_lanes_that_join(document):
    film = film_of(document, colour="source")
    starts = [box for at, box in enumerate(film.boxes) if station_of(film, at).role == "source"]
    assert sorted((box.first_lane, box.lane_name, box.source_fill) for box in starts) == [
        (0, "Validation", "#0072b2"),
        (1, "Code", "#e69f00"),
    ]
    assert [box.lanes for at, box in enumerate(film.boxes) if station_of(film, at).role == "join"] == [2]
    assert set(film.chips.fills) == {"#0072b2", "#e69f00"}


def test_an_operator_stands_only_in_the_lanes_of_its_sources():
    film = film_of(tf(DATA, shuffle(4, sources=["code"]), op("map", sources=["web"]), TURNS, batch(2)))
    lanes = [(station_of(film, at).name, box.lane_name) for at, box in enumerate(film.boxes)]
    assert sorted(each for each in lanes if each[0] in ("shuffle", "map", "batch")) == [
        ("batch", ""),
        ("map", "web"),
        ("shuffle", "code"),
    ]


def test_flow_says_what_it_leaves_out():
    document = tf(sourced(a=2, b=2, c=2, d=2, e=2), TURNS, restart={"epoch": 1, "step": 1, "restore": "epoch"})
    film = film_of(document)
    assert film.note == "This is the job that never died: Flow leaves the restart out. Drawn here: 4 of 5 sources."
    assert "Row 8 comes from e (not drawn) and reaches training as step 5." in [each.sentence for each in film.frames]


@pytest.mark.parametrize(("weights", "lanes"), [([1, 0, 1], {("a", "#0072b2"), ("c", "#009e73")}), ([0, 0, 1], set())])
def test_a_source_without_weight_has_no_lane(weights, lanes):
    film = film_of(tf(sourced(a=3, b=3, c=3), shuffle(2), op("sample_from_datasets", weights=weights, seed=1)))
    assert {(box.source, box.source_fill) for box in film.boxes if box.source} == lanes
    assert film.note == f"Drawn here: {sum(weights)} of 3 sources."


def test_an_operator_has_one_column_even_where_it_is_fused_for_one_source():
    film = film_of(tf(DATA, shuffle(4), op("repeat", count=2, sources=["code"]), TURNS))
    assert [each.name for each in film.stations].count("shuffle") == 1


def test_a_band_shows_the_batch_above_it_even_if_the_last_is_short(client):
    drawn = traces(client, tf(sourced(web=4, code=5), batch(4)))
    assert drawn["code"]["y"][:6] == [100, 100, 0, 0, 0, 0]  # its lower edge


def test_a_band_of_several_batches_ends_between_two(client):
    assert {each % 1 for each in traces(client, tf(DATA, TURNS, batch(7)))["code"]["x"]} == {0.5}

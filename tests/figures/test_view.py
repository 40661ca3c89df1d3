"""The figures, through the route that the page uses."""

import json

import numpy as np
import plotly.graph_objects as go
import pytest

from shufflescope.figures.marks import NEW_PASS, PROBLEM
from tests.support.page import lines_of, unpack
from tests.support.scenarios import (
    OPENING,
    OPENING_EPOCHS,
    THIRTEEN,
    batch,
    epochs,
    op,
    repeat,
    shuffle,
    sorted_classes,
    streamed,
    take,
    tf,
    torch,
)

LARGE = tf(sorted_classes(200_000, 100), shuffle(2_000), batch(256))
REPEAT_FIRST = tf(THIRTEEN, repeat(), shuffle(13), batch(4))


@pytest.fixture
def view(client):
    return lambda scenario, **view: (
        client.post("/ui/view", json={"scenario": scenario, **view}).raise_for_status().json()
    )


def marks(plot, name):
    found = (trace for trace in plot["figure"]["data"] if trace["name"] == name)
    return [
        (trace["xaxis"], round(x + 0.01), y) for trace in found for x, y in zip(trace["x"], trace["y"], strict=True)
    ]


def test_heatmaps_hold_the_batches_and_mark_the_short_ones(view):
    plot = view(OPENING)["plots"]["batches"]
    assert lines_of(plot["figure"]["data"]) == OPENING_EPOCHS
    assert marks(plot, "Short batch")[:3] == [("x", 2, 4), ("x", 3, 4), ("x", 4, 4)]
    assert marks(plot, NEW_PASS) == [("x2", 1, 1), ("x3", 1, 1)]


def test_a_problem_marks_its_rows_and_a_note_does_not(view):
    marked = marks(view(OPENING)["plots"]["batches"], PROBLEM)
    assert [(axis, x, round(y)) for axis, x, y in marked] == [("x", 1, 4), ("x2", 1, 4), ("x3", 1, 4)]
    assert not marks(view(tf(14, shuffle(14), batch(4)))["plots"]["batches"], PROBLEM)


def test_a_row_twice_in_a_batch_is_ringed_and_passes_get_the_colour(view):
    answer = view(REPEAT_FIRST)  # TensorFlow's second epoch opens on 11 10 10 4, its third on 8 13 5 5
    assert marks(answer["plots"]["batches"], "Twice in a batch") == [
        ("x2", 2, 1),
        ("x2", 3, 1),
        ("x3", 3, 1),
        ("x3", 4, 1),
    ]
    assert answer["colour"] == "pass"


def test_large_data_shows_real_rows_and_says_that_they_are_sampled(view):
    plot = view(LARGE)["plots"]["batches"]
    heatmap = plot["figure"]["data"][0]
    places = [int(edge) for edge in heatmap["x"][:-1]]
    whole = epochs(LARGE)[0][:: heatmap["dy"]]
    assert lines_of([heatmap]) == [[[line[place] for place in places if place < len(line)] for line in whole]]
    assert f"1 in {heatmap['dy']} batches" in plot["reduced"]


def test_zooming_gives_full_detail(view):
    plot = view(LARGE, zoom={"batches": {"x": [0.5, 8.5], "y": [104.4, 99.6]}})["plots"]["batches"]
    assert lines_of(plot["figure"]["data"])[1] == [line[:8] for line in epochs(LARGE)[1][99:104]]
    assert not plot["reduced"]


@pytest.mark.parametrize("picture", ["positions", "displacement", "epochs"])
def test_a_density_counts_every_row(view, picture):
    plots = view(LARGE, picture=picture)["plots"]
    counted = [unpack(each["customdata"]).sum() for each in plots["displacement"]["figure"]["data"] if "z" in each]
    assert counted == [200_000] * (1 if picture == "epochs" else 3)


@pytest.mark.parametrize(("scenario", "apart"), [(tf(THIRTEEN, shuffle(13), repeat(), batch(4)), 1), (REPEAT_FIRST, 3)])
def test_times_seen_tells_fair_from_unfair(view, scenario, apart):
    least, most = (np.array(trace["y"]) for trace in view(scenario, tab="seen")["plots"]["seen"]["figure"]["data"])
    assert (most - least).max() == apart


def test_class_shares_add_up_and_stand_beside_the_datas(view):
    bars = view(tf(sorted_classes(40, 2), batch(4), epochs=1), tab="classes")["plots"]["classes"]["figure"]["data"]
    assert [bar["y"] for bar in bars] == [[1] * 5 + [0] * 5, [0.5], [0] * 5 + [1] * 5, [0.5]]


def test_an_all_clear_explains_a_drift_that_can_still_be_seen(view):
    def remark(buffer):
        return view(tf(sorted_classes(1000, 100), shuffle(buffer), repeat(), batch(4)))["questions"][2]["message"]

    assert "a little early or late: about 14% of the rows" in remark(300)
    assert "a little early" not in remark(1000)


def test_labels_stay_text(view):
    data = {"size": 2, "labels": {"values": ["<b>x</b>", "%{x}"]}}
    text = json.dumps([plot["figure"] for plot in view(tf(data, batch(2)), tab="classes")["plots"].values()])
    assert "&lt;b&gt;x" in text
    assert "<b>" not in text
    assert "&#37;{x}" in text


@pytest.mark.parametrize("size", [[0, 0], [100, 30], [20_000, 20_000]])
def test_a_frame_of_any_size_gets_its_heatmaps(view, size):
    assert lines_of(view(OPENING, size=size)["plots"]["batches"]["figure"]["data"])[0] == OPENING_EPOCHS[0]


SHAPES = [
    LARGE,
    tf(10**6, batch(10**6), epochs=1),
    tf({"size": 10**5, "start": 2**52}, shuffle(10**5), epochs=6),
    tf(sorted_classes(20, 40), repeat(), shuffle(99), batch(7), epochs=1000),
    tf(sorted_classes(5, 2), take(0)),
    tf(1),
    streamed("webdataset", {"size": 10**6, "files": 10**5}, op("tarfile_to_samples"), num_workers=2, epochs=2),
    streamed("webdataset", {"size": 500, "files": 500}, op("tarfile_to_samples"), num_workers=2),
    tf(12, batch(2), batch(3), steps_per_epoch=2),
]


@pytest.mark.parametrize("scenario", SHAPES)
@pytest.mark.parametrize("tab", ["displacement", "seen", "classes", "text"])
def test_any_shape_gives_valid_figures_within_250_kb(view, scenario, tab):
    answer = view(scenario, tab=tab, size=[1800, 500], epoch=2)
    assert len(json.dumps(answer, separators=(",", ":"))) <= 250_000
    assert "batches" in answer["plots"]
    for plot in answer["plots"].values():
        assert plot["summary"]
        go.Figure(plot["figure"])


@pytest.mark.parametrize(
    "scenario", [tf(12, op("split", train=8), batch(4)), torch({"size": 12, "split": {"train": 8}})]
)
def test_rows_set_aside_do_not_count_as_never_seen(view, scenario):
    least, most = (trace["y"] for trace in view(scenario, tab="seen")["plots"]["seen"]["figure"]["data"])
    assert (least[-1], most[-1]) == (3, 3)


def test_each_lane_is_as_wide_as_its_own_batches(view):
    scenario = tf(20, op("split", train=8, validation_batch_size=8), batch(2), epochs=1)
    figure = view(scenario)["plots"]["batches"]["figure"]
    assert lines_of(figure["data"])[0][:2] == [[0, 1, *range(8, 16)], [2, 3, *range(16, 20)]]
    assert unpack(figure["data"][0]["z"]).shape == (4, 2 + 1 + 8)
    assert next(each["x"] for each in figure["data"] if each["name"] == "Short batch") == [8, 9, 10, 11]

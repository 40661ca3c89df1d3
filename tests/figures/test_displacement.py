"""Displacement: a slider moves the rows and not the axes, and no picture shows a shape that the data lacks."""

import numpy as np
import pytest

from tests.support.page import unpack
from tests.support.scenarios import batch, epochs, repeat, shuffle, tf

PIPELINES = [
    lambda buffer: [shuffle(buffer), batch(4)],
    lambda buffer: [shuffle(buffer), repeat(), batch(4)],
    lambda buffer: [repeat(), shuffle(buffer), batch(4)],
]


def figures(client, scenario, **view):
    plots = client.post("/ui/view", json={"scenario": scenario, **view}).raise_for_status().json()["plots"]
    return {name: plot["figure"] for name, plot in plots.items()}


@pytest.mark.parametrize("pipeline", PIPELINES)
@pytest.mark.parametrize("size", [13, 1000])
@pytest.mark.parametrize("picture", ["positions", "displacement", "epochs"])
def test_the_axes_are_the_same_for_every_buffer(client, pipeline, size, picture):
    def axes(buffer):
        drawn = figures(client, tf(size, *pipeline(buffer)), picture=picture)
        return [each["layout"][axis]["range"] for each in drawn.values() for axis in ("xaxis", "yaxis")]

    assert axes(1) == axes(10) == axes(size) == axes(2 * size)


def histogram(client, scenario):
    bars = figures(client, scenario, picture="histogram")["displacement"]["data"][0]
    return unpack(bars["x"]), unpack(bars["y"]) / 100, bars


def test_a_full_shuffles_histogram_is_the_triangle_that_it_must_be(client):
    rows = 200_000
    middles, shares, _ = histogram(client, tf(rows, shuffle(rows), epochs=1))
    (width,) = set(np.diff(middles))
    assert shares == pytest.approx(np.maximum(rows - abs(middles), 0) / rows**2 * width, abs=0.0012)


def test_a_buffers_histogram_falls_off_from_its_one_peak(client):
    middles, shares, _ = histogram(client, tf(10**6, shuffle(1000), epochs=1))
    width = middles[1] - middles[0]
    whole = (middles > -1000 + width) & (middles < 4000)
    assert shares[whole] == pytest.approx(width / 1000 * np.exp(-(middles[whole] + 1000) / 1000), rel=0.1)


def test_each_bar_counts_the_rows_that_it_names(client):
    scenario = tf(3000, shuffle(300), epochs=1)
    moved = np.arange(3000) - epochs(scenario)[0]
    *_, bars = histogram(client, scenario)
    assert sum(bars["customdata"]) == 3000
    for text, count in zip(bars["hovertext"], bars["customdata"], strict=True):
        ends = [int(each.replace(",", "")) for each in text.split(" to ")]
        assert ((moved >= ends[0]) & (moved <= ends[-1])).sum() == count


def test_on_the_stretched_axis_a_full_shuffle_has_neither_humps_nor_a_hole(client):
    density = figures(client, tf(10**6, shuffle(10**6), epochs=1), picture="displacement")["displacement"]["data"][-1]
    levels, counts = (unpack(density[name])[:, 60] for name in ("z", "customdata"))
    inner = slice(*np.flatnonzero(counts)[[1, -1]])
    assert counts[inner].max() > 20 * counts[inner].min() > 0
    assert np.ptp(levels[inner]) < 70  # of 255: in the middle of an epoch, all distances are equally likely


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_each_epoch_stands_under_its_heatmap_and_the_axis_ends_at_the_last_row(client, pipeline):
    drawn = figures(client, tf(13, *pipeline(13)))
    above, below = (drawn[name]["layout"] for name in ("batches", "displacement"))
    for name in ("xaxis", "xaxis2", "xaxis3"):
        assert above[name]["domain"] == below[name]["domain"]
        assert below[name]["range"][1] < 17
    assert [above["margin"][side] for side in "lr"] == [below["margin"][side] for side in "lr"]
    assert below["yaxis"]["range"][1] < 13

"""A slider moves the rows, and never the axes."""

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


def test_buffers_of_10_and_100_look_different_among_many_rows(client):
    def width(buffer):
        histogram = figures(client, tf(100_000, shuffle(buffer), epochs=1))["histogram"]
        bars = histogram["data"][0]
        return np.ptp(unpack(bars["x"])[unpack(bars["y"]) > 0]) / np.ptp(histogram["layout"]["xaxis"]["range"])

    assert width(100) > width(10) + 0.15


def test_each_bar_counts_the_rows_that_it_names(client):
    scenario = tf(3000, shuffle(300), epochs=1)
    moved = np.arange(3000) - epochs(scenario)[0]
    bars = figures(client, scenario)["histogram"]["data"][0]
    assert sum(bars["customdata"]) == 3000
    for text, count in zip(bars["hovertext"], bars["customdata"], strict=True):
        ends = [int(each.replace(",", "")) for each in text.split(" to ")]
        assert ((moved >= ends[0]) & (moved <= ends[-1])).sum() == count


def test_identical_epochs_are_drawn_ever_smaller(client):
    frozen = tf(16, shuffle(16, reshuffle_each_iteration=False), batch(4))
    first, second, third = (trace for trace in figures(client, frozen)["displacement"]["data"] if "marker" in trace)
    assert first["x"] == second["x"] == third["x"]
    assert first["marker"]["size"] > second["marker"]["size"] + 3 > third["marker"]["size"] + 6

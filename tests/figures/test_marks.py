"""What the heatmaps mark, and what the plots say of their ids."""

import base64
from collections import Counter
from pathlib import Path

import pytest

from shufflescope.figures.marks import PROBLEM
from tests.analysis.plain_checks import flat
from tests.support.scenarios import batch, epochs, op, shuffle, sourced, tf

RECORDINGS = Path(__file__).parents[1] / "fixtures" / "recordings"
DIES = tf(24, shuffle(24), batch(4), restart={"epoch": 1, "step": 3, "restore": "skip"})
RUNS_OUT = tf(sourced(web=80, code=20), shuffle(80), op("choose_from_datasets", stop_on_empty_dataset=False), batch(10))


def view(client, document, **more):
    return client.post("/ui/view", json={"scenario": document, **more}).raise_for_status().json()


def marks(plot):
    """How many there are in each epoch."""
    return [len(each["x"]) for each in plot["figure"]["data"] if each["name"] == PROBLEM]


def test_a_restart_marks_only_the_epochs_in_which_rows_come_too_often(client):
    twice = [sum(times for times in Counter(flat(each)).values() if times > 1) for each in epochs(DIES)]
    assert marks(view(client, DIES)["plots"]["batches"]) == twice == [0, 12, 0]


def test_the_rows_of_a_problem_further_down_are_not_marked(client):
    answer = view(client, tf(13, shuffle(13), batch(4), op("repeat"), loop="fit"))
    assert [each["code"] for each in answer["findings"]][:2] == ["endless-epoch", "short-batch"]
    assert not marks(answer["plots"]["batches"])


@pytest.mark.parametrize(("colour", "is_marked"), [("source", False), ("id", True)])
def test_a_source_is_not_marked_where_its_colour_shows_it(client, colour, is_marked):
    assert any(marks(view(client, RUNS_OUT, colour=colour)["plots"]["batches"])) == is_marked


def test_dots_have_the_colour_of_their_source(client):
    plot = view(client, RUNS_OUT | {"epochs": 1})["plots"]["displacement"]
    dots = {each["marker"]["color"]: sorted(each["customdata"]) for each in plot["figure"]["data"] if "marker" in each}
    key = {each["label"]: each["colour"] for each in plot["key"]}
    assert dots == {key["web"]: list(range(80)), key["code"]: list(range(80, 100))}


def test_the_ways_to_restore_have_one_font_and_count_what_they_do_not_list(client):
    sides = view(client, DIES | {"data": {"size": 24, "start": 100_000}}, tab="restart", side_size=[400, 140])[
        "restored"
    ]
    assert len({side["plot"]["figure"]["data"][0]["textfont"]["size"] for side in sides}) == 1
    assert sides[1]["listed"][0].endswith(" and 8 more")


@pytest.mark.parametrize(("name", "by_content"), [("keras/tensorflow-generator", True), ("workers", False)])
def test_ids_that_only_count_arrivals_say_so(client, name, by_content):
    recording = base64.b64encode((RECORDINGS / f"{name}.recording").read_bytes()).decode()
    plots = view(client, {"data": {"size": 1}}, recording=recording)["plots"]
    assert ("numbered as they first came" in plots["batches"]["reduced"]) == by_content
    assert ("Epoch 1 stands in for the stored order" in plots["displacement"]["how"]) == by_content

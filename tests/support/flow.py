"""Asking for Flow's films, and reading them as the page does."""

import json

from shufflescope import Limits
from shufflescope.core.meter import Meter
from shufflescope.web.job import JobRequest
from shufflescope.web.ui.flow import flow


def answer_of(scenario, **more):
    return flow(JobRequest(json.dumps({"scenario": scenario, **more}).encode(), {}, Meter(Limits())))


def film_of(scenario, **more):
    answer = answer_of(scenario, **more)
    assert answer.film, answer.why_not
    return answer.film


def ids_of(film, item):
    return [film.chips.ids[chip] for chip in film.items[item].chips]


def station_of(film, box):
    return film.stations[film.boxes[box].station]


def played(film):
    """Each frame, with what the boxes held before it and after it."""
    after = {}
    for frame in film.frames:
        before, after = after, after | {each.box: each for each in frame.changes}
        yield frame, before, after


def held(film, contents, name):
    """The items in the boxes of a station, each as its ids."""
    own = [each for box, each in sorted(contents.items()) if station_of(film, box).name == name]
    return [ids_of(film, item) for each in own for item in each.slots if item >= 0]

"""Finds the shuffles that meet Grain's defect: one of exactly 4**k + 1 items, from 65,537 on, is no permutation."""

from typing import NamedTuple

from ...core.errors import ScenarioError
from ...core.limits import Limits
from ...core.meter import Meter
from ...core.scenario import BaseScenario, enabled
from .map_dataset.build import build, upstream
from .map_dataset.cipher import Cipher, loses_last
from .map_dataset.datasets import Job, Shuffled


class Defect(NamedTuple):
    place: int  # of the shuffle
    length: int
    source: int | None  # if it comes before a mix


def first_defect(scenario: BaseScenario) -> Defect | None:
    meter = Meter(Limits.lifted())  # nothing is read
    job = Job(meter, Cipher(meter), 1)
    for rank in dict.fromkeys((0, scenario.replicas - 1)):  # these have the largest and the smallest share
        try:
            datasets = list(upstream(build(scenario, enabled(scenario), job, rank)))
        except ScenarioError:  # the run tells of that
            return None
        for each, source in reversed(datasets):
            if isinstance(each, Shuffled) and loses_last(each.length):
                return Defect(each.place, each.length, source)
    return None

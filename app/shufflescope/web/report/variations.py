"""The scenarios that the controls of a report lead to."""

from collections.abc import Iterator, Mapping
from itertools import chain, permutations, zip_longest

import numpy as np

from ...core.edit import changed
from ...core.fields import Json, controls_of
from ...core.operator import Trait, before_first
from ...core.scenario import Restart, enabled
from ...document import Scenario, to_document

_MOST_STOPS, _MOST_PERMUTED = 16, 4


def variations(scenario: Scenario) -> Iterator[Json]:
    """Buffer sizes and orders in turns, each coarse before fine, so that any first few are worth having."""
    for pair in zip_longest(_buffer_sizes(scenario), _orders(scenario)):
        yield from (to_document(each) for each in pair if each)


def restarts(scenario: Scenario, steps: Mapping[int, int]) -> Iterator[Json]:
    """The job dies in the middle, early and late in each epoch of `steps`. A place comes with all ways to restore."""
    if not (own := scenario.restart):
        return
    places = [(epoch, -(-count * sixths // 6)) for sixths in (3, 1, 5) for epoch, count in steps.items()]
    for epoch, step in dict.fromkeys([(own.epoch, own.step), *places]):
        for way in dict.fromkeys([own.restore, *controls_of(Restart)["restore"].choice_labels]):
            yield to_document(changed(scenario, restart=changed(own, epoch=epoch, step=step, restore=way)))


def _buffer_sizes(scenario: Scenario) -> Iterator[Scenario]:
    ops, data, stages = scenario.pipeline, scenario.data, enabled(scenario)
    of_files = before_first(stages, Trait.READS_FILES)
    own = [
        [(place, op.resized(size)) for size in _stops(data.file_count if (place, op) in of_files else data.train_size)]
        for place, op in reversed(stages)
        if op.has_buffer()
    ]
    for place, op in filter(None, chain(*zip_longest(*own))):
        yield changed(scenario, pipeline=[*ops[:place], op, *ops[place + 1 :]])


def _stops(rows: int) -> list[int]:
    between = range(1, rows) if rows <= _MOST_STOPS else np.geomspace(1, rows, _MOST_STOPS)[:-1]
    sizes = sorted({int(float(f"{each:.2g}")) for each in between})
    # Every eighth first, then every fourth, and so on.
    return [rows, *(size for _, size in sorted(enumerate(sizes), key=lambda pair: -(pair[0] & -pair[0] or 64)))]


def _orders(scenario: Scenario) -> Iterator[Scenario]:
    ops = scenario.pipeline
    for place in range(len(ops) - 1):
        yield changed(scenario, pipeline=[*ops[:place], ops[place + 1], ops[place], *ops[place + 2 :]])
    for order in permutations(ops) if len(ops) <= _MOST_PERMUTED else ():
        yield changed(scenario, pipeline=list(order))

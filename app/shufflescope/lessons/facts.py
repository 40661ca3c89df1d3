"""The figures of a run that a lesson's text and claims may name. docs/teaching.md lists them."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from ..analysis import many_seeds, training
from ..analysis.findings import Diagnosis
from ..analysis.findings.coverage import rows_missed
from ..analysis.findings.mixture import usual_passes
from ..analysis.positions import seen_so_far
from ..analysis.restarts import damage_of
from ..core.arrays import common, union
from ..core.limits import Limits
from ..core.meter import Meter
from ..core.run import Epoch
from ..core.words import amount, size_text

Value = int | float | str | list[str] | None


def _epochs(run: Diagnosis) -> list[Epoch]:
    return [epoch for stream in run.run.train for epoch in stream.epochs]


def _batch(run: Diagnosis, epoch: int) -> str | None:
    epochs = run.run.train[0].epochs
    if epoch >= len(epochs) or not epochs[epoch].steps:
        return None
    ids = epochs[epoch].rows[: epochs[epoch].splits[1]] + run.scenario.data.start
    return " ".join(map(str, ids[:6])) + " …" * (len(ids) > 6)


def _missed(run: Diagnosis) -> int:
    """The finding's own count, so that a lesson cannot disagree with the screen."""
    observed = run.observations.get(rows_missed)
    return observed.rows().total if observed and observed.rows else 0


def _seen_gap(run: Diagnosis) -> int:
    least, most = seen_so_far(run.run, run.measures.training_rows)
    return int((most - least).max())


def _classes(run: Diagnosis, which: int) -> float | None:
    return None if run.measures.class_mix is None else run.measures.classes_per_batch(run.measures.chance)[which]


@lru_cache(8)  # a lesson names these in its text, and again in its claims
def _accuracy(run: Diagnosis, of_a_full_shuffle: bool) -> float | None:
    if training.obstacle(run.measures):
        return None
    cost = training.cost_of(run.measures, Meter(Limits()), training.SHUFFLES * of_a_full_shuffle)
    return cost.full_shuffle[0] if of_a_full_shuffle else cost.accuracy


@lru_cache(4)
def _can_come_first(run: Diagnosis) -> int | None:
    meter = Meter(Limits())
    landings = many_seeds.begin(many_seeds.first_epoch(run.scenario, 0, meter), meter.work)
    if landings.row_width * landings.place_width > 1:
        return None
    while not landings.is_complete:
        landings = many_seeds.more(landings, run.scenario, meter)
    return int(np.count_nonzero(landings.counts[0]))


FACTS: dict[str, Callable[[Diagnosis], Value]] = {
    "rows": lambda run: run.scenario.data.size,
    "steps": lambda run: _epochs(run)[0].steps,
    "delivered": lambda run: len(run.run.merged[0].rows),
    "distinct": lambda run: len(run.run.merged[0].distinct),
    "second_epochs_steps": lambda run: epochs[1].steps if len(epochs := run.run.train[0].epochs) > 1 else None,
    "smallest_batch": lambda run: min(int(epoch.sizes.min()) for epoch in _epochs(run) if epoch.steps),
    "first_batch": lambda run: _batch(run, 0),
    "second_epochs_first_batch": lambda run: _batch(run, 1),
    "earliest": lambda run: -min(int(each.displacement.min(initial=0)) for each in run.measures.moves),
    "latest": lambda run: max(int(each.displacement.max(initial=0)) for each in run.measures.moves),
    "missed": _missed,
    "share_missed": lambda run: _missed(run) / run.scenario.data.size,
    "most_passes": lambda run: float(usual_passes(run.judged.measures)[0].max()),
    "sources_at_the_end": lambda run: int(np.count_nonzero(run.measures.sources.tenths[0, -1])),
    "seen_gap": _seen_gap,
    "classes_per_batch": lambda run: _classes(run, 0),
    "classes_if_shuffled": lambda run: _classes(run, 1),
    "class_drift": lambda run: run.measures.class_drift,
    "share_to_move": lambda run: run.measures.class_drift,
    "epoch_correlation": lambda run: run.measures.epoch_correlation,
    "mean_displacement": lambda run: run.measures.mean_displacement,
    "memory": lambda run: run.measures.buffer_bytes,
    "validated": lambda run: len(run.measures.validated),
    "leaked": lambda run: len(common(run.measures.validated, union([epoch.distinct for epoch in _epochs(run)]))),
    "too_often": lambda run: len(damage_of(run.run).too_often),
    "too_seldom": lambda run: len(damage_of(run.run).too_seldom),
    "accuracy": lambda run: _accuracy(run, of_a_full_shuffle=False),
    "accuracy_if_shuffled": lambda run: _accuracy(run, of_a_full_shuffle=True),
    "can_come_first": _can_come_first,
    "problems": lambda run: run.problems,
}


def spell(name: str, value: Value) -> str:
    if isinstance(value, list):
        return ", ".join(value) or "none"
    if isinstance(value, str):
        return value
    assert value is not None
    if name.startswith(("accuracy", "share")):
        return f"{value:.0%}"
    if name == "memory":
        return size_text(value)
    return f"{np.round(value, 2) + 0.0:.2f}" if name in ("class_drift", "epoch_correlation") else amount(value)

"""How much one scenario may ask for."""

from dataclasses import dataclass, replace

from .document import Scenario, loader_of
from .errors import Loc, ScenarioError


@dataclass(frozen=True, kw_only=True)
class Limits:
    epochs: int = 1_000
    operators: int = 50
    replicas: int = 1_024
    workers: int = 256
    passes: int = 20_000
    rows: int = 12_000_000  # delivered, over all epochs and streams
    listed_rows: int = 2_000_000  # the same, where every row is written out
    work: int = 150_000_000  # in rows drawn through a shuffle; engine/meter.py has the other prices


def for_listing(limits: Limits) -> Limits:
    return replace(limits, rows=min(limits.rows, limits.listed_rows))


def check_counts(scenario: Scenario, limits: Limits) -> None:
    """The limits that need no run."""
    counts: list[tuple[Loc, str, int, int]] = [
        (("epochs",), "epochs", scenario.epochs, limits.epochs),
        (("pipeline",), "operators", len(scenario.pipeline), limits.operators),
        (("replicas",), "replicas", scenario.replicas, limits.replicas),
        (("loader", "num_workers"), "workers", loader_of(scenario).num_workers, limits.workers),
    ]
    for loc, noun, asked, limit in counts:
        if asked > limit:
            raise ScenarioError(loc, f"{asked:,} {noun} are over the limit of {limit:,}; use at most that many.")

"""On few rows, a sound pipeline can look bad by luck. Such a finding counts only once luck is ruled out."""

from ...core.errors import ScenarioError
from ...core.meter import Meter, OverLimit
from ...core.options import RunOptions
from ...core.seeds import with_seeds
from ...document import Scenario
from ...frameworks import execute
from ..measures import Measures
from .rule import Observation, Rule

_SHORT_EPOCH = 200  # rows
_CHEAP = 60_000  # work; a few large files or batches are as prone to luck as a few rows


def _rows(measures: Measures) -> int:
    longest = max(sum(len(epoch.rows) for epoch in replicas) for replicas in measures.epochs)
    return min(longest, measures.run.storage.size)


def lucky_in_a_log(rules: list[Rule], measures: Measures) -> list[Rule]:
    """Those of the rules for which a log, which cannot be run again, has too few rows."""
    return [
        rule
        for rule in rules
        if rule.luck and _rows(measures) < rule.luck.rows_in_a_log and not rule.luck.ruled_out(measures)
    ]


def lucky(
    found: dict[Rule, Observation], scenario: Scenario, measures: Measures, work: float, meter: Meter
) -> list[Rule]:
    """Those of the rules, all of which observed something, that observe nothing under some other choice of seeds.

    `work` is what one run costs. The scenario is run again only where its one run leaves a doubt.
    """
    rows = _rows(measures)
    if not measures.run.intent.shuffles and not measures.run.intent.mixture and scenario.data.in_stored_order:
        return []
    large = rows >= _SHORT_EPOCH and work > _CHEAP
    doubtful = {
        rule: observed.places
        for rule, observed in found.items()
        if rule.luck and not (large and rule.luck.spares_large_runs) and not rule.luck.ruled_out(measures)
    }
    standing, most_work = doubtful, meter.limits.work / (2 if large else 1)  # the search for fixes needs the rest
    # Two rows come in the same order every other time, so eight tries would still leave one false alarm in 500.
    tries = 16 if rows < 4 * scenario.replicas else 8
    tries += max((len(places) - 1 for places in doubtful.values()), default=0).bit_length()
    for choice in range(1, 1 + tries):
        if not standing or meter.work + 2 * work > most_work:
            break
        try:
            again = Measures(execute(reseeded(scenario, choice), meter, RunOptions(entropy=choice, dies=False)))
        except OverLimit:
            break
        except ScenarioError:  # these seeds put two unequal batches side by side
            continue
        seen = {rule: places & observed.places for rule, places in standing.items() if (observed := rule.check(again))}
        standing = {rule: places for rule, places in seen.items() if places}
    return [rule for rule in doubtful if rule not in standing]


def reseeded(scenario: Scenario, choice: int) -> Scenario:
    """The scenario under another choice of all of its seeds."""
    return with_seeds(scenario, lambda role, seed: (seed + 1_000_003 * choice) % 2**31)

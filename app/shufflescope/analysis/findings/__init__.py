"""What is wrong with a run, judged by what it did. docs/findings.md lists the rules."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property

from ...core.meter import Meter
from ...core.questions import Doubt, Question
from ...core.run import Run
from ...core.scenario import enabled
from ...document import Scenario
from ...frameworks import execute
from ..measures import Measures
from ..report import FindingRows
from . import batches, classes, coverage, loop, luck, mixture, order, pairs, restart, skew, stored_order
from .rule import Observation, Rule

# The gravest first.
RULES = [
    pairs.pairs_broken,
    coverage.validation_leak,
    skew.split_skew,
    loop.endless_epoch,
    loop.buffer_memory,
    loop.shuffle_ignored,
    mixture.source_repeated,  # a note, which explains those of a weighted sampler
    mixture.short_epoch,
    coverage.replicas_overlap,
    coverage.rows_repeated,
    coverage.rows_missed,
    restart.bad_restart,
    loop.runs_dry,
    loop.uneven_steps,
    loop.empty_epoch,
    order.same_order,
    order.same_batches,
    mixture.mixture_drift,
    classes.poor_class_mix,
    classes.class_drift,
    stored_order.not_shuffled,
    stored_order.weak_shuffle,
    batches.duplicate_in_batch,
    batches.passes_mix,
    batches.short_batch,
    loop.idle_workers,
    loop.not_repeatable,
]

ONE_POSSIBLE_RUN = "These are the ids of one possible run; another run may have others."
_BY_CONTENT = "These rows have no ids of their own, so they are numbered from 0 as they first came."


class Diagnosis:
    """One scenario, run and examined. For a log, `logged` takes the place of the scenario's own run."""

    _unbroken: "Diagnosis | None" = None

    def __init__(
        self, scenario: Scenario, meter: Meter, logged: Run | None = None, doubts: Sequence[Doubt] = ()
    ) -> None:
        before = meter.work
        self.scenario, self.meter = scenario, meter
        self.run, self.is_logged = logged or execute(scenario, meter), logged is not None
        self.work = meter.work - before
        self.measures = Measures(self.run, scenario.memory_budget)
        self.doubts = doubts  # what a real run could not show
        self.hidden_questions = frozenset[Question]()  # they arise for a real run, though its streams do not tell
        # The other rules judge the job that never died, or each row that a restart repeats would raise several.
        if self.run.unbroken:
            self._unbroken = unbroken = copy(self)
            unbroken.run, unbroken.measures = self.run.unbroken, Measures(self.run.unbroken, scenario.memory_budget)

    @property
    def judged(self) -> "Diagnosis":
        """The rules' own view of the part of the run that counts."""
        return self._unbroken or self

    @cached_property
    def suspected(self) -> dict[Rule, Observation]:
        """What each rule observed, by luck or not."""
        if not self._unbroken:
            return {rule: observed for rule in RULES if (observed := rule.check(self.measures))}
        found = self._unbroken.suspected | {restart.bad_restart: restart.bad_restart.check(self.measures)}
        return {rule: observed for rule in RULES if (observed := found.get(rule))}

    @cached_property
    def observations(self) -> dict[Rule, Observation]:
        """What each rule observed: problems first, then the notes that advise a change, then the others."""
        found, accidents = self.suspected, self.accidents(self.suspected)
        return {
            rule: self._with_cause(rule, found[rule])
            for rule in sorted(found, key=lambda rule: (not found[rule].problem, not rule.advises))
            if rule not in accidents
        }

    def accidents(self, found: dict[Rule, Observation]) -> list[Rule]:
        """Those that may be down to luck, or to where a log was cut off."""
        if self.is_logged:
            return [*luck.lucky_in_a_log(list(found), self.measures), *({loop.empty_epoch} & found.keys())]
        return luck.lucky(found, self.scenario, self.judged.measures, self.work, self.meter)

    def why(self, rule: Rule) -> str:
        """How this pipeline brings it about, where the framework can tell, and why it matters."""
        return f"{self.run.intent.explanations.get(rule.code, '')} {rule.why}".lstrip()

    def rows(self, rule: Rule) -> FindingRows | None:
        """The ids behind what the rule observed, if that is about particular rows."""
        if not (concerned := self.observations[rule].rows):
            return None
        caveat = _BY_CONTENT if self.run.by_content else ONE_POSSIBLE_RUN if self.run.unrepeatable else None
        return FindingRows.of(replace(concerned(), start=self.run.storage.data.start), caveat)

    def _with_cause(self, rule: Rule, observed: Observation) -> Observation:
        cause = None if self.is_logged else self.run.intent.causes.get(rule.code)
        return replace(observed, message=f"{observed.message} {cause}") if cause else observed

    @cached_property
    def problems(self) -> list[str]:
        return [rule.code for rule, observed in self.observations.items() if observed.problem]

    @cached_property
    def to_fix(self) -> list[str]:
        """The problems, and the notes that advise a change."""
        return [rule.code for rule, observed in self.observations.items() if observed.problem or rule.advises]

    def operator(self, rule: Rule) -> int | None:
        """The place of the operator to point at for what the rule observed."""
        if (told := self.observations[rule].operator) is not None:
            return told
        places = ([index for index, op in enabled(self.scenario) if op.has(trait)] for trait in rule.suspects)
        return next((each[-1] for each in places if each), None)

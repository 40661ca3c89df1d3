"""The findings of one plan, and which of them the code makes certain."""

import json
import re
from collections.abc import Iterator, MutableMapping
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Literal

import numpy as np

from ..analysis.findings import Diagnosis
from ..analysis.findings.rule import Rule
from ..analysis.needs_data import arising
from ..analysis.questions import QUESTION_OF
from ..analysis.verdict import doubts_of_the_run
from ..core.data import with_stored_order
from ..core.edit import changed
from ..core.errors import ScenarioError
from ..core.fields import Json
from ..core.labels import Labels, packed_labels
from ..core.meter import Meter, OverLimit
from ..core.questions import ALL_QUESTIONS, Question
from ..document import Scenario, from_document
from . import assumptions
from .plans.plan import ASSUMED_EPOCHS, Plan
from .python.places import Doubt, Place, Remark, doubt_of
from .python.script import Script

_MOST_ROWS = 4_000_000  # over all epochs of the scenario that is handed out; more would only make the page slow
_MOST_EPOCHS = 1_000
_OF_A_SPLIT = ("apart", "alike")
_OF_STORED_ORDER = ("not-shuffled", "weak-shuffle")
_IGNORE = re.compile(r"#\s*shufflescope:\s*ignore\[([^]]*)]")
_THROWN_AWAY = "The result of this shuffle is thrown away, so it changes nothing. Assign it, as in ds = ds.shuffle(…)."


Stored = Literal["sorted", "mixed"]


@dataclass(frozen=True)
class Found:
    code: str
    is_problem: bool
    message: str
    place: Place
    why: str = ""  # where the framework has words of its own
    is_accepted: bool = False  # by a comment
    rule: Rule | None = None  # that observed it in the run of the plan


@dataclass(eq=False)
class Judged:
    plan: Plan
    doubts: list[Doubt]
    notes: list[Remark]
    unproven: list[Doubt] = field(default_factory=list)
    scenario: Scenario | None = None
    diagnosis: Diagnosis | None = None  # of its first epochs
    findings: list[Found] = field(default_factory=list)
    needs_data: dict[Question, Remark] = field(default_factory=dict)
    arising: set[Question] = field(default_factory=lambda: {"complete", "fresh", "mixed"})
    refusal: ScenarioError | None = None

    @property
    def problems(self) -> list[Found]:
        return [each for each in self.findings if each.is_problem]

    @property
    def unsure(self) -> list[Doubt]:
        says_more = any(each.questions == ALL_QUESTIONS for each in self.doubts)
        return self.doubts if says_more else [*self.doubts, *self.unproven]


@dataclass(frozen=True)
class Judge:
    meter: Meter
    labels: Labels | None
    size: int | None  # of the labels
    diagnoses: MutableMapping[str, Diagnosis]  # by scenario: most ways of a script, and many scripts, come to the same

    stored: Stored | None = None

    def __call__(self, plan: Plan, script: Script, only_the_split: bool = False) -> Judged:
        judged = Judged(plan, [*plan.doubts, *script.doubts], list(plan.notes), list(plan.unproven))
        if plan.document is not None:
            try:
                self._run(judged, self._with_labels(judged, plan.document))
            except ScenarioError as error:
                _refused(judged, error)
        judged.findings += [Found(each.code, True, each.message, each.place) for each in (*plan.faults, *script.faults)]
        judged.findings = sorted((_qualified(judged, each) for each in judged.findings), key=lambda f: not f.is_problem)
        judged.arising |= plan.arising
        if any(each.is_accepted for each in judged.findings if each.code in _OF_STORED_ORDER):
            judged.needs_data.pop("mixed", None)
        if only_the_split:
            judged.findings = [each for each in judged.findings if QUESTION_OF.get(each.code) in _OF_A_SPLIT]
            judged.needs_data.pop("mixed", None)
        return judged

    def _run(self, judged: Judged, document: Json) -> None:
        plan = judged.plan
        judged.scenario = from_document(document | {"epochs": _shown_epochs(judged, document)})
        judged.diagnosis = diagnosis = self._diagnosis(document | {"epochs": _judged_epochs(judged, judged.scenario)})
        judged.doubts += [] if plan.evaluates else _too_few_steps(plan, diagnosis)
        judged.unproven += [Doubt(plan.place, each.message, each.questions) for each in doubts_of_the_run(diagnosis)]
        judged.arising = arising(diagnosis.measures)
        if not plan.evaluates and not plan.carries_state:
            self._ask_for_data(judged, diagnosis)
        judged.doubts += _doubts_of_stored_order(plan, diagnosis)
        doubted = {question for each in judged.doubts for question in each.questions}
        judged.findings = [each for each in _findings(judged, diagnosis) if _question_of(each.code) not in doubted]
        if "alike" not in doubted and not judged.problems:
            judged.findings += islice(self._other_folds(plan, diagnosis), 1)

    def _other_folds(self, plan: Plan, first: Diagnosis) -> Iterator[Found]:
        """Consecutive folds differ only in their labels, so each is the first fold of labels that are rolled."""
        data, classes = first.scenario.data, first.run.storage.classes
        if not classes or not data.split:
            return
        of_row, names = classes.of(np.arange(data.size)), [classes.name(at) for at in range(len(classes.sizes))]
        for fold in range(1, plan.folds):
            labels = packed_labels(list(dict.fromkeys(names)), np.roll(of_row, -fold * data.split.train_start))
            diagnosis = Diagnosis(changed(first.scenario, data=changed(data, labels=labels)), self.meter)
            for rule, observed in diagnosis.observations.items():
                if observed.problem and QUESTION_OF.get(rule.code) in ("alike", "mixed"):
                    place = plan.places.get(rule.code, plan.place)
                    yield Found(rule.code, True, f"In fold {fold + 1} of {plan.folds}: {observed.message}", place)

    def _ask_for_data(self, judged: Judged, diagnosis: Diagnosis) -> None:
        plan = judged.plan
        for question, why in assumptions.needing_data(plan, diagnosis, self._diagnosis).items():
            place = plan.places.get("split-skew", plan.place) if question == "alike" else plan.place
            if self.labels or self.stored:
                why = "The order in which these rows reach the pipeline is not followed, so their classes do not tell."
                judged.doubts.append(doubt_of(place, why, question))
            else:
                judged.needs_data[question] = Remark(place, why)

    def _with_labels(self, judged: Judged, document: Json) -> Json:
        data = document["data"]
        if self.stored and not self.labels:
            return document | {"data": with_stored_order(data, self.stored)}
        if not self.labels:
            return document
        if judged.plan.has_untold_order and not data.get("split", {}).get("permutation"):
            return document
        if data["size"] != self.size and (data.get("split") or data.get("files", 1) > 1 or judged.plan.is_a_part):
            why = f"The labels are for {self.size:,} rows, and this has {data['size']:,}, so they are left out."
            judged.notes.append(Remark(judged.plan.place, why))
            return document
        if data["size"] != self.size:
            judged.notes.append(Remark(judged.plan.place, f"The labels set the size to {self.size:,} rows."))
        return document | {"data": data | {"size": self.size, "labels": self.labels, "mixed": False}}

    def _diagnosis(self, document: Json) -> Diagnosis:
        key = json.dumps(document, sort_keys=True, default=id)
        if key not in self.diagnoses:
            diagnosis = Diagnosis(from_document(document), self.meter)
            diagnosis.observations  # noqa: B018  # so that a refusal comes now
            self.diagnoses[key] = diagnosis
        return self.diagnoses[key]


def _shown_epochs(judged: Judged, document: Json) -> int:
    rows = max(1, document["data"]["size"] * document.get("replicas", 1))
    most: int = min(_MOST_EPOCHS, max(ASSUMED_EPOCHS, _MOST_ROWS // rows))
    if document["epochs"] > most:
        judged.notes.append(
            Remark(judged.plan.place, f"Only the first {most:,} of the {document['epochs']:,} epochs are shown.")
        )
    return min(most, int(document["epochs"]))


def _judged_epochs(judged: Judged, scenario: Scenario) -> int:
    """Later epochs repeat the faults of the first ones, unless one iterator runs on until its data ends."""
    plan, ops = judged.plan, (judged.plan.document or {}).get("pipeline", [])
    if scenario.steps_per_epoch and {"op": "repeat", "count": None} not in ops:
        if scenario.epochs < (plan.document or {})["epochs"] and not plan.assumed:
            judged.doubts.append(
                doubt_of(
                    plan.place, f"Whether the data lasts beyond epoch {scenario.epochs:,} was not checked.", "complete"
                )
            )
        return scenario.epochs
    if scenario.epochs > ASSUMED_EPOCHS:
        judged.notes.append(Remark(plan.place, f"The findings are those of the first {ASSUMED_EPOCHS} epochs."))
    return min(scenario.epochs, ASSUMED_EPOCHS)


def _refused(judged: Judged, error: ScenarioError) -> None:
    loc, why, plan = error.detail[0]["loc"], error.detail[0]["msg"], judged.plan
    is_operator = loc[:1] == ["pipeline"] and len(loc) > 1 and isinstance(loc[1], int)
    place = plan.operators[int(loc[1])] if is_operator else plan.place
    if isinstance(error, OverLimit) or not (judged.doubts or plan.inexact or plan.size_assumed_at or plan.evaluates):
        judged.refusal = (
            error if isinstance(error, OverLimit) else ScenarioError(("code",), f"Line {place.line}: {why}")
        )
    judged.doubts.append(Doubt(place, f"This could not be run as it was read: {why}"))


def _question_of(code: str) -> Question:
    """The notes that answer no question are of no more worth than the order that they speak of."""
    return QUESTION_OF.get(code, "mixed" if code == "weak-shuffle" else "fresh")


def _findings(judged: Judged, diagnosis: Diagnosis) -> Iterator[Found]:
    plan, said = judged.plan, assumptions.in_words(judged.plan, diagnosis)
    yield from (Found("shuffle-ignored", True, _THROWN_AWAY, place) for place in plan.ignored_shuffles[:1])
    epochs = diagnosis.scenario.epochs
    first_epochs = epochs if judged.scenario and judged.scenario.epochs > epochs else None
    hidden = plan.artefacts | assumptions.unknowable(plan)
    for rule, observed in diagnosis.observations.items():
        operator = diagnosis.operator(rule)
        place = plan.places.get(rule.code) or (plan.place if operator is None else plan.operators[operator])
        is_problem = observed.problem or (rule.code == "not-shuffled" and _order_is_learnt(plan, diagnosis))
        if rule.code not in hidden:
            yield Found(
                rule.code,
                is_problem,
                assumptions.qualified(observed.message, said, first_epochs),
                place,
                diagnosis.why(rule),
                rule=rule,
            )
    yield from (Found(code, False, why, plan.place) for code, why in assumptions.open_counts(plan, diagnosis))
    if diagnosis.scenario.epochs > 1:
        yield from (Found(each.code, False, each.message, each.place) for each in plan.library_faults)


def _too_few_steps(plan: Plan, diagnosis: Diagnosis) -> list[Doubt]:
    """There is no order to judge, and that may only come from a count that was assumed."""
    steps = max(stream.epochs[0].steps for stream in diagnosis.run.train)
    if (steps == 0 and plan.size_assumed_at) or (steps <= 1 and plan.assumed and not plan.size_assumed_at):
        return [Doubt(plan.place, f"As it was read, this delivers {'only one batch' if steps else 'no batch at all'}.")]
    return []


def _doubts_of_stored_order(plan: Plan, diagnosis: Diagnosis) -> list[Doubt]:
    """Where nothing shuffles, and that may be right or wrong."""
    if not any(rule.code == "not-shuffled" for rule in diagnosis.observations):
        return []
    if plan.may_carry_state:
        why = "Nothing shuffles. Each step hands something to the next, and whether it needs this order cannot be told."
        return [doubt_of(plan.may_carry_state, why, "fresh", "mixed")]
    if plan.is_sliced and plan.trained and not _order_is_learnt(plan, diagnosis):
        return [Doubt(plan.place, "The script takes several steps on one batch, with rows that are not followed.")]
    return []


def _order_is_learnt(plan: Plan, diagnosis: Diagnosis) -> bool:
    """One batch has no order, and rows that the script has just shuffled have a fresh one for a single epoch."""
    is_one_batch = all(stream.epochs[0].steps == 1 for stream in diagnosis.run.train)
    return plan.trained and not is_one_batch and not (plan.is_preshuffled and diagnosis.scenario.epochs == 1)


def _qualified(judged: Judged, found: Found) -> Found:
    if _is_accepted(found):
        return replace(as_note(found, "A comment accepts this."), is_accepted=True)
    if found.is_problem and judged.plan.evaluates and found.code != "pairs-broken":
        return as_note(found, "This data is not trained on, so any order will do.")
    if found.is_problem and judged.plan.carries_state and QUESTION_OF.get(found.code) == "mixed":
        return as_note(found, "The model carries state from batch to batch, so the order is meant.")
    return found


def as_note(found: Found, why: str) -> Found:
    return replace(found, is_problem=False, message=f"{found.message} {why}")


def _is_accepted(found: Found) -> bool:
    """By a comment on the finding's line, or on another line of the same call."""
    place, node = found.place, found.place.node
    last = place.line if hasattr(node, "body") else node.end_lineno or place.line
    comments = (_IGNORE.search(line) for line in place.file.lines[place.line - 1 : last])
    return any(found.code in re.split(r"[\s,]+", comment[1]) for comment in comments if comment)

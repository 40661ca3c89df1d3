"""The findings of a run that was watched. What the watcher knows beside the rows makes some certain, and others not."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from ...analysis.findings import RULES, Diagnosis
from ...analysis.findings.rule import Marker, Observation, Rule
from ...analysis.questions import QUESTION_OF
from ...core.arrays import Ints, Mask, common, union
from ...core.fields import Json
from ...core.questions import Doubt, Question
from ...core.run import Run
from .equal_rows import FEW_VALUES, MANY_COPIES, OVERSAMPLED, are_equal_by_nature, class_findings_with_copies, leak

_RULES = {rule.code: rule for rule in RULES}
_OF_EQUAL_ROWS = ("rows-repeated", "duplicate-in-batch", "replicas-overlap")
_MANY = 0.2  # of the rows; fewer may just have equal content


@dataclass(frozen=True)
class Said:
    message: str
    file: str = ""
    line: int = 0


@dataclass
class Witness:
    judged: Diagnosis  # of the run without what was cut off
    site: Said = field(default_factory=lambda: Said(""))  # where the training loader was made
    sites: dict[str, Said] = field(default_factory=dict)  # another line to change, by the code of a finding
    like: Json = field(default_factory=dict)  # a scenario with the same loader, but for its data; it gives the advice
    advice: dict[str, str] | None = None  # by the code of a finding, where `like` does not give it
    remedies: dict[str, str] = field(default_factory=dict)  # advice for a cause that was seen; it comes first
    likes: list[Json] = field(default_factory=list)  # scenarios without data that may give the very order
    training_rows: int = 0  # that the loader has, where that is known
    is_trained: bool = False
    is_varied: bool = False  # its rows take so many values that two are not equal by chance
    never_shuffles: bool = False  # as its pipeline shows, where content cannot
    own: dict[str, Observation | None] = field(default_factory=dict)  # these take the place of a rule's
    excuses: dict[str, str] = field(default_factory=dict)  # why a problem is only a note
    doubts: list[Doubt] = field(default_factory=list)
    hidden_questions: frozenset[Question] = frozenset()
    notes: list[Said] = field(default_factory=list)

    @property
    def found(self) -> dict[str, Observation]:
        found = {rule.code: each for rule, each in self.judged.observations.items()}
        if "not-shuffled" in found and self.is_trained:
            found["not-shuffled"] = replace(found["not-shuffled"], problem=True)
        changes = self.own | (_of_content(self, found) if self.judged.run.by_content else {})
        if self.never_shuffles and "same-order" in found:
            stored = Observation("Nothing shuffles: training rows come in stored order in every epoch.")
            changes |= {"same-order": None, "not-shuffled": stored}
        return {code: each for code, each in (found | changes).items() if each}

    def allow_for_copies(self) -> None:
        self.own |= class_findings_with_copies(self.judged)
        first = self.judged.run.merged[0]
        if len(first.distinct) < (1 - MANY_COPIES) * len(first.rows):
            self.excuses["split-skew"] = OVERSAMPLED

    def doubt(self, why: str, *questions: Question) -> None:
        self.doubts.append(Doubt(why, frozenset(questions), self.site.file, self.site.line))

    def doubt_problems(self, why: str, *codes: str) -> None:
        """Each of these that the run shows is not certain. It becomes a note, and its question is not checked."""
        for code in codes:
            if (observed := self.found.get(code)) and observed.problem:
                self.excuses[code] = why
                self.doubt(why, QUESTION_OF[code])


class Witnessed(Diagnosis):
    def __init__(self, run: Run, witness: Witness) -> None:
        judged, site = witness.judged, witness.site
        unsteady = [Doubt(why, file=site.file, line=site.line) for why in _unsteady(judged) if run.by_content]
        if run.by_content and _holds_copies(judged.run):
            witness.allow_for_copies()
        if run.by_content and _leaks_by_nature(witness):
            unsteady.append(Doubt(FEW_VALUES, frozenset(["apart"]), site.file, site.line))
        super().__init__(judged.scenario, judged.meter, run, [*unsteady, *witness.doubts])
        self.witness, self.hidden_questions = witness, witness.hidden_questions
        if judged.run is run:
            self.measures = judged.measures

    @property
    def judged(self) -> Diagnosis:
        return self.witness.judged

    @cached_property
    def observations(self) -> dict[Rule, Observation]:
        excuses, found = self.witness.excuses, {}
        for code, each in self.witness.found.items():
            each = as_note(each, excuses[code]) if each.problem and code in excuses else each
            found[_RULES[code]] = replace(each, marks=each.marks and self._within(each))
        return dict(
            sorted(found.items(), key=lambda pair: (not pair[1].problem, not pair[0].advises, RULES.index(pair[0])))
        )

    def _within(self, observed: Observation) -> Marker:
        def marks(epoch: int, rows: Ints) -> Mask:
            is_judged = observed.marks and epoch < len(self.judged.measures.epochs)
            return observed.marks(epoch, rows) if observed.marks and is_judged else np.zeros(len(rows), bool)

        return marks

    def site(self, code: str) -> Said:
        return self.witness.sites.get(code, self.witness.site)


def as_note(observed: Observation, why: str) -> Observation:
    return replace(observed, problem=False, message=f"{observed.message} {why}")


def _unsteady(judged: Diagnosis) -> Iterator[str]:
    """Content tells rows apart only if a row has the same content each time."""
    epochs = [union([each.distinct for each in replicas]) for replicas in judged.measures.epochs]
    comes_again = any(2 * len(common(one, other)) >= min(len(one), len(other)) for one, other in pairwise(epochs))
    if not comes_again and 2 * len(judged.measures.trained) > sum(len(each.rows) for each in judged.run.merged):
        why = (
            "hardly any comes twice: they are augmented at random, or always new. A run without augmentation settles it"
            if len(epochs) > 1
            else "one epoch cannot show that it stays the same. Two epochs would"
        )
        yield f"These rows are told apart by their content, and {why}."


def _of_content(witness: Witness, found: dict[str, Observation]) -> dict[str, Observation | None]:
    """Ids count the rows as they first came, so nothing is known of a stored order, or of rows that never came."""
    changes: dict[str, Observation | None] = dict.fromkeys(["not-shuffled", "weak-shuffle", "rows-missed"])
    if frozen := found.get("same-order"):
        changes["same-order"] = replace(
            frozen, message=frozen.message.removeprefix("Despite the shuffle, ").capitalize()
        )
    judged, measures = witness.judged, witness.judged.measures
    repeats = max(1 - len(each.distinct) / max(1, len(each.rows)) for each in judged.run.merged)
    why = "They are few, and may be different rows with equal content." if repeats < _MANY else ""
    why = why or "The same ones do in each epoch, so the data holds copies." * _holds_copies(judged.run)
    changes |= {code: as_note(found[code], why) for code in _OF_EQUAL_ROWS if code in found and why}
    if "validation-leak" in found:
        changes["validation-leak"] = (
            as_note(found["validation-leak"], FEW_VALUES)
            if _leaks_by_nature(witness)
            else leak(common(measures.validated, measures.trained), 0, len(measures.validated))
        )
    return changes


def _holds_copies(run: Run) -> bool:
    """As after oversampling. Workers or replicas that read the same part twice would look alike."""
    times = [np.bincount(each.rows) for each in run.merged]
    is_steady = len(times) > 1 and all(each.is_first_pass for each in run.merged)
    is_steady &= all(np.array_equal(each, times[0]) for each in times)
    return (
        is_steady
        and len(run.train) == 1
        and run.intent.workers < 2
        and bool(np.gcd.reduce(times[0]) == 1 < times[0].max())
    )


def _leaks_by_nature(witness: Witness) -> bool:
    if witness.is_varied:
        return False
    measures, first = witness.judged.measures, witness.judged.run.merged[0]
    leaked = len(common(measures.validated, measures.trained))
    return leaked > 0 and are_equal_by_nature(first.rows[first.passes == 0], leaked / len(measures.validated))

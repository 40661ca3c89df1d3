"""The answers for a run, be it a scenario's or a real one, and what would settle those that are open."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from ..core.questions import ALL_QUESTIONS, Doubt, Question, Verdict
from .evidence import evidence
from .findings import Diagnosis
from .findings.loop import empty_epoch
from .needs_data import arising, needs_data
from .questions import QUESTION_OF, answers, verdict_of
from .report import Answered

_GIVE_LABELS = "Labels would settle it, or data.mixed if you know that the stored rows are mixed."
_GIVE_REAL_LABELS = "Labels would settle it, or --stored mixed if you know that the stored rows are mixed."


@dataclass(frozen=True)
class _Found:
    code: str
    is_problem: bool
    message: str


@dataclass(frozen=True)
class Assessment:
    questions: list[Answered]
    unchecked: list[Doubt]  # each question that is not checked, or needs the data, has one

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.questions)


def assess(diagnosis: Diagnosis) -> Assessment:
    measures, needs = diagnosis.judged.measures, needs_data(diagnosis)
    found = [_Found(rule.code, each.problem, each.message) for rule, each in diagnosis.observations.items()]
    doubts = list(dict.fromkeys([*diagnosis.doubts, *doubts_of_the_run(diagnosis)]))
    replays = next((each.replays for each in diagnosis.observations.values() if each.replays is not None), None)
    words = partial(evidence, measures, replays=replays)
    questions = answers(arising(measures) | diagnosis.hidden_questions, found, doubts, needs, words)
    asked = frozenset(each.question for each in questions)
    settle = _GIVE_REAL_LABELS if diagnosis.is_logged else _GIVE_LABELS
    unchecked = [replace(each, questions=each.questions & asked) for each in doubts if each.questions & asked]
    unchecked += [
        Doubt(f"{each.message} {settle}", frozenset([each.question]))
        for each in questions
        if each.answer == "needs-data"
    ]
    return Assessment(questions, unchecked)


def doubts_of_the_run(diagnosis: Diagnosis) -> Iterator[Doubt]:
    """What the run itself leaves open, whichever door it came through."""
    judged = diagnosis.judged
    if not any(epoch.steps for stream in judged.run.train for epoch in stream.epochs):
        why = "Nothing is trained on, so there is no order to judge. Let some rows through."
        yield Doubt(why, ALL_QUESTIONS - {"complete", "fits"})
    if judged.measures.budget is not None and judged.run.intent.holds_unsized_rows:
        yield Doubt("The bytes of a row are not known. Set the row size, data.row_bytes.", frozenset(["fits"]))
    for rule, observed in judged.suspected.items() if judged.is_logged else ():
        question: Question | None = QUESTION_OF.get(rule.code)
        if question and rule not in judged.observations and rule not in diagnosis.observations:
            why = "That may be luck, on so few rows. A run with more rows would settle it."
            why = "The log may be cut off there. Give whole epochs." if rule is empty_epoch else why
            yield Doubt(f"{observed.message} {why}", frozenset([question]))

"""From findings and doubts to an answer for each question, and from those to the verdict. All doors share this."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Protocol

from ..core.questions import QUESTIONS, Answer, Question, Verdict
from .report import Answered


@dataclass(frozen=True)
class Asked:
    words: str
    if_yes: str
    codes: tuple[str, ...]  # of its findings


ASKED: dict[Question, Asked] = {
    "complete": Asked(
        "Does every row come as often as it should, in whole batches?",
        "Every row comes as often as it should, in whole batches.",
        (
            *("rows-missed", "rows-repeated", "duplicate-in-batch", "passes-mix", "short-batch"),
            *("runs-dry", "endless-epoch", "empty-epoch", "bad-restart"),
        ),
    ),
    "fresh": Asked(
        "Does each epoch have a new order?",
        "No epoch repeats the order of the one before.",
        ("same-order", "same-batches", "not-shuffled", "shuffle-ignored"),
    ),
    "mixed": Asked(
        "Are the batches well mixed?", "The batches are well mixed.", ("poor-class-mix", "class-drift", "mixture-drift")
    ),
    "shared": Asked(
        "Do the replicas share the rows fairly?",
        "Each replica gets rows of its own, and none runs out before the others.",
        ("replicas-overlap", "uneven-steps"),
    ),
    "apart": Asked(
        "Does validation stay out of training?", "No row of the validation is trained on.", ("validation-leak",)
    ),
    "alike": Asked("Does validation resemble training?", "The split favours no class.", ("split-skew",)),
    "paired": Asked(
        "Do rows stay with their labels?", "What is paired by position comes in one order.", ("pairs-broken",)
    ),
    "fits": Asked("Do the buffers fit in memory?", "The buffers fit the budget.", ("buffer-memory",)),
}
ANSWER_WORDS: dict[Answer, str] = {
    "no": "no",
    "not-checked": "not checked",
    "needs-data": "needs the data",
    "noted": "yes, with a note",
    "yes": "yes",
}
QUESTION_OF: dict[str, Question] = {code: question for question, asked in ASKED.items() for code in asked.codes}


class Found(Protocol):
    @property
    def code(self) -> str: ...
    @property
    def is_problem(self) -> bool: ...
    @property
    def message(self) -> str: ...


class Unsure(Protocol):
    """Something that was not followed or not seen."""

    @property
    def message(self) -> str: ...
    @property
    def questions(self) -> Collection[Question]: ...


def answers(
    arising: Collection[Question],
    findings: Iterable[Found],
    doubts: Iterable[Unsure],
    needs_data: Mapping[Question, str],
    evidence: Callable[[Question], str] = lambda question: ASKED[question].if_yes,
) -> list[Answered]:
    """A question also arises where it has a finding. `evidence` words a "yes"."""
    findings, doubts = list(findings), list(doubts)
    answered = []
    for question in QUESTIONS:
        own = [each for each in findings if QUESTION_OF.get(each.code) == question]
        reasons: dict[Answer, list[str]] = {
            "no": [each.message for each in own if each.is_problem],
            "not-checked": [each.message for each in doubts if question in each.questions],
            "needs-data": [needs_data[question]] if question in needs_data else [],
            "noted": [each.message for each in own],
        }
        if own or question in arising:
            answer: Answer = next((each for each in reasons if reasons[each]), "yes")
            message = evidence(question) if answer == "yes" else reasons[answer][0]
            answered.append(Answered(question=question, answer=answer, message=message))
    return answered


def verdict_of(answered: Iterable[Answered]) -> Verdict:
    given = {each.answer for each in answered}
    return "problems" if "no" in given else "sound" if given and given <= {"yes", "noted"} else "unknown"

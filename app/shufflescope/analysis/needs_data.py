"""Which questions arise for a run, and which of them hang on how its rows are stored."""

from itertools import takewhile

from ..core.operator import Trait
from ..core.questions import Question
from ..core.scenario import BaseScenario, enabled
from .findings import Diagnosis
from .findings.rule import Observation, Rule
from .findings.skew import skew_if_sorted
from .findings.stored_order import leaves_many_out, not_shuffled, unmixed_if_sorted, weak_shuffle
from .measures import Measures

_UNMIXED = "The batches are mixed only if the stored rows are."
_UNLIKE = "The split goes by where rows are stored, so its parts are alike only if the stored rows are mixed."
_UNLIKE_IN_A_LOG = "Nothing shows that validation was drawn at random, so it may have other classes than training."


def arising(measures: Measures) -> set[Question]:
    validates = len(measures.validated) > 0
    optional: dict[Question, bool] = {
        "shared": len(measures.run.train) > 1,
        "apart": validates,
        "alike": validates,
        "fits": measures.budget is not None,
    }
    return {"complete", "fresh", "mixed", *(question for question, arises in optional.items() if arises)}


def needs_data(diagnosis: Diagnosis) -> dict[Question, str]:
    """Those that are "no" if the stored rows are sorted by class and "yes" if they are mixed, each with the reason."""
    judged = diagnosis.judged
    measures, data = judged.measures, judged.run.storage.data
    if data.labels or data.mixed or data.preshuffle_seed is not None:
        return {}
    found: dict[Question, str] = {}
    unmixed = judged.observations.get(weak_shuffle)
    stays = not_shuffled in judged.suspected or (judged.is_logged and weak_shuffle in judged.suspected)
    if not unmixed and data.in_stored_order and (stays or leaves_many_out(measures)):
        unmixed = _beyond_luck(judged, unmixed_if_sorted)
    is_one_batch = all(epoch.steps == 1 for stream in judged.run.train for epoch in stream.epochs)
    if unmixed and not (is_one_batch and len(judged.run.train) == 1 and not leaves_many_out(measures)):
        found["mixed"] = f"{_UNMIXED} {unmixed.message}"
    if len(measures.validated) and len(measures.trained):
        by_luck = not judged.is_logged and _may_be_a_fair_split(judged.scenario)
        if _beyond_luck(judged, skew_if_sorted) if by_luck else skew_if_sorted.check(measures):
            found["alike"] = _UNLIKE_IN_A_LOG if judged.is_logged else _UNLIKE
    return found


def _beyond_luck(diagnosis: Diagnosis, rule: Rule) -> Observation | None:
    """A log cannot be run again. What it shows is enough to ask for the data, since that claims no fault."""
    observed = rule.check(diagnosis.measures)
    return observed if observed and (diagnosis.is_logged or not diagnosis.accidents({rule: observed})) else None


def _may_be_a_fair_split(scenario: BaseScenario) -> bool:
    """Only such a split can be skewed by luck alone."""
    if split := scenario.data.split:
        return any(kind != "none" for kind, _ in split.orders)
    before = takewhile(lambda op: not op.has(Trait.SPLITS), (op for _, op in enabled(scenario)))
    return any(2 * op.size >= scenario.data.size if op.has_buffer() else op.has(Trait.SHUFFLES) for op in before)

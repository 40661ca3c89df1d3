"""What a "yes" rests on. These numbers are all at hand once the rules have run."""

from ..core.questions import Question
from ..core.words import amount, count, size_text
from .findings.classes import MAX_DRIFT, at_best, classes_in_words, no_fair_shuffle_gives_this, to_even_out
from .measures import Measures
from .questions import ASKED

_VISIBLE_DRIFT = 0.05


def evidence(measures: Measures, question: Question, replays: int | None = None) -> str:
    """`replays` is the epoch whose order a restart brings back."""
    run, yes = measures.run, ASKED[question].if_yes
    match question:
        case "complete":
            steps = run.count_steps(sum(epoch.steps for stream in run.train for epoch in stream.epochs))
            checked = f"{steps} in {count(len(measures.epochs), 'epoch')}"
            if run.by_content:
                return f"No row comes too often, over {checked}. A row that never comes would not show."
            if not any(
                sum(len(each.rows) for each in own) >= measures.training_rows for own in measures.finished_passes
            ):
                return f"No row comes too often, over {checked}. Reading stops before all rows have come."
            return f"{yes.removesuffix('.')}, over {checked}."
        case "fresh" if replays is not None:
            return (
                "As long as the job does not die, no epoch repeats the order of the one before. "
                f'The restart brings back the order of epoch {replays + 1}, which counts against "complete".'
            )
        case "fresh" if max(len(measures.epochs), len(measures.finished_passes)) < 2:
            return "The data is read only once, so no order can come back."
        case "mixed":
            return _mixed(measures) + " No source strays far from its share beyond luck." * bool(
                run.storage.data.sources
            )
        case "shared":
            return f"Each of the {len(run.train):,} replicas gets rows of its own, and none runs out before the others."
        case "apart":
            return f"Training gets none of the {count(len(measures.validated), 'row')} that validation gets."
        case "alike":
            return _stored(measures) or ("The split favours no class." if run.storage.classes else _RANDOM_SPLIT)
        case "fits" if measures.budget and measures.buffer_bytes:
            needed, budget = size_text(measures.buffer_bytes), size_text(measures.budget)
            return f"The buffers hold {needed} of the budget's {budget}. The framework needs more on top."
        case "fits":
            return "No buffer or cache holds rows."
    return yes


_RANDOM_SPLIT = "Even if the rows were sorted by class, the split would favour no class beyond luck."


def _stored(measures: Measures) -> str | None:
    """Without labels, how the rows are stored may answer for their classes."""
    data = measures.run.storage.data
    if data.labels:
        return None
    if data.preshuffle_seed is not None:
        return "The stored rows are pre-shuffled, so their places tell nothing of their classes."
    return (
        "The stored rows are said to be mixed, so their places tell nothing of their classes." if data.mixed else None
    )


def _mixed(measures: Measures) -> str:
    if not measures.run.storage.classes:
        return _stored(measures) or "Even rows that were sorted by class would come out mixed, as far as luck allows."
    drift = measures.class_drift or 0
    if drift > _VISIBLE_DRIFT and no_fair_shuffle_gives_this(measures):
        spread = f"Classes still come a little early or late: {to_even_out(drift)}. Over {MAX_DRIFT:.0%} is a problem."
    else:
        spread = "No class comes early or late beyond luck."
    if measures.class_mix is None:
        return spread
    found, expected = measures.classes_per_batch(measures.chance)
    return f"A batch holds {classes_in_words(found)} on average, and {at_best(measures)} {amount(expected)}. {spread}"

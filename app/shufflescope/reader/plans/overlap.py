"""Which other data is held out from the training, and what changes from epoch to epoch."""

from itertools import pairwise
from typing import Literal

from ..python.places import Place, doubt_of
from ..python.reads import Read
from ..python.row_sets import Rows, possible_copies
from ..python.script import Script
from ..python.sharing import Relation, may_share, relate, untold_source
from ..python.tracked import feed_of
from ..python.values import Instance, Unknown, Value
from .plan import Plan
from .training import Training

CANNOT_TELL = "Whether these rows and the training rows overlap cannot be told from the code."


def held_out(training: Training, train: Rows, held: Rows, reads: list[Read], *names: str) -> Relation | None:
    """How another feed's rows stand to the training rows, if they are held out from them."""
    relation, first = relate(train, held), next((read for read in reads if not read.is_untaken), reads[0])
    is_said, where = training.is_held_out(first, *names), held.cut_at or feed_of(first).place
    if first.is_untaken:
        training.script.demand(first.guards if may_share(train, held) or relation else ())
        return None
    if training.is_a_peek(first) and not is_said and may_share(train, held):
        return None
    if not may_share(train, held):
        training.validates = True
        return _apart(training, train, held, relation)
    if relation and not relation.are_apart and (is_said or not relation.is_nested):
        if relation.is_nested and first.role != "validation":
            why = "These rows are trained on. Whether they are meant as validation, beside the other, cannot be told."
            training.if_it_validates.append(doubt_of(where, why, "apart", "alike"))
        return relation
    if held == train:
        may_score_training(training, where)
    else:
        training.doubts.append(doubt_of(where, CANNOT_TELL, "apart", "alike"))
    return None


def _apart(training: Training, train: Rows, held: Rows, relation: Relation | None) -> Relation | None:
    if relation and not relation.by_opposite_masks:
        return relation
    if relation:
        why = "These rows are picked by a condition, and whether that favours a class cannot be told."
        training.doubts.append(doubt_of(held.cut_at or held.source.place, why, "alike"))
    if unknown := untold_source(held) or untold_source(train):
        why = "These rows come from code that is not followed, so whether training and validation share any is open."
        training.doubts.append(doubt_of(unknown.place, why, "apart"))
    elif held.doubt:
        training.doubts.append(doubt_of(held.doubt.place, held.doubt.message, "apart"))
    elif relation and relation.train.copies:
        training.doubts.append(possible_copies(relation.train.copies.place))
    return None


def doubt_what_is_scored_by_hand(training: Training, plan: Plan) -> None:
    """Rows that go to the model without a feed that is followed. No scenario shows those."""
    script, train = training.script, plan.rows
    for read in script.reads:
        is_scored = read.role == "validation" or (read.model_born is not None and not read.learns)
        if is_scored and not read.is_untaken and _is_of_other_code(script, read.feed):
            plan.doubt(read.place, "Which rows the model is scored on here is not followed.", "apart")
    for held, place in script.scored.items():
        if not train or not isinstance(held, Rows) or (held == train and training.validates):
            continue
        if may_share(train, held):
            plan.doubt(place, "The model is scored here on rows that it may be trained on.", "apart", "alike")
        elif relate(train, held) and not any(each.is_mixed for each in train.lineage()) and not training.validates:
            plan.doubt(place, "These rows are held out by their position, which may favour a class.", "alike")


def _is_of_other_code(script: Script, value: Value) -> bool:
    is_foreign = isinstance(value, Unknown) and bool(value.origin) and not script.library.is_harmless(value.origin)
    return is_foreign or isinstance(value, Instance)


def may_score_training(training: Training, where: Place) -> None:
    """Beside a validation that lies apart, the training rows are read again for the training's own score."""
    why = "These are the training rows, and no other validation is seen."
    training.unless_it_validates.append(doubt_of(where, why, "apart", "alike"))


def thrown_away(training: Training, rows: Rows) -> list[Place]:
    """Where all of these rows are shuffled into a copy that nothing keeps."""
    sources = [each.source for each in rows.lineage()]
    lost = ((value, place) for value, place in training.script.discarded if isinstance(value, Rows))
    return [place for value, place in lost if value.is_whole and value.source in sources]


def _is_moved(rows: Rows) -> bool:
    return bool(rows.cut_at) or any(each.permutation or each.source.picked_by for each in rows.lineage())


def change_between(epochs: list[Rows]) -> Literal["", "order", "rows"]:
    """What differs from one epoch to the next, where a pipeline is built anew for each."""
    if all(
        each == epochs[0] or (each.source.place == epochs[0].source.place and not _is_moved(each)) for each in epochs
    ):
        return ""

    def unshuffled(rows: Rows) -> tuple[object, ...]:
        while rows.is_whole and rows.source.parent and not rows.source.picked_by:
            rows = rows.source.parent
        return (
            (rows.source.place, rows.size) if rows.is_whole else (rows.source, rows.start, rows.stop, rows.permutation)
        )

    if len(set(map(unshuffled, epochs))) > 1:
        return "rows"
    return (
        "order"
        if all(
            other.is_mixed and (one.permutation != other.permutation or one.source.parent != other.source.parent)
            for one, other in pairwise(epochs)
        )
        else "rows"
    )

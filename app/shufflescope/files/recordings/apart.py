"""Whether a recording can show that validation stays out of training."""

from collections import defaultdict

import numpy as np

from ...core.arrays import NO_INTS, distinct
from ...core.held_out import sounds_held_out
from ...core.questions import Doubt
from ...recorder.shufflescope_recorder.journal import KEY
from ..logs.equal_rows import OTHER_FORM, OTHER_ROWS, hardly_come_again
from ..logs.witness import Witness
from .epochs import Training, doubt
from .model import Pass, Recording, Replica
from .numbering import Numbering

_ONLY_TRAINED_ROWS = (
    "This loader has only rows that are trained on, and is not shown. If it is for validation, that is a leak. "
    "If it only scores the training, a recording without it settles the rest."
)
OTHER_KEYS = (
    "The machines or runs hashed their rows under different keys, so equal rows cannot be found across them. "
    f"Set {KEY} to one secret for all of them, and record again."
)
_CHANGES = (
    "Rows change as they are read, {}, so their content cannot show whether another dataset holds them too. "
    "A run without that settles it."
)
_NO_HASHES = (
    "Validation reads another dataset, and the recording lacks the content of some rows, so equal ones would not show. "
    "Record again, with batches of arrays that have their rows first."
)
_OTHER_TRANSFORMS = (
    "Training and validation read their rows through different code or transforms, so equal rows would not show. "
    "A run that treats both alike settles it."
)
_READ_ONCE = "One epoch cannot show that rows stay the same as they are read, so equal ones might not show. Record two."
_MOST_UNHASHED = 0.01  # of the rows, as the remainder that one epoch drops
_OTHER_MAPS = (
    "Training and validation go through different maps or loaders, so one row may have other content in each. "
    "A run that treats both alike settles it."
)


class Contents:
    """Each hash that a row came with."""

    def __init__(self, passes: list[Pass], numbering: Numbering) -> None:
        self.passes = passes
        self.ids = np.concatenate([NO_INTS, *(numbering.ids[each][: len(each.hashes)] for each in passes)])
        self.hashes = np.concatenate([NO_INTS, *(each.hashes for each in passes)])
        self.all = distinct(np.concatenate([NO_INTS, *(numbering.ids[each] for each in passes)]))
        self.hashed = distinct(self.ids)
        at = self.ids if len(self.hashed) > self.ids.max(initial=0) else self.hashed.searchsorted(self.ids)
        self.of_hashed = np.zeros(len(self.hashed), np.int64)  # one hash for each
        self.of_hashed[at] = self.hashes
        self.changes = bool((self.of_hashed[at] != self.hashes).any())


def set_scoring_aside(training: Training, numbering: Numbering) -> bool:
    """A loader that has only training rows is a leak, or scores the training. Returns whether that stays open.

    A name such as val_loader admits the leak, and so does a part of those rows that is all the validation there is.
    No name rules it out.
    """
    every = training.others
    others = [each for each in every if not each.start.role and not sounds_held_out(each.start.name)]
    if not others:
        return False
    trained = np.zeros(numbering.size, bool)
    for each in training.epochs:
        trained[numbering.ids[each]] = True
    first = training.first.start
    scoring = {
        each
        for each in others
        if trained[numbering.ids[each]].all()
        or (
            not each.by_content
            and (each.start.rows, each.start.checksum, each.start.datasets)
            == (first.rows, first.checksum, first.datasets)
        )
    }
    whole = first.rows or int(trained.sum())
    if len(scoring) == len(every) and all(
        (each.start.rows or len(each.rows) * first.replicas) < 0.9 * whole
        and each.is_whole
        and "train" not in each.start.name.lower()
        for each in every
    ):
        return False
    for each in (each for each in others if each in scoring):
        training.doubts.append(doubt(each, _ONLY_TRAINED_ROWS, "apart"))
    for replica in training.replicas:
        replica.others = [[each for each in own if each not in scoring] for own in replica.others]
    return bool(scoring)


def judge_unread(witness: Witness, training: Training, recording: Recording) -> None:
    """A job that ends early may not have come to its validation, and any job may validate without a loader."""
    marks = {name: cause for each in training.replicas for name, cause in each.process.marks.items()}
    is_early = not recording.ran_to_its_end
    has_none = not training.others and "apart" not in witness.hidden_questions
    if is_early and "unread" in marks:
        why = f"The job ended before the loader of {marks['unread']} was read. Record until it has validated."
    elif is_early and has_none and "hint" in marks:
        why = f"The job ended before any validation, of which {marks['hint']} speaks. Record until it has validated."
    elif has_none and "handed-on" in marks and "unread" not in marks:
        why = f"No loader was read for validation, but {marks['handed-on']} speaks of such rows. Validate through one."
    else:
        return
    witness.doubt(why, "apart", "alike")
    witness.hidden_questions |= {"apart"}


def doubts_of_content(training: Training, numbering: Numbering, of_hashes: dict[str, bool]) -> list[Doubt]:
    """Finding no equal rows settles it only if none of these reasons holds. `of_hashes` are further ones.

    Indices into one dataset settle it without any content.
    """
    epochs, others = training.epochs, training.others
    foreign = [each for each in others if each.by_content or numbering.ids[each].max() >= numbering.training_rows]
    if not foreign:
        return []
    both = [*epochs, *foreign]
    cause = next((each.marks["changes"] for each in both if "changes" in each.marks), None)

    def differ(mark: str) -> bool:
        own, held = ({each.marks[mark] for each in side if mark in each.marks} for side in (epochs, foreign))
        return bool(own and held - own)

    reasons = {
        OTHER_KEYS: len({each.start.key_id for each in both}) > 1,
        _CHANGES.format(f"by {cause}"): cause is not None,
        _OTHER_MAPS: len({each.start.pipeline and each.start.pipeline.maps for each in both}) > 1,
        _OTHER_TRANSFORMS: differ("transforms"),
        **of_hashes,
        OTHER_FORM: differ("hashed"),
        OTHER_ROWS: any(map(_has_other_rows_each_time, training.replicas)),
    }
    return [doubt(foreign[0], why, "apart") for why, holds in reasons.items() if holds][:1]


def reasons_of_hashes(train: Contents, held: Contents, first: Pass) -> dict[str, bool]:
    """For rows that have numbers, beside which their content can be seen to change."""
    is_plain = first.start.library != "PyTorch" or "plain" in first.marks
    return {
        _NO_HASHES: any(len(each.hashed) < (1 - _MOST_UNHASHED) * len(each.all) for each in (train, held)),
        _CHANGES.format("as by augmentation or padding"): train.changes or held.changes,
        _READ_ONCE: not is_plain and len(train.ids) == len(train.hashed),
    }


def _has_other_rows_each_time(replica: Replica) -> bool:
    readings = defaultdict(list)
    for each in (each for own in replica.others for each in own if each.by_content):
        readings[each.site, each.start.name].append(each.rows)
    return any(map(hardly_come_again, readings.values()))

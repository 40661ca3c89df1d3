"""Which numbered rows are the same by their content, and whether content can tell."""

from dataclasses import dataclass, field

import numpy as np

from ...analysis.findings.rule import Observation, in_every_epoch
from ...core.arrays import NO_INTS, Ints, common, distinct
from ...core.concerned import Concerned
from ...core.questions import Doubt
from ...core.words import count
from ...recorder.shufflescope_recorder.journal import KEY
from ..logs.equal_rows import FEW_VALUES, MANY_COPIES, OVERSAMPLED, are_equal_by_nature, leak
from ..logs.witness import Witness
from .epochs import Training, doubt, said
from .model import Pass
from .numbering import Numbering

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
_OTHER_FORM = (
    "Training and validation get their rows in different shapes or types, so equal rows would not show. "
    "A run that treats both alike settles it."
)
_OTHER_TRANSFORMS = (
    "Training and validation read their rows through different transforms, so equal rows would not show. "
    "A run that treats both alike settles it."
)
_READ_ONCE = "One epoch cannot show that rows stay the same as they are read, so equal ones might not show. Record two."
_SPLIT_FIRST = "Split first, and only then oversample the training part. Remove other copies before the split."
_MOST_UNHASHED = 0.01  # of the rows, as the remainder that one epoch drops


class _Contents:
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


@dataclass
class Identity:
    copied: Ints = field(default_factory=lambda: NO_INTS)  # validation rows with the content of a training row
    copies: Ints = field(default_factory=lambda: NO_INTS)  # training rows with the content of another
    doubts: list[Doubt] = field(default_factory=list)


def identify(training: Training, numbering: Numbering) -> Identity:
    """Where another dataset repeats training's rows, they take the ids of those."""
    epochs = [each for replica in training.replicas for each in replica.epochs]
    others = [each for replica in training.replicas for own in replica.others for each in own]
    if all(each.by_content for each in epochs + others):
        return Identity()  # their ids are their content already
    train, held = _Contents(epochs, numbering), _Contents(others, numbering)
    order = np.argsort(train.hashes if train.changes else train.of_hashed)
    known = (train.hashes if train.changes else train.of_hashed)[order]
    owners = (train.ids if train.changes else train.hashed)[order]
    at = np.minimum(known.searchsorted(held.hashes), len(known) - 1)
    is_equal = known[at] == held.hashes if len(known) else np.zeros(len(at), bool)
    is_equal &= ~np.isin(held.ids, train.all)
    copied, firsts = np.unique(held.ids[is_equal], return_index=True)
    twins = np.flatnonzero(known[1:] == known[:-1]) if not train.changes else NO_INTS
    is_natural = (
        len(twins) > 0
        and not any("varied" in each.marks for each in epochs)
        and are_equal_by_nature(train.of_hashed, len(copied) / max(1, len(held.all)))
    )
    found = Identity(doubts=_doubts(train, held, training, numbering, is_natural and len(copied) > 0))
    if is_natural:
        return found
    found.copied, found.copies = copied, distinct(np.concatenate([owners[twins], owners[twins + 1]]))
    if len(copied) and leak(copied, 0, len(held.all)).problem:
        is_foreign = copied >= numbering.training_rows
        renumbered = numbering.merge(copied[is_foreign], owners[at[is_equal][firsts]][is_foreign])
        found.copied = distinct(renumbered(copied))
    return found


def _doubts(
    train: _Contents, held: _Contents, training: Training, numbering: Numbering, is_natural: bool
) -> list[Doubt]:
    """Indices into one dataset settle it without any content."""
    foreign = [each for each in held.passes if numbering.ids[each].max() >= numbering.training_rows]
    if not foreign:
        return []
    first, both = training.first, [*train.passes, *foreign]
    forms = {each.marks["hashed"] for each in both if "hashed" in each.marks}
    cause = next((each.marks["changes"] for each in both if "changes" in each.marks), None)
    is_plain = first.start.library != "PyTorch" or "plain" in first.marks
    reasons = {
        OTHER_KEYS: len({each.start.key_id for each in both}) > 1,
        _NO_HASHES: any(len(each.hashed) < (1 - _MOST_UNHASHED) * len(each.all) for each in (train, held)),
        _CHANGES.format(f"by {cause}"): cause is not None,
        _CHANGES.format("as by augmentation or padding"): train.changes or held.changes,
        _OTHER_FORM: len(forms) > 1,
        _OTHER_TRANSFORMS: len({each.marks["transforms"] for each in both if "transforms" in each.marks}) > 1,
        _READ_ONCE: not is_plain and len(train.ids) == len(train.hashed),
        f"{FEW_VALUES} Cut both parts from one dataset, whose indices settle it.": is_natural,
    }
    return [doubt(foreign[0], why, "apart") for why, holds in reasons.items() if holds][:1]


def judge_identity(witness: Witness, training: Training, numbering: Numbering, identity: Identity) -> None:
    measures = witness.judged.measures
    witness.doubts += identity.doubts if witness.judged.run.validation else []
    same = common(measures.validated, measures.trained)
    leaked = np.union1d(same, common(identity.copied, measures.validated))
    if by_content := len(common(identity.copied, measures.validated)):
        witness.own["validation-leak"] = leak(leaked, len(leaked) - by_content, len(measures.validated))
        witness.remedies |= {"validation-leak": _SPLIT_FIRST} if len(identity.copies) else {}
    others = (each for replica in training.replicas for own in replica.others for each in own)
    if len(leaked) and (held := next((each for each in others if np.isin(numbering.ids[each], leaked).any()), None)):
        witness.sites["validation-leak"] = said(held, "")
    if len(identity.copies) > MANY_COPIES * len(measures.trained):
        witness.excuses["split-skew"] = OVERSAMPLED
    if len(copies := identity.copies) and "rows-repeated" not in witness.found:
        witness.own["rows-repeated"] = Observation(
            f"The training data holds copies: {count(len(copies), 'row')} have the content of another. "
            "Each of its entries comes once an epoch.",
            False,
            in_every_epoch(copies),
            rows=lambda: Concerned("with the content of another", copies),
        )

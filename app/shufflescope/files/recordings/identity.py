"""Which numbered rows are the same by their content, and whether content can tell."""

from dataclasses import dataclass, field

import numpy as np

from ...analysis.findings.rule import Observation, in_every_epoch
from ...core.arrays import NO_INTS, Ints, common, distinct
from ...core.concerned import Concerned
from ...core.questions import Doubt
from ...core.words import count
from ..logs.equal_rows import FEW_VALUES, MANY_COPIES, OVERSAMPLED, are_equal_by_nature, leak
from ..logs.witness import Witness
from .apart import Contents, doubts_of_content, reasons_of_hashes
from .epochs import Training, doubt, said
from .numbering import Numbering

_BY_NATURE = f"{FEW_VALUES} Cut both parts from one dataset, whose indices settle it."
_PICKS_ITSELF = (
    "One index gives other rows each time, and one row comes under several indices, so the dataset seems to pick its "
    "rows itself. shufflescope.observe judges them by their content."
)
_MANY_STRAYS = 0.1  # of the delivered rows
_SPLIT_FIRST = "Split first, and only then oversample the training part. Remove other copies before the split."


@dataclass
class Identity:
    copied: Ints = field(default_factory=lambda: NO_INTS)  # validation rows with the content of a training row
    copies: Ints = field(default_factory=lambda: NO_INTS)  # training rows with the content of another
    alike: Ints = field(default_factory=lambda: NO_INTS)  # as `copied`, where that proves nothing
    doubts: list[Doubt] = field(default_factory=list)


def identify(training: Training, numbering: Numbering) -> Identity:
    """Where another dataset repeats training's rows, they take the ids of those."""
    epochs, others = training.epochs, training.others
    if all(each.by_content for each in epochs + others):
        return Identity(doubts=doubts_of_content(training, numbering, {}))  # their ids are their content already
    train, held = Contents(epochs, numbering), Contents(others, numbering)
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
        and not training.is_varied
        and are_equal_by_nature(train.of_hashed, len(copied) / max(1, len(held.all)))
    )
    reasons = reasons_of_hashes(train, held, training.first) | {_BY_NATURE: is_natural and len(copied) > 0}
    found = Identity(doubts=doubts_of_content(training, numbering, reasons))
    if train.changes and ((known[1:] == known[:-1]) & (owners[1:] != owners[:-1])).mean() > _MANY_STRAYS:
        found.doubts.append(doubt(training.first, _PICKS_ITSELF))
    if is_natural:
        found.alike = copied
        return found
    found.copied, found.copies = copied, distinct(np.concatenate([owners[twins], owners[twins + 1]]))
    if len(copied) and leak(copied, 0, len(held.all)).problem:
        is_foreign = copied >= numbering.training_rows
        renumbered = numbering.merge(copied[is_foreign], owners[at[is_equal][firsts]][is_foreign])
        found.copied = distinct(renumbered(copied))
    return found


def judge_identity(witness: Witness, training: Training, numbering: Numbering, identity: Identity) -> None:
    measures = witness.judged.measures
    witness.doubts += [each for each in identity.doubts if witness.judged.run.validation or len(each.questions) > 1]
    same = common(measures.validated, measures.trained)
    leaked = np.union1d(same, common(identity.copied, measures.validated))
    if by_content := len(common(identity.copied, measures.validated)):
        witness.own["validation-leak"] = leak(leaked, len(leaked) - by_content, len(measures.validated))
        witness.remedies |= {"validation-leak": _SPLIT_FIRST} if len(identity.copies) else {}
    elif len(identity.alike) and not len(same):
        words = f"Training has the content of {count(len(identity.alike), 'validation row')} too."
        witness.own["validation-leak"] = Observation(f"{words} {FEW_VALUES}", False)
    leaking = (each for each in training.others if np.isin(numbering.ids[each], leaked).any())
    if len(leaked) and (held := next(leaking, None)):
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

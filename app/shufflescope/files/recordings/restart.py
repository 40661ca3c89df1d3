"""What a recorded restart did. No run that never died is at hand, so the job's other epochs stand in for one."""

from itertools import pairwise

import numpy as np

from ...analysis.findings.restart import observed
from ...analysis.restarts import Damage, replayed
from ...core.arrays import NO_INTS, repeated, union
from ...core.questions import ALL_QUESTIONS, Doubt
from ...core.run import Epoch, Run
from ..logs.witness import Said, Witness
from .epochs import Training
from .model import Resumption

_OF_THE_BROKEN_EPOCH = ("rows-missed", "rows-repeated", "duplicate-in-batch", "replicas-overlap", "passes-mix")
_ALIKE = 16  # rows
_RUNS_ON = (
    "One iterator runs through the epochs, and the job was restarted. No earlier order comes back, but whether the "
    "pass that was under way is finished is not checked."
)
_TWO_RUNS = (
    "The earlier run ended well, and the later one is not seen to load a checkpoint, so it may be a job of its own. "
    "If so, check each alone."
)
_LATER_EPOCHS = "The epochs after the restart are shown, and judged only for what it does."
_NO_SAVE = (
    "No checkpoint was seen to be saved. If it is from the start of that epoch, this is right, "
    "since the later steps were lost."
)
_SEED = "Seed each epoch's order by the epoch's number, so that a new process does not begin with the first one."
_GO_ON = "After a restart, skip the batches that were trained on, or save and load the iterator's state."
_SKIP = (
    "Save the epoch and the step with each checkpoint. Seed each epoch's order by the epoch's number, and skip the "
    "batches that were trained on; or save and load the iterator's state."
)


def first_damage(run: Run, training: Training) -> tuple[Resumption, Damage] | None:
    found = ((each, _damage(run, training, each)) for each in training.resumptions if each.epoch < len(run.merged))
    return next((each for each in found if each[1] or training.first.start.runs_on), None)


def _damage(run: Run, training: Training, at: Resumption) -> Damage:
    first, own, broken = training.first, run.train[0].epochs, run.merged[at.epoch]
    if at.step >= own[at.epoch].steps:
        return Damage()
    if first.start.runs_on:
        return Damage(
            replays=None if _begins_alike_again(own[: at.epoch]) else replayed(run.train[0], at.epoch, at.step)
        )
    # An order that comes back in each epoch is not the restart's doing.
    unbroken = [*pairwise(own[: at.epoch]), *pairwise(own[at.epoch + (at.step > 0) :])]
    is_frozen = any(np.array_equal(one.rows, other.rows) for one, other in unbroken)
    is_shuffled = first.is_shuffled or first.by_content
    replays = replayed(run.train[0], at.epoch, at.step) if is_shuffled and not is_frozen else None
    others = [each for index, each in enumerate(run.merged) if index != at.epoch]
    usual = max((len(each.rows) - len(each.distinct) for each in others), default=len(run.train) - 1)
    if first.start.replacement or not at.step:
        return Damage(replays=replays)
    is_whole = all(at.epoch < len(each.epochs) and each.epochs[at.epoch].is_whole for each in training.replicas)
    twice = len(broken.rows) - len(broken.distinct) > max(usual, first.start.copies)
    lacks = is_whole and len(broken.distinct) < min((len(each.distinct) for each in others[:1]), default=0)
    came = union([each.distinct for each in run.merged])
    return Damage(
        np.unique(repeated(broken.rows)) if twice else NO_INTS,
        np.setdiff1d(came, broken.distinct, assume_unique=True) if lacks else NO_INTS,
        replays,
    )


def _begins_alike_again(epochs: list[Epoch]) -> bool:
    """As where each pass has one order. That it comes back is then not the restart's doing."""
    rows = np.concatenate([NO_INTS, *(each.rows for each in epochs)])
    later = np.flatnonzero(rows == rows[:1])[1:]
    return any(np.array_equal(rows[at : at + _ALIKE], rows[:_ALIKE]) for at in later)


def judge_restart(witness: Witness, at: Resumption, damage: Damage, runs_on: bool) -> None:
    """The other rules have judged the epochs before it, or else the broken one, whose faults are the restart's."""
    if not damage:
        witness.doubt(f"{_RUNS_ON} {_LATER_EPOCHS}", "complete")
        return
    if at.epoch == 0:
        witness.own |= dict.fromkeys([*_OF_THE_BROKEN_EPOCH, "short-batch", "class-drift"])
    witness.own["bad-restart"] = observed(damage, at.epoch)
    witness.remedies["bad-restart"] = _SKIP if at.step else _GO_ON if runs_on else _SEED
    if not at.is_certain:
        witness.doubt_problems(_TWO_RUNS, "bad-restart")
    elif not at.has_checkpoint and damage.replays in (None, at.epoch) and not len(damage.too_seldom):
        witness.doubt_problems(_NO_SAVE, "bad-restart")
    witness.notes.append(Said(_LATER_EPOCHS, witness.site.file, witness.site.line))
    if "bad-restart" in witness.excuses:
        witness.doubt(_LATER_EPOCHS, *ALL_QUESTIONS)
    elif at.epoch < 2:  # ahead of any that takes it for a short job
        witness.doubts.insert(0, Doubt(_LATER_EPOCHS, frozenset(["fresh"]), witness.site.file, witness.site.line))

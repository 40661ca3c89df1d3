"""Which passes are the epochs of the training, and which are its validation."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from ...core.questions import ALL_QUESTIONS, Doubt, Question
from ...core.words import count
from ...recorder.shufflescope_recorder import frames
from ...recorder.shufflescope_recorder.journal import KEY
from ..logs.witness import Said
from .model import Pass, Process, Recording, Replica, Resumption
from .reading import CUT_BEFORE_BATCHES, recording_error
from .resuming import goes_on_from, resume

_A_LOOK = 2  # batches
_MOST_ACCUMULATED = 64  # batches for one step of the optimizer


@dataclass
class Training:
    replicas: list[Replica] = field(default_factory=list)
    is_trained: bool = True  # an optimizer was seen to step on the batches as they came
    doubts: list[Doubt] = field(default_factory=list)
    notes: list[Said] = field(default_factory=list)
    resumptions: list[Resumption] = field(default_factory=list)

    @property
    def first(self) -> Pass:
        return self.replicas[0].epochs[0]

    @property
    def epochs(self) -> list[Pass]:
        """Of all replicas."""
        return [each for replica in self.replicas for each in replica.epochs]

    @property
    def others(self) -> list[Pass]:
        """All that is read beside the training, on all replicas."""
        return [each for replica in self.replicas for own in replica.others for each in own]

    @property
    def is_varied(self) -> bool:
        return any("varied" in each.marks for each in self.epochs)

    @property
    def has_one_key(self) -> bool:
        """Otherwise equal rows have other hashes on each machine."""
        return len({each.epochs[0].start.key_id for each in self.replicas}) == 1


def said(each: Pass, message: str) -> Said:
    return Said(message, each.start.file, each.start.line)


def doubt(each: Pass, message: str, *questions: Question) -> Doubt:
    """It touches all questions, unless some are named."""
    return Doubt(message, frozenset(questions) or ALL_QUESTIONS, each.start.file, each.start.line)


def training_of(recording: Recording) -> Training:
    reading = [each for each in recording.processes if any(len(one.sizes) for one in each.passes.values())]
    faults = [
        Doubt(f"The recorder failed, and noted no more: {each.fault}.") for each in recording.processes if each.fault
    ]
    is_cut = recording.status is None
    trained = [
        each for each in reading if any("trained" in one.marks and len(one.sizes) for one in each.passes.values())
    ]
    lost_training = not trained and any("trained" in one.marks for each in reading for one in each.passes.values())
    if not reading or lost_training:
        why = CUT_BEFORE_BATCHES if is_cut else "The recording has no batches: no loader or dataset delivered any."
        raise recording_error(faults[0].message if faults else why)
    training = Training(is_trained=bool(trained), doubts=faults)
    by_rank: dict[int, list[Replica]] = {}
    for process in trained or reading:
        replica = _replica(process, training)
        by_rank.setdefault(replica.rank, []).append(replica)
    _join_runs([by_rank[rank] for rank in sorted(by_rank)], training)
    _doubt_unseen_steps(training)
    if is_cut:
        _keep_what_all_have(training)
    if not trained:
        training.doubts.append(
            doubt(
                training.first,
                "No optimizer was seen to step, so the loader that delivered most is shown as the training's. "
                "Record a run that trains.",
            )
        )
    if len(by_rank) < (replicas := training.first.start.replicas):
        why = f"Only {len(by_rank):,} of the {replicas:,} replicas were recorded. Join each machine's file with cat."
        training.doubts.append(doubt(training.first, why))
    return training


def _join_runs(ranks: list[list[Replica]], training: Training) -> None:
    """Each rank has a process for each time that the job was started."""
    training.replicas = [each[0] for each in ranks]
    for run in range(1, max(map(len, ranks))):
        pairs = [(each[0], each[run]) for each in ranks if run < len(each)]
        if len(pairs) < len(ranks) or not all(goes_on_from(*each) for each in pairs):
            why = (
                "Another process trained with the same rank, and is not shown. Record each job by itself. "
                f"If it resumes this one and reads an iterable dataset, set {KEY} to one secret for both."
            )
            training.doubts.append(doubt(pairs[0][1].epochs[0], why))
            return
        at = resume(pairs)
        training.resumptions = [*(each for each in training.resumptions if each.epoch <= at.epoch), at]
        where = f"after batch {at.step:,} of epoch {at.epoch + 1:,}" if at.step else f"at epoch {at.epoch + 1:,}"
        lost = " What the earlier one trained on after that was lost with it, and is not shown."
        training.notes.append(said(training.first, f"A later run goes on {where}.{lost}"))


def _doubt_unseen_steps(training: Training) -> None:
    passes = [each for replica in training.replicas for each in replica.process.passes.values()]
    if collected := next((each for each in passes if "collected" in each.marks), None):
        why = (
            "The optimizer steps only after this loader has delivered everything, as after list(loader) or an "
            "extraction of features. In which order the steps got the rows is not seen. Train from a loader."
        )
        training.doubts.append(doubt(collected, why))
        training.is_trained &= "collected" not in training.first.marks
    if replayed := next((each for each in passes if "replayed" in each.marks), None):
        why = (
            "The optimizer takes more steps than this loader delivered batches, and what those got is not seen. "
            "itertools.cycle would replay one order: loop over the loader anew in each epoch."
        )
        training.doubts.append(doubt(replayed, why))


def _keep_what_all_have(training: Training) -> None:
    """Where a file is cut, one replica's share of it may go further than another's."""
    why = (
        "The recording has no end: the job still runs or was killed, or the file is cut off. What it holds is judged. "
        "With --epochs, record ends it well."
    )
    training.doubts.append(doubt(training.first, why))
    epochs = min(len(each.epochs) for each in training.replicas)
    for each in training.replicas:
        del each.epochs[epochs:], each.others[epochs:]


def _trained_passes(passes: list[Pass], is_trained: bool) -> list[Pass]:
    if not is_trained:
        rows = Counter[tuple[str, int]]()
        for each in passes:
            rows[each.site] += len(each.rows)
        own = [each for each in passes if each.site == max(rows, key=rows.__getitem__)]
        return [each for each in own if each.is_whole or len(each.sizes) > _A_LOOK] or own
    marked = [each for each in passes if "trained" in each.marks]
    marked = [each for each in marked if "collected" not in each.marks] or marked
    # A last step may follow a validation, and is none of its own.
    return [
        each
        for each in marked
        if each.start.role
        or len(each.steps_before)
        or (len(each.sizes) <= _MOST_ACCUMULATED and each.site == marked[0].site)
    ] or marked


def _replica(process: Process, training: Training) -> Replica:
    passes = [each for each in process.passes.values() if len(each.sizes)]
    trained = set(_trained_passes(passes, training.is_trained))
    replica = Replica(process, [], [])
    for each in passes:
        if each in trained and replica.epochs and not _goes_on(replica.epochs[0], each):
            training.doubts.append(
                doubt(
                    each,
                    f"After {count(len(replica.epochs), 'epoch')}, training goes on with other data. It is not shown: "
                    "record that part by itself.",
                )
            )
            break
        if each in trained:
            replica.epochs.append(each)
            replica.others.append([])
        elif replica.epochs and (each.start.role or each.is_whole or len(each.sizes) > _A_LOOK):
            _add_other(replica, each, training)
    return replica


def _goes_on(first: Pass, later: Pass) -> bool:
    """Whether it is the same training, though the loader may be made anew."""
    if len({each.start.pipeline.model for each in (first, later) if each.start.pipeline}) > 1:
        return False
    return (first.site, first.start.rows, first.start.checksum) == (later.site, later.start.rows, later.start.checksum)


def _add_other(replica: Replica, each: Pass, training: Training) -> None:
    first = replica.epochs[0]
    if each.start.role:
        replica.others[-1].append(each)
    elif (each.flags & frames.BESIDE).astype(bool).mean() > 0.5:
        training.doubts.append(
            doubt(
                each,
                "This loader is read side by side with the training's, and may be trained on too. "
                "shufflescope.observe judges it by itself.",
            )
        )
    elif (
        _goes_on(first, each)
        and _settings(each) == _settings(first)
        and (not each.by_content or (each.start.name == first.start.name and _reads_the_same(first, each)))
    ):
        training.notes.append(
            said(each, "The training loader is also read without a step of the optimizer. That is no epoch.")
        )
    else:
        replica.others[-1].append(each)


def _settings(each: Pass) -> tuple[object, ...]:
    return each.start.datasets, each.start.samplers, each.start.batch_size


def _reads_the_same(first: Pass, later: Pass) -> bool:
    """One helper may make the loaders of two iterable datasets."""
    return bool(np.isin(later.rows, first.rows).mean() > 0.9) and (
        not later.ended or len(later.rows) >= len(first.rows)
    )

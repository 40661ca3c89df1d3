"""What equal content proves. Most real data holds a few equal rows, and some can take only few values."""

from dataclasses import replace

import numpy as np

from ...analysis.findings import Diagnosis
from ...analysis.findings.rule import Observation, in_every_epoch
from ...analysis.positions import occurrences
from ...core.arrays import Ints, distinct, splits_of, union
from ...core.concerned import Concerned
from ...core.data import Data
from ...core.items import Items
from ...core.labels import packed_labels
from ...core.run import one_pass
from ...core.storage import Storage
from ...core.words import count
from ...document import Scenario

FEW_VALUES = "These rows seem to take so few values that many are equal by nature, which proves nothing."
OTHER_FORM = (
    "Training and validation get their rows in different shapes or types, so equal rows would not show. "
    "A run that treats both alike settles it."
)
OTHER_ROWS = (
    "Validation has other rows each time, so those that training has too might not show. "
    "A run that reads all of it, without augmentation, settles it."
)
OVERSAMPLED = "The training data holds copies, as from oversampling."
MANY_COPIES = 0.05  # of the rows; fewer do not skew the classes
_FEW = 0.01  # of the validation


def are_equal_by_nature(contents: Ints, matched: float = 0) -> bool:
    """`contents` has an entry for each training row, and `matched` is the share of validation that equals one.

    Oversampling makes many copies of some rows, and leaves the others single. Chance makes pairs before all else.
    """
    times = np.unique(contents, return_counts=True)[1]
    if not len(times):
        return False
    times //= np.gcd.reduce(times) if len(times) > times.min() else 1  # all of it may be read several times
    single, paired = int((times == 1).sum()), 2 * int((times == 2).sum())
    return bool(4 * paired >= single and 4 * (1 - single / times.sum()) >= matched)


def hardly_come_again(readings: list[Ints]) -> bool:
    """Whether most rows of the later readings of some data are new. One reading cannot tell."""
    first, *later = map(distinct, readings)
    return 2 * (len(union([first, *later])) - len(first)) > sum(map(len, later))


def leak(rows: Ints, certain: int, validated: int) -> Observation:
    """`certain` of the rows are trained on by their indices; the others have the content of one that is."""
    is_few = not certain and len(rows) < _FEW * validated
    verb = "is" if len(rows) == 1 else "are"
    message = f"{len(rows):,} of the {count(validated, 'row')} validated on {verb} also trained on"
    if len(rows) == validated > 1:
        message = f"Every one of the {validated:,} validation rows is also trained on"
    message += f", {len(rows) - certain:,} of them as a copy with equal content." if certain else ", going by content."
    return Observation(
        message + " So few may be equal by chance." * is_few,
        not is_few,
        in_every_epoch(rows),
        rows=lambda: Concerned("in both training and validation", rows),
    )


def class_findings_with_copies(judged: Diagnosis) -> dict[str, Observation | None]:
    """Copies change the classes' shares, so each counts as a row of its own."""
    run = judged.run
    if not run.storage.data.labels:
        return {}
    epochs = [[stream.epochs[index] for stream in run.train] for index in range(len(run.merged))]
    rows = [np.concatenate([each.rows for each in own]) for own in epochs]
    times = np.max([np.bincount(each, minlength=run.storage.size) for each in rows], axis=0)
    entries = [
        np.split(splits_of(times)[all_rows] + occurrences(all_rows), np.cumsum([len(each.rows) for each in own[:-1]]))
        for all_rows, own in zip(rows, epochs, strict=True)
    ]
    streams = [
        replace(
            stream,
            epochs=[one_pass(Items(own[at], (each.splits,))) for own, each in zip(entries, stream.epochs, strict=True)],
        )
        for at, stream in enumerate(run.train)
    ]
    names, codes = run.storage.data.labels.numbered(run.storage.size)
    data = Data(size=int(times.sum()), labels=packed_labels(names, np.repeat(codes, times)))
    own_run = replace(run, storage=Storage(data, judged.meter), streams=streams, training_parts=())
    found = {
        rule.code: each for rule, each in Diagnosis(Scenario(data=data), judged.meter, own_run).observations.items()
    }
    kept = {code: replace(each, marks=None, rows=None) for code, each in found.items()}  # their ids are not the run's
    return {code: kept.get(code) for code in ("poor-class-mix", "class-drift")}

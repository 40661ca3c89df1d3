"""Which rows of its own a recorded loader misses, and whether its sampler means to."""

from collections.abc import Callable
from math import lgamma, log

import numpy as np

from ...analysis.findings.rule import Observation
from ...core.arrays import Ints, common, union
from ...core.concerned import Concerned
from ...core.run import Run
from ..logs.witness import Witness
from .epochs import Training

_FEW_MISSED = 0.1  # of the rows, as when a sampler of buckets drops their remainders
_BEYOND_LUCK = log(10**4)
_WEIGH_ROWS = "Give the sampler one weight for each row, not for each class: class_weights[labels]."


def judge_missed(witness: Witness, training: Training) -> None:
    """Only in epochs that all replicas read to their end."""
    run, start, replicas = witness.judged.run, training.first.start, training.replicas
    whole = [
        index
        for index in range(len(run.merged))
        if all(index < len(each.epochs) and each.epochs[index].is_whole for each in replicas)
    ]
    witness.own["rows-missed"] = None
    if not start.rows or start.runs_on:
        return
    rows, came = start.rows - start.copies, union([each.distinct for each in run.merged])
    never = _which_are_missed(training, came, came, "that never come")
    if start.reach is not None and start.reach < start.rows:
        why = f"The sampler has {start.reach:,} weights for {start.rows:,} rows, so the other rows never come."
        which = never and (lambda: Concerned("that never come", np.arange(start.reach or 0), missing_from=rows))
        witness.own["rows-missed"], witness.remedies["rows-missed"] = Observation(why, rows=which), _WEIGH_ROWS
    elif not whole or len(replicas) < start.replicas or len(came) > rows + start.copies:
        return
    elif _loses_the_same(run, training, whole, came, witness.judged.measures.validated):
        why = f"The same {rows - len(came):,} of the {rows:,} rows are missing from every epoch."
        witness.own["rows-missed"] = Observation(why, rows=never)
        witness.remedies["rows-missed"] = (
            "Give each row a weight above 0."
            if start.replacement
            else f"Let {training.first.own_sampler or 'the sampler'} shuffle all rows first, and only then cut any off."
        )
    else:
        witness.own["rows-missed"] = _missed_by_an_epoch(run, training, whole, came, witness.judged.measures.validated)


def _is_split(training: Training, came: Ints, validated: Ints) -> bool:
    """A sampler of one's own may pick the training part of a dataset, and validation has the rest."""
    start, datasets = training.first.start, training.replicas[0].process.datasets
    size = sum(datasets[number].size for number in set(start.datasets))
    held = validated[validated < size]
    return len(held) > 0 and start.rows == size and not len(common(came, held))


def _loses_the_same(run: Run, training: Training, whole: list[int], came: Ints, validated: Ints) -> bool:
    """Though the order changes. Where it does not, that is the fault."""
    first, epochs = training.first, [run.merged[index] for index in whole]
    rows = (first.start.rows or 0) - first.start.copies
    if len(came) >= rows or _is_split(training, came, validated):
        return False
    if first.start.replacement:  # rows that come only once show that there are more to be drawn
        times = np.unique(np.concatenate([each.rows for each in epochs]), return_counts=True)[1]
        return 2 * len(came) < rows and times.min() > 2
    if any(len(each.distinct) < len(came) for each in epochs) or not first.is_shuffled:
        return False
    orders = len({each.rows.tobytes() for each in epochs})
    is_tail = came[-1] == len(came) - 1 and not first.start.checksum
    ways = lgamma(rows + 1) - lgamma(len(came) + 1) - lgamma(rows - len(came) + 1)
    return bool((orders - 1 + is_tail) * ways > _BEYOND_LUCK)


def _missed_by_an_epoch(run: Run, training: Training, whole: list[int], came: Ints, held: Ints) -> Observation | None:
    first, start, replicas = training.first, training.first.start, len(run.train)
    rows = (start.rows or 0) - start.copies
    epoch = min(whole, key=lambda index: len(run.merged[index].distinct))
    present = run.merged[epoch].distinct
    if (missed := rows - len(present)) <= 0:
        return None
    is_remainder = missed < replicas * ((start.batch_size or 1) + 1)
    picks_anew = len(came) > len(present) == len(run.merged[epoch].rows)
    excuses = {
        "drawing with replacement": start.replacement,
        "drop_last": start.drop_last and is_remainder,
        "the split": _is_split(training, came, held),
        "the sampler's own settings": (start.replicas == 1 and first.sampler.endswith("RandomSampler"))
        or (first.own_sampler and (missed <= _FEW_MISSED * rows or is_remainder or picks_anew)),
    }
    excuse = next((f", through {why}" for why, holds in excuses.items() if holds), "")
    return Observation(
        f"Epoch {epoch + 1} lacks {missed:,} of the {rows:,} rows{excuse}.",
        not excuse,
        rows=_which_are_missed(training, came, present, f"missing from epoch {epoch + 1}"),
    )


def _which_are_missed(training: Training, came: Ints, present: Ints, what: str) -> Callable[[], Concerned] | None:
    """Of a loader that has only a part of its dataset, the rows are known only if each came in some epoch."""
    start, datasets = training.first.start, training.replicas[0].process.datasets
    rows = (start.rows or 0) - start.copies
    if len(came) == rows:
        return lambda: Concerned(what, np.setdiff1d(came, present, assume_unique=True))
    if sum(datasets[number].size for number in set(start.datasets)) == rows and came[-1] < rows:
        return lambda: Concerned(what, present, missing_from=rows)
    return None


def excuse_copies(witness: Witness, training: Training) -> None:
    """A Subset or a ConcatDataset may list a row several times, as oversampling does."""
    start, run = training.first.start, witness.judged.run
    padding = (len(run.train) - 1) * (start.batch_size or 1) * training.first.is_sharded
    if start.copies and all(len(each.rows) - len(each.distinct) <= start.copies + padding for each in run.merged):
        why = f"The dataset lists some rows more than once, in {start.copies:,} more entries, as for oversampling."
        witness.excuses |= dict.fromkeys(["rows-repeated", "duplicate-in-batch", "replicas-overlap"], why)
        witness.allow_for_copies()

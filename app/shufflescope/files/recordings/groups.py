"""Replicas that each hold a part of one model get the same batches on purpose."""

from dataclasses import replace

from ...core.run import Run
from ...core.words import count
from .epochs import Training, doubt, said


def one_of_each_group(run: Run, training: Training) -> Run:
    """The run as it is to be judged. Replicas that are meant to differ stay in it, and show as an overlap."""
    if len(run.train) < 2:
        return run
    groups: dict[bytes, list[int]] = {}
    for stream in run.train:
        groups.setdefault(b"".join(each.rows.tobytes() for each in stream.epochs), []).append(stream.replica)
    marks = {each.rank: each.process.marks for each in training.replicas}
    sizes, start = set(map(len, groups.values())), training.first.start
    averaging = {each.get("averaged") for each in marks.values()}
    if len(sizes) > 1 or (size := sizes.pop()) == 1 or str(start.replicas) in averaging:
        return run
    have_parts = all(len({marks[rank].get("weights") for rank in each}) > 1 for each in groups.values())
    is_asked = start.shares == len(groups) and training.first.is_sharded
    same = f"The replicas get the same batches in groups of {size:,}"
    if is_asked or str(len(groups)) in averaging or all("split-layers" in each for each in marks.values()):
        why = "as their sampler asks" if is_asked else "and each has a part of the model"
        training.notes.append(said(training.first, f"{same}, {why}. That counts as {count(len(groups), 'replica')}."))
    elif have_parts:
        why = (
            f"{same}, and hold different weights. That is right under tensor or pipeline parallelism. "
            "If each is meant to get rows of its own, give the loader a DistributedSampler."
        )
        training.doubts.append(doubt(training.first, why, "shared"))
    else:
        return run
    kept = {each[0] for each in groups.values()}
    steps = [count for count, stream in zip(run.steps, run.train, strict=True) if stream.replica in kept]
    return replace(run, streams=[each for each in run.streams if each.replica in kept], steps=steps)

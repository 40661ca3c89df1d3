"""A job and its resumed run, as the one training that the model went through."""

import numpy as np

from ...core.arrays import NO_INTS
from .model import Pass, Process, Replica, Resumption

_KEYED_MARKS = ("hashed", "transforms")


def goes_on_from(earlier: Replica, later: Replica) -> bool:
    """Whether the later process is the earlier one's job again, with some sign that it did not start afresh."""
    one, other = earlier.epochs[0].start, later.epochs[0].start
    has_one_key = one.key_id == other.key_id

    def datasets(process: Process, numbers: set[int]) -> list[object]:
        found = (process.datasets.get(number) for number in sorted(numbers))
        return [each and (each.first, each.size, has_one_key and each.content) for each in found]

    passes = [*later.epochs, *(each for own in later.others for each in own)]
    used = {number for each in passes for number in each.start.datasets}
    known = used & earlier.process.datasets.keys()
    return (
        (one.file, one.rows, one.datasets, one.replicas) == (other.file, other.rows, other.datasets, other.replicas)
        and datasets(earlier.process, known) == datasets(later.process, known)
        and (has_one_key or not earlier.epochs[0].by_content)
        and (_is_certain(earlier, later) or later.process.part != earlier.process.part)
    )


def _is_certain(earlier: Replica, later: Replica) -> bool:
    """Two whole runs of one script may be just that."""
    one, other = earlier.process, later.process
    has_died = (one.has_failed and one.part != other.part) or earlier.epochs[-1].used < _full(earlier, later)
    return has_died or other.loads > one.loads


def _full(earlier: Replica, later: Replica) -> int:
    """The batches of an epoch."""
    last, first = earlier.epochs[-1], later.epochs[0]
    others = [each.used for each in (*earlier.epochs[:-1], *later.epochs[1:-1])]
    others += [each.used for each in (last, *later.epochs[1:]) if each.is_whole]
    batch = last.start.batch_size or int(last.sizes.max())
    expected = last.share // batch if last.start.drop_last else -(-last.share // batch)
    return max(others, default=max(expected, last.used, first.used))


def resume(pairs: list[tuple[Replica, Replica]]) -> Resumption:
    """Adds each later replica's epochs to the earlier one's. What came after the last checkpoint was lost."""
    earlier, later = pairs[0]
    full, first = _full(earlier, later), later.epochs[0]
    skipped = max(0, _first_step(first) - _first_step(earlier.epochs[0]))  # read only to be thrown away
    saves = [(at, each.saved) for one, _ in pairs for at, each in enumerate(one.epochs) if each.saved is not None]
    epoch, step = max(saves, default=(len(earlier.epochs) - 1, earlier.epochs[-1].used))
    rest = first.used - skipped
    if rest < full and (first.ended or len(later.epochs) > 1):  # it finishes an epoch that was begun
        if step >= full and epoch + 1 < len(earlier.epochs):
            epoch, step = epoch + 1, earlier.epochs[epoch + 1].used
        step = min(step, full - rest) if step < full or not saves else step
    is_amid = step < full
    resumed = Resumption(epoch + (not is_amid), step * is_amid, _is_certain(earlier, later), bool(saves))
    for one, other in pairs:
        _append(one, other, resumed, skipped)
    return resumed


def _first_step(each: Pass) -> int:
    return int(each.steps_before[0]) if len(each.steps_before) else 0


def _append(earlier: Replica, later: Replica, at: Resumption, skipped: int) -> None:
    if later.epochs[0].start.key_id != earlier.epochs[0].start.key_id:
        for each in (*later.epochs, *(each for own in later.others for each in own)):
            each.hashes = NO_INTS
            each.start = each.start.model_copy(update={"key_id": earlier.epochs[0].start.key_id})
            each.marks = {name: cause for name, cause in each.marks.items() if name not in _KEYED_MARKS}
    for each in earlier.epochs:
        each.saved = None
    begun = earlier.epochs[at.epoch : at.epoch + 1]
    first = _joined(begun[0], at.step, later.epochs[0], skipped) if begun else later.epochs[0]
    earlier.epochs[at.epoch :] = [first, *later.epochs[1:]]
    earlier.others[at.epoch :] = later.others
    earlier.process.datasets = later.process.datasets | earlier.process.datasets
    earlier.process.labels = later.process.labels | earlier.process.labels


def _joined(begun: Pass, steps: int, rest: Pass, skipped: int) -> Pass:
    kept, dropped = int(begun.sizes[:steps].sum()), int(rest.sizes[:skipped].sum())
    sizes, workers, flags = (
        np.concatenate([getattr(begun, name)[:steps], getattr(rest, name)[skipped:]])
        for name in ("sizes", "workers", "flags")
    )
    rows = np.concatenate([begun.rows[:kept], rest.rows[dropped:]])
    hashes = np.concatenate([begun.hashes[:kept], rest.hashes[dropped:] if len(begun.hashes) >= kept else NO_INTS])
    classes = np.concatenate([begun.classes[:kept], rest.classes[dropped:]])
    saved = None if rest.saved is None else steps + rest.saved - skipped
    classes = classes if len(classes) == len(rows) else NO_INTS
    return Pass(rest.start, rest.end, rest.marks, sizes, workers, flags, rows, hashes, classes, saved)

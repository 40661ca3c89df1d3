"""From the readings of a chain of datasets to its scenario."""

import random
from dataclasses import dataclass, replace

from ....core.fields import Json
from ....frameworks.tfdata.model import NAME, SEED_MODULUS
from ...plans import overlap, splits
from ...plans.plan import ASSUMED_BUFFER, Plan
from ...plans.training import Training
from ...python import rows
from ...python.places import Fault, Place
from ...python.reads import Fit, Read
from ...python.row_sets import Rows, possible_copies, whole
from ...python.script import Script
from ...python.values import as_a, is_whole
from . import repairs
from .dataset import Dataset, dataset_of, group_of, is_endless
from .held_out import HeldOut, held_out_parts

_ASSUMED_FILES = 10
_LEAST_ROWS_IN_A_FILE = 4
_PLACES = ("train", "train_start", "validation_start", "count")


@dataclass(frozen=True)
class _Step:
    op: Json
    link: Dataset


def plans_of(training: Training) -> list[Plan]:
    parts = held_out_parts(training)
    reads_files = any(link.kind == "interleave" for link in dataset_of(training.first).chain())
    shown = [
        part
        for part in parts
        if not (reads_files and part.relation) and (not training.seen or not training.is_after(part.reads[0]))
    ]
    plan = _plan(training, shown[0] if shown else None)
    return [plan, *(_plan(training, part) for part in parts if part not in shown[:1])]


def _plan(training: Training, held: HeldOut | None) -> Plan:
    plan, links = training.start(), dataset_of(training.first).chain()
    _remarks(plan, links)
    steps = _as_in_each_epoch(plan, training, links)
    if held and not held.relation:
        steps = _with_split(steps, links, held)
    if held and held.relation and any(step.op["op"] == "interleave" for step in steps):
        steps = []  # the lists of files were split, so only the files are shown
    document: Json = {"framework": NAME, "data": _data(plan, training, steps, held), "epochs": training.epochs(plan)}
    document["global_seed"], steps = _seeds(plan, steps)
    told = next((link.replicas for link in links if link.replicas is not None), None)
    document["replicas"] = training.replicas(plan, group_of(training.first), told)
    _loop(plan, training, document, steps)
    _other_reads(plan, training, links, held)
    document["pipeline"], plan.operators = [step.op for step in steps], [step.link.place for step in steps]
    plan.whole_buffers = {at for at, step in enumerate(steps) if step.link.holds_all or not step.link.parent}
    plan.ignored_shuffles = [
        place for value, place in training.script.discarded if isinstance(value, Dataset) and _is_lost(value, links)
    ]
    plan.ignored_shuffles += overlap.thrown_away(training, links[0].rows)
    plan.document, plan.repairs = document, repairs.DatasetWriter(plan, training, held.relation if held else None)
    _point(plan, links, held)
    return plan


def _is_lost(discarded: Dataset, links: list[Dataset]) -> bool:
    own = [link for link in discarded.chain() if link not in links]
    return len(own) < len(discarded.chain()) and any(link.kind == "shuffle" for link in own)


def _remarks(plan: Plan, links: list[Dataset]) -> None:
    for link in links:
        plan.doubts += filter(None, [link.doubt])
        if link.inexact:
            plan.not_exact(link.place, link.inexact)
        if link.drops_rows or link.bound or (link.inexact and link.kind in ("batch", "repeat", "interleave")):
            plan.assume(f"the counts after line {link.place.line}")
        if link.has_assumed_buffer:
            plan.assume(ASSUMED_BUFFER)
        if link.fault:
            plan.library_faults.append(Fault(link.fault[0], link.place, link.fault[1]))
    cuts_or_shards = any(link.kind in ("take", "skip", "shard") for link in links)
    if links[0].shuffles_files and (cuts_or_shards or not any(link.kind == "shuffle" for link in links)):
        plan.doubt(
            links[0].place,
            "shuffle_files changes the order if there are several files, and their number cannot be told.",
        )


def _as_in_each_epoch(plan: Plan, training: Training, links: list[Dataset]) -> list[_Step]:
    """What is built anew for each epoch keeps no state from the last one."""
    chains = [dataset_of(read).chain() for read in training.reads]
    steps = []
    change = overlap.change_between([chain[0].rows for chain in chains])
    if change == "order":
        steps.append(_Step({"op": "shuffle", "buffer_size": links[0].rows.size}, links[0]))
        plan.not_exact(links[0].place, "the script shuffles the rows anew for each epoch")
    elif change == "rows":
        plan.doubt(links[0].place, "Each epoch starts from other rows, which is not modelled.")
    for versions in zip(*chains, strict=True):
        link, op = versions[0], versions[0].op
        if op and len(versions) > 1 and versions[1] is not link:
            op = _rebuilt(plan, training, op, *versions[-2:])
        steps += [_Step(dict(op), link)] if op else []
    return steps


def _rebuilt(plan: Plan, training: Training, op: Json, one: Dataset, other: Dataset) -> Json | None:
    if op["op"] != "shuffle":
        if one.op != other.op:
            plan.doubt(one.place, "This differs from epoch to epoch, which is not modelled.")
        return None if op["op"] == "cache" else op
    plan.not_exact(one.place, "this shuffle is built anew for each epoch")
    seedings = [each.seed.seeding and each.seed.seeding.seed for each in (one, other)]
    is_seeded = "seed" in op or (seedings[0] and one.seed.draw == other.seed.draw and one.name == "shuffle")
    is_alike = bool(is_seeded) and one.op == other.op and seedings[0] == seedings[1]
    if is_alike and (one.inexact or not training.counts_epochs):
        plan.doubt(one.place, "Whether this starts each epoch from the same seed cannot be told.", "fresh")
    return op | {"reshuffle_each_iteration": not is_alike}


def _with_split(steps: list[_Step], links: list[Dataset], held: HeldOut) -> list[_Step]:
    """One split takes the place of the takes and skips that part training from validation."""
    last = held.cuts[-1] if held.cuts else links[held.fork - 1]
    before = [step for step in steps if links.index(step.link) <= links.index(last) and step.link not in held.cuts]
    after = [step for step in steps if links.index(step.link) > links.index(last)]
    (start, count), (its_start, its_count) = held.train_window, held.window
    split = {
        "op": "split",
        "train": count,
        "train_start": start,
        "validation": its_count,
        "validation_start": its_start,
    }
    if count is not None and its_start == start + count:
        split["validation_start"] = None
    elif its_count is None and its_start < start:  # null would end where training starts
        split["validation"] = 2**40
    split |= {"validation_batch_size": held.batch_size, "files": any(step.op["op"] == "interleave" for step in after)}
    return [*before, _Step(split, last), *after]


def _data(plan: Plan, training: Training, steps: list[_Step], held: HeldOut | None) -> Json:
    root, kinds = dataset_of(training.first).rows, [step.op["op"] for step in steps]
    if "interleave" in kinds:
        return _data_in_files(plan, training.script, root, steps[: kinds.index("interleave") + 1])
    if "split" in kinds:
        plan.report(root.copies and possible_copies(root.copies.place))
        return splits.data_without_a_split(plan, root, group_of(training.first))
    data = splits.data_of(plan, root, group_of(training.first), held.relation if held else None)
    if held and held.relation:
        data["split"]["validation_batch_size"] = held.batch_size
    return data


def _data_in_files(plan: Plan, script: Script, names: Rows, steps: list[_Step]) -> Json:
    """`steps` act on the names of the files, and the last one reads them."""
    splits.take_remarks(plan, names)
    reader, files = steps[-1].link, names.size
    if names.source.size == script.given.size and not reader.in_files:
        ops = [step.op for step in steps if step.op["op"] in ("take", "skip", "split")]
        reach = max((op.get(name) or 0 for op in ops for name in _PLACES), default=0)
        files = _ASSUMED_FILES if reach < _ASSUMED_FILES - 1 else files
        plan.note(names.source.place, f"The number of files cannot be told from this code; {files:,} are assumed.")
    for step in steps:
        if step.link.name == "list_files" and step.op["op"] == "shuffle":
            step.op["buffer_size"] = files
    inside = reader.in_files or rows.new_rows(script, reader.place)
    if inside.size < _LEAST_ROWS_IN_A_FILE * files and inside.source.assumed:
        inside = whole(replace(inside.source, size=_LEAST_ROWS_IN_A_FILE * files + inside.size % 7))
    return splits.data_without_a_split(plan, inside, None) | {"files": max(1, files)}


def _seeds(plan: Plan, steps: list[_Step]) -> tuple[int | None, list[_Step]]:
    """The global seed. Where other operations used it first, the seeds that the shuffles then get are written out."""
    shuffles = [step.link for step in steps if step.op["op"] == "shuffle" and step.link.kind == "shuffle"]
    seeding = shuffles[0].seed.seeding if shuffles else None
    for link in shuffles:
        if link.seed.seeding != seeding:
            plan.not_exact(link.place, "the global seed changes between two shuffles")
    if not seeding or seeding.seed.per_replica:
        return None, steps
    if not seeding.seed.known:
        plan.not_exact(seeding.place, "this seed cannot be told")
    draws = [link.seed.draw for link in shuffles if link.seed.draw is not None]
    if draws == list(range(len(draws))):
        return seeding.seed.value, steps
    plan.note(
        shuffles[0].place,
        "Other random operations used the global seed first. The seeds that the shuffles then get are written out.",
    )
    generator = random.Random(seeding.seed.value)
    values = [generator.randint(0, SEED_MODULUS) for _ in range(max(draws) + 1)]
    return seeding.seed.value, [
        _Step(step.op | {"seed": values[step.link.seed.draw]}, step.link)
        if step.op["op"] == "shuffle" and step.link.seed.draw is not None
        else step
        for step in steps
    ]


def _loop(plan: Plan, training: Training, document: Json, steps: list[_Step]) -> None:
    first = training.first
    never_ends = is_endless([step.op for step in steps])
    if first.fit:
        document["loop"] = "fit"
        _steps_of_fit(plan, training, document, never_ends)
    elif first.cycled:
        steps.append(_Step({"op": "cache"}, dataset_of(first)))
        document["epochs"], plan.places["same-order"] = 3, first.cycled
        plan.not_exact(first.cycled, "itertools.cycle is shown as a cache")
    elif training.shares_iterator and first.steps:
        document["steps_per_epoch"] = first.steps
        plan.artefacts |= set() if training.trained else {"runs-dry"}
    elif training.shares_iterator and not never_ends:
        document["epochs"] = 1
        plan.not_exact(first.place, "how many batches this reads cannot be told")
        if first.looped:
            plan.doubt(first.place, "All epochs read one iterator, and whether it lasts cannot be told.", "complete")
    elif never_ends and training.seen:
        plan.not_exact(first.place, "where this loop ends cannot be told, so each pass is shown as an epoch")
        document["epochs"] = document["epochs"] if training.loop else 3


def _steps_of_fit(plan: Plan, training: Training, document: Json, never_ends: bool) -> None:
    fit, place = as_a(Fit, training.first.fit), training.first.place
    steps = fit.steps
    steps = int(steps) if isinstance(steps, float) and steps < 10**15 else steps
    for why in fit.inexact:
        plan.not_exact(place, why)
    plan.places["runs-dry"] = place
    if is_whole(steps) and steps > 0 and not (training.loop and len(training.reads) > 1):
        document["steps_per_epoch"] = steps
        if plan.size_assumed_at and fit.steps_are_told and not never_ends:
            why = "The data does not repeat, and whether it lasts for these steps depends on its size."
            plan.doubt(place, why, "complete")
    elif steps is not None:
        document["loop"] = "for" if never_ends else "fit"
        plan.not_exact(place, "the steps of an epoch cannot be told, and one pass is assumed")
        if not never_ends and not is_whole(steps) and document["epochs"] > 1:
            plan.doubt(place, "steps_per_epoch cannot be told, and data that does not repeat may run dry.", "complete")


def _other_reads(plan: Plan, training: Training, links: list[Dataset], held: HeldOut | None) -> None:
    """Each read of a shuffle uses up a seed, and so shifts every later order."""
    own = held.reads if held else []
    for read in training.others if training.seen else ():
        shared = [link for link in dataset_of(read).chain() if link in links] if isinstance(read.feed, Dataset) else []
        matters = training.in_epoch(read) is not None or read.role == "validation"
        if (
            read not in own
            and not training.is_after(read)
            and any(matters or link.kind in ("shuffle", "cache") for link in shared)
        ):
            plan.not_exact(read.place, "this reads the pipeline too, which may shift every later order")
    for read in training.script.reads if training.seen else ():
        if read not in training.reads and _starts_afresh(training, read):
            plan.not_exact(read.place, "the pipeline is built again and read on, and only its first life is shown")
    if held and (not held.is_plain or (training.seen and not training.follows_each_epoch(held.reads))):
        plan.not_exact(held.reads[0].place, "validation is shown in its input's order, once after each epoch")


def _starts_afresh(training: Training, read: Read) -> bool:
    """Whether the same lines have made the same pipeline once more for the same work, as after a restart."""
    first = training.first
    if not isinstance(read.feed, Dataset) or read.role != first.role or read.stepped != first.stepped:
        return False
    if any(one.loop is other.loop and one != other for one, other in zip(read.turns, first.turns, strict=False)):
        return False  # another replica, fold or run
    own, its = dataset_of(first).chain(), dataset_of(read).chain()
    return own[0] is not its[0] and [(each.place, each.op) for each in own] == [(each.place, each.op) for each in its]


def _point(plan: Plan, links: list[Dataset], held: HeldOut | None) -> None:
    def last(*kinds: str) -> Place | None:
        return next((link.place for link in reversed(links) if link.kind in kinds), None)

    reshuffles = (
        [link.place for link in links[: held.fork] if link.kind == "shuffle"] if held and not held.relation else []
    )
    places = {
        "not-shuffled": last("batch"),
        "endless-epoch": last("repeat"),
        "validation-leak": reshuffles[-1] if reshuffles else held and dataset_of(held.reads[0]).place,
    }
    plan.places = {code: place for code, place in places.items() if place} | plan.places
    if plan.ignored_shuffles:
        plan.places["not-shuffled"] = plan.ignored_shuffles[0]

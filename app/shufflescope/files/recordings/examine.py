"""A recording as a run, with what its loaders tell beside their rows."""

from dataclasses import replace

import numpy as np

from ...analysis.findings import Diagnosis
from ...core.data import Data
from ...core.edit import changed
from ...core.meter import SOLVE, Meter
from ...core.questions import Question
from ...core.words import count
from ...document import Scenario
from ..logs.agreement import ExaminedLog, compared
from ..logs.witness import Said, Witness, Witnessed
from .advice import of_samplers, scenario_like
from .apart import OTHER_KEYS, judge_unread, set_scoring_aside
from .as_pipeline import loaders_like
from .coverage import excuse_copies, judge_missed
from .epochs import Training, doubt, said, training_of
from .groups import one_of_each_group
from .identity import identify, judge_identity
from .keras import judge_pipelines
from .model import Recording
from .numbering import Numbering
from .restart import first_damage, judge_restart
from .run import first_epochs, recorded_run, without_cut_off


def examine(
    recording: Recording, scenario: Scenario | None, labelled: Data | None, meter: Meter, is_mixed: bool
) -> ExaminedLog:
    training = training_of(recording)
    _keep_to_the_limit(training, meter)
    numbering = Numbering(training)
    identity = identify(training, numbering)
    scores = set_scoring_aside(training, numbering)
    data, unfit = _data(training, numbering, labelled)
    training.notes.extend([Said(unfit)] * bool(unfit))
    run = recorded_run(training, numbering, changed(data, mixed=is_mixed), meter)
    counted = one_of_each_group(run, training)
    restart = first_damage(counted, training)
    counted = first_epochs(counted, max(1, restart[0].epoch)) if restart else without_cut_off(counted, training)
    judged = Diagnosis(Scenario(data=run.storage.data), meter, logged=counted)
    hidden: dict[Question, bool] = {"shared": training.first.start.replicas > 1, "apart": scores}
    witness = Witness(
        judged,
        said(training.first, ""),
        is_trained=training.is_trained,
        is_varied=training.is_varied,
        doubts=training.doubts,
        hidden_questions=frozenset(question for question, arises in hidden.items() if arises),
        notes=training.notes,
        like=scenario_like(training.first, len(run.train)),
    )
    _judge_order(witness, training, recording)
    _judge_coverage(witness, training, numbering)
    judge_identity(witness, training, numbering, identity)
    judge_unread(witness, training, recording)
    if restart:
        judge_restart(witness, *restart, training.first.start.runs_on)
    judge_pipelines(witness, training)
    _prepare_remedies(witness, training)
    if not training.is_trained:
        witness.own |= {"not-shuffled": None} if "collected" in training.first.marks else {}
        witness.excuses = dict.fromkeys(witness.found, "Nothing shows that it is trained on in this order.")
    steps, epochs = sum(each.steps for stream in run.train for each in stream.epochs), len(run.merged)
    read = f"{run.count_steps(steps, 'training')} in {count(epochs, 'epoch')}, on {count(len(run.train), 'replica')}."
    return replace(compared(Witnessed(run, witness), read, scenario, meter), unfit_labels=unfit)


def _prepare_remedies(witness: Witness, training: Training) -> None:
    first, replicas = training.first, len(witness.judged.run.train)
    witness.remedies = of_samplers(first, replicas) | witness.remedies
    witness.training_rows = (first.start.rows or 0) - first.start.copies
    is_frozen = "same-order" in witness.found
    witness.likes = [witness.like] if first.start.pipeline else loaders_like(first, replicas, is_frozen)


def _keep_to_the_limit(training: Training, meter: Meter) -> None:
    most = max(1, min(meter.limits.epochs, meter.limits.passes // (2 * len(training.replicas))))
    if any(len(each.epochs) > most for each in training.replicas):
        why = f"Only the first {most:,} epochs were read, which is the limit. Record fewer, or raise --max-epochs."
        training.doubts.append(doubt(training.first, why))
    for each in training.replicas:
        del each.epochs[most:], each.others[most:]
        meter.charge(SOLVE * (4 * len(each.epochs) + sum(map(len, each.others))))


def _data(training: Training, numbering: Numbering, labelled: Data | None) -> tuple[Data, str]:
    """With the reason, if the labels are not used."""
    if not labelled:
        return numbering.data(), ""
    if labelled.size == numbering.size and not training.first.by_content:
        return labelled, ""
    if named := numbering.named(labelled):
        return named, ""
    return (
        numbering.data(),
        f"The labels are for {labelled.size:,} numbered rows, and do not fit these {numbering.size:,}.",
    )


def _judge_order(witness: Witness, training: Training, recording: Recording) -> None:
    run, first, passes = witness.judged.run, training.first, training.replicas[0].epochs
    epochs = max(len(run.merged), run.train[0].iterators[0].finished)
    if epochs < 2 and not recording.ran_to_its_end:
        why = "Fewer than two epochs were recorded, so whether they differ cannot be told. Record two."
        witness.doubt(why, "fresh")
    if any("unclear" in each.marks for each in passes):
        why = "This dataset seems to make its own batches, and their rows are not told apart."
        witness.doubts.append(doubt(first, f"{why} shufflescope.observe can tell them apart, with a key."))
    is_permuted = (np.diff(run.train[0].epochs[0].rows) < 0).any()
    if run.merged[0].steps <= len(run.train) or (epochs < 2 and is_permuted and recording.ran_to_its_end):
        witness.own["not-shuffled"] = None  # one batch has no order, and a random split gives a fresh one once
    if first.start.replacement or not all(each.is_whole for each in passes[: len(run.merged)]):
        why = (
            "That may be what the sampler's weights ask for."
            if first.start.replacement
            else "Only a part of each epoch was read."
        )
        witness.excuses |= dict.fromkeys(
            ["class-drift", "split-skew", *["poor-class-mix"] * first.start.replacement], why
        )
    if not first.has_even_batches:
        witness.own["short-batch"] = None
    if any("recurrent" in each.process.marks for each in training.replicas):
        why = "The model has recurrent layers. If they carry state from batch to batch, the stored order is right."
        witness.doubt_problems(f"{why} If not, shuffle.", "not-shuffled")
    if len({tuple(each.start.datasets) for each in passes}) > 1:
        why = "The dataset is another one in each epoch, or changes its rows, so epochs cannot be compared."
        witness.doubt_problems(f"{why} Record it with one dataset.", "not-shuffled", "same-order", "same-batches")


def _judge_coverage(witness: Witness, training: Training, numbering: Numbering) -> None:
    run, first, start = witness.judged.run, training.first, training.first.start
    judge_missed(witness, training)
    excuse_copies(witness, training)
    for each in numbering.ids:
        if {"changes", "trained"} <= each.marks.keys() and each.by_content:
            why = f"These rows change at random as they are read, by {each.marks['changes']}. Record without that."
            witness.doubts.append(doubt(each, why))
    if first.by_content and not training.has_one_key:
        witness.doubt(OTHER_KEYS, "complete", "shared", "apart")
    if len(run.train) == 1 or first.by_content:
        return
    twice = max(len(each.rows) - len(each.distinct) for each in run.merged)
    if first.is_sharded and twice < min(len(run.train) * (start.batch_size or 1), (start.rows or 0) / 2):
        witness.excuses |= dict.fromkeys(
            ["replicas-overlap", "rows-repeated", "duplicate-in-batch"], "That fills up the last round."
        )
    elif not first.is_sharded and not training.has_one_key:
        witness.doubt_problems(OTHER_KEYS, "replicas-overlap")
    elif not first.is_sharded and not training.replicas[0].process.datasets[start.datasets[0]].content:
        why = "The replicas ask for the same indices, and whether their datasets hold the same rows cannot be told."
        witness.doubt_problems(f"{why} If they do, give the loader a DistributedSampler.", "replicas-overlap")

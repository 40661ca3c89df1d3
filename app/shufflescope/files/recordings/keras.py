"""What Keras and tf.data tell of a run beside its rows."""

from ...analysis.findings.rule import Observation
from ...core.words import count
from ..logs.witness import Said, Witness
from .epochs import Training, doubt
from .keras_advice import advice_for, scenario_like
from .model import Pipeline

_TRACED = (
    "A Dataset is also read inside a tf.function, where its batches are not seen. "
    "Loop over it in Python, and keep only the step in the function."
)
_STATEFUL = "The model has a stateful layer. If it carries state from batch to batch, one order is right."
_KEEP_ORDER = {"tensor_slice", "range", "zip", "map", "filter", "batch", "unbatch", "cache", "prefetch", "options"}
_KEEP_ORDER |= {"take", "skip", "shard", "repeat", "restructured"}


def judge_pipelines(witness: Witness, training: Training) -> None:
    if any("traced" in each.process.marks for each in training.replicas):
        witness.doubts.append(doubt(training.first, _TRACED))
    if not (pipeline := training.first.start.pipeline):
        return
    _judge_steps(witness, training, pipeline)
    witness.never_shuffles = bool(pipeline.operators) and all(each.op in _KEEP_ORDER for each in pipeline.operators)
    if any("recurrent" in each.process.marks for each in training.replicas):
        witness.doubt_problems(_STATEFUL, *["same-order", "not-shuffled"] * training.first.by_content)
    if pipeline.source == "arrays" and pipeline.shuffle:
        why = (
            f"That is a fault of Keras {training.first.start.version}, and not of your code, "
            "which asks fit to shuffle. A tf.data.Dataset with a shuffle avoids it."
        )
        witness.excuses |= dict.fromkeys(["same-order", "same-batches"], why)
    rows = max(1, len(witness.judged.measures.trained))
    witness.like = scenario_like(training.first, rows, len(training.replicas), bool(witness.judged.run.validation))
    witness.advice = {}
    for code in witness.found.keys() - witness.remedies.keys():
        words, at = advice_for(code, training.first, rows, len(training.replicas))
        witness.advice |= {code: words} if words else {}
        witness.sites |= {code: Said("", at.file, at.line)} if at and at.line else {}


def _judge_steps(witness: Witness, training: Training, pipeline: Pipeline) -> None:
    epochs = training.replicas[0].epochs
    steps = pipeline.steps or (len(epochs[0].sizes) if pipeline.source == "generator" else 0)
    short = next((at for at, each in enumerate(epochs) if each.ended and len(each.sizes) < steps), None)
    if short is not None:
        message = f"Epoch {short + 1:,} has only {len(epochs[short].sizes):,} of its {count(steps, 'step')}."
        witness.own["runs-dry"] = Observation(f"{message} The data runs out.")
    elif dry := next((at for at, each in enumerate(epochs, 1) if "dry" in each.marks), None):
        witness.own["runs-dry"] = Observation(f"The data runs out after epoch {dry:,}, and the next has no step.")
    elif pipeline.fit:
        witness.own["runs-dry"] = None
    ends = [each for each in pipeline.operators if each.op == "take" or (each.op, each.size) == ("repeat", -1)]
    if pipeline.fit and not pipeline.steps and ends and ends[-1].op == "repeat" and not epochs[0].ended:
        witness.own["endless-epoch"] = Observation("The Dataset repeats without end, so fit's first epoch never ends.")

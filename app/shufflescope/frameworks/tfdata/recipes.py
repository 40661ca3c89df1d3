"""The usual tf.data pipelines and operators, for where the app has to make one up."""

from ...core.editor import PipelineEditor
from ...core.fields import Json
from ...core.operator import Operator, Trait
from ...core.scenario import BaseScenario
from ..interface import SEED, Summary
from .model import LARGEST_BUFFER, Batch, Repeat, SampleFromDatasets, Shard, Shuffle


def from_summary(summary: Summary) -> Json:
    shuffle = Shuffle(buffer_size=min(summary.size, LARGEST_BUFFER), seed=summary.seed)
    pipeline: list[Operator] = [shuffle] if summary.shuffles else []
    if summary.replicas > 1:
        pipeline.append(Shard())
    if summary.shares:  # each source repeats, so that none runs out
        pipeline += [Repeat(), SampleFromDatasets(weights=list(summary.shares), seed=SEED)]
    if summary.batch_size:
        pipeline.append(Batch(batch_size=summary.batch_size))
    return {"pipeline": pipeline}


def new_shuffle(scenario: BaseScenario, buffer_size: int) -> Shuffle:
    return Shuffle(buffer_size=min(buffer_size, LARGEST_BUFFER), seed=SEED)


def another_shuffle(pipeline: PipelineEditor, buffer_size: int) -> Shuffle:
    """Two shuffles with one seed would draw alike."""
    return Shuffle(buffer_size=buffer_size, seed=SEED + len(pipeline.places(Trait.SHUFFLES)))


def basic_operators(summary: Summary) -> list[Operator]:
    shuffle = Shuffle(buffer_size=min(summary.size, 10_000), seed=SEED)
    return [shuffle, Batch(batch_size=summary.batch_size or 4), Repeat()]

"""The usual streaming pipelines and operators, for where the app has to make one up."""

from ...core.edit import changed
from ...core.fields import Json
from ...core.operator import Operator
from ...core.scenario import BaseScenario
from ..interface import SEED, Summary
from .model import InterleaveDatasets, SplitDatasetByNode, StreamShuffle, StreamSplit


def from_summary(summary: Summary) -> Json:
    seed = SEED if summary.seed is None and summary.replicas > 1 else summary.seed  # replicas must agree
    pipeline: list[Operator] = [StreamSplit(train=summary.size)] if summary.splits else []
    if summary.shuffles:
        pipeline.append(StreamShuffle(buffer_size=summary.size, seed=seed and abs(seed)))
    if shares := summary.shares:
        join = InterleaveDatasets(probabilities=list(shares), seed=SEED)
        # A source without weight never runs out, so all_exhausted would never end.
        pipeline.append(changed(join, stopping_strategy="all_exhausted") if all(shares) else join)
    if summary.replicas > 1:
        pipeline.append(SplitDatasetByNode())
    return {"pipeline": pipeline, "loader": {"batch_size": summary.batch_size}}


def new_shuffle(scenario: BaseScenario, buffer_size: int) -> StreamShuffle:
    return StreamShuffle(buffer_size=buffer_size, seed=SEED)

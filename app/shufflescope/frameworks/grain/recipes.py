"""The usual Grain pipelines, for where the app has to make one up."""

from ...core.fields import Json
from ...core.operator import Operator
from ..interface import SEED, Summary
from .model import SEEDS, GrainBatch, GrainMix, GrainRepeat, GrainShard, GrainShuffle


def from_summary(summary: Summary) -> Json:
    """Without the repeat, every epoch would have the same order."""
    seed = SEED if summary.seed is None else summary.seed % SEEDS
    pipeline: list[Operator] = [GrainShuffle(seed=seed)] if summary.shuffles else []
    if summary.replicas > 1:
        pipeline.append(GrainShard())
    if summary.shares:  # each source repeats, so that none runs out
        pipeline += [GrainRepeat(), GrainMix(weights=list(summary.shares))]
    if summary.batch_size:
        would_overflow = summary.batch_size == 1 and bool(summary.shares)  # Grain miscounts endless batches of one
        pipeline.append(GrainBatch(batch_size=summary.batch_size, drop_remainder=would_overflow))
    return {"pipeline": [*pipeline, *[GrainRepeat()] * (summary.shuffles and not summary.shares)]}


def basic_operators(summary: Summary) -> list[Operator]:
    return [GrainShuffle(seed=SEED), GrainBatch(batch_size=summary.batch_size or 4), GrainRepeat()]

"""A scenario that gives a recording's order, or else its kind: one in which a fix can be tried."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product

import numpy as np

from ...analysis.findings import Diagnosis
from ...core.arrays import Ints
from ...core.edit import changed
from ...core.errors import ScenarioError
from ...core.fields import Json
from ...core.labels import packed_labels
from ...core.meter import Meter
from ...core.questions import ALL_QUESTIONS
from ...document import Scenario, from_document, to_document
from ..logs.agreement import compared
from ..logs.witness import Witnessed
from .model import Pass

_ONLY_A_NOTE = " There, stored order is only a note, since a pipeline does not show that it is trained on."
_MOST_TRIES = 8
_MOST_TRIED_ROWS = 500_000  # delivered by all tries together, so that a large recording opens as fast as without


@dataclass(frozen=True)
class AsPipeline:
    scenario: Scenario
    words: str  # what it has in common with the recording


def loaders_like(first: Pass, replicas: int, is_frozen: bool) -> list[Json]:
    """Scenarios without their data, the likeliest first. A sampler of one's own has none."""
    start = first.start
    seeds = {"global_seed": start.seed or 0}
    loader: Json = {"batch_size": start.batch_size or 1, "drop_last": start.drop_last, "num_workers": start.workers}
    loader["shard_batches"] = "BatchSamplerShard" in start.samplers
    if first.by_content:
        streams = [[], *([{"op": "shard", "by": by}] for by in ("both", "worker", "replica"))]
        ways = [{"loader": loader | {"dataset": "iterable"}, "pipeline": each} for each in streams]
    elif first.own_sampler:
        ways = []
    elif any("Distributed" in name for name in start.samplers):
        sampler = {"kind": "distributed", "shuffle": first.is_shuffled, "set_epoch": not is_frozen}
        sampler |= {"seed": start.sampler_seed or 0, "drop_last": start.sampler_drops}
        loader["drop_last"] = start.drop_last and (not start.sampler_drops or len(set(first.sizes.tolist())) == 1)
        ways = [{"loader": loader | {"sampler": sampler}}]
        ways += [{"loader": loader | {"sampler": sampler | {"set_epoch": True, "late": True}}}] * is_frozen
    else:
        loader |= {"reseed_each_epoch": is_frozen and first.is_shuffled, "generator_seed": start.sampler_seed}
        ways = [{"loader": loader | _picking(first)}]
    return [{"framework": "pytorch", "replicas": replicas, **seeds, **each} for each in ways]


def _picking(first: Pass) -> Json:
    if first.sampler == "WeightedRandomSampler":
        return {"sampler": {"kind": "balanced", "num_samples": len(first.rows)}}
    if first.sampler == "SubsetRandomSampler":
        return {"sampler": {"kind": "subset"}}
    if first.start.replacement:
        return {"sampler": {"kind": "random", "replacement": True, "num_samples": len(first.rows)}}
    return {"shuffle": first.is_shuffled}


def as_pipeline(real: Witnessed, meter: Meter) -> AsPipeline | None:
    """Each is run, and is of the recording's kind if it has the same problems."""
    run = real.run
    if run.storage.size < 2 or any(each.questions == ALL_QUESTIONS for each in real.doubts):
        return None  # what it was trained on is not known
    data = to_document(run.storage.data)
    rows = sum(len(each.rows) for stream in run.streams for each in stream.epochs)
    epochs = {"epochs": max(len(run.merged), 2)}
    documents = (like | epochs | {"data": data | own} for like, own in product(real.witness.likes, _splits(real)))
    scenarios = [each for each in map(_valid, islice(documents, _MOST_TRIES)) if each]
    if rows > _MOST_TRIED_ROWS:
        words = "has the recorded loader's settings. It is too large to be tried here; a comparison tells more."
        return AsPipeline(scenarios[0], f"The pipeline {words}") if scenarios and not run.by_content else None
    of_its_kind, aside = None, _ONLY_A_NOTE * ("not-shuffled" in real.problems)
    for scenario in scenarios[: _MOST_TRIED_ROWS // rows]:
        try:
            own = meter.for_a_part(0)
            if (examined := compared(real, "", scenario, own)).agrees:
                stored = _in_stored_order(scenario, examined.arrivals)
                return AsPipeline(stored, f"The pipeline gives this very order.{aside}")
            if not of_its_kind and _faults(Diagnosis(scenario, own.afresh())) == _faults(real):
                of_its_kind = scenario
        except ScenarioError:
            continue
    words = f"The pipeline gives this kind of order, with the same problems, but not this very order.{aside}"
    # Nothing is known of how an iterable dataset of one's own orders its rows.
    is_unknown = run.by_content and of_its_kind and of_its_kind.framework == "pytorch"
    return AsPipeline(of_its_kind, words) if of_its_kind and not is_unknown else None


def _in_stored_order(scenario: Scenario, arrivals: Ints) -> Scenario:
    """Rows that are known by content have their labels in the order in which they first came."""
    data = scenario.data
    if not data.labels or len(arrivals) != data.size:
        return scenario
    names, codes = data.labels.numbered(data.size)
    return changed(scenario, data=changed(data, labels=packed_labels(names, codes[np.argsort(arrivals)])))


def _valid(document: Json) -> Scenario | None:
    try:
        return from_document(document)
    except ScenarioError:
        return None


def _faults(diagnosis: Diagnosis) -> set[str]:
    """Only a recording knows that rows in stored order are trained on."""
    return {rule.code for rule, each in diagnosis.observations.items() if each.problem or rule.code == "not-shuffled"}


def _is_range(rows: Ints) -> bool:
    return bool(len(rows) and rows[-1] - rows[0] + 1 == len(rows))


def _splits(real: Witnessed) -> Iterator[Json]:
    measures, size = real.judged.measures, real.run.storage.size
    trained, validated = measures.trained, measures.validated
    rows = real.witness.training_rows or len(trained)
    splits_itself = any(each["op"] == "split" for each in real.witness.like.get("pipeline", ()))
    if splits_itself or (rows >= size and not len(validated)):
        yield {}
        return
    batch = max((int(each.sizes.max(initial=1)) for stream in real.run.validation for each in stream.epochs), default=1)
    split: Json = {"train": min(rows, size), "validation": len(validated), "validation_batch_size": batch}
    if len(trained) and trained[-1] - trained[0] < rows and (_is_range(validated) or not len(validated)):
        start = int(min(trained[0], size - rows))
        yield {"split": split | {"train_start": start, "validation_start": int(validated[0]) if len(validated) else 0}}
    elif shared := len(np.intersect1d(trained, validated)):
        drawn = split | {"permutation": "torch", "seed": 0}
        yield {"split": drawn | {"validation_start": max(0, min(rows - shared, size - len(validated)))}}
    else:
        yield from ({"split": split | {"permutation": "torch", "seed": seed}} for seed in (None, 42))

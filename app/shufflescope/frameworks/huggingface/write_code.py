"""A scenario as code for Hugging Face's datasets."""

import json
from collections.abc import Sequence
from itertools import accumulate, pairwise

from ...core.data import Data
from ...core.operator import Operator, Stages, Trait, any_has
from ...core.scenario import BaseScenario, enabled
from ...core.sources import joined
from ...core.write import call, chain, cuts, indent, program
from ..torch_loader.write_code import IN_A_FOLDER, loader_call, write_shards
from ..torch_loader.write_restart import RUN_TWICE, STATEFUL_IMPORT, loader_class, process, restart_comments
from .model import SplitDatasetByNode, StreamOperator, StreamSplit, loader_of

_IMPORTS = [
    "import datasets",
    "import numpy as np",
    "from datasets import Dataset, concatenate_datasets, interleave_datasets, load_dataset",
    "from datasets.distributed import split_dataset_by_node",
    "from torch.utils.data import DataLoader",
    STATEFUL_IMPORT,
]
_NO_SLEEP = ["datasets.config.SLEEP_TIME_ON_THREADS_SHUTDOWN = 0  # or each shuffled pass ends with a pause"]
_DECODE = ["def decode(row):", "    return row"]
_IDS = [
    "def ids(item):",
    '    """Of a row, of a batch that the stream made, or of a list of these."""',
    '    return [ids(each) for each in item] if isinstance(item, list) else item["id"]',
]
_LOAD = 'load_dataset("parquet", data_files={}, split="train", streaming=True)'
_BY_NODE = "split_dataset_by_node({}, rank, REPLICAS)"


def _loading(data: Data) -> list[str]:
    if not data.sources:
        return [f"dataset = {_LOAD.format('shards')}"]
    bounds = pairwise(accumulate((each.files for each in data.sources), initial=0))
    groups = ", ".join(f"shards[{start}:{stop}]" for start, stop in bounds)
    return ["sources = [", f"    {_LOAD.format('files')}", f"    for files in ({groups})", "]"]


def _pipeline(scenario: BaseScenario) -> list[str]:
    data, stages = scenario.data, enabled(scenario)
    if not (parts := joined(data, stages)):
        return [*["dataset = concatenate_datasets(sources)"] * bool(data.sources), *_chain(stages)]
    before = [line for place, op in stages if place < parts.place for line in _on_sources(op, data)]
    settings = parts.join.model_dump(exclude_defaults=True, include=set(parts.join.argument_names()))
    join = call("interleave_datasets", "sources", **{name: json.dumps(value) for name, value in settings.items()})
    return [*before, f"dataset = {join}", *_chain(parts.after)]


def _on_sources(op: Operator, data: Data) -> list[str]:
    """Sources go by their numbers, since their names are the user's text."""
    assert isinstance(op, StreamOperator)
    applied = _BY_NODE if isinstance(op, SplitDatasetByNode) else f"{{}}.{op.write_call()}"
    if op.sources is None:
        return [f"sources = [{applied.format('source')} for source in sources]"]
    chosen = (f"sources[{index}]" for index, each in enumerate(data.parts) if op.acts_on(each.name))
    return [f"{source} = {applied.format(source)}" for source in chosen]


def _chain(stages: Stages) -> list[str]:
    lines: list[str] = []
    calls: list[str] = []
    for _, op in stages:
        assert isinstance(op, StreamOperator)
        if isinstance(op, SplitDatasetByNode | StreamSplit):
            lines, calls = [*lines, *chain("dataset", "dataset", calls)], []
        if isinstance(op, SplitDatasetByNode):
            lines.append(f"dataset = {_BY_NODE.format('dataset')}")
        elif isinstance(op, StreamSplit):
            lines, calls = (
                [*lines, *chain("validation", "dataset", cuts(op.windows.validation))],
                cuts(op.windows.train),
            )
        else:
            calls.append(op.write_call())
    return [*lines, *chain("dataset", "dataset", calls)]


def snippet(scenario: BaseScenario) -> list[str]:
    loader = loader_of(scenario)
    each_epoch = ["# each epoch: dataset.set_epoch(epoch)"] * loader.set_epoch
    return [
        *_pipeline(scenario),
        f"loader = {loader_call(loader, loader_class(scenario))}",
        *each_epoch,
        *restart_comments(scenario),
    ]


def script(scenario: BaseScenario, steps: Sequence[int | None], exact: bool) -> list[str]:
    loader, stages = loader_of(scenario), enabled(scenario)
    validates = any_has(stages, Trait.SPLITS)
    collate = "list" if loader.batch_size else None
    setup = [
        *_loading(scenario.data),
        *_pipeline(scenario),
        f"loader = {loader_call(loader, loader_class(scenario), collate_fn=collate)}",
    ]
    starting = ["dataset.set_epoch(epoch)"] * loader.set_epoch
    validating = ["validated.append([ids(item) for item in validation])"] * validates
    writing = write_shards(scenario.data, "parquet", ['Dataset.from_dict({"id": rows}).to_parquet(path)'])
    before = [_NO_SLEEP, writing, *[_DECODE] * any_has(stages, Trait.MAPS), _IDS]
    if scenario.restart:
        before.append(process(scenario.restart, setup, "ids(batch)", starting, validating, validates=validates))
        return program(scenario, RUN_TWICE, exact, _IMPORTS, before=before, launch=IN_A_FOLDER)
    body = [
        *setup,
        "epochs, validated = [], []" if validates else "epochs = []",
        "for epoch in range(EPOCHS):",
        *indent([*starting, "epochs.append([ids(batch) for batch in loader])", *validating]),
        'return {"train": epochs, "validation": validated}' if validates else 'return {"train": epochs}',
    ]
    return program(scenario, body, exact, _IMPORTS, before=before, launch=IN_A_FOLDER)

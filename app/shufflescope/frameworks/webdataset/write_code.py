"""A scenario as WebDataset code."""

from collections.abc import Sequence

from ...core.operator import Trait
from ...core.scenario import BaseScenario, enabled
from ...core.write import indent, program
from ..torch_loader.write_code import IN_A_FOLDER, loader_call, write_shards
from ..torch_loader.write_restart import RUN_TWICE, STATEFUL_IMPORT, loader_class, process, restart_comments
from .model import DetShuffle, Stage, loader_of

_IMPORTS = [
    "import numpy as np",
    "import webdataset as wds",
    "from torch.utils.data import DataLoader",
    STATEFUL_IMPORT,
]
_WRITE_ONE = [
    "with wds.TarWriter(path) as shard:",
    "    for row in rows:",
    '        shard.write({"__key__": str(row), "txt": ""})',
]
_ROW_ID = ["def row_id(sample):", '    return int(sample["__key__"])']


def _pipeline(scenario: BaseScenario, of_ids: bool) -> list[str]:
    """`of_ids` turns samples into their ids, and batches into lists of them."""
    stages = ["SimpleShardList(shards)"]
    for _, op in enabled(scenario):
        assert isinstance(op, Stage)
        call = op.write_call()
        stages.append(f"{call[:-1]}, collation_fn=list)" if of_ids and op.has(Trait.BATCHES) else call)
        stages += ["map(row_id)"] * (of_ids and op.has(Trait.READS_FILES))
    return ["dataset = wds.DataPipeline(", *(f"    wds.{stage}," for stage in stages), ")"]


def snippet(scenario: BaseScenario) -> list[str]:
    loading = f"loader = {loader_call(loader_of(scenario), loader_class(scenario))}"
    return [*_pipeline(scenario, of_ids=False), loading, *restart_comments(scenario)]


def script(scenario: BaseScenario, steps: Sequence[int | None], exact: bool) -> list[str]:
    loader = loader_of(scenario)
    as_launched = "os.environ.update(RANK=str(rank), WORLD_SIZE=str(REPLICAS))  # as a launcher does"
    first_epoch = 'checkpoint["epoch"] if checkpoint else 0' if scenario.restart else "0"
    setup = [
        *[f"first_epoch = {first_epoch}"]
        * any(isinstance(op, DetShuffle) and op.resumes for _, op in enabled(scenario)),
        *[as_launched] * any(op.shards_by_replica for _, op in enabled(scenario)),
        *_pipeline(scenario, of_ids=True),
        f"loader = {loader_call(loader, loader_class(scenario), collate_fn='list' if loader.batch_size else None)}",
    ]
    body = [
        *setup,
        "epochs = []",
        "for epoch in range(EPOCHS):",
        *indent(["epochs.append(list(loader))"]),
        'return {"train": epochs}',
    ]
    before = [write_shards(scenario.data, "tar", _WRITE_ONE), _ROW_ID]
    if scenario.restart:
        body, before = RUN_TWICE, [*before, process(scenario.restart, setup, "batch")]
    return program(scenario, body, exact, _IMPORTS, before=before, launch=IN_A_FOLDER)

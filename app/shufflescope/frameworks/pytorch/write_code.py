"""A scenario as PyTorch code."""

from collections.abc import Sequence

from ...core.data import Data
from ...core.scenario import BaseScenario, Restart, enabled
from ...core.write import call, chain, id_range, indent, preshuffled_ids, program
from ..data_split.write_code import SplitCode, split_code
from ..torch_loader.restart import is_stateful
from ..torch_loader.write_restart import RUN_TWICE, STATEFUL_IMPORT, loader_class, process, restart_comments
from .model import (
    BalancedSampler,
    Batcher,
    DistributedSampler,
    IterableShard,
    PipeOperator,
    RandomSampler,
    SubsetSampler,
    WeightedSampler,
    loader_of,
)

_IMPORTS = [
    "import numpy as np",
    "import torch",
    "from torch.utils.data import ConcatDataset, DataLoader, DistributedSampler, IterableDataset, RandomSampler, "
    "Subset, SubsetRandomSampler, WeightedRandomSampler, get_worker_info",
    "from torch.utils.data.datapipes.iter import IterableWrapper",
]
_STATEFUL_IMPORTS = [
    *(line.replace(" RandomSampler,", "") for line in _IMPORTS),
    STATEFUL_IMPORT,
    "from torchdata.stateful_dataloader.sampler import RandomSampler",
]
_LOADER_ARGUMENTS = {"batch_size", "shuffle", "drop_last", "num_workers", "persistent_workers"}
_IN_PROCESS_GROUP = [
    "def run_in_group(rank, meeting_file):",
    '    """DataLoader shards and seeds a DataPipe by the process group, so each replica needs a process."""',
    '    torch.distributed.init_process_group("gloo", f"file://{meeting_file}", rank=rank, world_size=REPLICAS)',
    "    result = run(rank)",
    "    torch.distributed.barrier()",
    "    return result",
]


def _seeding(scenario: BaseScenario, plus: str = "") -> list[str]:
    return [] if scenario.global_seed is None else [f"torch.manual_seed({scenario.global_seed}{plus})"]


def _sampler(scenario: BaseScenario) -> str | None:
    sampler = loader_of(scenario).sampler
    if isinstance(sampler, DistributedSampler):
        arguments = sampler.model_dump(exclude_defaults=True, exclude={"set_epoch", "late"})
        return call("DistributedSampler", "dataset", num_replicas=scenario.replicas, rank="rank", **arguments)
    if isinstance(sampler, RandomSampler):
        return call("RandomSampler", "dataset", **sampler.model_dump(exclude_defaults=True))
    if isinstance(sampler, BalancedSampler | WeightedSampler):
        return call("WeightedRandomSampler", "weights", sampler.num_samples or "len(dataset)")
    if isinstance(sampler, SubsetSampler):
        split = _split(scenario)
        return call("SubsetRandomSampler", split.train if split else "range(len(dataset))")
    return None


def _source_weights(scenario: BaseScenario) -> list[str]:
    sampler, split = loader_of(scenario).sampler, _split(scenario)
    if not isinstance(sampler, WeightedSampler):
        return []
    return [
        "weights = []",
        f"for source, weight in zip(sources, {sampler.weights}):",
        "    weights += [weight / len(source)] * len(source)",
        *([f"weights = [weights[index] for index in {split.train}]"] if split else []),
    ]


def _split(scenario: BaseScenario) -> SplitCode | None:
    return split_code(scenario.data.split, scenario.data.size) if scenario.data.split else None


def _validates(scenario: BaseScenario) -> bool:
    return bool((split := _split(scenario)) and split.validation)


def _splitting(scenario: BaseScenario) -> list[str]:
    """The lines that make `validation_loader`, and leave the training rows in `dataset`."""
    split, loader = _split(scenario), loader_of(scenario)
    if split is None or scenario.data.split is None:
        return []
    lines = [*split.lines]
    if split.validation:
        size = scenario.data.split.validation_batch_size
        lines.append(f"validation_loader = DataLoader(Subset(dataset, {split.validation}), batch_size={size})")
    if loader.dataset != "map":
        lines.append(f"dataset = [dataset[index] for index in {split.train}]")
    elif not isinstance(loader.sampler, SubsetSampler):
        lines.append(f"dataset = Subset(dataset, {split.train})")
    return lines


def _nests_batches(scenario: BaseScenario) -> bool:
    return any(isinstance(op, Batcher) for _, op in enabled(scenario))


def _loading(scenario: BaseScenario) -> list[str]:
    """The lines that make `loader` out of `dataset`."""
    loader, sampler = loader_of(scenario), _sampler(scenario)
    settings = loader.model_dump(exclude_defaults=True, include=_LOADER_ARGUMENTS)
    # As text, so that batch_size=None is written too.
    arguments = {name: str(settings[name]) for name in loader.shown_fields() if name in settings}
    if sampler:
        arguments["sampler"] = "sampler"
    if loader.generator_seed is not None:
        arguments["generator"] = f"torch.Generator().manual_seed({loader.generator_seed})"
    if loader.batch_size and _nests_batches(scenario):
        arguments["collate_fn"] = "list"  # the default would transpose the inner batches
    calls = [
        op.write_call() for _, op in enabled(scenario) if isinstance(op, PipeOperator) and op.dataset() == "datapipe"
    ]
    return [
        *chain("dataset", "dataset", calls),
        *_source_weights(scenario),
        *([f"sampler = {sampler}"] if sampler else []),
        f"loader = {call(loader_class(scenario), 'dataset', **arguments)}",
    ]


def _sets_epoch(scenario: BaseScenario, late: bool) -> list[str]:
    sampler = loader_of(scenario).sampler
    sets_epoch = isinstance(sampler, DistributedSampler) and sampler.set_epoch and sampler.late == late
    return ["sampler.set_epoch(epoch)"] * sets_epoch


def _before_each_epoch(scenario: BaseScenario) -> list[str]:
    loader = loader_of(scenario)
    seeding = _seeding(scenario, " + epoch") if loader.seed_by_epoch else _seeding(scenario) * loader.reseed_each_epoch
    return seeding + _sets_epoch(scenario, late=False)


def _own_batches(scenario: BaseScenario) -> str:
    return "itertools.islice(loader, rank, None, REPLICAS)" if loader_of(scenario).shard_batches else "loader"


def snippet(scenario: BaseScenario) -> list[str]:
    loader, batches = loader_of(scenario), _own_batches(scenario)
    batches = f"itertools.cycle({batches})" if loader.cycle else batches
    around = [f"batches = {batches}"] * (batches != "loader")
    around += [f"# each epoch: {line}" for line in _before_each_epoch(scenario)]
    around += [f"# after each epoch: {line}" for line in _sets_epoch(scenario, late=True)]
    about = []
    if loader.dataset == "iterable":
        by = {None: "does not shard", "both": "shards by replica and worker"}.get(_shards_by(scenario))
        about = [f"# an IterableDataset that {by or f'shards by {_shards_by(scenario)}'}"]
    joining = ["dataset = ConcatDataset(sources)"] if scenario.data.sources and loader.dataset == "map" else []
    around += restart_comments(scenario)
    return [*_seeding(scenario), *joining, *_splitting(scenario), *about, *_loading(scenario), *around]


def _shards_by(scenario: BaseScenario) -> str | None:
    return next((op.by for _, op in enabled(scenario) if isinstance(op, IterableShard)), None)


def _iterable_class(scenario: BaseScenario) -> list[str]:
    by = _shards_by(scenario)
    body = ["rows = self.rows"]
    if by in ("replica", "both"):
        body.append("rows = rows[self.rank :: REPLICAS]")
    if by in ("worker", "both"):
        body += [
            "worker = get_worker_info()",
            "if worker is not None:",
            "    rows = rows[worker.id :: worker.num_workers]",
        ]
    methods = ["def __init__(self, rows, rank):", "    self.rows, self.rank = rows, rank", "", "def __iter__(self):"]
    return ["class Rows(IterableDataset):", *indent([*methods, *indent([*body, "return iter(rows)"])])]


def _ids(data: Data) -> str:
    return call("range", *id_range(data)) if data.preshuffle_seed is None else f"({preshuffled_ids(data)}).tolist()"


def _dataset(scenario: BaseScenario) -> list[str]:
    data, loader = scenario.data, loader_of(scenario)
    lines, rows = [], _ids(data)
    if data.sources:
        lines = ["sources = [", *(f"    {_ids(data.of_source(at))}," for at in range(len(data.sources))), "]"]
        rows = "ConcatDataset(sources)" if loader.dataset == "map" else "list(itertools.chain(*sources))"
    if data.split:
        lines, rows = [*lines, f"dataset = {rows}", *_splitting(scenario)], "dataset"
    wrapped = {"map": rows, "iterable": f"Rows({rows}, rank)", "datapipe": f"IterableWrapper({rows})"}
    lines += chain("dataset", wrapped[loader.dataset], [])
    if isinstance(loader.sampler, BalancedSampler) and data.labels:
        index = f"(torch.tensor(dataset) - {data.start})" if data.start else "torch.tensor(dataset)"
        labels = f"{index} * {data.labels.classes} // {data.size}"
        if not data.labels.classes:  # as numbers: users' text never goes into code
            numbers = data.labels.numbered(data.size)[1]
            labels = f"torch.tensor({numbers.tolist()})[{index}]"
        lines += [f"labels = {labels}", "weights = 1 / torch.bincount(labels)[labels].double()"]
    return lines


def _item(scenario: BaseScenario) -> str:
    """The ids of a `batch`."""
    return "batch.tolist()" if loader_of(scenario).batch_size and not _nests_batches(scenario) else "batch"


def _after_each_epoch(scenario: BaseScenario, validated: str) -> list[str]:
    lines, split = _sets_epoch(scenario, late=True), scenario.data.split
    if split and _validates(scenario):
        batched = "[batch.tolist() for batch in validation_loader]"
        lines.append(f"{validated}.append({batched if split.validation_batch_size else 'list(validation_loader)'})")
    elif loader_of(scenario).validation_loader:
        lines += ["for _ in validation_loader:", "    pass"]
    return lines


def _epochs(scenario: BaseScenario) -> list[str]:
    batches, item, validates = _own_batches(scenario), _item(scenario), _validates(scenario)
    read = f"list({batches})" if item == "batch" else f"[{item} for batch in {batches}]"
    reading = [f"epochs.append({read})"]
    if loader_of(scenario).cycle:
        reading = ["if epoch == 0:  # itertools.cycle keeps these, and replays them", f"    first = {read}"]
        reading.append("epochs.append(first)")
    return [
        "epochs, validation = [], []" if validates else "epochs = []",
        "for epoch in range(EPOCHS):",
        *indent([*_before_each_epoch(scenario), *reading, *_after_each_epoch(scenario, "validation")]),
        'return {"train": epochs, "validation": validation}' if validates else 'return {"train": epochs}',
    ]


def _process(scenario: BaseScenario, restart: Restart, setup: list[str]) -> list[str]:
    before, batches = _before_each_epoch(scenario), _own_batches(scenario)
    if loader_of(scenario).cycle:
        before += ["if not epochs:  # itertools.cycle keeps these, and replays them", f"    first = list({batches})"]
        batches = "first"
    after = _after_each_epoch(scenario, "validated")
    return process(restart, setup, _item(scenario), before, after, batches, _validates(scenario))


def script(scenario: BaseScenario, steps: Sequence[int | None], exact: bool) -> list[str]:
    loader, imports = loader_of(scenario), _STATEFUL_IMPORTS if is_stateful(scenario) else _IMPORTS
    setup = [
        *_seeding(scenario),
        *_dataset(scenario),
        *_loading(scenario),
        *["validation_loader = DataLoader(range(1))"] * (loader.validation_loader and not _validates(scenario)),
    ]
    body = RUN_TWICE if scenario.restart else [*setup, *_epochs(scenario)]
    before = [_iterable_class(scenario)] if loader.dataset == "iterable" else []
    before += [_process(scenario, scenario.restart, setup)] if scenario.restart else []
    if loader.dataset != "datapipe" or scenario.replicas == 1:
        return program(scenario, body, exact, imports, before=before)
    launch = [
        "with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(REPLICAS) as pool:",
        '    results = list(pool.map(run_in_group, range(REPLICAS), [f"{folder}/group"] * REPLICAS))',
    ]
    return program(scenario, body, exact, imports, before=[*before, _IN_PROCESS_GROUP], launch=launch)

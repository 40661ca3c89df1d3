"""Code for a job that reads through a DataLoader, dies, and is started again."""

from collections.abc import Sequence

from ...core.scenario import BaseScenario, Restart
from ...core.write import indent
from .restart import is_stateful

STATEFUL_IMPORT = "from torchdata.stateful_dataloader import StatefulDataLoader"
# The body of `run(rank)`, beside `process`.
RUN_TWICE = [
    "old, saved = process(rank)",
    "new, _ = process(rank, pickle.loads(saved))",
    'new["train"][0] = old["train"].pop() + new["train"][0]  # the epoch that was cut in two',
    "return {name: old[name] + new[name] for name in old}",
]


def loader_class(scenario: BaseScenario) -> str:
    return "StatefulDataLoader" if is_stateful(scenario) else "DataLoader"


def restart_comments(scenario: BaseScenario) -> list[str]:
    """For the snippet."""
    restart = scenario.restart
    if restart is None:
        return []
    how = {
        "epoch": "",
        "skip": f", from itertools.islice(loader, {restart.step}, None)",
        "state": ", after loader.load_state_dict(saved)",
    }
    saving = [f"# after step {restart.step} of epoch {restart.epoch}: saved = loader.state_dict()"]
    return [*saving * is_stateful(scenario), f"# a new process goes on at epoch {restart.epoch}{how[restart.restore]}"]


def process(
    restart: Restart,
    setup: Sequence[str],
    item: str,
    before: Sequence[str] = (),
    after: Sequence[str] = (),
    batches: str = "loader",
    validates: bool = False,
) -> list[str]:
    """The function `process`. `setup` makes `loader`, and `item` is the ids of a `batch`.

    `before` and `after` run in each epoch. If it `validates`, `after` appends to the list `validated`.
    """
    is_saved = restart.restore == "state"
    result = '{"train": epochs, "validation": validated}' if validates else '{"train": epochs}'
    saved = {"epoch": "", "skip": f', "step": {restart.step}', "state": ', "loader": loader.state_dict()'}
    skipping = [
        'if checkpoint and epoch == checkpoint["epoch"]:',
        '    batches = itertools.islice(batches, checkpoint["step"], None)',
    ]
    epoch = [
        *before,
        f"batches = iter({batches})",
        f"if not checkpoint and epoch == {restart.epoch}:  # here the job dies",
        f"    trained = [next(batches) for _ in range({restart.step})]",
        f"    epochs.append([{item} for batch in trained])",
        f'    return {result}, pickle.dumps({{"epoch": epoch{saved[restart.restore]}}})',
        *skipping * (restart.restore == "skip"),
        f"epochs.append([{item} for batch in batches])",
        *after,
    ]
    body = [
        '"""The script from its top. Returns what it delivered, and the checkpoint that it saved if it died."""',
        *setup,
        *["if checkpoint:", '    loader.load_state_dict(checkpoint["loader"])'] * is_saved,
        "epochs, validated = [], []" if validates else "epochs = []",
        'for epoch in range(checkpoint["epoch"] if checkpoint else 0, EPOCHS):',
        *indent(epoch),
        f"return {result}, None",
    ]
    return ["def process(rank, checkpoint=None):", *indent(body)]

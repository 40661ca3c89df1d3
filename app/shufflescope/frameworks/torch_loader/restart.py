"""The new process of a job that reads through a DataLoader. It opens a new iterator for each epoch that is left."""

from collections.abc import Callable
from dataclasses import replace

from ...core.errors import ScenarioError
from ...core.options import RunOptions
from ...core.run import Epoch, Run, Stream
from ...core.scenario import BaseScenario, Restart
from .loader import streams_of


def is_stateful(scenario: BaseScenario) -> bool:
    """Whether torchdata's StatefulDataLoader is the loader. It then is from the job's start."""
    return scenario.restart is not None and scenario.restart.restore == "state"


def with_new_entropy(options: RunOptions) -> RunOptions:
    """What has no seed draws anew in the new process."""
    return replace(options, entropy=options.entropy + 2**16)


def new_process(
    scenario: BaseScenario, unbroken: Run, load: Callable[[int], list[Epoch]], restores_itself: bool = False
) -> list[Stream]:
    """The training streams. `load` gives each replica's epoch of this number, in a script that has just started.

    `restores_itself` says that, with a saved state, `load` already leaves out the steps before the restart.
    """
    restart = scenario.restart
    assert restart
    first, *later = (load(epoch) for epoch in range(restart.epoch, scenario.epochs))
    if restart.restore == "state" and not restores_itself:
        for old, new in zip(unbroken.train, first, strict=True):
            _check_fast_forward(old.epochs[restart.epoch], new, restart)
    if restart.restore == "skip" or (restart.restore == "state" and not restores_itself):
        first = [each.between(restart.step) for each in first]
    return streams_of("train", [first, *later])


def _check_fast_forward(old: Epoch, new: Epoch, restart: Restart) -> None:
    """StatefulDataLoader skips ahead in a dataset that has no state, and fails if it does not end where it was."""
    last = restart.step - 1
    if new.steps < restart.step:
        why = "the dataset ends before it gets there"
    elif (
        restart.step and old.workers is not None and new.workers is not None and old.workers[last] != new.workers[last]
    ):
        why = "another worker now delivers that step"
    else:
        return
    why = f"StatefulDataLoader fails as it skips to step {restart.step:,} of the new process's order: {why}"
    raise ScenarioError(("restart", "restore"), f'{why}. Use an earlier step, or restore by "skip".')


def in_order_of_replicas(train: list[Stream], validation: list[Stream]) -> list[Stream]:
    return sorted([*train, *validation], key=lambda stream: stream.replica)

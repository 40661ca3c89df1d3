"""How this stream brings a finding about, in the library's words. Each is told only if the run shows that finding."""

from ...core.operator import Trait, any_has, before_first
from ...core.scenario import BaseScenario, enabled
from .model import loader_of


def explanations(scenario: BaseScenario) -> dict[str, str]:
    stages, told = enabled(scenario), {}
    if not loader_of(scenario).set_epoch:
        told["same-order"] = (
            "An IterableDataset shuffles with its seed and its epoch, which stays 0 until dataset.set_epoch(epoch) "
            "is called. The DataLoader does not call it."
        )
    elif any_has(stages, Trait.REPEATS):
        told["same-order"] = "repeat starts the stream over with the same seed. Only set_epoch changes that."
    if loader_of(scenario).set_epoch and any_has(before_first(stages, Trait.SPLITS), Trait.SHUFFLES):
        told["validation-leak"] = "take and skip count places in the shuffled stream, and other rows come to be there."
    if not any_has(stages, Trait.SHARDS):
        told["replicas-overlap"] = "Without split_dataset_by_node, every replica reads the whole stream."
    if scenario.restart and scenario.restart.restore == "state":
        told["bad-restart"] = (
            "A stream's state says how far its shards were read, and not what waits in a shuffle buffer. Once loaded, "
            "it is the start of every epoch that has the saved number, and only set_epoch changes that number."
        )
    return told

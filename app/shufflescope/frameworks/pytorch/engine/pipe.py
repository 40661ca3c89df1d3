"""What the operators of an IterableDataset or a DataPipe know of the copy that they run in."""

from dataclasses import dataclass

from ...torch_loader.loader import Worker


@dataclass(frozen=True)
class PipeCopy:
    worker: Worker
    seeds: dict[int, int]  # of the shufflers, by their places in the pipeline

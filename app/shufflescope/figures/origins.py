"""Where a delivered row came from, for tooltips: its worker, its file or shard, and its source."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Ints
from ..core.run import Epoch, Run
from .plot import as_text


@dataclass(frozen=True)
class Origins:
    run: Run
    file_word: str = "file"

    @property
    def has_files(self) -> bool:
        return self.run.storage.data.file_count > len(self.run.storage.data.parts)

    @property
    def has_workers(self) -> bool:
        return self.run.train[0].epochs[0].workers is not None

    @property
    def sources(self) -> list[str]:
        """The words for each, if there are several."""
        return [f" · source {as_text(each.name, 24)}" for each in self.run.storage.data.sources or ()]

    @property
    def are_told(self) -> bool:
        return self.has_files or self.has_workers or bool(self.sources)

    def in_words(self, rows: Ints, workers: Ints) -> list[str]:
        """Such as " · worker 1 · shard 7"."""
        parts = [[f" · worker {each}" * (each >= 0) for each in workers.tolist()]]
        if self.has_files:
            parts.append([f" · {self.file_word} {each:,}" for each in self.run.storage.files_of(rows).tolist()])
        if sources := self.sources:
            parts.append([sources[each] for each in self.run.storage.sources_of(rows).tolist()])
        return list(map("".join, zip(*parts, strict=True)))


def workers_at(epoch: Epoch, positions: Ints) -> Ints:
    """Of the rows at these positions. It is -1 where no worker read them."""
    if epoch.workers is None:
        return np.full(len(positions), -1)
    return epoch.workers[np.searchsorted(epoch.splits, positions, "right") - 1]

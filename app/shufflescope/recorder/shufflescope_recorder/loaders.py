"""One trip through a DataLoader."""

from __future__ import annotations

import operator
import sys
from collections.abc import Hashable
from typing import Any

from . import content
from .datasets import Datasets, is_map_style, picked
from .journal import Journal
from .kinds import attributes, is_a
from .passes import Feed, Pass, rank_and_replicas
from .sites import Site


def _samplers(loader: Any) -> list[Any]:
    """From the one that the loader asks to the one that picks the rows."""
    found = [loader.sampler if loader.batch_sampler is None else loader.batch_sampler]
    while len(found) < 8:
        own = attributes(found[-1])
        inner = own.get("sampler", own.get("batch_sampler", attributes(own.get("dataset")).get("_sampler")))
        if inner is None:
            break
        found.append(inner)
    return found


def _setting(owners: list[Any], name: str) -> int | None:
    """The first that is a whole number or true."""
    values = (attributes(each).get(name) for each in owners)
    return next((each for each in values if type(each) in (int, bool) and each), None)


def _picked(samplers: list[Any]) -> Any:
    """The indices of a sampler that reads only a part of its dataset."""
    picks = is_a(samplers[-1], "torch.utils.data.SubsetRandomSampler")
    return attributes(samplers[-1]).get("indices") if picks else None


def looks_of(loader: Any) -> tuple[object, ...]:
    """Tells two loaders of one line apart before they deliver, as those of a helper for training and validation."""
    samplers, dataset = _samplers(loader), loader.dataset
    part = _picked(samplers)
    size = len(part) if part is not None else len(dataset) if is_map_style(dataset) else id(dataset)
    return size, *map(type, samplers)


def _feed(loader: Any, site: Site, datasets: Datasets) -> Feed:
    (rank, replicas), samplers = rank_and_replicas(), _samplers(loader)
    return Feed(
        "PyTorch",
        str(sys.modules["torch"].__version__),
        site,
        datasets.view_of(loader.dataset, with_labels=rank == 0),
        samplers=[type(each).__name__ for each in samplers],
        batch_size=_setting([*samplers, loader], "batch_size"),
        drop_last=bool(_setting([*samplers, loader], "drop_last")),
        replacement=bool(_setting(samplers, "replacement")),
        workers=loader.num_workers,
        shares=replicas if _setting(samplers, "num_replicas") or _setting(samplers, "num_processes") else 1,
    )


class LoaderPass(Pass):
    def __init__(self, number: int, journal: Journal, loader: Any, site: Site, datasets: Datasets) -> None:
        feed, part = _feed(loader, site, datasets), _picked(_samplers(loader))
        if feed.view and part is not None:  # such a sampler still gives indices into the whole
            feed = feed._replace(view=picked(feed.view, part)._replace(rows=feed.view.rows))
        super().__init__(number, journal, datasets.classes, feed)
        self.asked: dict[int, Any] = {}  # the indices that were drawn and not yet delivered, by their task
        self.worker = -1
        self._looks, self._is_batched = looks_of(loader), loader.batch_sampler is not None

    @property
    def looks(self) -> Hashable:
        return self._looks

    def fetched(self, iterator: Any, batch: Any) -> None:
        index = self.asked.pop(self._task(iterator), None)
        if self.feed.view:
            self.deliver(_indices(index), worker=self.worker)
        else:
            self.deliver(hashes=self._by_content(batch), worker=self.worker)

    def _task(self, iterator: Any) -> int:
        """Workers are asked ahead, so this tells which of the open requests has just been answered."""
        if not hasattr(iterator, "_send_idx"):
            return 0
        if getattr(iterator, "_in_order", True):
            return int(iterator._rcvd_idx - 1)
        return next(task for task in self.asked if task not in iterator._task_info)

    def _by_content(self, batch: Any) -> list[int]:
        if not self._is_batched and not self.rows and (content.rows_in(batch) or 0) > 1:
            self.mark("unclear")  # the dataset may make its own batches
        return content.hashes(batch) if self._is_batched else [content.hash_of(batch)]


def _indices(index: Any) -> list[int]:
    index = index.tolist() if hasattr(index, "tolist") else index
    return [operator.index(each) for each in (index if isinstance(index, (list, tuple, range)) else [index])]

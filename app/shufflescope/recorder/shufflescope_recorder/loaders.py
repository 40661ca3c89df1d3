"""One trip through a DataLoader."""

from __future__ import annotations

import contextlib
import operator
import sys
from collections.abc import Hashable, Sequence
from typing import Any

from . import columns, content
from .datasets import Datasets, is_map_style, is_plain, picked
from .inputs import inputs_of
from .journal import Journal
from .kinds import attributes, is_a
from .passes import Feed, Pass, rank_and_replicas
from .sites import Site
from .transforms import transforms_of

_HASHED_AGAIN = 4096  # rows of a pass whose dataset was hashed before; they show whether rows change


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
    rank, samplers = rank_and_replicas()[0], _samplers(loader)
    shares = _setting(samplers, "num_replicas") or _setting(samplers, "num_processes")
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
        shares=shares or 1,
        details={"shares": shares, **_details(loader, samplers)},
    )


def _details(loader: Any, samplers: list[Any]) -> dict[str, object]:
    """Asking for a seed draws nothing."""
    own, torch = attributes(samplers[-1]), sys.modules["torch"]
    generator: Any = own.get("generator") or attributes(loader).get("generator")
    seeds = {
        "seed": torch.initial_seed() if hasattr(torch, "initial_seed") else None,
        "sampler_seed": generator.initial_seed() if is_a(generator, "torch.Generator") else own.get("seed"),
    }
    is_weighted = is_a(samplers[-1], "torch.utils.data.WeightedRandomSampler") and "weights" in own
    draws_itself = type(samplers[-1]).__iter__.__module__.startswith("torch.") if is_weighted else False
    return {
        **{name: seed for name, seed in seeds.items() if type(seed) is int and 0 <= seed < 2**32},
        "reach": len(own["weights"]) if draws_itself else None,
        "sampler_drops": "num_replicas" in own and own.get("drop_last") is True,
    }


class LoaderPass(Pass):
    def __init__(
        self, number: int, journal: Journal, loader: Any, site: Site, datasets: Datasets, hashed: set[Hashable]
    ) -> None:
        """`hashed` has the parts of datasets whose rows all have a hash already."""
        feed, part = _feed(loader, site, datasets), _picked(_samplers(loader))
        if feed.view and part is not None:  # such a sampler still gives indices into the whole
            feed = feed._replace(view=picked(feed.view, part)._replace(rows=feed.view.rows))
        super().__init__(number, journal, datasets.classes, feed)
        self.asked: dict[int, Any] = {}  # the indices that were drawn and not yet delivered, by their task
        self.worker = -1
        self._looks, self._is_batched = looks_of(loader), loader.batch_sampler is not None
        self._hashed, self._part = hashed, feed.view and (*feed.view.datasets, feed.view.size, feed.view.checksum)
        self._left_to_hash = _HASHED_AGAIN if self._part in hashed else sys.maxsize
        collate = attributes(loader).get("collate_fn")
        if is_plain(loader.dataset) and getattr(collate, "__module__", "").startswith("torch."):
            self.mark("plain")
        self.mark("transforms", transforms_of(loader))

    @property
    def looks(self) -> Hashable:
        return self._looks

    def fetched(self, iterator: Any, batch: Any) -> None:
        index = self.asked.pop(self._task(iterator), None)
        if self.feed.view:
            indices = _indices(index)
            is_row = not self._is_batched and len(indices) == 1
            self.deliver(indices, self._hashes([batch] if is_row else batch, len(indices), indices), worker=self.worker)
        else:
            self.deliver(hashes=self._by_content(batch), worker=self.worker)

    def _hashes(self, batch: Any, size: int, indices: Sequence[int] = ()) -> list[int]:
        """None from the first batch on that has none, so that those of a pass belong to its first rows."""
        found: list[int] = []
        if size and self._left_to_hash > 0:
            with contextlib.suppress(Exception):  # as for a type that numpy lacks; the indices are still worth having
                inputs = inputs_of(batch, size, indices)
                found = columns.hashes(inputs)
                self.describe(inputs)
            self._left_to_hash = self._left_to_hash - size if found else 0
        return found

    def close(self, ended: bool) -> None:
        super().close(ended)
        if self._part and self._left_to_hash > 0 and self.rows >= 0.995 * self._share and not self.feed.replacement:
            self._hashed.add(self._part)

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
        if not self._is_batched:
            return [content.hash_of(batch)]
        return self._hashes(batch, content.rows_in(batch) or 0) or content.hashes(batch)


def _indices(index: Any) -> list[int]:
    index = index.tolist() if hasattr(index, "tolist") else index
    return [operator.index(each) for each in (index if isinstance(index, (list, tuple, range)) else [index])]


def kind_of(loader: Any, site: Site) -> tuple[Site, object]:
    """Equal for a loader, for a trainer's copy of it, and for one that is made anew in each epoch."""
    return site, looks_of(loader)[0] if is_map_style(loader.dataset) else None

"""The indices that a sampler yields in one epoch."""

import numpy as np
from numpy.typing import NDArray

from ....core.arrays import Ints
from ....core.errors import ScenarioError
from ....core.meter import COPY, DRAW, Meter
from ....core.storage import Classes, Storage
from ...data_split.engine import Parts
from ...torch_loader.generator import Generator
from ..model import BalancedSampler, DistributedSampler, RandomSampler, WeightedSampler

_MAX_CATEGORIES = 2**24  # of torch.multinomial
_MOST_CORNERS = 64


def sequential(size: int, meter: Meter) -> Ints:
    meter.hold(size, COPY)
    return np.arange(size)


def shuffled(size: int, private: Generator) -> Ints:
    """shuffle=True with the loader's own generator."""
    order = private.randperm(size)
    private.words(size - 1)  # RandomSampler then makes a second permutation, and uses none of it
    return order


def random(sampler: RandomSampler, size: int, default: Generator, meter: Meter) -> Ints:
    return drawn(sampler, size, Generator(default.seed(), meter), meter)


def drawn(sampler: RandomSampler, size: int, generator: Generator, meter: Meter) -> Ints:
    count = sampler.num_samples or size
    meter.foresee(count)
    if sampler.replacement:
        return generator.randint(size, count)
    permutations = [generator.randperm(size) for _ in range(-(-count // size))]
    return (permutations[0] if len(permutations) == 1 else np.concatenate(permutations))[:count]


def balanced(sampler: BalancedSampler, parts: Parts, classes: Classes, default: Generator, meter: Meter) -> Ints:
    labels = classes.of(_weighed_rows(parts, meter))
    return _multinomial(1 / np.bincount(labels)[labels], sampler.num_samples or parts.size, default, meter)


def weighted(sampler: WeightedSampler, parts: Parts, storage: Storage, default: Generator, meter: Meter) -> Ints:
    of_source = np.array(sampler.weights) / np.diff(storage.source_starts)
    weights = of_source[storage.sources_of(_weighed_rows(parts, meter))]
    if not weights.any():
        why = "Every row that is trained on weighs 0, so nothing can be drawn; raise the weight of their sources."
        raise ScenarioError(("loader", "sampler", "weights"), why)
    return _multinomial(weights, sampler.num_samples or parts.size, default, meter)


def _weighed_rows(parts: Parts, meter: Meter) -> Ints:
    if parts.size > _MAX_CATEGORIES:
        why = f"WeightedRandomSampler takes at most {_MAX_CATEGORIES:,} rows; use fewer, or another sampler."
        raise ScenarioError(("loader", "sampler"), why)
    meter.hold(parts.size, DRAW / 2)
    return parts.rows_at(np.arange(parts.size))


def _multinomial(weights: NDArray[np.float64], count: int, default: Generator, meter: Meter) -> Ints:
    if count == 1:  # torch then takes its way without replacement
        return np.array([np.argmax(weights / -np.log1p(-default.uniform(len(weights))))])
    meter.hold(count, 2 * DRAW)
    running, uniforms = np.cumsum(weights), default.uniform(count)
    running /= running[-1]
    # Where weights stay the same for long, a straight line finds nearly every index, and far sooner than a search.
    changes = np.flatnonzero(weights[1:] != weights[:-1])
    corners = np.append(changes[:_MOST_CORNERS], len(weights) - 1)
    indices = np.interp(uniforms, np.append(0, running[corners]), np.append(0, corners + 1)).astype(np.int64)
    np.minimum(indices, len(weights) - 1, out=indices)
    wrong = np.flatnonzero((running[indices] < uniforms) | ((running[indices - 1] >= uniforms) & (indices > 0)))
    wrong = wrong[np.argsort(uniforms[wrong])]  # searching in order is ten times as fast
    indices[wrong] = np.searchsorted(running, uniforms[wrong])
    return indices


def distributed(sampler: DistributedSampler, size: int, replicas: int, epoch: int, meter: Meter) -> Ints:
    """What a DistributedSampler lists in one epoch. Each replica keeps every n-th index, from its rank on."""
    seed = sampler.seed + (max(0, epoch - sampler.late) if sampler.set_epoch else 0)
    order = Generator(seed, meter).randperm(size) if sampler.shuffle else sequential(size, meter)
    each = size // replicas if sampler.drop_last else -(-size // replicas)
    return np.resize(order, each * replicas)  # pads with its own start

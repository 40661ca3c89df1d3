"""The indices that a sampler yields in one epoch."""

import numpy as np
from numpy.typing import NDArray

from ....core.arrays import Ints
from ....core.data import MOST_SOURCES
from ....core.errors import ScenarioError
from ....core.meter import COPY, DRAW, Meter
from ....core.storage import Classes, Storage
from ...data_split.engine import Parts
from ...torch_loader.generator import Generator
from ..model import BalancedSampler, DistributedSampler, RandomSampler, WeightedSampler

_MAX_CATEGORIES = 2**24  # of torch.multinomial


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
    _hold_weights(parts, meter)
    labels = classes.of(parts.rows_at(np.arange(parts.size)))
    return _multinomial(1 / np.bincount(labels)[labels], sampler.num_samples or parts.size, default, meter)


def weighted(sampler: WeightedSampler, parts: Parts, storage: Storage, default: Generator, meter: Meter) -> Ints:
    _hold_weights(parts, meter)
    sizes = np.diff(storage.source_starts)
    of_source = np.array(sampler.weights) / sizes
    weights = np.repeat(of_source, sizes) if parts.train is None else of_source[storage.sources_of(parts.train)]
    if not weights.any():
        why = "Every row that is trained on weighs 0, so nothing can be drawn; raise the weight of their sources."
        raise ScenarioError(("loader", "sampler", "weights"), why)
    return _multinomial(weights, sampler.num_samples or parts.size, default, meter)


def _hold_weights(parts: Parts, meter: Meter) -> None:
    if parts.size > _MAX_CATEGORIES:
        why = f"WeightedRandomSampler takes at most {_MAX_CATEGORIES:,} rows; use fewer, or another sampler."
        raise ScenarioError(("loader", "sampler"), why)
    meter.hold(parts.size, DRAW / 2)


def _multinomial(weights: NDArray[np.float64], count: int, default: Generator, meter: Meter) -> Ints:
    if count == 1:  # torch then takes its way without replacement
        return np.array([np.argmax(weights / -np.log1p(-default.uniform(len(weights))))])
    meter.hold(count, 2 * DRAW)
    running, uniforms = np.cumsum(weights), default.uniform(count)
    total = float(running[-1])
    running /= total
    corners = np.append(np.flatnonzero(weights[1:] != weights[:-1]), len(weights) - 1)
    if len(corners) > MOST_SOURCES:
        return _searched(running, uniforms)
    # Between the corners the running sum is a straight line but for rounding, and only near a tie can that matter.
    places = np.interp(uniforms, np.append(0, running[corners]), np.append(0, corners + 1))
    rounding = (len(weights) + 8) * 2.0**-51 * (total / float(min(each for each in weights[corners] if each)))
    indices: Ints = places.astype(np.int64)
    places -= indices
    near_ties = np.flatnonzero(~((places > rounding) & (places < 1 - rounding)))
    indices[near_ties] = _searched(running, uniforms[near_ties])
    return indices


def _searched(running: NDArray[np.float64], uniforms: NDArray[np.float64]) -> Ints:
    order, indices = np.argsort(uniforms), np.empty(len(uniforms), np.int64)  # searching in order is ten times as fast
    indices[order] = np.searchsorted(running, uniforms[order])
    return indices


def distributed(sampler: DistributedSampler, size: int, replicas: int, epoch: int, meter: Meter) -> Ints:
    """What a DistributedSampler lists in one epoch. Each replica keeps every n-th index, from its rank on."""
    seed = sampler.seed + (max(0, epoch - sampler.late) if sampler.set_epoch else 0)
    order = Generator(seed, meter).randperm(size) if sampler.shuffle else sequential(size, meter)
    each = size // replicas if sampler.drop_last else -(-size // replicas)
    return np.resize(order, each * replicas)  # pads with its own start

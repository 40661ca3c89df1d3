"""The indices that a sampler yields in one epoch."""

import numpy as np

from ....core.arrays import Ints
from ....core.errors import ScenarioError
from ....core.meter import COPY, DRAW, Meter
from ....core.storage import Classes
from ...data_split.engine import Parts
from ...torch_loader.generator import Generator
from ..model import BalancedSampler, DistributedSampler, RandomSampler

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
    generator, count = Generator(default.seed(), meter), sampler.num_samples or size
    meter.foresee(count)
    if sampler.replacement:
        return generator.randint(size, count)
    permutations = [generator.randperm(size) for _ in range(-(-count // size))]
    return (permutations[0] if len(permutations) == 1 else np.concatenate(permutations))[:count]


def balanced(sampler: BalancedSampler, parts: Parts, classes: Classes, default: Generator, meter: Meter) -> Ints:
    if parts.size > _MAX_CATEGORIES:
        why = f"WeightedRandomSampler takes at most {_MAX_CATEGORIES:,} rows; use fewer, or another sampler."
        raise ScenarioError(("loader", "sampler"), why)
    count = sampler.num_samples or parts.size
    meter.hold(parts.size, DRAW / 2)
    labels = classes.of(parts.rows_at(np.arange(parts.size)))
    weights = 1 / np.bincount(labels)[labels]
    if count == 1:  # torch then takes its way without replacement
        return np.array([np.argmax(weights / -np.log1p(-default.uniform(parts.size)))])
    meter.hold(count, 2 * DRAW)
    running, uniforms = np.cumsum(weights), default.uniform(count)
    order, indices = np.argsort(uniforms), np.empty(count, np.int64)  # searching in order is ten times as fast
    indices[order] = np.searchsorted(running / running[-1], uniforms[order])
    return indices


def distributed(sampler: DistributedSampler, size: int, replicas: int, epoch: int, meter: Meter) -> Ints:
    """What a DistributedSampler lists in one epoch. Each replica keeps every n-th index, from its rank on."""
    seed = sampler.seed + (max(0, epoch - sampler.late) if sampler.set_epoch else 0)
    order = Generator(seed, meter).randperm(size) if sampler.shuffle else sequential(size, meter)
    each = size // replicas if sampler.drop_last else -(-size // replicas)
    return np.resize(order, each * replicas)  # pads with its own start

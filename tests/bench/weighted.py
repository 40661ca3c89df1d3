"""A million rows from four sources, against PyTorch's ConcatDataset and WeightedRandomSampler."""

from functools import partial

from tests.bench.engine import best, everything, order, real_seconds
from tests.support.scenarios import torch

SIZES, WEIGHTS = [600_000, 250_000, 100_000, 50_000], [0.4, 0.3, 0.2, 0.1]
SETUP = f"""
import torch
from torch.utils.data import ConcatDataset, DataLoader, WeightedRandomSampler
sizes = np.array({SIZES})
dataset = ConcatDataset([range(end - size, end) for size, end in zip(sizes.tolist(), sizes.cumsum().tolist())])
sampler = WeightedRandomSampler(np.repeat({WEIGHTS} / sizes, sizes), len(dataset))
def seeded():
    torch.manual_seed(42)
    return DataLoader(dataset, batch_size=256, sampler=sampler)
"""


def measure(python, released):
    data = {"size": sum(SIZES), "sources": [{"name": str(size), "size": size} for size in SIZES]}
    document = torch(data, seed=42, epochs=1, batch_size=256, sampler={"kind": "weighted", "weights": WEIGHTS})
    real = real_seconds(python, SETUP, "seeded()", document)
    ours, whole = best(partial(order, document)), best(partial(everything, document))
    yield "PyTorch, 10**6 rows from four sources: real", real * 1000, "ms", None
    yield "  our order, times as fast as real", real / ours, "x", ">= 10"
    yield "  simulate, with findings", whole * 1000, "ms", "<= 1000"
    yield "  simulate, times as fast as real", real / whole, "x", ">= 10"

"""Three datasets in a ConcatDataset, drawn from by weight."""

import json

import torch
from torch.utils.data import ConcatDataset, DataLoader, TensorDataset, WeightedRandomSampler

SCENARIO = {
    "framework": "pytorch",
    "global_seed": 6,
    "data": {"size": 20, "sources": [{"name": "a", "size": 12}, {"name": "b", "size": 3}, {"name": "c", "size": 5}]},
    "loader": {"batch_size": 4, "sampler": {"kind": "weighted", "weights": [2, 5, 3], "num_samples": 14}},
}

torch.manual_seed(6)
parts = [TensorDataset(rows) for rows in torch.arange(20).split([12, 3, 5])]
weights = [2 / 12] * 12 + [5 / 3] * 3 + [3 / 5] * 5
loader = DataLoader(ConcatDataset(parts), batch_size=4, sampler=WeightedRandomSampler(weights, 14))
epochs = [[rows.tolist() for (rows,) in loader] for _ in range(3)]
print(json.dumps({"streams": [{"name": "train", "replica": 0, "epochs": epochs}]}))

import random

from .dataloader import DataLoader

__all__ = [
    "ConcatDataset",
    "DataLoader",
    "Dataset",
    "IterableDataset",
    "Subset",
    "TensorDataset",
    "WeightedRandomSampler",
    "get_worker_info",
]


class Dataset:
    pass


class IterableDataset(Dataset):
    pass


class TensorDataset(Dataset):
    def __init__(self, *tensors):
        self.tensors = tensors

    def __len__(self):
        return len(self.tensors[0])

    def __getitem__(self, index):
        return [each[index] for each in self.tensors]


class Subset(Dataset):
    def __init__(self, dataset, indices):
        self.dataset, self.indices = dataset, indices

    def __len__(self):
        return len(self.indices)

    def __getitem__(self, index):
        return self.dataset[self.indices[index]]


class ConcatDataset(Dataset):
    def __init__(self, datasets):
        self.datasets = datasets

    def __len__(self):
        return sum(map(len, self.datasets))

    def __getitem__(self, index):
        return [each[at] for each in self.datasets for at in range(len(each))][index]


class WeightedRandomSampler:
    def __init__(self, weights, num_samples):
        self.weights, self.num_samples, self.replacement = weights, num_samples, True

    def __iter__(self):
        return iter(random.choices(range(len(self.weights)), self.weights, k=self.num_samples))


def get_worker_info():
    return None

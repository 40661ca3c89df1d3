import itertools
import random


class SequentialSampler:
    def __init__(self, dataset):
        self.size = len(dataset) if hasattr(dataset, "__len__") else None

    def __iter__(self):
        return itertools.count() if self.size is None else iter(range(self.size))


class RandomSampler(SequentialSampler):
    def __iter__(self):
        return iter(random.sample(range(self.size), self.size))


class BatchSampler:
    def __init__(self, sampler, batch_size):
        self.sampler, self.batch_size = sampler, batch_size

    def __iter__(self):
        indices = iter(self.sampler)
        return iter(lambda: list(itertools.islice(indices, self.batch_size)), [])


class DataLoader:
    def __init__(self, dataset, batch_size, shuffle=False, batch_sampler=None, sampler=None, collate_fn=None):
        self.dataset, self.num_workers, self.collate_fn = dataset, 0, collate_fn
        self.sampler = sampler or (RandomSampler if shuffle else SequentialSampler)(dataset)
        self.batch_sampler = batch_sampler or BatchSampler(self.sampler, batch_size)

    def __iter__(self):
        return _BaseDataLoaderIter(self)


class _BaseDataLoaderIter:
    def __init__(self, loader):
        self._dataset, self._indices = loader.dataset, iter(loader.batch_sampler)
        self._collate = loader.collate_fn or (lambda rows: rows)
        self._stream = None if hasattr(loader.dataset, "__len__") else iter(loader.dataset)

    def _reset(self, loader, first_iter=False):
        pass

    def _next_index(self):
        return next(self._indices)

    def __iter__(self):
        return self

    def __next__(self):
        indices = self._next_index()
        if not self._stream:
            return self._collate([self._dataset[each] for each in indices])
        if batch := list(itertools.islice(self._stream, len(indices))):
            return batch
        raise StopIteration

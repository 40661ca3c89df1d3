"""One replica's generators: which one its loader draws from, and when."""

from ....core.arrays import Ints
from ....core.meter import Meter
from ....core.scenario import BaseScenario
from ....core.storage import Storage
from ...data_split.engine import Parts
from ...torch_loader.generator import Generator, global_seed
from ..model import BalancedSampler, RandomSampler, SubsetSampler, WeightedSampler, loader_of, saves_its_order
from . import samplers
from .stateful import StatefulSampler


class Replica:
    def __init__(self, scenario: BaseScenario, rank: int, parts: Parts, meter: Meter, entropy: int) -> None:
        self._settings, self._meter = loader_of(scenario), meter
        self._parts, self._seed = parts, global_seed(scenario, rank, entropy)
        self._default = Generator(self._seed, meter, parts.words_drawn)
        seed = self._settings.generator_seed
        self._private = None if seed is None else Generator(seed, meter)
        self._has_workers = False  # that persist
        self._last_shared: int | None = None  # a StatefulDataLoader saves this seed
        self._loaded_shared: int | None = None
        self._stateful = None
        if saves_its_order(scenario):
            self._stateful = StatefulSampler(self._settings, parts.size, self._default, self._private, meter)

    def load_state(self, old: "Replica", epoch: int) -> None:
        """Take over what a StatefulDataLoader saves in this epoch. `old` is the process that died, at its start."""
        if old._stateful:
            self._stateful = old._stateful
            self._stateful.restore(epoch)
        elif self._settings.dataset == "datapipe" and self._settings.num_workers:  # only workers get the saved seed
            for earlier in range(epoch + 1):
                old.start_epoch(earlier)
                old.finish_epoch()
            self._loaded_shared = old._last_shared

    def start_epoch(self, epoch: int) -> int | None:
        """The draws of iter(loader). Returns the seed that a DataPipe's shufflers share."""
        settings = self._settings
        if self._stateful:  # it makes all the draws that matter
            return None
        if settings.reseed_each_epoch or settings.seed_by_epoch:
            self._default = Generator(self._seed + epoch * settings.seed_by_epoch, self._meter)
        generator = self._private or self._default
        shared = self._last_shared = generator.seed() if settings.dataset == "datapipe" else None
        if not self._has_workers:
            generator.seed()  # the workers' base seed, drawn even where there are none
            if settings.dataset == "datapipe" and settings.num_workers:
                self._last_shared = generator.seed()  # a second shared seed, which no worker gets
        self._has_workers = settings.persistent_workers
        loaded, self._loaded_shared = self._loaded_shared, None
        return shared if loaded is None else loaded

    def sample(self, storage: Storage) -> Ints:
        """The indices of a map-style dataset for this epoch."""
        sampler, size = self._settings.sampler, self._parts.size
        if self._stateful:
            return self._stateful.sample()
        if isinstance(sampler, BalancedSampler):
            assert storage.classes
            return samplers.balanced(sampler, self._parts, storage.classes, self._default, self._meter)
        if isinstance(sampler, WeightedSampler):
            return samplers.weighted(sampler, self._parts, storage, self._default, self._meter)
        if isinstance(sampler, SubsetSampler):
            return self._default.randperm(size)
        if isinstance(sampler, RandomSampler):
            return samplers.random(sampler, size, self._default, self._meter)
        if not self._settings.shuffle:
            return samplers.sequential(size, self._meter)
        if self._private:
            return samplers.shuffled(size, self._private)
        return samplers.random(RandomSampler(), size, self._default, self._meter)

    def finish_epoch(self) -> None:
        if self._settings.validation_loader or len(self._parts.validation):
            self._default.seed()  # that loader's base seed

"""torchdata's RandomSampler, as a StatefulDataLoader reads it. One generator serves all epochs, and is saved."""

from ....core.arrays import Ints
from ....core.meter import DRAW, Meter
from ...torch_loader.generator import Generator
from ..model import Loader, RandomSampler
from . import samplers

_CHUNK = 32  # with replacement, it draws so many indices at a time


class StatefulSampler:
    def __init__(
        self, settings: Loader, size: int, default: Generator, private: Generator | None, meter: Meter
    ) -> None:
        self._settings, self._size, self._meter = settings, size, meter
        self._sampler = settings.sampler if isinstance(settings.sampler, RandomSampler) else RandomSampler()
        self._loaders = None if settings.sampler else private  # the loader's own generator, if it shares that
        self._generator = self._loaders or Generator(default.seed(), meter)
        self._has_workers = self._is_restored = False

    def sample(self) -> Ints:
        is_restored, self._is_restored = self._is_restored, False
        if not is_restored:
            self._start_workers()
        indices = samplers.drawn(self._sampler, self._size, self._generator, self._meter)
        if self._sampler.replacement:
            self._generator.randint(self._size, -len(indices) % _CHUNK)
        if not (is_restored or self._settings.num_workers):
            self._draw_base_seed()
        return indices

    def restore(self, epoch: int) -> None:
        """Bring an unused sampler to the state that is saved in this epoch: just before it draws the order."""
        for _ in range(epoch):
            self.sample()
        self._start_workers()
        self._is_restored = True

    def _start_workers(self) -> None:
        """A loader that starts workers opens its sampler twice, and each opening draws."""
        if not self._settings.num_workers or self._has_workers:
            return
        if self._sampler.replacement:
            self._generator.randint(self._size, _CHUNK)
        else:
            self._meter.hold(self._size, DRAW / 4)
            self._generator.words(self._size - 1)
        self._draw_base_seed()
        self._has_workers = self._settings.persistent_workers

    def _draw_base_seed(self) -> None:
        if self._loaders:
            self._loaders.seed()

"""IterDataPipe.shuffle. A loader always reads a pipe to its end, so the whole epoch is drawn at once."""

from .....core.meter import FAR_DRAW
from .....core.pull import ALL, Iterator, ReplayIterator
from ...model import Shuffler
from ..pipe import PipeCopy
from ..shuffler import shuffle


def apply(upstream: Iterator, op: Shuffler, index: int, copy: PipeCopy) -> Iterator:
    meter, items = upstream.meter, upstream.pull(ALL)
    meter.charge(sum(map(len, items.splits)) * FAR_DRAW)
    drawn = items.gather(shuffle(len(items), op.buffer_size, copy.seeds[index], meter))
    shuffled = ReplayIterator(meter, drawn)
    shuffled.needs = lambda draws: draws + op.buffer_size + 1  # the newcomer waits beside a full buffer
    return shuffled

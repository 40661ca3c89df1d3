"""A DataLoader's stations in Flow."""

from ...core.items import Items
from ...core.run import Epoch
from ...core.trace import LAST, Station, Visit
from .model import LoaderSettings

_FETCHING = Station(
    LAST - 8,
    "Workers",
    "deal",
    "The workers fetch what the sampler chose, in turns, and the loader hands it on in that same order. "
    "Real workers also fetch ahead, which changes no order.",
)
_TURNS = Station(
    LAST - 8,
    "Turns",
    "join",
    "Each worker runs its own copy of the dataset. The DataLoader takes one item from each in turn, "
    "and passes over those that have run out. Real workers also read ahead, which changes no order.",
)


def batched(visit: Visit, settings: LoaderSettings, batches: Items) -> Visit:
    if not settings.batch_size:
        return visit
    about = "The DataLoader groups consecutive items into batches."
    about += " With drop_last, it throws away a short last batch." * settings.drop_last
    return visit.then(Station(LAST - 9, "DataLoader", "batch", about, settings.batch_size), batches)


def through_workers(visits: list[Visit], workers: int, epoch: Epoch, deals: bool) -> Visit:
    """What the loader yields: either one input that it deals to its workers, or one input from each worker."""
    if not workers:
        return visits[0]
    lanes = [f"Worker {worker}" for worker in range(workers)]
    return Visit(_FETCHING if deals else _TURNS, [epoch.items], visits, turns=epoch.workers, lanes=lanes)

"""The stations in Flow of a map-style dataset, and of what the script puts around its loader."""

import numpy as np

from ....core.arrays import Ints
from ....core.items import Items
from ....core.trace import FIRST, LAST, NOT_ITS_SHARE, Role, Station, Visit
from ..model import BalancedSampler, DistributedSampler, Loader, SubsetSampler, WeightedSampler, draws_with_replacement

OWN_BATCHES = Station(
    LAST - 3, "Own batches", "filter", "Each replica keeps every n-th batch, from its rank on.", fate=NOT_ITS_SHARE
)
CYCLE = Station(LAST - 2, "cycle", "cache", "itertools.cycle keeps the first epoch, and replays it from then on.")
_OWN_SHARE = Station(
    FIRST + 2,
    "Own share",
    "filter",
    "Every replica's DistributedSampler makes the same list of rows, and keeps every n-th, from its rank on.",
    fate=NOT_ITS_SHARE,
)


def sampled(loader: Loader, stored: Visit, indices: Ints) -> Visit:
    """The sampler that yields these positions of the stored rows. One that needs more rows starts over."""
    name, role, about = _sampler(loader)
    size, rounds = stored.length, 1 if role == "picker" else max(1, -(-len(indices) // stored.length))
    visit = Visit(Station(FIRST + 1, name, role, about), [stored.parts[0].gather(indices)], [stored] * rounds)
    if role != "pass":
        visit.picks = indices if rounds == 1 else indices + np.arange(len(indices)) // size * size
        visit.needs = lambda outputs: np.minimum(outputs // size + 1, rounds) * size
    visit.ended = len(indices) == size * rounds  # otherwise it stops short, and reads no more
    return visit


def own_share(everyones: Visit, replicas: int, rank: int) -> Visit:
    rows: Items = everyones.parts[0]
    return everyones.then(_OWN_SHARE, rows.every(replicas, rank), np.arange(rank, len(rows), replicas))


def _sampler(loader: Loader) -> tuple[str, Role, str]:
    sampler = loader.sampler
    if isinstance(sampler, DistributedSampler):
        about = f"The DistributedSampler lists all rows {'in a random order' if sampler.shuffle else 'as stored'}. "
        about += "It drops the last few" if sampler.drop_last else "It pads the list with its own start"
        return "Sampler", "sampler" if sampler.shuffle else "pass", f"{about} if the shares would be uneven."
    if isinstance(sampler, BalancedSampler | WeightedSampler):
        how = (
            "those of small classes more often" if isinstance(sampler, BalancedSampler) else "each source by its weight"
        )
        about = f"The WeightedRandomSampler draws each row afresh, and {how}."
        return "Sampler", "picker", f"{about} A drawn row stays, so it can come again."
    if draws_with_replacement(loader):
        return "Sampler", "picker", "The RandomSampler draws with replacement: a drawn row stays, and can come again."
    if sampler or loader.shuffle:
        kind = "SubsetRandomSampler" if isinstance(sampler, SubsetSampler) else "RandomSampler"
        about = f"The {kind} permutes the indices of all rows for each epoch, so any row can come first."
        return "Sampler", "sampler", f"{about} It needs no buffer, since only the indices are in memory."
    return "Sampler", "pass", "Without shuffle=True, the SequentialSampler yields the rows in their stored order."

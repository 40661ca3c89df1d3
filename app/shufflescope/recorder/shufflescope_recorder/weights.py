"""Whether the replicas each hold the whole model, told from the weights that an optimizer has."""

from __future__ import annotations

from typing import Any

from .content import hash_of
from .kinds import attributes

_SAMPLED = 32  # tensors


def parallelism(optimizer: Any) -> tuple[str, str] | None:
    """A mark and its cause: that layers are split among replicas, or else a hash to compare with theirs."""
    weights = [each for group in attributes(optimizer).get("param_groups", ()) for each in group["params"]]
    spread = [each for each in weights if type(each).__name__ == "DTensor"]
    # FSDP splits only along the first dimension, and gives each replica a batch of its own.
    if any(getattr(placement, "dim", 0) for each in spread for placement in each.placements):
        return "split-layers", ""
    if spread or any(attributes(each).keys() & {"_is_flat_param", "_fsdp_flattened"} for each in weights):
        return None
    sampled = weights[:_SAMPLED]
    if not sampled or any(each.device.type not in ("cpu", "cuda") for each in sampled):  # others compute when read
        return None
    return "weights", f"{hash_of(sampled, is_delivered=False):x}"

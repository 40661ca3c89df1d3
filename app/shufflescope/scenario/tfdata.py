"""tf.data's operators. The palette, its help and the reference docs follow from these models."""

from collections.abc import Iterable
from typing import Annotated, Literal, get_args

from pydantic import Field

from .fields import WHOLE, Control, Count, Flag, Natural, Operator, Seed, by_tag

BufferSize = Annotated[int, Field(strict=True, ge=1, le=2**30), WHOLE]  # TensorFlow refuses more


class Shuffle(Operator):
    """Keeps a buffer of items and hands out a random one of them at each request."""

    op: Literal["shuffle"] = "shuffle"
    buffer_size: Annotated[
        BufferSize, Control("Buffer size", "How many items wait to be drawn from.", slider="rows", initial=10)
    ]
    seed: Annotated[
        Seed | None,
        Control(
            "Seed", "With no seed here and no global seed, every run differs.", initial=42, empty="none", unit="seed"
        ),
    ] = None
    reshuffle_each_iteration: Annotated[
        Flag, Control("Reshuffle each iteration", "Draw a new order for every pass.", more=True)
    ] = True


class Batch(Operator):
    """Groups consecutive items into batches."""

    op: Literal["batch"] = "batch"
    batch_size: Annotated[Count, Control("Batch size", "Items in a batch.", slider=1024, initial=4)]
    drop_remainder: Annotated[Flag, Control("Drop remainder", "Throw away a short last batch.", more=True)] = False


class Repeat(Operator):
    """Starts its input over when it ends."""

    op: Literal["repeat"] = "repeat"
    count: Annotated[Count | None, Control("Count", "How many passes; null is endless.", empty="endless")] = None


class Take(Operator):
    """Ends after the first items."""

    op: Literal["take"] = "take"
    count: Annotated[Natural, Control("Count", "How many items to keep.", initial=10)]


TfOperator = Shuffle | Batch | Repeat | Take
OPERATORS: dict[str, type[Operator]] = by_tag("op", *get_args(TfOperator))


def is_endless_repeat(op: Operator) -> bool:
    return isinstance(op, Repeat) and op.count is None


def is_endless(ops: Iterable[Operator]) -> bool:
    """Whether there is an endless repeat with nothing after it to end it."""
    endless = False
    for op in ops:
        endless = is_endless_repeat(op) or (endless and not isinstance(op, Take))
    return endless

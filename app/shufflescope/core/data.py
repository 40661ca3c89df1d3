"""The rows that a pipeline reads."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from .errors import fail_validation
from .fields import LARGEST, WHOLE, Control, Count, Flag, Json, Model, Seed
from .labels import Labels
from .split import DataSplit

_CLASSES, _LEAST_CLASS = 10, 10  # of rows that are said to be sorted, and the rows in each
_MAX_PACKED = 24_000_000
# This keeps pass * size + row within 64 bits.
Size = Annotated[int, Field(strict=True, ge=1, le=10**12), WHOLE]
NumpySeed = Annotated[int, Field(strict=True, ge=0, le=2**32 - 1), WHOLE]


class Data(Model):
    """The stored rows."""

    size: Annotated[Size, Control("Rows", "How many rows there are.", slider=1_000_000)]
    start: Annotated[
        Seed, Control("Number rows from", "The id of the first row, such as 0 or 1. It changes no order.", more=True)
    ] = 0
    labels: Labels | None = None
    preshuffle_seed: Annotated[
        NumpySeed | None,
        Control(
            "Pre-shuffle seed",
            "Shuffle the rows once with this seed, before they are stored. Each keeps its id and its class.",
            empty="off",
            unit="seed",
            more=True,
        ),
    ] = None
    files: Annotated[
        Size,
        Control("Files", "The stored rows are cut into this many files, or shards, of nearly equal size.", more=True),
    ] = 1
    row_bytes: Annotated[
        Count | None,
        Control("Row size", "Bytes of one stored row, for memory figures.", empty="unknown", unit="bytes", more=True),
    ] = None
    split: DataSplit | None = None
    mixed: Annotated[
        Flag,
        Control(
            "Already mixed", "You know that the rows are not stored class by class. It changes no order.", more=True
        ),
    ] = False

    @property
    def train_size(self) -> int:
        """How many rows the pipeline reads."""
        return self.split.train if self.split else self.size

    @property
    def in_stored_order(self) -> bool:
        """Whether the pipeline's input still has the order of the ids."""
        return self.preshuffle_seed is None and (self.split is None or self.split.permutation == "none")

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.start + self.size - 1 > LARGEST:
            fail_validation(("start",), f"The last id must be at most {LARGEST:,}; lower start.")
        if self.labels and self.labels.values is not None and (given := len(self.labels.values)) != self.size:
            fail_validation(
                ("labels", "values"), f"There are {given:,} labels for {self.size:,} rows; give one for each row."
            )
        if self.labels and self.labels.packed is not None:
            if self.size > _MAX_PACKED:
                fail_validation(("size",), f"Packed labels can cover at most {_MAX_PACKED:,} rows.")
            self.labels.numbered(self.size)  # which refuses damaged ones
        if self.split:
            self.split.check_fits(self.size)
        return self


def with_stored_order(data: Json, stored: Literal["sorted", "mixed"]) -> Json:
    """A scenario's `data`, for a user who has no labels at hand and says how the rows are stored."""
    if data.get("labels") or data.get("mixed") or not isinstance(data.get("size"), int):
        return data
    classes = min(_CLASSES, max(2, data["size"] // _LEAST_CLASS), data["size"])
    return data | ({"mixed": True} if stored == "mixed" else {"labels": {"classes": classes}})

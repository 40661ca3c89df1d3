"""The rows that a pipeline reads."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from .edit import changed
from .errors import fail_validation, quote
from .fields import LARGEST, WHOLE, Control, Count, Flag, Json, Model, Seed
from .labels import Labels
from .split import DataSplit

_CLASSES, _LEAST_CLASS = 10, 10  # of rows that are said to be sorted, and the rows in each
MOST_SOURCES, _LONGEST_NAME = 32, 100
_MAX_PACKED = 24_000_000
# This keeps pass * size + row within 64 bits.
Size = Annotated[int, Field(strict=True, ge=1, le=10**12), WHOLE]
NumpySeed = Annotated[int, Field(strict=True, ge=0, le=2**32 - 1), WHOLE]


class Source(Model):
    """One of several datasets. Ids run on from one to the next."""

    name: Annotated[str, Field(strict=True, description="What findings, plots and an operator's `sources` call it.")]
    size: Annotated[Size, Control("Rows", "How many rows it has.")]
    files: Annotated[Size, Control("Files", "Into how many files, or shards, its rows are cut.", more=True)] = 1

    @model_validator(mode="after")
    def _has_a_name(self) -> Self:
        if not self.name.strip() or len(self.name) > _LONGEST_NAME or not self.name.isprintable():
            fail_validation(("name",), f"A source needs a name of 1 to {_LONGEST_NAME} printable characters.")
        return self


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
    sources: list[Source] | None = Field(None, fail_fast=True, description="The datasets that the rows come from.")
    split: DataSplit | None = None
    mixed: Annotated[
        Flag,
        Control(
            "Already mixed", "You know that the rows are not stored class by class. It changes no order.", more=True
        ),
    ] = False

    @property
    def parts(self) -> list[Source]:
        """Its sources. Data without any counts as one."""
        return self.sources or [Source.model_construct(name="data", size=self.size, files=self.files)]

    @property
    def file_count(self) -> int:
        """Files are numbered on from one source to the next."""
        return sum(each.files for each in self.sources) if self.sources else self.files

    def of_source(self, index: int) -> "Data":
        """One source as if it were all the data, with its own ids, and without labels."""
        own, start = self.parts[index], self.start + sum(each.size for each in self.parts[:index])
        return changed(self, size=own.size, files=own.files, start=start, sources=None, labels=None, split=None)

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

    @model_validator(mode="after")
    def _sources_add_up(self) -> Self:
        if self.sources is None:
            return self
        names, rows = [each.name for each in self.sources], sum(each.size for each in self.sources)
        if not 2 <= len(names) <= MOST_SOURCES:
            fail_validation(("sources",), f"Give 2 to {MOST_SOURCES} sources, not {len(names):,}; or leave them out.")
        for index, name in enumerate(names):
            if name in names[:index]:
                fail_validation(("sources", index, "name"), f"Two sources are called {quote(name)}; rename one.")
        if rows != self.size:
            why = f"The sources have {rows:,} rows in all, and size is {self.size:,}; set size to {rows:,}."
            fail_validation(("sources",), why)
        if self.files not in (1, self.file_count):
            fail_validation(("files",), "With sources, each has files of its own; give them there.")
        return self


def with_stored_order(data: Json, stored: Literal["sorted", "mixed"]) -> Json:
    """A scenario's `data`, for a user who has no labels at hand and says how the rows are stored."""
    if data.get("labels") or data.get("mixed") or not isinstance(data.get("size"), int):
        return data
    classes = min(_CLASSES, max(2, data["size"] // _LEAST_CLASS), data["size"])
    return data | ({"mixed": True} if stored == "mixed" else {"labels": {"classes": classes}})

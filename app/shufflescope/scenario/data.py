"""The rows that a pipeline reads."""

from typing import Annotated, Self

from pydantic import Field, PlainValidator, model_validator

from .errors import quote, refuse
from .fields import LARGEST, WHOLE, Control, Count, Model, Seed

# Together these keep row * classes and pass * size + row within 64 bits.
Size = Annotated[int, Field(strict=True, ge=1, le=10**12), WHOLE]
ClassCount = Annotated[int, Field(strict=True, ge=1, le=5_000_000), WHOLE]
NumpySeed = Annotated[int, Field(strict=True, ge=0, le=2**32 - 1), WHOLE]


def _label_values(values: object) -> list[int | str]:
    """One sweep over the list, and one error however many labels are bad."""
    if not isinstance(values, list):
        refuse((), f"values must be a list with one label for each row, not {quote(values)}.")
    if not set(map(type, values)) <= {int, str}:
        index = next(index for index, value in enumerate(values) if type(value) not in (int, str))
        refuse((index,), f"A label must be a whole number or text, not {quote(values[index])}.")
    for value in set(values):
        if isinstance(value, str) and value.encode(errors="replace").decode() != value:
            refuse((values.index(value),), f"The label {quote(value)} is not valid Unicode; save it as UTF-8.")
    return values


LabelValues = Annotated[list[int | str], PlainValidator(_label_values, json_schema_input_type=list[int | str])]


class Labels(Model):
    """The class of each row."""

    classes: Annotated[
        ClassCount | None,
        Control("Sorted classes", "Rows are sorted by class: row i has class i * classes // size.", empty="none"),
    ] = None
    values: Annotated[LabelValues | None, Control("Labels", "One integer or string for each row.")] = None

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if (self.classes is None) == (self.values is None):
            refuse((), 'labels takes exactly one of {"classes": 10} and {"values": [...]}.')
        return self


class Data(Model):
    """The stored rows."""

    size: Annotated[Size, Control("Rows", "How many rows there are.", slider=1_000_000)]
    start: Annotated[Seed, Control("First id", "Rows are numbered from here.", more=True)] = 0
    labels: Labels | None = None
    preshuffle_seed: Annotated[
        NumpySeed | None,
        Control(
            "Pre-shuffle seed",
            "Store the rows in the order numpy.random.RandomState(seed).permutation(size). They keep id and label.",
            empty="off",
            unit="seed",
            more=True,
        ),
    ] = None
    files: Annotated[
        Size,
        Control(
            "Files", "The stored rows are cut into this many files; the first size % files get one more.", more=True
        ),
    ] = 1
    row_bytes: Annotated[
        Count | None,
        Control("Row size", "Bytes of one stored row, for memory figures.", empty="unknown", unit="bytes", more=True),
    ] = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.start + self.size - 1 > LARGEST:
            refuse(("start",), f"The last id must be at most {LARGEST:,}; lower start.")
        if self.labels and self.labels.values is not None and (given := len(self.labels.values)) != self.size:
            refuse(("labels", "values"), f"There are {given:,} labels for {self.size:,} rows; give one for each row.")
        return self

"""The class of each row: sorted, listed, or packed."""

import base64
import zlib
from dataclasses import dataclass, field
from typing import Annotated, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, PlainValidator, PrivateAttr, StrictStr, model_validator

from .errors import fail_validation, quote
from .fields import LARGEST, WHOLE, Control, Model

MAX_NAMES = 200_000
ClassCount = Annotated[int, Field(strict=True, ge=1, le=5_000_000), WHOLE]  # keeps row * classes within 64 bits


def _label_values(values: object) -> list[int | str]:
    """One sweep over the list, and one error however many labels are bad."""
    if not isinstance(values, list):
        fail_validation((), f"values must be a list with one label for each row, not {quote(values)}.")
    if not set(map(type, values)) <= {int, str}:
        index = next(index for index, value in enumerate(values) if type(value) not in (int, str))
        fail_validation((index,), f"A label must be a whole number or text, not {quote(values[index])}.")
    distinct: set[int | str] = set()
    for start in range(0, len(values), MAX_NAMES):
        distinct.update(values[start : start + MAX_NAMES])
        if len(distinct) > MAX_NAMES:
            fail_validation(
                (), f"There are over {MAX_NAMES:,} different labels, which is the limit. Are these ids, not classes?"
            )
    for value in distinct:
        if isinstance(value, int) and abs(value) > LARGEST:
            fail_validation((values.index(value),), f"A label must be at most {LARGEST:,} in size; make it text.")
        if isinstance(value, str) and value.encode(errors="replace").decode() != value:
            fail_validation((values.index(value),), f"The label {quote(value)} is not valid Unicode; save it as UTF-8.")
    return values


LabelValues = Annotated[list[int | str], PlainValidator(_label_values, json_schema_input_type=list[int | str])]


@dataclass
class _Numbered:
    """A cache. Two of them are always equal, so that it plays no part when scenarios are compared."""

    names: list[int | str] = field(default_factory=list, compare=False)
    of_row: NDArray[np.int64] | None = field(default=None, compare=False)


class Labels(Model):
    """The class of each row."""

    classes: Annotated[
        ClassCount | None,
        Control(
            "Classes, stored in order",
            "Divide the rows into this many equal classes, stored one class after another.",
            empty="none",
        ),
    ] = None
    values: Annotated[LabelValues | None, Control("Labels", "One integer or string for each row.")] = None
    names: Annotated[LabelValues | None, Control("Class names", "With `packed`: each class once.")] = None
    packed: Annotated[
        StrictStr | None,
        Control(
            "Packed labels",
            "Each row's index into `names`: base64 of zlib of little-endian unsigned integers. They have 1 byte for up "
            "to 256 names, 2 for up to 65,536, and otherwise 4.",
        ),
    ] = None

    _numbered: _Numbered = PrivateAttr(default_factory=_Numbered)

    def numbered(self, size: int) -> tuple[list[int | str], NDArray[np.int64]]:
        """The names of listed or packed labels, and each row's index among them.

        They are worked out once, and every variant of the scenario shares them.
        """
        known = self._numbered
        if known.of_row is None or len(known.of_row) != size:
            known.names, known.of_row = (
                (self.names, _unpack(self, size)) if self.names else _number_classes(self.values or [])
            )
        return known.names, known.of_row

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        forms = [self.classes, self.values, self.packed]
        if forms.count(None) != 2 or (self.names is None) != (self.packed is None):
            fail_validation(
                (), 'labels takes exactly one of {"classes": 10}, {"values": [...]} and {"names", "packed"}.'
            )
        if self.names is not None and not 0 < len(set(self.names)) == len(self.names):
            fail_validation(("names",), "names must list at least one class, and each only once.")
        return self


def _code_type(names: int) -> str:
    return "u1" if names <= 2**8 else "<u2" if names <= 2**16 else "<u4"


def _number_classes(values: list[int | str]) -> tuple[list[int | str], NDArray[np.int64]]:
    """The names in order, and each row's index among them."""
    names = sorted(set(values), key=lambda name: (isinstance(name, str), name))
    number = {name: index for index, name in enumerate(names)}
    return names, np.fromiter(map(number.__getitem__, values), np.int64, len(values))


def labels_from(values: list[int | str]) -> Labels:
    """The labels as a list while a person could still read it, and packed beyond that."""
    if len(values) <= 200:
        return Labels(values=values)
    return packed_labels(*_number_classes(values))


def packed_labels(names: list[int | str], codes: NDArray[np.int64]) -> Labels:
    packed = zlib.compress(codes.astype(_code_type(len(names))).tobytes())
    return Labels(names=names, packed=base64.b64encode(packed).decode())


def _unpack(labels: Labels, size: int) -> NDArray[np.int64]:
    """Inflates no more than `size` rows, whatever the text would give."""
    assert labels.names
    assert labels.packed is not None
    kind = np.dtype(_code_type(len(labels.names)))
    try:
        data = zlib.decompressobj().decompress(base64.b64decode(labels.packed, validate=True), size * kind.itemsize + 1)
    except (ValueError, zlib.error):
        fail_validation(("labels", "packed"), "packed is not base64 of zlib data; load the label file again.")
    if len(data) != size * kind.itemsize:
        fail_validation(("labels", "packed"), f"packed does not hold one label for each of the {size:,} rows.")
    codes = np.frombuffer(data, kind).astype(np.int64)
    if codes.max() >= len(labels.names):
        fail_validation(("labels", "packed"), "packed refers to a class that is not among the names.")
    return codes

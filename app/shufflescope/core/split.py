"""The one split: a window of items to train on and one to validate on. `data.split` and each operator are such."""

from typing import Annotated, Literal, NamedTuple, Self

from pydantic import model_validator

from .errors import fail_validation
from .fields import Control, Count, Flag, Model, Natural, Seed

Permutation = Literal["none", "torch", "numpy"]
_ORDERS = {"none": "as stored", "torch": "by torch", "numpy": "by numpy"}
_NUMPY_SEEDS = range(2**32)


class Window(NamedTuple):
    start: int
    size: int | None  # None is up to the end

    @property
    def stop(self) -> int | None:
        return None if self.size is None else self.start + self.size

    @property
    def cuts(self) -> list[tuple[str, int]]:
        """The calls that cut it from a stream, each with its argument."""
        return [("skip", self.start)] * (self.start > 0) + ([] if self.size is None else [("take", self.size)])

    def within(self, total: int) -> range:
        return range(self.start, total if self.stop is None else self.stop)


class Windows(NamedTuple):
    train: Window
    validation: Window


class FreeSplit(Model):
    """One whose windows may lie anywhere, and so may overlap."""

    train: int | None
    train_start: Annotated[
        Natural, Control("Training starts at", "How many come before those trained on.", more=True)
    ] = 0
    validation: Annotated[
        Natural | None,
        Control(
            "Validate on",
            "How many are for validation; 0 is none. Empty takes all up to the end, or up to where training starts.",
            empty="the rest",
            more=True,
        ),
    ] = None
    validation_start: Annotated[
        Natural | None,
        Control(
            "Validation starts at",
            "How many come before those validated on. Empty starts right after training.",
            empty="next",
            more=True,
        ),
    ] = None
    validation_batch_size: Annotated[
        Count | None,
        Control(
            "Validation batch", "Validation's own batch size. Empty leaves its rows unbatched.", initial=4, empty="none"
        ),
    ] = None

    @property
    def windows(self) -> Windows:
        start = self.train_start + (self.train or 0) if self.validation_start is None else self.validation_start
        size = self.train_start - start if self.validation is None and start < self.train_start else self.validation
        return Windows(Window(self.train_start, self.train), Window(start, size))


class DataSplit(FreeSplit):
    """Sets stored rows aside for validation. The pipeline reads only the training part, and rows keep their ids."""

    card_title = "Split"
    first_fields = ("train", "permutation", "seed", "validation_batch_size")

    train: Annotated[Count, Control("Train on", "How many rows are for training.", slider="rows")]
    permutation: Annotated[
        Permutation,
        Control(
            "Random order",
            "Whether the rows are shuffled before the cut: by torch as in random_split, or by numpy as in "
            "train_test_split and Keras's directory loaders.",
            choice_labels=_ORDERS,
        ),
    ] = "none"
    seed: Annotated[
        Seed | None,
        Control(
            "Split seed",
            "Without one, torch follows the global seed, and numpy splits differently in each run.",
            empty="none",
            unit="seed",
            needs={"data.split.permutation": ("torch", "numpy")},
        ),
    ] = None
    seed_per_replica: Annotated[
        Flag, Control("Seed per replica", "Each replica adds its rank to the split's seeds.", more=True)
    ] = False
    validation_permutation: Annotated[
        Literal["same", "none", "torch", "numpy"],
        Control(
            "Validation's order",
            "Cut validation from the same order, or from a second one.",
            choice_labels={"same": "as training", **_ORDERS},
            more=True,
        ),
    ] = "same"
    validation_seed: Annotated[
        Seed | None,
        Control(
            "Validation's seed",
            "The seed of that second order.",
            empty="none",
            unit="seed",
            more=True,
            needs={"data.split.validation_permutation": ("torch", "numpy")},
        ),
    ] = None

    @property
    def orders(self) -> list[tuple[Permutation, int | None]]:
        """The orders that it draws, each with its seed. Training is cut from the first, validation from the last."""
        second = self.validation_permutation
        return [(self.permutation, self.seed), *([] if second == "same" else [(second, self.validation_seed)])]

    def positions(self, size: int) -> tuple[range, range]:
        """Those of the training rows and those of the validation rows, among `size` rows."""
        return self.windows.train.within(size), self.windows.validation.within(size)

    def check_fits(self, size: int) -> None:
        """Fails the validation of the data that it belongs to."""
        train, validation = self.positions(size)
        for name, part, last in (
            ("train", "Training", train.stop),
            ("validation_start", "Validation", validation.start),
            ("validation", "Validation", validation.stop),
        ):
            if last > size:
                why = f"{part} reaches to row {last:,}, and there are only {size:,}; lower {name}, or add rows."
                fail_validation(("split", name), why)

    @model_validator(mode="after")
    def _has_usable_seeds(self) -> Self:
        for name, (kind, seed) in zip(("seed", "validation_seed"), self.orders, strict=False):
            if kind == "numpy" and seed is not None and seed not in _NUMPY_SEEDS:
                fail_validation((name,), f"numpy takes seeds from 0 to {_NUMPY_SEEDS[-1]:,}, not {seed:,}.")
        if self.seed_per_replica and all(kind == "none" or seed is None for kind, seed in self.orders):
            why = "seed_per_replica adds the rank to the seed; set a permutation and a seed."
            fail_validation(("seed_per_replica",), why)
        return self

    def check_replicas(self, replicas: int) -> None:
        """Fails the validation of the scenario that it belongs to."""
        seeds = [seed for kind, seed in self.orders if kind == "numpy" and seed is not None]
        if self.seed_per_replica and any(seed + replicas - 1 not in _NUMPY_SEEDS for seed in seeds):
            why = f"numpy takes seeds up to {_NUMPY_SEEDS[-1]:,}, and seed + rank is above that; lower the seed."
            fail_validation(("data", "split", "seed_per_replica"), why)

"""The fields of a scenario that all frameworks share. document.py adds what each framework brings."""

from typing import Annotated, Literal

from .data import Data
from .fields import Control, Count, Model, Natural, Seed
from .operator import Operator, Stages

LOOP_FIELDS = ("steps_per_epoch", "loop")  # only some frameworks model these


class Restart(Model):
    """The job dies. A new process runs the script from the top, with the same seeds, and goes on at that epoch."""

    always_written = ("epoch", "step", "restore")

    epoch: Annotated[Natural, Control("Epochs finished", "How many epochs were finished when the job died.")]
    step: Annotated[Natural, Control("Batches after that", "How many more batches it had trained on by then.")]
    restore: Annotated[
        Literal["epoch", "skip", "state"],
        Control(
            "Restore",
            "Start the epoch over, do so and skip what was trained on, or load the iterator's saved state.",
            choice_labels={"epoch": "start over", "skip": "skip ahead", "state": "load state"},
        ),
    ]


class BaseScenario(Model):
    always_written = ("version", "framework")

    version: Annotated[Literal[1], Control("Version", "The version of this format.")] = 1
    framework: str
    epochs: Annotated[
        Count,
        Control("Epochs", "How many rounds the training loop makes. An epoch is usually one trip through the data."),
    ] = 3
    steps_per_epoch: Annotated[
        Count | None,
        Control(
            "Steps per epoch",
            "End each epoch after this many batches. The next goes on where it stopped.",
            empty="auto",
            more=True,
        ),
    ] = None
    loop: Annotated[
        Literal["for", "fit"],
        Control(
            "Training loop",
            "A hand-written loop, or the framework's own model.fit.",
            choice_labels={"for": "your own loop", "fit": "model.fit"},
            more=True,
        ),
    ] = "for"
    global_seed: Annotated[
        Seed | None,
        Control(
            "Global seed",
            "The framework's global seed, set once before the pipeline is built.",
            empty="none",
            unit="seed",
            more=True,
        ),
    ] = None
    replicas: Annotated[
        Count,
        Control(
            "Replicas",
            "How many GPUs train together. All run one script with one global seed; a rank numbers each from 0.",
            more=True,
        ),
    ] = 1
    memory_budget: Annotated[
        Count | None,
        Control(
            "Memory budget", "Bytes for all buffers of all replicas and workers.", empty="none", unit="bytes", more=True
        ),
    ] = None
    data: Data
    pipeline: list[Operator]
    loader: Model | None = None
    restart: Restart | None = None


def enabled(scenario: BaseScenario) -> Stages:
    """The operators that are switched on, each with its place in the pipeline."""
    return [(index, op) for index, op in enumerate(scenario.pipeline) if op.enabled]

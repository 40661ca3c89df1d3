"""What /api/v1/simulate answers."""

from typing import Any, Literal

from pydantic import BaseModel, Field


class Metrics(BaseModel):
    """Each is null where it has no meaning."""

    mean_displacement: float | None = Field(description="How many places a row moves, on average.")
    class_mix: float | None = Field(description="Distinct classes in a batch, relative to a uniform shuffle.")
    class_drift: float | None = Field(description="How far class shares stray during an epoch, beyond chance.")
    epoch_correlation: float | None = Field(description="Rank correlation of the last two epochs' orders.")
    buffer_bytes: int | None = Field(description="The least memory that shuffle buffers and caches need.")


class Fix(BaseModel):
    label: str
    scenario: dict[str, Any]  # web/api.py puts in the full schema


class Finding(BaseModel):
    code: str
    severity: Literal["problem", "note"]
    message: str
    why: str
    fix: Fix | None = None
    no_fix: str | None = Field(default=None, description="Why a search for a fix gave none.")


class Report(BaseModel):
    exact: bool = Field(description="Whether the real framework gives this very order on every run.")
    modelled: str = Field(description="The framework and version.")
    steps_per_epoch: int | None
    findings: list[Finding]
    metrics: Metrics

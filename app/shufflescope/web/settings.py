"""How the app is hosted."""

from dataclasses import dataclass, field
from pathlib import Path

from ..core.limits import Limits
from .opened import Opened


@dataclass(frozen=True)
class Settings:
    limits: Limits = field(default_factory=Limits)
    lessons: Path | None = None
    frame_ancestors: str = "'self'"
    workers: int = 1
    heavy_jobs: int = 2  # at a time, in each worker
    seconds: int | None = None  # of processor time, for a job outside the server's own process
    opened: Opened | None = None  # the page starts on it
    metrics_folder: Path | None = None  # that several workers share

    @property
    def job_seconds(self) -> float:
        """A job's time limit: by default ten seconds, and more where the host has raised the limit on work."""
        return self.seconds or min(10 * max(1, self.limits.work / Limits.work), 10**6)

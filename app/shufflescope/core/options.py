"""How to run a scenario, beyond what it says itself."""

from dataclasses import dataclass

from .trace import Trace


@dataclass(frozen=True)
class RunOptions:
    entropy: int = 0  # stands in for what the system gives a framework that has no seed
    trace: Trace | None = None  # where the engine reports its pulls, for Flow
    dies: bool = True  # False leaves a restart out

    def trace_of(self, replica: int, epoch: int) -> Trace | None:
        return self.trace if self.trace and self.trace.wants(replica, epoch) else None


DEFAULT_OPTIONS = RunOptions()

"""How many workers a server starts when it is not told."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

MOST_WORKERS = 4  # each may need gigabytes
_HEAVY_JOB, _WORKER = 2 * 10**9, 10**9  # bytes, at worst


def default_workers(heavy_jobs: int, root: Path = Path("/")) -> int:
    """One for each core that this process may use, as far as a container's memory has room for their worst case."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    bounds = [cores, MOST_WORKERS]
    for group in _control_groups(root):
        quota = _numbers(group / "cpu.max") or _numbers(group / "cpu.cfs_quota_us", group / "cpu.cfs_period_us")
        if quota:
            bounds.append(math.ceil(quota[0] / quota[1]))
        for memory in _numbers(group / "memory.max") or _numbers(group / "memory.limit_in_bytes"):
            bounds.append(memory // (_WORKER + heavy_jobs * _HEAVY_JOB))
    return max(1, min(bounds))


def _control_groups(root: Path) -> Iterator[Path]:
    """The folders of this process's groups and of those above them, in either version of Linux's cgroups."""
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            own = Path(name.lstrip("/"))
            yield from (root / "sys/fs/cgroup" / controllers / each for each in (own, *own.parents))


def _numbers(*files: Path) -> list[int]:
    """Nothing if a file is missing, or says "max" or -1 for no limit."""
    try:
        words = [word for file in files for word in file.read_text().split()]
    except OSError:
        return []
    return [int(word) for word in words] if all(word.isdecimal() for word in words) else []

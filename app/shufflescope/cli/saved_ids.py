"""`check --save-ids`: the ids behind all findings, as CSV."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from .._result import ResultFinding
from ..analysis.code_report import CodeFinding
from ..analysis.report import Finding, FindingRows
from ..core.errors import ScenarioError
from ..core.terminal import tell
from ..core.words import count
from .readable import where


class Listed(NamedTuple):
    where: str
    code: str
    rows: FindingRows


class Outcome(NamedTuple):
    """What checking one file came to."""

    verdict: str  # or "refused"
    listed: Sequence[Listed] = ()


def outcome(name: str, verdict: str, findings: Iterable[Finding | ResultFinding]) -> Outcome:
    placed = ((where(each) if isinstance(each, CodeFinding) else name, each) for each in findings)
    return Outcome(verdict, [Listed(place, each.code, each.rows) for place, each in placed if each.rows])


def check_name(name: str, inputs: Iterable[str | None]) -> None:
    """A forgotten name would otherwise overwrite the first file to check."""
    if not name.lower().endswith(".csv"):
        raise ScenarioError((), f"--save-ids takes the name of a .csv file to write, not {name}.")
    if any(each and Path(each).resolve() == Path(name).resolve() for each in inputs):
        raise ScenarioError((), f"--save-ids would overwrite {name}, which is read. Choose another name.")


def save(name: str, outcomes: Iterable[Outcome], most: int) -> None:
    saved = 0
    try:
        with Path(name).open("w", newline="", encoding="utf-8", errors="backslashreplace") as file:
            writer = csv.writer(file)
            writer.writerow(["file", "finding", "id"])
            for place, code, rows in (listed for each in outcomes for listed in each.listed):
                ids = rows.lowest(most)
                writer.writerows((place, code, each) for each in ids)
                saved += len(ids)
                if len(ids) < rows.total:
                    tell(f"{place}: {code}: only the first {most:,} of {rows.total:,} ids are saved. Raise --max-rows.")
                if rows.caveat:
                    tell(f"{place}: {code}: {rows.caveat}")
    except OSError as error:
        raise ScenarioError((), f"Cannot write {name}: {error.strerror}.") from None
    tell(f"Saved {count(saved, 'id')} in {name}.")

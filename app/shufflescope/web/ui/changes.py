"""Changed scenarios that the page asks for: fixes, and the same in another framework."""

from pydantic import BaseModel

from ...analysis.findings import Diagnosis
from ...analysis.fixes import FixSearch
from ...analysis.report import Fix
from ...analysis.variants import in_framework
from ...document import FrameworkName
from ...frameworks import FRAMEWORKS
from ..job import JobRequest
from .subject import Subject, VariantDocument


class FixOutcome(BaseModel):
    label: str  # of the fix's button, or why there is no fix
    scenario: VariantDocument | None = None
    uncovers: list[str] = []


class Fixes(BaseModel):
    by_code: dict[str, FixOutcome]
    for_all: FixOutcome | None  # where the gravest problem's own fix would leave others


class SwitchRequest(Subject):
    framework: FrameworkName


class Switched(BaseModel):
    scenario: VariantDocument


def fixes(job: JobRequest) -> Fixes:
    """Fetched after the page has drawn, so that the search stays off the slider's path."""
    diagnosis = Diagnosis(job.parsed(Subject).scenario, job.meter)
    search = FixSearch(diagnosis)
    for_all = search.fix_all()
    found = {code: search.fix(code) for code in diagnosis.to_fix}
    return Fixes(
        by_code={code: _outcome(fix) for code, fix in found.items()},
        for_all=_outcome(for_all) if for_all and for_all != found[diagnosis.problems[0]] else None,
    )


def _outcome(fix: Fix | str) -> FixOutcome:
    return FixOutcome(label=fix) if isinstance(fix, str) else FixOutcome(**dict(fix))


def switch(job: JobRequest) -> Switched:
    request = job.parsed(SwitchRequest)
    return Switched(scenario=in_framework(request.scenario, FRAMEWORKS[request.framework], job.meter))

"""What `shufflescope check --json` answers for a recording."""

from pydantic import BaseModel

from ...analysis.report import Answered, Finding, Metrics, Unchecked
from ...analysis.verdict import assess
from ...core.questions import Verdict
from ..logs.agreement import ExaminedLog
from ..logs.witness import Said, Witnessed
from .advice import advice


class RecordedNote(BaseModel):
    file: str | None  # where the loader was made
    line: int | None
    message: str


class RecordedFinding(Finding):
    file: str | None
    line: int | None
    advice: str | None


class RecordedReport(BaseModel):
    file: str
    verdict: Verdict
    questions: list[Answered]
    exact: bool
    modelled: str
    steps_per_epoch: int | None
    findings: list[RecordedFinding]
    metrics: Metrics
    unchecked: list[Unchecked]
    notes: list[RecordedNote]
    agrees: bool | None  # with a scenario or a script beside it
    agreement: str | None


def notes_of(remarks: list[Said]) -> list[RecordedNote]:
    return [
        RecordedNote(file=each.file or None, line=each.line or None, message=each.message)
        for each in dict.fromkeys(remarks)
    ]


def findings_of(diagnosis: Witnessed) -> list[RecordedFinding]:
    return [
        RecordedFinding(
            code=rule.code,
            severity=each.severity,
            message=each.message,
            why=diagnosis.why(rule),
            rows=diagnosis.rows(rule),
            file=diagnosis.site(rule.code).file or None,
            line=diagnosis.site(rule.code).line or None,
            advice=advice(diagnosis, rule) if each.problem or rule.advises else None,
        )
        for rule, each in diagnosis.observations.items()
    ]


def report_of_recording(name: str, examined: ExaminedLog) -> RecordedReport:
    diagnosis = examined.diagnosis
    assert isinstance(diagnosis, Witnessed)
    assessment = assess(diagnosis)
    return RecordedReport(
        file=name,
        verdict=assessment.verdict,
        questions=assessment.questions,
        exact=True,
        modelled=diagnosis.run.modelled,
        steps_per_epoch=None,
        findings=findings_of(diagnosis),
        metrics=diagnosis.measures.metrics(),
        unchecked=[Unchecked.of(each) for each in assessment.unchecked],
        notes=notes_of(diagnosis.witness.notes),
        agrees=examined.agrees,
        agreement=examined.agreement or None,
    )

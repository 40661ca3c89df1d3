"""Export's report, of whatever the page shows."""

import json

from pydantic import BaseModel

from ...analysis.code_report import Imported
from ...core.fields import Json
from ..job import JobRequest
from ..jobs import Code, read_code
from ..ui.subject import Subject
from . import single

_SHARE_OF_THE_WORK = 0.15  # of a request's, for what may be left out


class ReportRequest(Subject):
    name: str | None = None  # of its file
    script: Json | None = None  # as /api/v1/import takes it


class WrittenReport(BaseModel):
    html: str


def report(job: JobRequest) -> WrittenReport:
    request, most_work = job.parsed(ReportRequest), _SHARE_OF_THE_WORK * job.meter.limits.work
    if request.script:
        asked = JobRequest(json.dumps(request.script).encode(), {}, job.meter).parsed(Code)

        def read(text: str) -> Imported:
            return read_code(asked.model_copy(update={"code": text}), job.meter)

        return WrittenReport(html=single.of_script(asked.file, asked.code, read, asked.args, job.meter, most_work))
    if request.recording or request.packed_log:
        subject = job.json()
        assert isinstance(subject, dict)
        return WrittenReport(html=single.of_run(request.name, subject, job.meter))
    return WrittenReport(html=single.of_pipeline(request.name, request.scenario, job.meter, most_work))

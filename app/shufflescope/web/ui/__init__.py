"""The jobs behind /ui/, which only the page uses. They are outside the OpenAPI schema, and free to change."""

from ..call import Job
from . import bring, compare, findings, share, sweep, view

JOBS: dict[str, Job] = {
    "view": view.view,
    "fixes": findings.fixes,
    "rows": findings.rows,
    "sweep": sweep.next_point,
    "compare": compare.compare,
    "qr": share.qr,
    "csv": share.csv,
    "read": bring.scenario,
    "labels": bring.labels,
    "log": bring.log,
}

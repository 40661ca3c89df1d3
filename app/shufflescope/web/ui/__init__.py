"""The jobs behind /ui/, which only the page uses. They are outside the OpenAPI schema, and free to change."""

from ..job import Job
from . import changes, compare, csv_columns, flow, ids, labels, many_seeds, share, sweep, training, uploads, view

# The meter counts all the work of these.
METERED: dict[str, Job] = {
    "view": view.view,
    "flow": flow.flow,
    "fixes": changes.fixes,
    "switch": changes.switch,
    "sweep": sweep.next_plan,
    "compare": compare.compare,
    "csv": csv_columns.csv_columns,
    "ids": ids.ids,
    "read": uploads.scenario,
    "recording": uploads.recording,
}
# These hand users' text to parsers and libraries, whose work the meter can only guess.
READING_TEXT: dict[str, Job] = {
    "labels": labels.file,
    "label-folder": labels.folder,
    "log": uploads.log,
    "qr": share.qr,
}
# Metered too, but even the smallest of these would hold up the event loop, and a whole class asks for them at once.
EXPERIMENTS: dict[str, Job] = {"training": training.train, "seeds": many_seeds.next_seeds}
JOBS = METERED | READING_TEXT | EXPERIMENTS

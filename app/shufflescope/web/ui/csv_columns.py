"""The batches as columns, from which the page writes CSV. As text, the largest run would be too much for one answer."""

import csv
import io
from typing import Any

from pydantic import BaseModel

from ...figures.origins import Origins
from ...figures.plot import pack
from ...frameworks import framework_of
from ..job import JobRequest
from .subject import Subject


class EpochColumns(BaseModel):
    stream: str
    replica: int
    epoch: int
    sizes: Any  # of its steps; like the others, an array as in a figure
    ids: Any
    passes: Any
    classes: Any
    workers: Any  # one for each step
    files: Any
    sources: Any


class CsvColumns(BaseModel):
    epochs: list[EpochColumns]
    class_cells: list[str]  # where classes have names, each as it stands in the file
    source_cells: list[str]
    file_column: str  # what the framework calls a file


def csv_columns(job: JobRequest) -> CsvColumns:
    diagnosis = job.parsed(Subject).examine(job.meter)[0]
    run, classes = diagnosis.run, diagnosis.run.storage.classes
    sources = run.storage.data.sources or ()
    has_files = Origins(run).has_files and not diagnosis.is_logged  # a real run does not tell where a row lay
    epochs = [
        EpochColumns(
            stream=stream.name,
            replica=stream.replica,
            epoch=number,
            sizes=pack(epoch.sizes),
            ids=pack(epoch.rows + run.storage.data.start),
            passes=pack(epoch.passes + 1),
            classes=pack(classes.of(epoch.rows)) if classes else None,
            workers=None if epoch.workers is None else pack(epoch.workers),
            files=pack(run.storage.files_of(epoch.rows)) if has_files else None,
            sources=pack(run.storage.sources_of(epoch.rows)) if sources else None,
        )
        for stream in run.streams
        for number, epoch in enumerate(stream.epochs, start=1)
    ]
    return CsvColumns(
        epochs=epochs,
        class_cells=[_cell(name) for name in (classes and classes.names) or ()],
        source_cells=[_cell(each.name) for each in sources],
        file_column=framework_of(diagnosis.scenario).file_word,
    )


def _cell(label: int | str) -> str:
    # A spreadsheet would run a cell that begins like a formula.
    is_formula = isinstance(label, str) and label.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r"))
    text = io.StringIO()
    csv.writer(text).writerow([f"'{label}" if is_formula else label])
    return text.getvalue().removesuffix("\r\n")

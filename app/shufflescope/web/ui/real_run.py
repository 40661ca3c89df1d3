"""A log or a recording, described for the page's left column."""

from pydantic import BaseModel

from ...core.arrays import distinct
from ...core.fields import Json
from ...core.run import Stream
from ...document import to_document
from ...files.logs.agreement import ExaminedLog
from ...files.logs.witness import Witnessed
from ...files.recordings.as_pipeline import as_pipeline

_MOST_STREAMS = 32


class RecordedPipeline(BaseModel):
    scenario: Json  # with the recording's labels
    words: str  # whether it gives the very order


class LogVerdict(BaseModel):
    words: str
    agrees: bool | None  # with the scenario, if the two were compared
    streams: list[list[str]]  # a table, with its headings first
    notes: list[str]
    unfit_labels: str  # why the labels that were given are not used
    pipeline: RecordedPipeline | None  # for a recording that stands alone


def described(log: ExaminedLog) -> LogVerdict:
    real, streams = log.diagnosis, log.diagnosis.run.streams
    notes = [f"{len(streams) - _MOST_STREAMS:,} more streams are not listed."] * (len(streams) > _MOST_STREAMS)
    if isinstance(real, Witnessed):
        site = real.witness.site
        notes += [f"{real.run.modelled}."] + [f"The training loader is made at {site.file}:{site.line}."] * bool(
            site.file
        )
        notes += [each.message for each in real.witness.notes]
    workers = [_workers(each) for each in streams[:_MOST_STREAMS]]
    table = [["Stream", "Replica", "Batches in all", "Rows in all", *["Workers"] * any(workers)]]
    for stream, count in zip(streams, workers, strict=False):
        sums = sum(each.steps for each in stream.epochs), sum(len(each.rows) for each in stream.epochs)
        table.append([stream.name, *(f"{each:,}" for each in (stream.replica, *sums, *[count] * any(workers)))])
    like = as_pipeline(real, real.meter) if isinstance(real, Witnessed) and log.agrees is None else None
    return LogVerdict(
        words=log.agreement or log.read,
        agrees=log.agrees,
        streams=table,
        notes=list(dict.fromkeys(notes)),
        unfit_labels=log.unfit_labels,
        pipeline=RecordedPipeline(scenario=to_document(like.scenario), words=like.words) if like else None,
    )


def _workers(stream: Stream) -> int:
    return max((len(distinct(each.workers)) for each in stream.epochs if each.workers is not None), default=0)

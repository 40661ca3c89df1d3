"""All that the page draws for one scenario."""

from collections.abc import Sequence
from dataclasses import astuple, replace

from pydantic import BaseModel

from ...analysis.findings import Diagnosis
from ...analysis.findings.rule import Severity
from ...analysis.plain import HEADINGS, plain_measures
from ...analysis.report import Answered, Unchecked
from ...analysis.settings import name_of
from ...analysis.verdict import assess
from ...core.operator import Trait
from ...core.remembered import remembering
from ...core.run import Run
from ...core.words import size_text
from ...figures import batches, colours, displacement
from ...figures.columns import columns_for
from ...figures.mixture import source_shares
from ...figures.plot import Plot
from ...figures.seen import times_seen
from ...figures.shares import class_shares
from ...files import batches_text, code_out
from ...files.logs.agreement import Difference, ExaminedLog
from ...files.logs.witness import Said, Witnessed
from ...files.recordings.advice import advice
from ...frameworks import framework_of
from ..job import JobRequest
from .real_run import LogVerdict, described
from .restart import Restored, ways_to_restore
from .subject import ViewRequest

_TEXT_ROWS, _TEXT_LINES, _TEXT_LENGTH = 3_000, 2_000, 40_000


class ShownFinding(BaseModel):
    code: str
    severity: Severity
    message: str
    why: str
    operator: int | None  # the place of the one to point at
    of_split: bool  # point at the split of the data instead
    advises: bool  # it has a fix even as a note
    advice: str | None = None  # for a recording, which has no scenario to fix
    replays: bool = False  # it brings an order back, though `fresh` is answered with yes


class EpochRange(BaseModel):
    first: int
    stop: int
    total: int


class ViewAnswer(BaseModel):
    plots: dict[str, Plot]
    name: str  # of what they show
    findings: list[ShownFinding]
    questions: list[Answered]
    unchecked: list[Unchecked]
    held: dict[int, str]  # the memory of each buffer and cache, by its place in the pipeline
    code: str
    log: LogVerdict | None
    modelled: str
    unrepeatable: str | None
    caveat: str | None
    colours: list[str]
    colour: str
    picture: str
    epochs: EpochRange  # in view
    steps: list[int]  # of each epoch, as far as all replicas get if the job does not die
    # Each of these only while its tab is open.
    text: str | None
    restored: list[Restored] | None
    measures: list[Sequence[str]] | None


def view(job: JobRequest) -> ViewAnswer:
    request = job.parsed(ViewRequest)
    with remembering():
        return view_of(*request.examine(job.meter), request)


def view_of(diagnosis: Diagnosis, log: ExaminedLog | None, request: ViewRequest) -> ViewAnswer:
    run, measures = diagnosis.run, diagnosis.measures
    parting = log.difference if log else None
    available = colours.colourings(run)
    colouring = colours.choose(measures, available, request.colour)
    picture = displacement.choose(measures, request.picture)
    epochs = batches.epochs_in_view(run, _first_epoch(request.epoch, parting, run), request.size[0], colouring)
    markers = {rule.code: each.marks for rule, each in diagnosis.observations.items() if each.marks}
    window, file_word = request.window("batches"), framework_of(diagnosis.scenario).file_word
    plots = {
        "batches": batches.batches(
            run,
            colouring,
            epochs,
            request.size,
            window,
            findings=markers,
            problem=_marked(diagnosis, colouring.name),
            parting=astuple(parting) if parting else None,
            file_word=file_word,
        )
    }
    if request.tab in (None, "displacement"):
        columns = columns_for(run, epochs, request.size[0], colouring)
        plots["displacement"] = displacement.displacement(
            measures, picture, request.window("displacement"), columns, file_word
        )
    if request.tab == "sources":
        plots["mixture"] = source_shares(measures, columns_for(run, epochs, request.size[0], colouring))
    if request.tab == "seen":
        plots["seen"] = times_seen(measures)
    if request.tab == "classes":
        plots["classes"] = class_shares(measures)
    assessment = assess(diagnosis)
    return ViewAnswer(
        plots=plots,
        name=("A recorded run" if request.recording else "A logged run") if log else name_of(request.scenario),
        findings=_findings(diagnosis),
        questions=assessment.questions,
        unchecked=[Unchecked.of(each) for each in assessment.unchecked],
        held={index: size_text(size) for index, size in (run.intent.buffer_bytes or {}).items() if size},
        code=code_out.snippet(request.scenario),
        log=described(log) if log else None,
        modelled=run.modelled,
        unrepeatable=run.unrepeatable.text if run.unrepeatable else None,
        caveat=run.caveat,
        colours=list(available),
        colour=colouring.name,
        picture=picture,
        epochs=EpochRange(first=epochs.start, stop=epochs.stop, total=len(run.streams[0].epochs)),
        steps=[min(each.steps for each in own) for own in diagnosis.judged.measures.epochs],
        restored=ways_to_restore(diagnosis.scenario, run, colouring.name, request.side_size, diagnosis.meter)
        if request.tab == "restart"
        else None,
        text=_batches_as_text(run) if request.tab == "text" else None,
        measures=[HEADINGS, *plain_measures(measures)] if request.tab == "measures" else None,
    )


def _marked(diagnosis: Diagnosis, colour: str) -> str | None:
    """Only the first problem is sure to be in sight. A source needs no marks while it has its own colour."""
    first = next(iter(diagnosis.problems), None)
    return None if (first, colour) == ("mixture-drift", "source") else first


def _first_epoch(asked: int | None, parting: Difference | None, run: Run) -> int:
    if asked is not None:
        return asked
    return parting.epoch if parting else run.restart.epoch if run.restart else 0


def _placed(said: Said) -> str:
    return f"{said.file}:{said.line}: {said.message}" if said.file else said.message


def _findings(diagnosis: Diagnosis) -> list[ShownFinding]:
    site = diagnosis.site if isinstance(diagnosis, Witnessed) else None
    return [
        ShownFinding(
            code=rule.code,
            severity=each.severity,
            message=_placed(replace(site(rule.code), message=each.message)) if site and each.problem else each.message,
            advice=advice(diagnosis, rule) if isinstance(diagnosis, Witnessed) and each.problem else None,
            why=diagnosis.why(rule),
            operator=diagnosis.operator(rule),
            of_split=diagnosis.scenario.data.split is not None and Trait.SPLITS in rule.suspects,
            advises=rule.advises,
            replays=each.replays is not None,
        )
        for rule, each in diagnosis.observations.items()
    ]


def _batches_as_text(run: Run) -> str:
    epochs = sum(len(stream.epochs) for stream in run.streams)
    one_step = min(run.intent.batch_rows or 1, _TEXT_ROWS)
    shown: list[str] = []
    length = 0
    for line in batches_text.lines(run, max(_TEXT_ROWS // epochs, one_step)):
        length += len(line)
        if len(shown) >= _TEXT_LINES or length > _TEXT_LENGTH:
            return "\n".join([*shown, "… and more. `shufflescope order` prints it all."])
        shown.append(line)
    return "\n".join(shown)

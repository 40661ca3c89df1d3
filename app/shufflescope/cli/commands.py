"""`shufflescope order` and `shufflescope check`."""

from pathlib import Path
from typing import Any

import click

from .._result import Result, order_of, report_of
from ..analysis.findings import Diagnosis
from ..analysis.report import Report
from ..core.data import Data
from ..core.errors import ScenarioError
from ..core.limits import for_listing
from ..core.meter import Meter
from ..core.terminal import say, tell
from ..files import batches_text
from ..files.logs import read_log
from ..files.logs.agreement import examine_log
from . import readable, recorded, saved_ids
from .inputs import Inputs, is_scenario, naming, read_text
from .options import TakesScriptFlags, input_options, limits_from
from .readable import as_json_line
from .runnable import runnable
from .saved_ids import Outcome, outcome

_PROBLEMS, _BAD_INPUT, _UNKNOWN = 1, 2, 3


class ReportOnLog(Report):
    """The report on a log that was compared with a scenario."""

    agrees: bool
    agreement: str


@click.command(cls=TakesScriptFlags)
@click.argument("file")
@click.argument("beside", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print what /api/v1/order answers.")
@input_options
def order(file: str, beside: str | None, as_json: bool, **options: Any) -> int:
    """Print the batches of FILE: a scenario, a Python script, a notebook, a recording, or - for standard input.

    A recording may have a scenario or a script BESIDE it, to tell whether the two agree.
    """
    limits = limits_from(options)
    inputs = Inputs(limits=limits, **options)
    if pair := recorded.pair([file, *filter(None, [beside])]):
        return recorded.order(*pair, inputs, as_json)
    if beside:
        raise ScenarioError((), "order takes one file, or a recording with a scenario or a script beside it.")
    scenario, is_exact = runnable(file, inputs)
    with naming(file):
        diagnosis = Diagnosis(scenario, Meter(for_listing(limits)))
    if as_json:
        answer = order_of(Result(diagnosis))
        say(as_json_line(answer.model_copy(update={"exact": answer.exact and is_exact})))
        return 0
    if (reason := diagnosis.run.unrepeatable) or not is_exact:
        tell(f"Not exact: {reason.text if reason else 'see the notes above'}. This is one possible order.")
    say("\n".join(batches_text.lines(diagnosis.run)).rstrip())
    return 0


@click.command(cls=TakesScriptFlags, short_help="Print findings and fixes, and exit with 1 on a problem.")
@click.argument("paths", nargs=-1)
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each file that has a pipeline.")
@click.option("--strict", is_flag=True, help="Exit with 3 if a question is not checked, or needs the data.")
@click.option("--skip-others", is_flag=True, help="Pass over a file that has no pipeline, even if it is the only one.")
@click.option(
    "--logged", metavar="LOG", help="Check the batches that a run printed; with a file, also compare the two."
)
@click.option("--save-ids", metavar="CSV", help="Write the ids of all rows behind the findings to this file.")
@input_options
def check(
    paths: tuple[str, ...],
    as_json: bool,
    strict: bool,
    skip_others: bool,
    logged: str | None,
    save_ids: str | None,
    **options: Any,
) -> int:
    """Print the findings and fixes of PATHS: scenarios, Python scripts, notebooks, folders or recordings.

    Exits with 1 on a problem. - is standard input. A recording and one other file are compared.
    The script's own flags go after --.
    """
    limits = limits_from(options)
    inputs = Inputs(limits=limits, **options)
    if save_ids is not None:
        saved_ids.check_name(save_ids, [*paths, logged, inputs.labels])
    if logged and len(paths) > 1:
        raise ScenarioError((), "A log is compared with one file.")
    if pair := recorded.pair([*filter(None, [logged]), *paths]):
        outcomes = [recorded.check(*pair, inputs, as_json)]
    elif logged:
        outcomes = [_check_log(logged, paths[0] if paths else None, inputs, as_json)]
    elif not paths:
        raise ScenarioError((), "Give a scenario, a script or a recording to check, or a log with --logged.")
    elif len(paths) > 1 or skip_others or Path(paths[0]).is_dir():
        outcomes = _check_many(paths, inputs, as_json)
    else:
        with naming(paths[0]):
            outcomes = [_check_one(paths[0], inputs, as_json)]
    if save_ids:
        saved_ids.save(save_ids, outcomes, limits.rows)
    verdicts = {each.verdict for each in outcomes}
    statuses = {"refused": _BAD_INPUT, "problems": _PROBLEMS, "unknown": _UNKNOWN * strict}
    return next((status for verdict, status in statuses.items() if verdict in verdicts), 0)


def _check_one(name: str, inputs: Inputs, as_json: bool) -> Outcome:
    text = read_text(name)
    if is_scenario(name, text):
        diagnosis = Diagnosis(inputs.scenario(text), Meter(inputs.limits))
        result = Result(diagnosis)
        say(as_json_line(report_of(result)) if as_json else "\n".join(readable.of_run(result, diagnosis)))
        return outcome(name, result.verdict, result.findings)
    from . import scripts

    report = scripts.report(name, text, inputs)
    lines = [*readable.of_code(report, with_notes=True), "", *readable.of_questions(report.questions)]
    lines.append(readable.conclusion(report))
    say(as_json_line(report) if as_json else "\n".join(lines))
    return outcome(name, report.verdict, report.findings)


def _check_many(paths: tuple[str, ...], inputs: Inputs, as_json: bool) -> list[Outcome]:
    from . import repository

    outcomes = []
    for answer in repository.check_all(paths, inputs, as_json):
        outcomes.append(answer.outcome)
        if answer.outcome.verdict in ("refused", repository.PASSED_OVER):
            tell(answer.text)
        elif answer.text:
            say(answer.text)
    if not as_json:
        say(readable.tally([each.verdict for each in outcomes if each.verdict != repository.PASSED_OVER]))
    return outcomes


def _check_log(name: str, file: str | None, inputs: Inputs, as_json: bool) -> Outcome:
    labels, meter = inputs.label_file, Meter(inputs.limits)
    data = Data(size=labels.size, labels=labels.labels) if labels else None
    scenario = runnable(file, inputs)[0] if file else None
    with naming(name):
        batches = read_log(read_text(name, inputs.encoding), meter)
    log = examine_log(batches, scenario, data, meter, inputs.stored == "mixed")
    tell(f"{name}: {log.read}")
    result = Result(log.diagnosis, fixes=False)
    if not as_json:
        say("\n".join([*readable.of_run(result, log.diagnosis), log.agreement]).strip())
    elif log.agrees is not None:
        say(as_json_line(ReportOnLog(**dict(report_of(result)), agrees=log.agrees, agreement=log.agreement)))
    else:
        say(as_json_line(report_of(result)))
    return outcome(name, "problems" if log.agrees is False else result.verdict, result.findings)

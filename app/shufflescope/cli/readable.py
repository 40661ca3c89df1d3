"""What `shufflescope check` prints."""

import json
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator

from pydantic import BaseModel

from .._result import Result
from ..analysis.code_report import NO_DIFF, CodeFinding, CodeReport, Note
from ..analysis.findings import Diagnosis
from ..analysis.plain import plain_measures
from ..analysis.questions import ANSWER_WORDS
from ..analysis.report import Answered, FindingRows, Fix, Unchecked
from ..core.words import count
from ..files import code_out
from ..files.recordings.answers import RecordedFinding, RecordedNote, RecordedReport

_SHOWN_IDS = 10
_GIVE_LABELS = "--labels PATH settles what needs the data, and so does --stored sorted or --stored mixed."


def as_json_line(answer: BaseModel) -> str:
    return json.dumps(answer.model_dump())  # in ASCII, whatever the terminal's encoding


def where(note: Note | CodeFinding) -> str:
    return f"{note.file}:cell {note.cell}:{note.line}" if note.cell else f"{note.file}:{note.line}"


def of_questions(questions: Iterable[Answered]) -> Iterator[str]:
    """A table, with a line or a few for each question."""
    for each in questions:
        start = f"{each.question:<10}{ANSWER_WORDS[each.answer]:<18}"
        yield textwrap.fill(each.message, 100, initial_indent=start, subsequent_indent=" " * len(start))


def of_run(result: Result, diagnosis: Diagnosis) -> Iterator[str]:
    for finding in result.findings:
        yield f"{finding.severity} [{finding.code}] {finding.message}"
        yield from (_why(finding.why), *_ids(finding.rows))
        if finding.fix:
            yield _fix(finding.fix)
            yield textwrap.indent(code_out.snippet(finding.fix.scenario), "    ")
        elif finding.no_fix:
            yield f"  {finding.no_fix}"
        yield ""
    for name, here, full, _ in plain_measures(diagnosis.measures):
        yield f"{name}: {here} (a full shuffle: {full})"
    yield from ("", *of_questions(result.questions), "")
    yield from (textwrap.fill(each, 100) for each in _not_yet_said(result))
    start = {
        "problems": count(len(diagnosis.problems), "problem"),
        "unknown": "Unknown: no problem is certain",
        "sound": "No problems",
    }[result.verdict]
    yield f"{start} in {'the exact' if result.exact else 'one possible'} order of {result.modelled}."
    yield from filter(None, [diagnosis.run.caveat])


def _fix(fix: Fix) -> str:
    return f"  Fix: {fix.label}" + f" (which uncovers {', '.join(fix.uncovers)})" * bool(fix.uncovers)


def _not_yet_said(result: Result) -> list[str]:
    """What the table of questions lacks: further doubts, and how to settle what needs the data."""
    rest = result.unchecked
    for answered in result.questions:
        rest = [each.removeprefix(answered.message).strip() for each in rest]
    return list(dict.fromkeys(filter(None, rest)))


def _why(why: str) -> str:
    return _wrapped(f"Why: {why}")


def _ids(rows: FindingRows | None) -> Iterator[str]:
    if rows:
        more = f" and {rows.total - _SHOWN_IDS:,} more, which --save-ids ids.csv saves" * (rows.total > _SHOWN_IDS)
        first = ", ".join(map(str, rows.ids[:_SHOWN_IDS]))
        yield _wrapped(f"{count(rows.total, 'row')} {rows.what}: {first}{more}. {rows.caveat or ''}")


def _wrapped(text: str) -> str:
    return textwrap.fill(text, 100, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False)


def of_code(report: CodeReport, with_notes: bool) -> Iterator[str]:
    shown = set[str]()
    for finding in (each for each in report.findings if each.severity == "problem"):
        yield f"{where(finding)}: {finding.code} {finding.message}"
        margin = " " * len(str(finding.line))
        yield from (
            f"  {margin} |",
            f"  {finding.line} | {finding.source.rstrip()}",
            f"  {margin} |",
            _why(finding.why),
            *_ids(finding.rows),
        )
        if fix := finding.fix:
            change = fix.diff_of_cells or fix.diff or code_out.snippet(fix.scenario)
            yield _fix(fix) + " (as above)" * (change in shown)
            if not (fix.diff_of_cells or fix.diff or change in shown):
                yield _wrapped(f"{NO_DIFF} This sketch shows the idea, with names of its own:")
            yield from [] if change in shown else [textwrap.indent(change.replace("\r", "").rstrip(), "    ")]
            shown.add(change)
        elif finding.no_fix:
            yield f"  {finding.no_fix}"
        yield ""
    for note in report.unchecked:
        yield f"{where(note)}: unknown {note.reason}"
    yield from filter(None, [report.record])
    for finding in (each for each in report.findings if each.severity == "note" and with_notes):
        yield f"{where(finding)}: note [{finding.code}] {finding.message}"
        yield from _ids(finding.rows)


def conclusion(report: CodeReport) -> str:
    problems = sum(each.severity == "problem" for each in report.findings)
    if report.verdict == "unknown":
        needs_data = any(each.answer == "needs-data" for each in report.questions)
        return "\nUnknown: no problem is certain, but not all was checked." + f"\n{_GIVE_LABELS}" * needs_data
    order = f"in {'the exact' if report.exact else 'one possible'} order of {report.modelled}"
    return f"\n{count(problems, 'problem')} {order}." if problems else f"\nSound. No problems {order}."


def tally(verdicts: list[str]) -> str:
    counts = Counter(verdicts)
    words = {"problems": "with problems", "unknown": "unknown", "sound": "sound", "refused": "not read"}
    parts = [f"{counts[verdict]:,} {said}" for verdict, said in words.items() if counts[verdict]]
    if not parts:
        return "No pipeline was found."
    return f"{count(len(verdicts), 'file')} with a pipeline: {', '.join(parts)}."


def of_recording(report: RecordedReport) -> Iterator[str]:
    def site(each: RecordedNote | RecordedFinding | Unchecked) -> str:
        return f"{each.file}:{each.line}" if each.file else report.file

    problems = [each for each in report.findings if each.severity == "problem"]
    for finding in problems:
        yield from (f"{site(finding)}: {finding.code} {finding.message}", _why(finding.why), *_ids(finding.rows))
        yield from (_wrapped(f"Fix: {finding.advice}"), "") if finding.advice else [""]
    yield from (f"{site(each)}: unknown {each.message}" for each in report.unchecked)
    for note in (each for each in report.findings if each.severity == "note"):
        yield from (f"{site(note)}: note [{note.code}] {note.message}", *_ids(note.rows))
    yield from (f"{site(each)}: note {each.message}" for each in report.notes)
    yield from ("", *of_questions(report.questions))
    words = {
        "problems": count(len(problems), "problem"),
        "unknown": "Unknown: no problem is certain",
        "sound": "Sound. No problems",
    }
    yield f"\n{words[report.verdict]} in {report.file} ({report.modelled})."
    yield from filter(None, [report.agreement])

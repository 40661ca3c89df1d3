"""From a checked script to its report, with a fix for each problem."""

import re
from collections.abc import Sequence

from ..analysis.code_report import CodeFinding, CodeFix, CodeReport, CodeVerdict, Imported, Note, UncheckedLine
from ..analysis.findings import ONE_POSSIBLE_RUN, RULES
from ..analysis.fixes import FixSearch
from ..analysis.report import Answered, FindingRows, Metrics
from ..core.edit import changed
from ..core.errors import ScenarioError
from ..core.questions import Question
from ..document import Scenario
from . import assumptions
from .diffs import Repaired, repair
from .judge import Found, Judged
from .python.places import Doubt, Place, Remark
from .settling import NEEDS_LABELS, how_to_see_it
from .verdict import Checked, Problem, with_the_whole_script

_MOST_REMARKS = 200
_MOST_FIXES = 6
_AS_THEY_ARRIVE = "An id counts the rows that reach the pipeline, after the script has cut or reordered them."
_WHY = {rule.code: rule.why for rule in RULES}
_NO_METRICS = Metrics(**dict.fromkeys(Metrics.model_fields))


def imported(checked: Checked) -> Imported:
    shown, verdict = checked.shown, dict(_verdict(checked))
    return Imported(
        **verdict | {"notes": notes_of(checked, [*checked.notes, *checked.unchecked])},
        scenario=shown.scenario,
        pipelines=list(dict.fromkeys([*checked.names, shown.plan.name])),
        pipeline=shown.plan.name,
        needs_size=shown.plan.size_assumed_at is not None,
    )


def report_of_code(checked: Checked) -> CodeReport:
    diagnosis = checked.shown.diagnosis
    metrics = diagnosis.measures.metrics() if diagnosis else _NO_METRICS
    return CodeReport(
        **dict(_verdict(checked)),
        modelled=diagnosis.run.modelled if diagnosis else None,
        steps_per_epoch=diagnosis.run.steps_per_epoch if diagnosis else None,
        metrics=metrics,
    )


def not_read(name: str, error: ScenarioError) -> CodeReport:
    """Among several files, one that is refused is unknown, and the others are still checked."""
    why = error.detail[0]["msg"]
    line = re.match(r"Line (\d+)", why)
    asked: list[Question] = ["complete", "fresh", "mixed"]
    return CodeReport(
        file=name,
        verdict="unknown",
        questions=[Answered(question=each, answer="not-checked", message=why) for each in asked],
        exact=False,
        findings=[],
        fix=None,
        unchecked=[
            UncheckedLine(
                file=name, cell=None, line=int(line[1]) if line else 1, message=why, reason=why, questions=asked
            )
        ],
        record=None,
        notes=[],
        modelled=None,
        steps_per_epoch=None,
        metrics=_NO_METRICS,
    )


def notes_of(checked: Checked, remarks: Sequence[Remark | Doubt]) -> list[Note]:
    """Each once, and those of the checked file first."""
    found = {
        (each.place.file is not checked.file, each.place.file.name, each.place.line, each.message): each
        for each in remarks
    }
    notes = [Note(**_where(found[key].place), message=key[-1]) for key in sorted(found)]
    if len(notes) > _MOST_REMARKS:
        more = f"There are {len(notes) - _MOST_REMARKS:,} more notes from here on."
        notes[_MOST_REMARKS:] = [notes[_MOST_REMARKS].model_copy(update={"message": more})]
    return notes


def _unchecked(checked: Checked) -> list[UncheckedLine]:
    """Each reason once, with the questions that it leaves open."""
    given = {each.question: each.answer for each in checked.questions}
    entries: dict[tuple[Place, str], list[Question]] = {}
    for doubt in checked.unchecked:
        touched = [each for each in given if each in doubt.questions and given[each] == "not-checked"]
        entries.setdefault((doubt.place, doubt.message), touched)
    for question, why in checked.needs_data.items():
        entries.setdefault((why.place, why.message), [question] * (given.get(question) == "needs-data"))
    found = {}
    for (place, reason), touched in (each for each in entries.items() if each[1]):
        settle = NEEDS_LABELS if given[touched[0]] == "needs-data" else how_to_see_it(checked)
        entry = UncheckedLine(**_where(place), message=f"{reason} {settle}", reason=reason, questions=touched)
        found[place.file is not checked.file, place.file.name, place.line, reason] = entry
    return [found[key] for key in sorted(found)][:_MOST_REMARKS]


def _where(place: Place) -> dict[str, str | int | None]:
    cell, line = place.file.cell_and_line(place.line)
    return {"file": place.file.name, "cell": cell, "line": line}


def _verdict(picked: Checked) -> CodeVerdict:
    checked, findings, for_all = with_the_whole_script(picked), [], None
    repairs: list[Repaired] = []
    for index, problem in enumerate(checked.problems):
        # One change often removes several problems.
        repaired = next(
            (each for each in repairs if problem.found.code not in {left.found.code for left in each.checked.problems}),
            None,
        )
        repaired = repaired or (repair(checked, problem) if index < _MOST_FIXES else None)
        repairs += filter(None, [repaired])
        fix = _of_code(problem, repaired) if repaired else _of_scenario(problem.judged, problem.found.code)
        findings.append(_finding(checked, problem.judged, problem.found, fix))
        if repaired and not repaired.checked.problems and not for_all:
            for_all = findings[-1].fix
    for found in checked.lesser_findings:
        judged = next(each for each in checked.judged if any(own is found for own in each.findings))
        findings.append(_finding(checked, judged, found, None))
    return CodeVerdict(
        file=checked.file.name,
        verdict=checked.verdict,
        exact=picked.is_exact(picked.shown),
        findings=findings,
        fix=for_all,
        questions=checked.questions,
        unchecked=_unchecked(checked),
        record=how_to_see_it(checked) if any(each.answer == "not-checked" for each in checked.questions) else None,
        notes=notes_of(picked, picked.notes),
    )


def _finding(checked: Checked, judged: Judged, found: Found, fix: CodeFix | str | None) -> CodeFinding:
    return CodeFinding(
        code=found.code,
        severity="problem" if found.is_problem else "note",
        message=found.message,
        why=found.why or _WHY[found.code],
        rows=_rows(checked, judged, found),
        fix=fix if isinstance(fix, CodeFix) else None,
        no_fix=fix if isinstance(fix, str) else None,
        source=found.place.file.lines[found.place.line - 1][:300],
        **_where(found.place),
    )


def _rows(checked: Checked, judged: Judged, found: Found) -> FindingRows | None:
    """Its ids, with all that keeps them from being those of the user's own run."""
    plan, diagnosis = judged.plan, judged.diagnosis
    if not (diagnosis and found.rule and (rows := diagnosis.rows(found.rule))):
        return None
    assumed, epochs = assumptions.in_words(plan, diagnosis), diagnosis.scenario.epochs
    is_unsure = rows.caveat or plan.inexact or plan.doubts or judged.doubts or not checked.is_steady
    caveats = {
        f"These ids only illustrate it, since they assume {' and '.join(assumed)}.": assumed,
        ONE_POSSIBLE_RUN: is_unsure and not assumed,
        _AS_THEY_ARRIVE: plan.is_a_part or plan.has_untold_order,
        f"They come from the first {epochs} epochs.": judged.scenario and judged.scenario.epochs > epochs,
    }
    return rows.model_copy(update={"caveat": " ".join(each for each, holds in caveats.items() if holds) or None})


def _of_code(problem: Problem, repaired: Repaired) -> CodeFix | None:
    after = repaired.checked
    same_way = next((each for each in after.outcomes if each.way == problem.outcome.way), after.outcomes[0])
    scenario = same_way.judged[0].scenario or after.as_it_stands.scenario
    if not scenario:
        return None
    files = {name: new.original for name, (_, new) in repaired.files.items()}
    return CodeFix(
        label=repaired.label, scenario=scenario, diff=repaired.diff, files=files, diff_of_cells=repaired.diff_of_cells
    )


def _of_scenario(judged: Judged, code: str) -> CodeFix | str | None:
    """Where no change to the file is known, the scenario's own fix says what to do."""
    if not judged.diagnosis or not judged.scenario or code not in judged.diagnosis.to_fix:
        return None
    fix = FixSearch(judged.diagnosis).fix(code)
    if isinstance(fix, str):
        return fix
    scenario: Scenario = changed(fix.scenario, epochs=judged.scenario.epochs)
    return CodeFix(label=fix.label, scenario=scenario, uncovers=fix.uncovers, diff=None)

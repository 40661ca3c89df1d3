"""The search for a fix. Each candidate is run, and offered only if its problem is gone."""

from dataclasses import dataclass, replace
from functools import cached_property

from pydantic import ValidationError

from ..core.editor import AMPLE_BYTES, PipelineEditor
from ..core.errors import ScenarioError
from ..core.meter import OverLimit
from ..core.scenario import BaseScenario
from ..core.words import listed
from ..document import Scenario
from ..frameworks import framework_of
from .findings import Diagnosis
from .findings.mixture import without_weight
from .report import Fix

_MAX_EDITS = 3
_MAX_RUNS = 20  # for one finding
_SHARED_OUT_BY_ITS_FIX = "replicas-overlap"  # and so is the work of a run

NONE_KNOWN = "Shufflescope knows no fix for this in this framework."
NONE_FOUND = "None of the usual changes removes this without causing another problem."
OUT_OF_WORK = "The search for a fix reached the work limit. With fewer epochs it gets further."


@dataclass(frozen=True)
class _Trial:
    """What the search keeps of a run, which itself is large."""

    scenario: Scenario
    editor: PipelineEditor
    problems: list[str]
    to_fix: list[str]
    work: float


@dataclass(frozen=True)
class _Path:
    """The labels of some remedies, and where they lead."""

    labels: list[str]
    end: _Trial

    def fix(self) -> Fix:
        first, *more = dict.fromkeys(self.labels)
        more = [label[0].lower() + label[1:] for label in more]
        label = ", ".join([first, *more[:-1], *(f"and {last}" for last in more[-1:])])
        return Fix(label=label, scenario=self.end.scenario)


class FixSearch:
    def __init__(self, diagnosis: Diagnosis) -> None:
        self._original = diagnosis
        # Findings often share their candidates. None marks one that cannot be offered.
        self._tried: list[tuple[BaseScenario, _Trial | None]] = [(diagnosis.scenario, None)]
        self._runs_left = 0

    def fix(self, code: str) -> Fix | str:
        """The fix for a problem, or for a note that advises a change; or why there is none."""
        # This comes first, since it may make a costly run cheap before the work is used up.
        together = self._in_turn
        if not isinstance(own := self._remove(_trial(self._original), code), str):
            return own.fix()
        if code not in together.end.to_fix and together.labels:
            return together.fix()
        rest = self._remove(together.end, code) if together.labels else own
        if not isinstance(rest, str):
            return _Path([*together.labels, *rest.labels], rest.end).fix()
        if code == "rows-missed" and (absent := without_weight(self._original.judged.measures)):
            return f"Give {listed(absent)} a weight above 0, or leave {'it' if len(absent) == 1 else 'them'} out."
        return self._uncovering(code) or own

    def fix_all(self) -> Fix | None:
        """One fix that leaves no problem. None if there is no problem, or if one stays."""
        return self._in_turn.fix() if self._in_turn.labels and not self._in_turn.end.problems else None

    @cached_property
    def _in_turn(self) -> _Path:
        """Fixes one problem after another, the gravest first. One that resists is tried again after each other."""
        done = _Path([], _trial(self._original))
        while True:  # each round removes a problem and adds none
            outcomes = (self._remove(done.end, code) for code in done.end.problems)
            if not (found := next((each for each in outcomes if isinstance(each, _Path)), None)):
                return done
            done = _Path([*done.labels, *found.labels], found.end)

    def _uncovering(self, code: str) -> Fix | None:
        """The first remedy that removed the problem, though it brought others. The search has run them already."""
        before, remedy = self._original.problems, framework_of(self._original.scenario).remedies.get(code)
        for label, candidate in remedy(editor_of(self._original)) if remedy and code in before else ():
            trial = next((trial for scenario, trial in self._tried if scenario == candidate.scenario), None)
            if trial and code not in trial.problems:
                new = [each for each in trial.problems if each not in before]
                return Fix(label=label, scenario=trial.scenario, uncovers=new)
        return None

    def _remove(self, start: _Trial, code: str) -> _Path | str:
        if code not in framework_of(start.scenario).remedies:
            return NONE_KNOWN
        self._runs_left = _MAX_RUNS
        try:
            return self._search(start, code, code, set(start.problems) - {code}, _MAX_EDITS) or NONE_FOUND
        except OverLimit:
            return OUT_OF_WORK

    def _search(self, start: _Trial, code: str, goal: str, allowed: set[str], edits: int) -> _Path | None:
        """Single edits first. Then those that removed `code` but brought another problem get an edit for that one."""
        remedy = framework_of(start.scenario).remedies.get(code)
        work = start.work / (start.scenario.replicas if code == _SHARED_OUT_BY_ITS_FIX else 1)
        promising = []
        for label, candidate in remedy(start.editor) if remedy else ():
            if not candidate.edits or not (trial := self._try(candidate.scenario, work)):
                continue
            left = [each for each in trial.to_fix if each == goal or (each in trial.problems and each not in allowed)]
            if not left:
                return _Path([label], trial)
            promising.append((code in left, label, trial, left[0]))
        for _, label, trial, problem in sorted(promising, key=lambda each: each[0]) if edits > 1 else ():
            if rest := self._search(trial, problem, goal, allowed, edits - 1):
                return _Path([label, *rest.labels], rest.end)
        return None

    def _try(self, candidate: BaseScenario, work: float) -> _Trial | None:
        """`work` is what its run will likely cost."""
        for scenario, trial in self._tried:
            if scenario == candidate:
                return trial
        if not self._runs_left:
            return None
        self._runs_left -= 1
        trial = self._run(candidate, work)
        self._tried.append((candidate, trial))
        return trial

    def _run(self, candidate: BaseScenario, work: float) -> _Trial | None:
        meter = self._original.meter
        meter.reserve(work)
        try:
            after = Diagnosis(Scenario.model_validate(dict(candidate)), meter)
        except (ValidationError, ScenarioError):
            meter.reserve(0)  # out of work ends the search; any other refusal ends only this candidate
            return None
        return _trial(after) if _keeps_intent(self._original, after) else None


def editor_of(diagnosis: Diagnosis) -> PipelineEditor:
    return replace(
        framework_of(diagnosis.scenario).editor(diagnosis.scenario),
        steps=[stream.epochs[0].steps for stream in diagnosis.run.train],
        buffer_bytes=diagnosis.run.intent.buffer_bytes or {},
        validation_rows=max(_validation_rows(diagnosis), default=0),
    )


def _trial(diagnosis: Diagnosis) -> _Trial:
    return _Trial(diagnosis.scenario, editor_of(diagnosis), diagnosis.problems, diagnosis.to_fix, diagnosis.work)


def _validation_rows(diagnosis: Diagnosis) -> list[int]:
    return [len(stream.epochs[0].rows) for stream in diagnosis.run.validation]


def _keeps_intent(before: Diagnosis, after: Diagnosis) -> bool:
    """Remedies never touch batch sizes, the data or the budget. What they might spoil by the way is checked here."""
    needed = after.measures.buffer_bytes or 0
    budget = max(before.scenario.memory_budget or AMPLE_BYTES, before.measures.buffer_bytes or 0)
    trains = all(any(epoch.steps for epoch in stream.epochs) for stream in after.run.train)
    return trains and needed <= budget and _validation_rows(before) == _validation_rows(after)

"""One verdict from all the ways through a script, and from several sizes where the code gives none."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from math import ceil

from ..analysis.questions import QUESTION_OF, answers, verdict_of
from ..analysis.report import Answered
from ..core.errors import ScenarioError
from ..core.questions import Question, Verdict
from ..frameworks import labels_in_words
from .follower import Follower, Request
from .judge import Found, Judged, as_note
from .plans.reading import Reading
from .python.marks import RANK_KEY, Way
from .python.places import Doubt, Remark, SourceFile, doubt_of
from .ways import Ways, explore, in_words

ASSUMED_SIZE = 1_000
_LARGEST_ASSUMED = 400_000
_ROUND = 9_600  # nearly every batch size and number of replicas divides it


class NoPipeline(ScenarioError):
    pass


@dataclass(eq=False)
class Outcome:
    """One way through the script."""

    reading: Reading
    pipelines: list[list[Judged]]

    @property
    def way(self) -> Way:
        return self.reading.script.way

    @property
    def judged(self) -> list[Judged]:
        return [each for pipeline in self.pipelines for each in pipeline]

    @property
    def codes(self) -> set[str]:
        return {found.code for each in self.judged for found in each.problems}


@dataclass(frozen=True)
class Problem:
    found: Found
    judged: Judged
    outcome: Outcome


@dataclass(eq=False)
class Checked:
    file: SourceFile
    request: Request
    ways: Ways
    outcomes: list[Outcome]  # the first is the script as it stands
    problems: list[Problem] = field(default_factory=list)  # those that are certain
    unchecked: list[Doubt] = field(default_factory=list)
    names: list[str] = field(default_factory=list)  # of all pipelines
    is_steady: bool = True  # the script as it stands gives one scenario on any machine

    @property
    def judged(self) -> list[Judged]:
        """The shown one first."""
        return list(dict.fromkeys([self.shown, *(each for outcome in self.outcomes for each in outcome.judged)]))

    @property
    def needs_data(self) -> dict[Question, Remark]:
        return {question: why for each in reversed(self.judged) for question, why in each.needs_data.items()}

    @cached_property
    def questions(self) -> list[Answered]:
        arising = set[Question]().union(*(each.arising for each in self.judged))
        for doubt in self.unchecked:
            arising |= set() if arising & doubt.questions else doubt.questions
        findings = [each.found for each in self.problems] + self.lesser_findings
        needed = {question: why.message for question, why in self.needs_data.items()}
        return answers(arising, findings, self.unchecked, needed)

    @property
    def lesser_findings(self) -> list[Found]:
        """The notes of all ways, each code once."""
        notes = (found for each in reversed(self.judged) for found in each.findings if not found.is_problem)
        problems = {each.found.code for each in self.problems}
        return [found for code, found in {each.code: each for each in notes}.items() if code not in problems]

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.questions)

    @property
    def as_it_stands(self) -> Judged:
        return self.outcomes[0].judged[0]

    @property
    def shown(self) -> Judged:
        """The pipeline with the first problem, in the way that has it."""
        return self.problems[0].judged if self.problems else self.as_it_stands

    @property
    def notes(self) -> list[Remark]:
        return self.notes_on(self.shown)

    def notes_on(self, judged: Judged) -> list[Remark]:
        return _notes(judged, next(each for each in self.outcomes if judged in each.judged), self.ways)

    def is_exact(self, judged: Judged) -> bool:
        plan, diagnosis = judged.plan, judged.diagnosis
        is_told = not (plan.inexact or plan.size_assumed_at or plan.doubts or judged.doubts)
        return (
            judged is self.as_it_stands
            and self.is_steady
            and is_told
            and diagnosis is not None
            and not diagnosis.run.unrepeatable
        )


def check(file: SourceFile, request: Request) -> Checked:
    follower = Follower(file, request)
    size, ways = _explored(follower)
    outcomes = _outcomes(follower, ways)
    checked = Checked(
        file, request, ways, outcomes, names=_names(ways.readings[0] if ways.readings[0].plans else outcomes[0].reading)
    )
    if checked.as_it_stands.refusal and not checked.as_it_stands.scenario:
        raise checked.as_it_stands.refusal
    for outcome in outcomes:
        _confirm_at_other_sizes(follower, outcome, size)
        checked.unchecked += [doubt for each in outcome.judged for doubt in each.unsure]
    _find_certain_problems(checked, ways)
    checked.unchecked += _where_replicas_differ(outcomes, ways)
    if not ways.is_whole:
        why = "The data depends on so many conditions that not every way was checked. Settle the flags after --."
        checked.unchecked.append(Doubt(checked.as_it_stands.plan.place, why))
    checked.is_steady = _is_steady(outcomes, ways)
    return checked


def with_the_whole_script(checked: Checked) -> Checked:
    """Whose verdict to give. Picking a pipeline chooses what is shown, and hides nothing that the others have."""
    if checked.request.pipeline is None or checked.problems:
        return checked
    whole = check(checked.file, replace(checked.request, pipeline=None))
    return checked if whole.verdict == "sound" else whole


def _explored(follower: Follower) -> tuple[int, Ways]:
    """Data of unknown size is taken to be large enough for the numbers that the code cuts it at."""
    size = follower.request.size or ASSUMED_SIZE
    first = follower.read({}, size)
    needed = first.script.exact_size or ceil(1.25 * first.script.least_size)
    if (
        not follower.request.size
        and (needed > size or first.script.exact_size)
        and any(plan.size_assumed_at for each in first.plans for plan in each)
    ):
        size = min(needed, _LARGEST_ASSUMED)
        first = follower.read({}, size)
    return size, explore(lambda way: follower.read(way, size) if way else first, follower.has_work_left)


def _outcomes(follower: Follower, ways: Ways) -> list[Outcome]:
    """A way that trains nothing, such as one that only evaluates, does not count beside one that does."""

    def trains(reading: Reading) -> bool:
        return any(each[0].trained or each[0].is_read_to_learn for each in reading.plans)

    readings = [each for each in ways.readings if trains(each)] or [each for each in ways.readings if each.plans]
    if not readings:
        raise NoPipeline(
            ("code",), f"No {labels_in_words()} pipeline was found in this code. Give the code that builds one."
        )
    outcomes = [Outcome(reading, pipelines) for reading in readings if (pipelines := follower.judged(reading))]
    if not outcomes:
        raise follower.refuse_pipeline(_names(readings[0]))
    # A way in which the framework refuses its arguments is one that nobody runs.
    return [each for each in outcomes if not each.judged[0].refusal or each.judged[0].scenario] or outcomes


def _names(reading: Reading) -> list[str]:
    return list(dict.fromkeys([*(each[0].name for each in reading.plans), *reading.spare_names()]))


def _confirm_at_other_sizes(follower: Follower, outcome: Outcome, size: int) -> None:
    """A problem that depends on an assumed size is a note."""
    for other in (size * 3 // 2 + 43, _ROUND * ceil(3 * size / _ROUND)):
        if not any(each.problems and each.plan.size_assumed_at for each in outcome.judged):
            return
        again = Outcome(reading := follower.read(outcome.way, other), follower.judged(reading))
        if follower.request.clock.is_over():
            why = "Checking this file takes too long, so what it shows was not tried at other sizes."
            outcome.judged[0].doubts.append(Doubt(outcome.judged[0].plan.place, why))
        still = {(each.plan.name, found.code) for each in again.judged for found in each.problems}
        for judged in (each for each in outcome.judged if each.plan.size_assumed_at):
            why = "This depends on the size of the data, which is assumed."
            judged.findings = [
                as_note(each, why) if each.is_problem and (judged.plan.name, each.code) not in still else each
                for each in judged.findings
            ]


def _find_certain_problems(checked: Checked, ways: Ways) -> None:
    """One is certain if the user's settings lead to it, whatever comes of the conditions that cannot be told."""
    seen, codes = set(), {each: each.codes for each in checked.outcomes}
    for outcome in sorted(checked.outcomes, key=lambda each: len(ways.departures(each.way))):
        alike = [each for each in checked.outcomes if ways.can_be_one_run(outcome.reading, each.reading)]
        for judged, found in ((each, found) for each in outcome.judged for found in each.problems):
            key = (found.code, found.place.file, found.place.line)
            if other := next((each for each in alike if found.code not in codes[each]), None):
                checked.unchecked += [] if key in seen else [_depends_on(ways, outcome.way, other.way, found)]
            elif key not in seen:
                seen.add(key)
                condition = _condition(checked.outcomes, ways, outcome, found.code)
                checked.problems.append(Problem(replace(found, message=found.message + condition), judged, outcome))


def _where_replicas_differ(outcomes: list[Outcome], ways: Ways) -> list[Doubt]:
    """Each way is judged as if all replicas took it."""

    def shape(outcome: Outcome) -> object:
        document = outcome.judged[0].plan.document or {}
        sampler = document.get("loader", {}).get("sampler") or {}
        return [op["op"] for op in document.get("pipeline", [])], sampler.get("kind")

    for other in (each for each in outcomes if each.way.get(RANK_KEY)):
        for first in (each for each in outcomes if not each.way.get(RANK_KEY)):
            if ways.can_be_one_run(first.reading, other.reading) and shape(first) != shape(other):
                why = "The first replica builds another pipeline than the others, which is not modelled."
                return [doubt_of(other.judged[0].plan.place, why, "complete", "shared")]
    return []


def _depends_on(ways: Ways, one: Way, other: Way, found: Found) -> Doubt:
    differing = (
        ways.choices[key]
        for key in (*one, *other)
        if ways.is_untold(key) and bool(one.get(key)) != bool(other.get(key))
    )
    place = next((choice.place for choice in differing if choice.place), None)
    what = f"What comes of `{place.words}` cannot be told" if place else "The replicas go different ways here"
    return doubt_of(place or found.place, f"{what}, and one way leads to {found.code}.", QUESTION_OF[found.code])


def _condition(outcomes: list[Outcome], ways: Ways, outcome: Outcome, code: str) -> str:
    """The settings that lead to it, unless all do."""
    own = ways.settings(outcome.way)
    free = [ways.settings(each.way) for each in outcomes if code not in each.codes]
    nearest = min(map(len, free), default=0)
    keys = own if own else {key: None for each in free if len(each) == nearest for key in each}
    words = [in_words(ways.choices[key], own.get(key, ways.choices[key].default)) for key in keys]
    return f" This happens {' and '.join(words[:3])}." if free and words else ""


def _is_steady(outcomes: list[Outcome], ways: Ways) -> bool:
    def by_flags(outcome: Outcome) -> bool:
        return any(ways.choices[key].kind == "flag" for key in ways.departures(outcome.way))

    def scenario(outcome: Outcome) -> object:
        main = outcome.judged[0]
        return None if main.plan.inexact or main.doubts else main.scenario

    unflagged = [each for each in outcomes if not by_flags(each) and "rank" not in ways.departures(each.way)]
    return (
        ways.is_whole
        and not ways.departures(outcomes[0].way)
        and all(scenario(each) == scenario(outcomes[0]) for each in unflagged)
    )


def _notes(shown: Judged, outcome: Outcome, ways: Ways) -> list[Remark]:
    plan, script = shown.plan, outcome.reading.script
    notes = [*script.notes, *shown.notes]
    if plan.size_assumed_at:
        size = shown.scenario.data.size if shown.scenario else script.given.size
        notes.append(
            Remark(plan.size_assumed_at, f"The code does not give the size of the data; {size:,} rows are assumed.")
        )
    elif shown.diagnosis and not shown.diagnosis.run.unrepeatable and not shown.doubts:
        notes += plan.inexact[:3]
    if settings := [in_words(ways.choices[key], value) for key, value in ways.settings(outcome.way).items()]:
        notes.append(Remark(plan.place, f"The order is shown {' and '.join(settings)}."))
    elif any(choice.kind == "flag" for choice in ways.choices.values()):
        notes.append(Remark(plan.place, "Flags are taken at their defaults, and a branch on one is checked each way."))
    others = (each[0] for each in outcome.reading.plans if each[0].name != plan.name)
    notes += [Remark(each.place, f"{each.name} is another pipeline; {plan.name} is the one shown.") for each in others]
    lost = [place for _, place in script.discarded if place.line != plan.place.line]
    return notes + [Remark(place, "The result of this line is thrown away, so it changes nothing.") for place in lost]

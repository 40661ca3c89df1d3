"""A lesson: a TOML file, whose text gets its numbers from the run and whose claims must hold there."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, Field, StrictInt, StrictStr, ValidationError, field_validator, model_validator

from ..analysis.findings import Diagnosis
from ..core.errors import ScenarioError, explain, fail_validation, quote, suggest
from ..core.fields import Model
from ..document import Document, Scenario
from ..figures.view import VIEW_FIELDS
from .actions import carry_out
from .braces import broken_braces
from .runs import Runs, diagnose
from .steps import ListedStep, Step, Text, listed


class Variant(Model):
    label: Text
    scenario: Document


class LessonPage(BaseModel):
    """A lesson with its numbers filled in."""

    title: str
    question: str
    choices: list[str]
    answer: int
    explanation: str
    now_try: list[ListedStep]
    slips: list[str]  # that the student can see, and should not take for the lesson
    scenario: Document
    variants: list[Variant]
    view: dict[str, str]


_VIEW_NAMES = [name for name, use in VIEW_FIELDS.items() if use.in_lessons]


class LessonFile(Model):
    title: Text
    question: Text
    choices: Annotated[list[Text], Field(min_length=2)]
    answer: StrictInt  # from 1
    explanation: Text
    now_try: Annotated[list[Step], Field(min_length=1)]
    claims: list[Text] = Field(default_factory=list)
    scenario: Scenario
    variants: dict[str, Variant] = Field(default_factory=dict)
    view: dict[str, StrictStr] = Field(default_factory=dict)

    @field_validator("now_try", mode="before")
    @classmethod
    def _plain_text_is_one_step(cls, now_try: object) -> object:
        return [{"say": now_try}] if isinstance(now_try, str) else now_try

    @field_validator("view")
    @classmethod
    def _known_names(cls, view: dict[str, str]) -> dict[str, str]:
        for name in view.keys() - _VIEW_NAMES:
            fail_validation((name,), f"There is no field {quote(name)} here. {suggest(name, _VIEW_NAMES)}")
        return view

    @model_validator(mode="after")
    def _answer_is_a_choice(self) -> Self:
        if not 1 <= self.answer <= len(self.choices):
            fail_validation(("answer",), f"answer must be the number of a choice, from 1 to {len(self.choices)}.")
        return self

    def broken_braces(self) -> Iterator[ScenarioError]:
        yield from broken_braces(self.title, ("title",), takes_figures=False)
        yield from broken_braces(self.question, ("question",))
        for index, choice in enumerate(self.choices):
            yield from broken_braces(choice, ("choices", index))
        yield from broken_braces(self.explanation, ("explanation",))
        for index, step in enumerate(self.now_try):
            yield from broken_braces(step.say, ("now_try", index, "say"))
        for name, variant in self.variants.items():
            yield from broken_braces(variant.label, ("variants", name, "label"), takes_figures=False)


def read_lesson_file(path: Path) -> LessonFile:
    try:
        data = path.read_bytes()
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
        return LessonFile.model_validate(tomllib.loads(text))
    except OSError as error:
        raise ScenarioError((), f"Cannot read it: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise ScenarioError((), "It is not UTF-8 text; save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise ScenarioError((), f"It is not valid TOML: {error}.") from None
    except ValidationError as error:
        raise explain(error) from None


@dataclass
class Lesson:
    slug: str
    source: LessonFile

    def runs(self) -> dict[str, Diagnosis]:
        own = {
            name: diagnose(each.scenario, ("variants", name, "scenario")) for name, each in self.source.variants.items()
        }
        return {"": diagnose(self.source.scenario, ("scenario",)), **own}

    def tried(self, named: dict[str, Diagnosis]) -> Iterator[tuple[str, Scenario]]:
        """Carries out each step of now_try and checks its claims. Yields its text, and the scenario after it."""
        variants, run = {name: each.scenario for name, each in self.source.variants.items()}, named[""]
        for index, step in enumerate(self.source.now_try):
            before = run
            for number, action in enumerate(step.do):
                loc = ("now_try", index, "do", number)
                try:
                    scenario = carry_out(action, run, variants)
                except ScenarioError as error:
                    raise ScenarioError(loc, error.detail[0]["msg"]) from None
                run = run if scenario is run.scenario else diagnose(scenario, loc)
            runs = Runs({"before": before, **named, "": run})
            for number, claim in enumerate(step.claims):
                runs.check(claim, ("now_try", index, "claims", number))
            yield runs.fill(step.say, ("now_try", index, "say")), run.scenario

    @cached_property
    def page(self) -> LessonPage:
        """Runs its scenarios, checks its claims, and fills in its numbers."""
        source = self.source
        named = self.runs()
        runs = Runs(named)
        for index, claim in enumerate(source.claims):
            runs.check(claim, ("claims", index))
        return LessonPage(
            title=source.title,
            question=runs.fill(source.question, ("question",)),
            explanation=runs.fill(source.explanation, ("explanation",)),
            now_try=listed(source.now_try, (text for text, _ in self.tried(named))),
            slips=list(map(str, source.broken_braces())),
            choices=[runs.fill(choice, ("choices", index)) for index, choice in enumerate(source.choices)],
            answer=source.answer,
            scenario=source.scenario,
            variants=list(source.variants.values()),
            view=source.view,
        )
